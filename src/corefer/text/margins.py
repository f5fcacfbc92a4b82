"""Running heads, feet and page numbers."""

import re
from collections.abc import Sequence

from corefer.core.document import Span

_NEIGHBOURS = (-2, -1, 1, 2)  # left and right pages may have heads of their own
_EDGE_LINES = 3
_DIGITS = re.compile(r"\d{1,6}")
_NUMERAL = r"(?:\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))"
_PAGE_NUMBER = re.compile(rf"[\W_]{{0,4}}(?:(?i:page|p\.) ?)?{_NUMERAL}(?: ?(?:of|/) ?\d{{1,4}})?[^\w.]{{0,4}}")
_LINE = re.compile(r"\S(?:[^\r\n\f]*\S)?")


def is_page_number(line: str) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(line))


def is_running(line: str, page: int, margins: Sequence[Sequence[str]]) -> bool:
    """Whether a page nearby has the line too, but for its number. `margins` holds each page's outermost lines."""
    nearby = (page + step for step in _NEIGHBOURS if 0 <= page + step < len(margins))
    return any(_is_repeated(line, other, number - page) for number in nearby for other in margins[number])


def _is_repeated(line: str, other: str, pages_later: int) -> bool:
    if _DIGITS.sub("", line).split() != _DIGITS.sub("", other).split():
        return False
    own, others = (list(map(int, _DIGITS.findall(text))) for text in (line, other))
    return len(own) == len(others) and all(b - a in (0, pages_later) for a, b in zip(own, others, strict=True))


def page_bodies(pages: Sequence[str]) -> list[Span]:
    """The characters of each page's text that stand between its head and its foot."""
    lines = [list(_LINE.finditer(page)) for page in pages]
    margins = [[line[0] for line in (*own[:_EDGE_LINES], *own[-_EDGE_LINES:])] for own in lines]
    bodies = []
    for number, own in enumerate(lines):
        inner = range(_EDGE_LINES, len(own) - _EDGE_LINES)
        body = [
            line
            for index, line in enumerate(own)
            if index in inner or not (is_page_number(line[0]) or is_running(line[0], number, margins))
        ]
        bodies.append((body[0].start(), body[-1].end()) if body else (0, len(pages[number])))
    return bodies
