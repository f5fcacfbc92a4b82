"""A rewritten text, the edits that made it, and the way between its offsets and the original's."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Edit(NamedTuple):
    """`original[start:end]` became `replacement`, which is `rewritten[new_start:new_end]`."""

    start: int
    end: int
    replacement: str
    new_start: int
    new_end: int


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


def apply(text: str, replacements: Iterable[tuple[int, int, str]], start: int, end: int) -> Rewrite:
    """Rewrite `text[start:end]`. Of replacements that overlap, the outer one is made."""
    pieces, edits, done, length = [], [], start, 0
    for first, last, replacement in sorted(replacements, key=lambda item: (item[0], -item[1])):
        if first >= done and last <= end and text[first:last] != replacement:
            pieces += [text[done:first], replacement]
            length += first - done + len(replacement)
            edits.append(Edit(first, last, replacement, length - len(replacement), length))
            done = last
    return Rewrite("".join([*pieces, text[done:end]]), tuple(edits))
