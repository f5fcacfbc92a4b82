"""The prose of HTML. Python's own tokeniser finds the tags and the text, with their offsets."""

import re
from dataclasses import replace
from html import unescape
from html.parser import HTMLParser

import regex

from corefer.core.document import Span
from corefer.text.markup.page import Page
from corefer.text.prose import Piece, Prose

_REFERENCE_OR_TEXT = re.compile(r"&#?\w{1,32};?|\u00ad|&|[^&\u00ad]+")
_SPACES = str.maketrans("\r\n\f\t", "    ")
# The standard ends each of these at its first ">", but a server reads them before any browser does.
_INSTRUCTION = regex.compile(
    r"""<\?(?:php\b|[=\s]) .*? (?:\?>|\Z)
      | <\?[^<?]*+\?>
      | <%(?:[^%<]|%(?!>)|<(?!%))*+%>
      | <!\[CDATA\[ (?:[^\]<]|\](?!\]>)|<(?!!\[))*+ \]\]>""",
    regex.VERBOSE | regex.DOTALL,
)
_TAGS_BEFORE = regex.compile(r"(?r)(?:<(?!html|body)[a-z][^<>]{0,200}>\s*){0,8}", regex.IGNORECASE)
_TAGS_AFTER = regex.compile(r"(?:\s*</(?!html|body)[a-z]\w*>){0,8}", regex.IGNORECASE)


def read_html(text: str) -> Prose:
    page = Page(text)
    walk_html(text, 0, page)
    prose = page.prose()
    blocks = [_with_its_tags(text, block) for block in prose.outline.blocks]
    return replace(prose, outline=prose.outline._replace(blocks=blocks))


def _with_its_tags(text: str, block: Span) -> Span:
    before, after = _TAGS_BEFORE.match(text, 0, block[0]), _TAGS_AFTER.match(text, block[1])
    assert before and after
    return before.start(), after.end()


def walk_html(html: str, offset: int, page: Page) -> None:
    """Give the page what stands in `html`, which starts at `offset` in its source."""
    _Walker(html, offset, page).walk()


def _tamed(html: str) -> str:
    """The same offsets, with instructions blanked, and without two things that older Pythons take badly.

    They fail on "<![", which browsers skip as they do "<!?", and take quadratic time over tags that never close.
    """
    html = _INSTRUCTION.sub(lambda found: "<!".ljust(len(found[0]) - 1) + ">", html)
    tags, bracket, rest = html.replace("<![", "<!?").rpartition(">")
    return tags + bracket + rest.replace("<", " ")


class _Walker(HTMLParser):
    """The parser tells where each thing starts, so a run of text is read once the next thing has begun."""

    def __init__(self, html: str, offset: int, page: Page) -> None:
        super().__init__()
        self._html, self._start, self._page = html, offset, page
        self._tamed = _tamed(html)
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", self._tamed))]
        self._text_from: int | None = None

    def walk(self) -> None:
        self.feed(self._tamed)
        self.close()
        self._read_text_to(len(self._html))

    def _here(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _read_text_to(self, end: int) -> None:
        if self._text_from is not None:
            for part in _REFERENCE_OR_TEXT.finditer(self._html, self._text_from, end):
                text = unescape(part[0]).translate(_SPACES).replace("\u00ad", "")
                self._page.read(Piece(self._start + part.start(), self._start + part.end(), text))
        self._text_from = None

    def handle_data(self, data: str) -> None:
        if self._text_from is None:
            self._text_from = self._here()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._read_text_to(self._here())
        self._page.open(tag, self._start + self._here(), dict(attrs))

    def handle_endtag(self, tag: str) -> None:
        self._read_text_to(self._here())
        self._page.close(tag, self._start + self._here())

    def handle_comment(self, data: str) -> None:
        self._read_text_to(self._here())

    def handle_decl(self, decl: str) -> None:
        self.handle_comment(decl)

    handle_pi = unknown_decl = handle_comment
