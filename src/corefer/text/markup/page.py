"""Collects the prose of a page, as a parser of either markup walks through it.

The parser tells where each tag and each run of text stands. The page writes them down again as HTML in which a number
stands for each run, and JustHTML builds the tree that a browser would. So the HTML standard decides which elements
hold a run, however the tags are nested.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple
from urllib.parse import unquote

from justhtml import JustHTML

from corefer.core.document import Heading, Outline, Span
from corefer.text.prose import BLOCK_BREAK, STAND_IN, Piece, Prose

# Elements go by their names in HTML.
HIDDEN = frozenset("script style textarea template svg math noscript iframe object select".split())
UNREAD = HIDDEN | {"pre", "blockquote", "listing", "xmp"}
CODE = frozenset("code kbd samp var tt".split())
READ_BUT_PROTECTED = frozenset({"a", "cite", "q", "title"})
INLINE = CODE | frozenset(
    """a q abbr acronym b bdi bdo big cite data del dfn em font i img ins mark nobr s small span strike strong time u
    wbr sub sup br math svg script style""".split()
)
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_ASIDES = frozenset({"aside", "footer", "nav"})  # a heading in one of these is not above what follows it
# The elements that change how their text is read.
_TELLING = UNREAD | CODE | READ_BUT_PROTECTED | _ASIDES | _LEVELS.keys()
_SEPARATORS = {"br": "\n", "img": " ", "sup": " "}  # a footnote's mark is no part of the word before it
_MAX_CODE = 60  # characters of code that the model is shown
_EMPTY_BRACKETS = re.compile(r"(?<=.)\[[ |]*\]$")
_NUMBER = re.compile(r"#(\d+);")


class _Run(NamedTuple):
    piece: Piece
    block: tuple[int, int]  # the edges of blocks before it: among the tags, and in the tree
    holders: Mapping[str, int]  # of each telling element around it, the innermost's number


class Page:
    def __init__(self, source: str) -> None:
        self._length = len(source)
        self._html: list[str] = []
        self._pieces: list[Piece] = []
        self._edges_before: list[int] = []  # for each piece
        self._edges = 0
        self._unclosed: defaultdict[str, list[int]] = defaultdict(list)
        self._anchors: list[tuple[int, str]] = []  # with their places, in order
        self._targets: set[str] = set()  # the anchors that the page's links point to
        self._at_block_edge = True

    def open(self, element: str, at: int, attributes: Mapping[str, str | None] | None = None) -> None:
        attributes, number = attributes or {}, len(self._html)
        if address := attributes.get("href"):
            self._targets.add(_anchor(unquote(address).partition("#")[2]))
        if name := attributes.get("id") or (attributes.get("name") if element == "a" else None):
            self._anchors.append((at, name))
        self._unclosed[element].append(number)
        is_mere_anchor = element == "a" and "href" not in attributes
        self._html.append("<a>" if is_mere_anchor else f"<{element} n={number}>")
        self._edge(element, at)

    def close(self, element: str, at: int) -> None:
        del self._unclosed[element][-1:]
        if element != "br":  # the standard reads </br> as another line break
            self._html.append(f"</{element}>")
            self._edge(element, at)

    def read(self, piece: Piece) -> None:
        if piece.text and not (self._at_block_edge and piece.text.isspace()):
            self._html.append(f"#{len(self._pieces)};")
            self._pieces.append(piece)
            self._edges_before.append(self._edges)
            self._at_block_edge = False

    def end_block(self) -> None:
        """Also at a tag that the standard ignores, such as a cell's in an excerpt of a table."""
        self._edges += 1
        self._at_block_edge = True

    def _edge(self, element: str, at: int) -> None:
        if element not in INLINE:
            self.end_block()
        self.read(Piece(at, at, _SEPARATORS.get(element, "")))

    def prose(self) -> Prose:
        runs = sorted(self._runs(), key=lambda run: run.piece[:2])
        shown = [run for run in runs if HIDDEN.isdisjoint(run.holders)]
        blocks = [list(block) for _, block in groupby(shown, key=lambda run: run.block)]
        pieces: list[Piece] = []
        editable: list[Span] = []
        code: dict[int, str] = {}
        previous_end = 0
        for block in blocks:
            read = [run for run in block if UNREAD.isdisjoint(run.holders)]
            if read and pieces:
                pieces.append(Piece(read[0].piece.start, read[0].piece.start, BLOCK_BREAK))
            pieces += _with_stand_ins(read, code)
            if not self._is_linked_heading(block, previous_end):
                editable += [run.piece[:2] for run in read if _is_editable(run)]
            previous_end = block[-1].piece.end
        return Prose(pieces, _gaps(editable, self._length), code, _outline(blocks))

    def _runs(self) -> Iterator[_Run]:
        """An element that lacks its end tag, and that no other closes, holds only its first block."""
        unclosed = {number for numbers in self._unclosed.values() for number in numbers}
        first_blocks: dict[int, int] = {}
        block = 0
        root = JustHTML("".join(self._html), sanitize=False).root
        stack: list[tuple[Any, dict[str, int], bool]] = [(root, {}, False)]
        endless: set[int] = set()
        while stack:
            node, holders, bounded = stack.pop()
            if node is None:
                block += 1
            elif node.name == "#text":
                overdue = {n for n in holders.values() if n in endless and first_blocks.setdefault(n, block) != block}
                held = {element: number for element, number in holders.items() if number not in overdue}
                for index in map(int, _NUMBER.findall(node.data)):
                    yield _Run(self._pieces[index], (self._edges_before[index], block), held)
            else:
                number = int((node.attrs or {}).get("n", -1))
                if node.name in _TELLING and number >= 0:
                    holders = holders | {node.name: number}
                    if number in unclosed and _may_overrun(node.name, bounded):
                        endless.add(number)
                bounded |= number >= 0 and number not in unclosed and node.name not in ("html", "body")
                edge = [] if node.name in INLINE else [(None, holders, bounded)]
                stack += [*edge, *((child, holders, bounded) for child in reversed(node.children or ())), *edge]

    def _is_linked_heading(self, block: list[_Run], previous_end: int) -> bool:
        """A link names it by its words, or by an anchor in it or just before it."""
        if _LEVELS.keys().isdisjoint(block[0].holders):
            return False
        first, stop = (bisect_left(self._anchors, (edge,)) for edge in (previous_end, block[-1].piece.end + 1))
        names = [_heading_text(block), *(name for _, name in self._anchors[first:stop])]
        return not self._targets.isdisjoint(set(map(_anchor, names)) - {""})


