"""The prose of HTML, found by Python's own parser."""

import re
from html import unescape
from html.parser import HTMLParser

from corefer.text.markup.page import Page
from corefer.text.prose import Piece, Prose

_REFERENCE_OR_TEXT = re.compile(r"&#?\w{1,32};?|\u00ad|&|[^&\u00ad]+")
_SPACES = str.maketrans("\r\n\f\t", "    ")


def read_html(text: str) -> Prose:
    page = Page(text)
    walk_html(text, 0, page)
    return page.prose()


def walk_html(html: str, offset: int, page: Page) -> None:
    """Give the page what stands in `html`, which starts at `offset` in its source."""
    _Walker(html, offset, page).walk()


def _tamed(html: str) -> str:
    """The same offsets, without two things that the parser of older Pythons takes badly.

    It fails on "<![", which browsers skip as they do "<!?", and takes quadratic time over tags that never close.
    """
    tags, bracket, rest = html.replace("<![", "<!?").rpartition(">")
    return tags + bracket + rest.replace("<", " ")


class _Walker(HTMLParser):
    """The parser tells where each thing starts, so a run of text is read once the next thing has begun."""

    def __init__(self, html: str, offset: int, page: Page) -> None:
        super().__init__()
        self._html, self._start, self._page = html, offset, page
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", html))]
        self._text_from: int | None = None

    def walk(self) -> None:
        self.feed(_tamed(self._html))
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

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._read_text_to(self._here())
        self._page.open(tag, self._start + self._here())

    def handle_startendtag(self, tag: str, attrs: object) -> None:
        self.handle_starttag(tag, attrs)
        if tag != "br":
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        self._read_text_to(self._here())
        self._page.close(tag, self._start + self._here())

    def handle_comment(self, data: str) -> None:
        self._read_text_to(self._here())

    def handle_decl(self, decl: str) -> None:
        self.handle_comment(decl)

    handle_pi = unknown_decl = handle_comment
