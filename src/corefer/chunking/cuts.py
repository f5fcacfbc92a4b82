"""Where a text may be cut.

Splitter libraries know neither a page's blocks nor the analyser's sentences, and cannot bound a text that grows.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from corefer.core.document import Document, Span

_LINE = re.compile(r"[^\r\n]+")
_WORD = re.compile(r"\S+")
_WORD_WITH_TAGS = re.compile(r"(?:<[^<>]{1,2000}+>|\S)+")
_CLOSING_MARKUP = re.compile(r"(?:<[^<>]*+>|[^\s<])*+")


class Cut(IntEnum):
    """A higher one is a better place to end a chunk."""

    WORD = 0
    LINE = 1
    SENTENCE = 2
    BLOCK = 3
    HEADING = 4


class Unit(NamedTuple):
    """A sentence, or a part of one that is too long."""

    start: int
    end: int
    cut: Cut  # before it
    in_heading: bool


def units_of(document: Document, size: int) -> list[Unit]:
    """None is longer than `size`, or starts or ends with white space."""
    heading_starts = [heading.start for heading in document.outline.headings]
    sentence_cuts = list(_sentence_cuts(document))
    units: list[Unit] = []
    for start, end in _blocks(document):
        is_heading = bisect_left(heading_starts, start) < bisect_left(heading_starts, end)
        inner = sentence_cuts[bisect_right(sentence_cuts, start) : bisect_left(sentence_cuts, end)]
        sentences = pairwise([start, *inner, end])
        parts = [part for span in sentences for part in _parts(document, span, size, Cut.SENTENCE)]
        opening = Cut.HEADING if is_heading else Cut.BLOCK
        units += [Unit(*span, cut if index else opening, is_heading) for index, (span, cut) in enumerate(parts)]
    return units


def _blocks(document: Document) -> list[Span]:
    """In HTML, what no reader sees lies between the blocks. Elsewhere only front matter does."""
    outline, text = document.outline, document.text
    if document.markup == "html":
        return list(outline.blocks)
    if document.markup:
        edges = {edge for block in outline.blocks for edge in block}
    else:
        edges = {0, len(text), *(document.offsets[word][0] for word in document.paragraph_starts[1:])}
    return list(pairwise(sorted(edges)))


def _sentence_cuts(document: Document) -> Iterator[int]:
    """After the markup that closes the sentence before. Only a script without spaces is cut where there is none."""
    for word in document.sentence_starts[1:]:
        end, start = document.offsets[word - 1][1], document.offsets[word][0]
        closing = _CLOSING_MARKUP.match(document.text, end, start)
        if closing and (closing.end() < start or document.words[word - 1] in ("。", "！", "？")):
            yield closing.end()


def _parts(document: Document, span: Span, size: int, cut: Cut) -> Iterator[tuple[Span, Cut]]:
    """The span, or else its lines, words or letters, each with the cut before it."""
    stretch = document.text[slice(*span)]
    start, end = span[1] - len(stretch.lstrip()), span[0] + len(stretch.rstrip())
    if end - start <= size:
        yield from [((start, end), cut)] if start < end else ()
        return
    lines = [line.span() for line in _LINE.finditer(document.text, start, end)]
    word = _WORD_WITH_TAGS if document.markup == "html" else _WORD
    pieces = lines if len(lines) > 1 else [found.span() for found in word.finditer(document.text, start, end)]
    if len(pieces) == 1:
        pieces = list(pairwise([*range(start, end, size), end]))
    for index, piece in enumerate(pieces):
        yield from _parts(document, piece, size, cut if not index else Cut.LINE if len(lines) > 1 else Cut.WORD)
