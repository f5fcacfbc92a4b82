"""A resolved document, cut into chunks that are ready to index."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from corefer.chunking.cuts import units_of
from corefer.chunking.packing import Packer
from corefer.core.document import Span
from corefer.errors import InputError
from corefer.result import Result
from corefer.rewriting.edits import Excerpt
from corefer.rewriting.style import MIN_CONFIDENCE, Style
from corefer.text.outline import Contexts


@dataclass(frozen=True)
class Chunk:
    """`text` is the characters `start` to `end` of its document, and `resolved` the same with names written in."""

    document: str | int
    start: int
    end: int
    pages: tuple[int, ...]  # counted from 1
    text: str
    resolved: str
    context: str  # the title and the headings above it
    entities: tuple[str, ...]  # proper names
    unresolved: tuple[Excerpt, ...]  # references that point outside it and were left, with offsets in the document

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values."""
        unresolved = [reference._asdict() for reference in self.unresolved]
        return vars(self) | {"pages": list(self.pages), "entities": list(self.entities), "unresolved": unresolved}


@dataclass(frozen=True)
class Chunker:
    """`size` and `overlap` count characters. The other options are those of `Result.chunks`."""

    size: int
    overlap: int = 0
    gloss: bool = field(default=False, kw_only=True)
    min_confidence: float = field(default=MIN_CONFIDENCE, kw_only=True)
    pronouns_only: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        if type(self.size) is not int or self.size < 1:
            raise InputError(f"size is a number of characters, from 1, and not {self.size!r}")
        if type(self.overlap) is not int or not 0 <= self.overlap < self.size:
            raise InputError(f"overlap must be from 0 to below the size of {self.size}, and not {self.overlap!r}")

    def __call__(
        self, result: Result, *, document: str | int = "", title: str | None = None, pages: Sequence[Span] = ()
    ) -> list[Chunk]:
        """`title` outranks the text's own, and `pages` holds each page's characters."""
        style = Style.for_chunks(gloss=self.gloss, min_confidence=self.min_confidence, pronouns_only=self.pronouns_only)
        write, contexts = result.chunk_writer(style), Contexts(result.outline, title)

        def fits(span: Span) -> bool:
            return span[1] - span[0] <= self.size and len(write(span).rewrite.text) <= self.size

        def chunk(start: int, end: int) -> Chunk:
            passage = write((start, end), room=self.size - (end - start))
            return Chunk(
                document=document,
                start=start,
                end=end,
                pages=_pages_of(start, end, pages),
                text=result.text[start:end],
                resolved=passage.rewrite.text,
                context=contexts.of(result.text, (start, end)),
                entities=passage.names,
                unresolved=passage.unresolved,
            )

        units = units_of(result.linked.mentions.document, self.size)
        return [chunk(*span) for span in Packer(units, self.size, self.overlap, fits).spans()]


def _pages_of(start: int, end: int, pages: Sequence[Span]) -> tuple[int, ...]:
    first, stop = (
        bisect_right(pages, start, key=lambda page: page[1]),
        bisect_left(pages, end, key=lambda page: page[0]),
    )
    return tuple(index + 1 for index in range(first, stop) if pages[index][0] < pages[index][1])
