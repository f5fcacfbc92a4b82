"""The prose of Markdown: CommonMark with GitHub's extensions, found by pulldown-cmark."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyromark
from pyromark import Options

from corefer.text.markup.html import walk_html
from corefer.text.markup.page import Page
from corefer.text.prose import Piece, Prose

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_MATH
    | Options.ENABLE_HEADING_ATTRIBUTES
)
# The HTML element that each container is read as; any other is a block.
_ELEMENTS = {
    "Emphasis": "em",
    "Strong": "strong",
    "Strikethrough": "del",
    "Link": "a",
    "Image": "svg",  # inline, and its description is not read
    "BlockQuote": "blockquote",
    "CodeBlock": "pre",
}
_HOLDERS_OF_TEXT = ("Paragraph", "Heading", "Item", "TableCell")
# The parser's own option for front matter also takes what stands between two rules further down.
_BOM_AND_FRONT_MATTER = re.compile(
    r"\ufeff?(?:(---|\+\+\+)[ \t]*\r?\n(?=(?:#[^\n]*\n|\r?\n)*[\w-]+ ?[:=]).*?\n\1[ \t]*\r?(?:\n|\Z))?", re.DOTALL
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_BARE_CR = re.compile(r"\r(?!\n)")
_CONTINUATION_MASK, _CONTINUATION = 0b1100_0000, 0b1000_0000  # of a character's later bytes in UTF-8


def read_markdown(text: str) -> Prose:
    page = Page(text)
    for kind, value, start, end in _events(text):
        if kind == "Start" and _name(value) == "HtmlBlock":
            page.open("p", start)
            walk_html(text[start:end], start, page)
        elif kind == "Start":
            page.open(_ELEMENTS.get(_name(value), "p"), start)
        elif kind == "End":
            page.close(_ELEMENTS.get(_name(value), "p"), end)
            if _name(value) in _HOLDERS_OF_TEXT:
                page.close_stray_tags()
        elif kind == "InlineHtml":
            walk_html(text[start:end], start, page)
        elif kind == "Text":
            page.read(Piece(start, end, value))
        elif kind in ("SoftBreak", "HardBreak"):
            page.read(Piece(start, end, "\n"))
        elif kind in ("Code", "InlineMath", "DisplayMath"):
            page.open("code", start)
            page.read(Piece(start, end, value))
            page.close("code", end)
    return page.prose()


def _name(event: Any) -> str:
    return event if isinstance(event, str) else next(iter(event))


def _events(text: str) -> Iterator[tuple[str, Any, int, int]]:
    """Each event's kind, value and characters. The parser counts bytes."""
    whole = _BARE_CR.sub("\n", _SURROGATE.sub("\ufffd", text))
    source = _BOM_AND_FRONT_MATTER.sub("", whole, count=1)
    skipped = len(whole) - len(source)
    encoded = np.frombuffer(source.encode(), np.uint8)
    later_bytes = np.flatnonzero(encoded & _CONTINUATION_MASK == _CONTINUATION)
    events: list[Any] = list(pyromark.events_with_range(source, options=_OPTIONS))
    places = np.array([(place["start"], place["end"]) for _, place in events], np.int64)
    places += skipped - np.searchsorted(later_bytes, places)
    for (event, _), (start, end) in zip(events, places.tolist(), strict=True):
        kind = _name(event)
        yield kind, None if isinstance(event, str) else event[kind], start, end