def _may_overrun(element: str, bounded: bool) -> bool:
    """The standard carries an open link or piece of code on through every later block, whatever closes around it."""
    return element not in HIDDEN if element in INLINE else element == "blockquote" and not bounded


def _anchor(name: str) -> str:
    """Sites differ in how they make an anchor of a heading, and in how they number it, but all keep its letters."""
    return "".join(filter(str.isalpha, name)).casefold()


def _text(block: list[_Run]) -> str:
    return " ".join("".join(run.piece.text for run in block).split())


def _heading_text(block: list[_Run]) -> str:
    """Without the links that sites add to each heading: a sign such as ¶, and a wiki's *[edit]*."""
    stretches = [(link, list(runs)) for link, runs in groupby(block, key=lambda run: run.holders.get("a"))]
    kept = [(link, runs) for link, runs in stretches if link is None or any(map(str.isalnum, _text(runs)))]
    text = _text([run for _, runs in kept for run in runs])
    own_words = _text([run for link, runs in kept if link is None for run in runs])
    ends_in_bracketed_links = own_words != text and _EMPTY_BRACKETS.search(own_words)
    return text.rpartition("[")[0].rstrip() if ends_in_bracketed_links else text


def _is_editable(run: _Run) -> bool:
    return READ_BUT_PROTECTED.isdisjoint(run.holders) and CODE.isdisjoint(run.holders)


def _with_stand_ins(runs: list[_Run], code: dict[int, str]) -> Iterator[Piece]:
    """Each stretch of code becomes one stand-in, and is entered in `code`."""
    for is_code, group in groupby(runs, key=lambda run: not CODE.isdisjoint(run.holders)):
        stretch = list(group)
        if is_code:
            start, end = stretch[0].piece.start, stretch[-1].piece.end
            code[start] = _text(stretch)[:_MAX_CODE].strip() or STAND_IN
            yield Piece(start, end, STAND_IN)
        else:
            yield from (run.piece for run in stretch)


def _gaps(spans: list[Span], length: int) -> list[Span]:
    ends = [0, *(end for _, end in spans)]
    starts = [*(start for start, _ in spans), length]
    return [(end, start) for end, start in zip(ends, starts, strict=True) if end < start]


def _outline(blocks: list[list[_Run]]) -> Outline:
    title, headings, spans = "", [], []
    for block in filter(_text, blocks):
        holders, span = block[0].holders, (block[0].piece.start, block[-1].piece.end)
        if "title" in holders:
            title = title or _text(block)
            continue
        spans.append(span)
        levels = [_LEVELS[element] for element in holders if element in _LEVELS]
        if levels and UNREAD.isdisjoint(holders) and _ASIDES.isdisjoint(holders):
            headings.append(Heading(*span, levels[-1], _heading_text(block)))
    return Outline(title, headings, spans)
