"""Where a splitter's chunks stand in their document.

Splitters strip lines, join paragraphs in their own way and drop headings, so only visible characters are compared.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import regex

from corefer.core.document import Span
from corefer.errors import InputError
from corefer.rewriting.edits import Edit, Replacement, apply

# A chunk that is not one stretch is sought line by line, and such a line word by word.
_CUTS = (regex.compile(r"\n"), regex.compile(r"(?<=\W)(?=\w)"))


def _visible(text: str) -> list[int]:
    return [place for place, character in enumerate(text) if character.isprintable() and character != " "]


def _squeezed(text: str) -> str:
    return "".join(text[place] for place in _visible(text))


@dataclass(frozen=True)
class Placed:
    """A chunk, and where each of its visible characters stands in the document."""

    text: str
    places: Sequence[int]
    span: Span

    def edited(self, edits: Iterable[Edit]) -> str:
        """With those of the document's edits that fall in it."""
        own, replacements = _visible(self.text), []
        for edit in edits:
            first, last = bisect_left(self.places, edit.start), bisect_left(self.places, edit.end)
            # An edit that does not begin with a character of the chunk, as a gloss, must follow one.
            begins = first < last and self.places[first] == edit.start
            follows = first > 0 and self.places[first - 1] == edit.start - 1
            if begins or follows:
                start = own[first] if begins else own[first - 1] + 1
                replacements.append(Replacement(start, max(start, own[last - 1] + 1), edit.replacement))
        return apply(self.text, replacements, 0, len(self.text)).text


class Aligner:
    def __init__(self, text: str) -> None:
        self._places, self._squeezed = _visible(text), _squeezed(text)

    def place(self, chunks: Sequence[str], within: Span | None = None) -> list[Placed]:
        """The chunks come in order and may overlap, but each reaches beyond the last."""
        start = end = bisect_left(self._places, within[0]) if within else 0
        placed: list[Placed] = []
        for number, chunk in enumerate(chunks, 1):
            # A repeated passage is the next one only if it leaves nothing uncovered.
            wanted = _squeezed(chunk)
            overlapping = max(start, end - len(wanted) + (number > 1))
            found = self._find(chunk, end if self._squeezed.startswith(wanted, end) else overlapping)
            if found is None:
                raise InputError(
                    f"chunk {number} ({chunk[:30]!r}…) is not part of its document; "
                    "use a splitter that changes nothing but white space, separators and headings"
                )
            places = [self._places[index] for index in found]
            if found:
                start, end = found[0], found[-1] + 1
            previous = placed[-1].span[1] if placed else 0
            placed.append(Placed(chunk, places, (places[0], places[-1] + 1) if places else (previous, previous)))
        return placed

    def _find(self, chunk: str, start: int, depth: int = 0) -> list[int] | None:
        wanted = _squeezed(chunk)
        if (at := self._squeezed.find(wanted, start)) >= 0:
            return list(range(at, at + len(wanted)))
        if depth == len(_CUTS):
            return None
        found: list[int] = []
        for piece in _CUTS[depth].split(chunk):
            part = self._find(piece, found[-1] + 1 if found else start, depth + 1)
            if part is None:
                return None
            found += part
        return found
