"""The prose of a text: what the model reads, and the way back to the untouched characters."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from corefer.core.document import Document, Outline, Span

STAND_IN = "\ufffc"  # for code inside a sentence, which is one word whatever it holds
BLOCK_BREAK = "\n\n"


class Piece(NamedTuple):
    """The source's characters `start` to `end` are read as `text`: one for one if the lengths are equal."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Prose:
    pieces: Sequence[Piece]  # in order; the source between them is not read
    protected: Sequence[Span] = ()
    code: Mapping[int, str] = field(default_factory=dict)  # where a stand-in starts in the source -> its code
    outline: Outline = Outline()

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    def in_source(self, spans: Sequence[Span]) -> list[Span]:
        """The source's characters for spans of `text`, none of which is empty."""
        if not spans:
            return []
        source_start, source_end, length = np.array([(p.start, p.end, len(p.text)) for p in self.pieces]).T
        prose_end = np.cumsum(length)
        one_for_one = length == source_end - source_start
        shift = source_end - prose_end
        starts, ends = np.array(spans).T
        first = np.searchsorted(prose_end, starts, side="right")
        last = np.searchsorted(prose_end, ends, side="left")
        starts = np.where(one_for_one[first], starts + shift[first], source_start[first])
        ends = np.where(one_for_one[last], ends + shift[last], source_end[last])
        return list(zip(starts.tolist(), ends.tolist(), strict=True))


def edited(text: str, changes: Iterable[Piece]) -> Prose:
    """All of a text, but for changes that are in order and do not overlap."""
    pieces, done = [], 0
    for change in changes:
        pieces += [Piece(done, change.start, text[done : change.start]), change]
        done = change.end
    pieces.append(Piece(done, len(text), text[done:]))
    return Prose([piece for piece in pieces if piece.text])


def is_spaced(document: Document, word: int) -> bool:
    """Whether the prose has a gap before this word. So it has at either end, and wherever spacing is unknown."""
    if not (document.offsets and 0 < word < len(document.words)):
        return True
    if document.spaced:
        return document.spaced[word]
    return document.offsets[word - 1][1] != document.offsets[word][0]
