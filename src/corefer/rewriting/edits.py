"""A rewritten text, the edits that made it, and the way between its offsets and the original's."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol


class Located(Protocol):
    """A mention: `text` is the characters `start` to `end`."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def text(self) -> str: ...


class Excerpt(NamedTuple):
    start: int
    end: int
    text: str


class Replacement(NamedTuple):
    start: int
    end: int
    text: str
    confidence: float = 1.0
    sources: tuple[Located, ...] = ()


class _Positions(NamedTuple):
    start: int
    end: int
    replacement: str
    new_start: int
    new_end: int


class Edit(_Positions):
    """`original[start:end]` became `replacement`, which is `rewritten[new_start:new_end]`. It unpacks into those five.

    `confidence` is the probability that the edited mention and its `source`, which gave the name, are one entity.
    `sources` has one mention for each name of *Fiona and Kwame*. A verb's edit has the values of its subject's.
    """

    confidence: float
    sources: tuple[Located, ...]

    def __new__(
        cls,
        start: int,
        end: int,
        replacement: str,
        new_start: int,
        new_end: int,
        *,
        confidence: float = 1.0,
        sources: tuple[Located, ...] = (),
    ) -> "Edit":
        edit = super().__new__(cls, start, end, replacement, new_start, new_end)
        edit.confidence, edit.sources = confidence, sources
        return edit

    @classmethod
    def _make(cls, values: Iterable[Any]) -> "Edit":  # type: ignore[override]
        return cls(*values)

    def _replace(self, **changes: Any) -> "Edit":
        return Edit(**self._asdict() | vars(self) | changes)

    __replace__ = _replace  # for `copy.replace`

    @property
    def source(self) -> Located | None:
        return self.sources[0] if self.sources else None

    def to_dict(self) -> dict[str, Any]:
        sources = [{"start": source.start, "end": source.end, "text": source.text} for source in self.sources]
        group = {"sources": sources} if len(sources) > 1 else {}
        return self._asdict() | {"confidence": self.confidence, "source": sources[0] if sources else None} | group


@dataclass(frozen=True)
class Rewrite:
    text: str
    edits: tuple[Edit, ...]

    def __str__(self) -> str:
        return self.text

    def to_rewritten(self, offset: int) -> int:
        """An offset inside a replaced stretch maps to the start of its replacement."""
        before = bisect_right(self.edits, offset, key=lambda edit: edit.start)
        if not before:
            return offset
        edit = self.edits[before - 1]
        return edit.new_start if offset < edit.end else edit.new_end + offset - edit.end

    def to_original(self, offset: int) -> int:
        before = bisect_right(self.edits, offset, key=lambda edit: edit.new_start)
        if not before:
            return offset
        edit = self.edits[before - 1]
        return edit.start if offset < edit.new_end else edit.end + offset - edit.new_end


def apply(text: str, replacements: Iterable[Replacement], start: int, end: int) -> Rewrite:
    """Rewrite `text[start:end]`. Of replacements that overlap, the outer one is made."""
    pieces, edits, done, length = [], [], start, 0
    for first, last, new, confidence, sources in sorted(replacements, key=lambda item: (item.start, -item.end)):
        if first >= done and last <= end and text[first:last] != new:
            pieces += [text[done:first], new]
            length += first - done + len(new)
            edits.append(Edit(first, last, new, length - len(new), length, confidence=confidence, sources=sources))
            done = last
    return Rewrite("".join([*pieces, text[done:end]]), tuple(edits))
