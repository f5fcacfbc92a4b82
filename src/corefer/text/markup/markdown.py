"""The prose of Markdown: CommonMark with GitHub's extensions, found by pulldown-cmark."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pyromark
from pyromark import Options

from corefer.core.document import Outline
from corefer.text.markup.html import walk_html
from corefer.text.markup.page import Page
from corefer.text.prose import Piece, Prose
from corefer.text.protection import FRONT_MATTER
from corefer.text.words import with_line_feeds

Event = tuple[str, Any, int, int]  # its kind, its value and its characters

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_MATH
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_WIKILINKS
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
_BLOCKS = ("Paragraph", "Heading", "Item", "TableHead", "TableRow", "CodeBlock", "HtmlBlock", "FootnoteDefinition")
_TITLE = re.compile(r"""^title[ \t]*[:=][ \t]*(["']?)(\w.*?)\1[ \t\r]*$""", re.IGNORECASE | re.MULTILINE)
_START_TAG = re.compile(r"<([a-z][a-z0-9-]*)", re.IGNORECASE)
_END_TAG = re.compile(r"</([a-z][a-z0-9-]*)", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTINUATION_MASK, _CONTINUATION = 0b1100_0000, 0b1000_0000  # of a character's later bytes in UTF-8


def read_markdown(text: str) -> Prose:
    lines = with_line_feeds(_SURROGATE.sub("\ufffd", text))
    front_matter = FRONT_MATTER.match(lines)
    body = front_matter.end() if front_matter else int(lines.startswith("\ufeff"))
    events = list(_events(lines, body))
    prose = _page(text, events).prose()
    title = _TITLE.search(lines, 0, body)
    opened = (start for kind, value, start, _ in events if kind == "Start" and _name(value) in _BLOCKS)
    edges = sorted({body, len(text), *(max(lines.rfind("\n", 0, start) + 1, body) for start in opened)})
    outline = Outline(title[2] if title else "", prose.outline.headings, list(pairwise(edges)))
    return replace(prose, outline=outline)


def _page(text: str, events: list[Event]) -> Page:
    page, stray = Page(text), _stray_tags(text, events)
    to_close: list[str] = []
    for kind, value, start, end in events:
        if kind == "Start" and _name(value) == "HtmlBlock":
            page.end_block()
            walk_html(text[start:end], start, page)
        elif kind == "Start":
            page.open(_element(value), start, _attributes(value))
        elif kind == "End" and _name(value) == "HtmlBlock":
            page.end_block()
        elif kind == "End":
            while to_close and _name(value) in _HOLDERS_OF_TEXT:
                page.close(to_close.pop(), end)
            page.close(_element(value), end)
        elif kind == "InlineHtml":
            walk_html(text[start:end], start, page)
            to_close += [stray[start]] if start in stray else []
        elif kind == "Text":
            page.read(Piece(start, end, value))
        elif kind in ("SoftBreak", "HardBreak"):
            page.read(Piece(start, end, "\n"))
        elif kind in ("Code", "InlineMath", "DisplayMath"):
            page.open("code", start)
            page.read(Piece(start, end, value))
            page.close("code", end)
    return page


def _stray_tags(text: str, events: list[Event]) -> dict[int, str]:
    """By their places, the tags that a sentence merely names, such as <script>. They must not hide the page's rest."""
    unclosed: defaultdict[str, list[int]] = defaultdict(list)
    for kind, _, start, end in events:
        if kind in ("Html", "InlineHtml"):
            for tag in _START_TAG.finditer(text, start, end):
                unclosed[tag[1].lower()].append(tag.start())
            for tag in _END_TAG.finditer(text, start, end):
                del unclosed[tag[1].lower()][-1:]
    return {start: element for element, starts in unclosed.items() for start in starts}


def _element(tag: Any) -> str:
    if _name(tag) != "Heading":
        return _ELEMENTS.get(_name(tag), "p")
    heading = tag["Heading"]  # an end holds the bare level
    return (heading if isinstance(heading, str) else heading["level"]).lower()


def _attributes(tag: Any) -> dict[str, str | None]:
    if _name(tag) == "Link":
        return {"href": tag["Link"]["dest_url"]}
    return {"id": tag["Heading"]["id"]} if _name(tag) == "Heading" else {}


def _name(event: Any) -> str:
    return event if isinstance(event, str) else next(iter(event))


def _events(text: str, skipped: int) -> Iterator[Event]:
    """The parser counts bytes. Its own option for front matter also takes what stands between two later rules."""
    source = text[skipped:]
    encoded = np.frombuffer(source.encode(), np.uint8)
    later_bytes = np.flatnonzero(encoded & _CONTINUATION_MASK == _CONTINUATION)
    events: list[Any] = list(pyromark.events_with_range(source, options=_OPTIONS))
    places = np.array([(place["start"], place["end"]) for _, place in events], np.int64)
    places += skipped - np.searchsorted(later_bytes, places)
    for (event, _), (start, end) in zip(events, places.tolist(), strict=True):
        kind = _name(event)
        yield kind, None if isinstance(event, str) else event[kind], start, end
