"""What stands on a PDF's pages and is no part of its text: running heads, feet, page numbers and watermarks."""

import re
from collections.abc import Sequence

from corefer.documents.lines import Line, Page
from corefer.text.margins import is_page_number, is_running

_MARGIN = 0.16  # the share of a page's height, at either end, in which they may stand
_MAX_LINES = 3
_APART = 1.6  # the least step to the text's nearest line, in units of the font's size
_TITLE = 1.45  # type that is so much larger than the text's is no running head's
_NUMBERED_HEADING = re.compile(r"\w+ \d+|\d+\.? \w+")


def without_furniture(pages: Sequence[Page], body_size: float) -> list[Page]:
    margins = [[*_margin(page, at_top=True), *_margin(page, at_top=False)] for page in pages]
    aslant = [[line.text for line in page.aslant] for page in pages]
    bare = []
    for number, page in enumerate(pages):
        furniture = {line for line in margins[number] if _is_furniture(line, margins, body_size)}
        furniture |= {line for line in page.aslant if _is_artifact(line) or is_running(line.text, number, aslant)}
        lines, others = ([line for line in own if line not in furniture] for own in (page.lines, page.aslant))
        bare.append(page._replace(lines=lines, aslant=others))
    return bare


def _margin(page: Page, at_top: bool) -> list[Line]:
    """The outermost lines, as far as a gap sets them off from the rest."""
    edge = page.top if at_top else page.bottom
    inwards = sorted(page.lines, key=lambda line: abs(line.y - edge))
    outer = [line for line in inwards[:_MAX_LINES] if abs(line.y - edge) < _MARGIN * (page.top - page.bottom)]
    for count in range(len(outer), 0, -1):
        last = outer[count - 1]
        is_apart = count == len(inwards) or abs(inwards[count].y - last.y) > _APART * last.size
        if is_apart or _is_artifact(last) or is_page_number(last.text):
            return outer[:count]
    return []


def _is_furniture(line: Line, margins: Sequence[Sequence[Line]], body_size: float) -> bool:
    """A title in large type stays, though later pages repeat it. So do headings such as *Part 1* and *Part 2*."""
    nearby = margins[max(line.page - 2, 0) : line.page + 3]
    own = min(line.page, 2)
    if _is_artifact(line) or _is_own_number(line, len(margins)) or _counts_pages(line, own, nearby):
        return True
    texts = [[other.text for other in lines if other.size >= line.size] for lines in nearby]
    if line.size > _TITLE * body_size:
        return any(line.text in earlier for earlier in texts[:own])
    if (line.bold or line.size > body_size) and _NUMBERED_HEADING.fullmatch(line.text):
        return sum(line.text in others for others in texts) > 1
    return is_running(line.text, own, texts)


def _is_own_number(line: Line, count: int) -> bool:
    """Unlike a year or a sum, which is more than the number of pages."""
    return is_page_number(line.text) and all(int(number) <= count for number in re.findall(r"\d+", line.text))


def _counts_pages(line: Line, own: int, nearby: Sequence[Sequence[Line]]) -> bool:
    """A head that names the section changes from page to page, but the number at its side counts on."""
    numbers = [[cell for other in lines for cell in _side_numbers(other.text)] for lines in nearby]
    return any(is_running(cell, own, numbers) for cell in _side_numbers(line.text))


def _side_numbers(text: str) -> list[str]:
    cells = text.split("\t")
    return [cell for cell in (cells[0], cells[-1]) if is_page_number(cell)]


def _is_artifact(line: Line) -> bool:
    return all(word.artifact for word in line.words)
