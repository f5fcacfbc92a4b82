"""Where a splitter's chunks stand in their document.

Splitters strip lines, join paragraphs in their own way and drop headings, so only visible characters are compared.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import regex

from corefer.core.document import Span
from corefer.errors import InputError
from corefer.rewriting.edits import Edit, Replacement, apply

# A chunk that is not one stretch is sought line by line, and such a line word by word.
_CUTS = (regex.compile(r"\n"), regex.compile(r"(?<=\W)(?=\w)"))
_PATHS = 12
_NEAR = 2000  # characters within which any path looks for the next chunk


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


class _Path(NamedTuple):
    """One way to place the chunks so far. Positions count visible characters."""

    skipped: int  # characters that no chunk covers
    drift: float  # how far the chunks end from where an even overlap would put them
    start: int
    end: int
    found: Sequence[int] = ()  # the last chunk's characters
    before: "_Path | None" = None

    def then(self, found: Sequence[int], expected_end: float) -> "_Path":
        if not found:
            return self._replace(found=(), before=self)
        start, end = found[0], found[-1] + 1
        skipped = max(start - self.end, 0) + end - start - len(found)
        return _Path(self.skipped + skipped, self.drift + abs(end - expected_end), start, end, found, self)


class Aligner:
    def __init__(self, text: str) -> None:
        self._places, self._squeezed = _visible(text), _squeezed(text)

    def place(self, chunks: Sequence[str], within: Span | None = None) -> list[Placed]:
        """No chunk starts before the last one. Where a passage repeats, the placing that skips least is taken."""
        low, high = (bisect_left(self._places, edge) for edge in within) if within else (0, len(self._places))
        paths = [_Path(0, 0, low, low)]
        lengths = list(accumulate(len(_squeezed(chunk)) for chunk in chunks))
        for number, (chunk, length) in enumerate(zip(chunks, lengths, strict=True), 1):
            paths = self._extended(paths, chunk, high, low + (high - low) * length / max(lengths[-1], 1))
            if not paths:
                raise InputError(
                    f"chunk {number} ({chunk[:30]!r}…) is not part of its document; "
                    "use a splitter that changes nothing but white space, separators and headings"
                )
        return self._placed(chunks, min(paths, key=lambda path: (path.skipped + high - path.end, path.drift)))

    def _extended(self, paths: Sequence[_Path], chunk: str, high: int, expected_end: float) -> list[_Path]:
        """The cheapest paths go on, and so do the earliest, which leave most room for the chunks to come."""
        wanted = _squeezed(chunk)
        if not wanted:
            return [path.then((), expected_end) for path in paths]
        searching = (paths[0], min(paths, key=lambda path: path.start))
        longer = [
            path.then(found, expected_end)
            for path in paths
            for found in self._stretches(wanted, path, high, far=any(path is other for other in searching))
        ]
        if not longer:
            parts = ((path, self._find(chunk, at, high)) for path in searching for at in (path.end, path.start))
            longer = [path.then(found, expected_end) for path, found in parts if found]
        best: dict[int, _Path] = {}
        for path in sorted(longer, key=lambda path: (path.skipped, path.drift)):
            best.setdefault(path.start, path)
        kept = [*list(best)[:_PATHS], *sorted(best)[:_PATHS]]
        return [best[start] for start in dict.fromkeys(kept)]

    def _stretches(self, wanted: str, path: _Path, high: int, far: bool) -> Iterator[range]:
        """Each occurrence that overlaps or touches the last chunk, and the first one after it."""
        near = min(path.end + len(wanted) + _NEAR, high)
        at = self._squeezed.find(wanted, max(path.start, path.end - len(wanted)), high if far else near)
        while at >= 0:
            yield range(at, at + len(wanted))
            at = self._squeezed.find(wanted, at + 1, near) if at < path.end else -1

    def _find(self, chunk: str, start: int, high: int, depth: int = 0) -> list[int] | None:
        wanted = _squeezed(chunk)
        if (at := self._squeezed.find(wanted, start, high)) >= 0:
            return list(range(at, at + len(wanted)))
        if depth == len(_CUTS):
            return None
        found: list[int] = []
        for piece in _CUTS[depth].split(chunk):
            part = self._find(piece, found[-1] + 1 if found else start, high, depth + 1)
            if part is None:
                return None
            found += part
        return found

    def _placed(self, chunks: Sequence[str], path: _Path) -> list[Placed]:
        placed = []
        for chunk in reversed(chunks):
            places = [self._places[index] for index in path.found]
            end = self._places[path.end - 1] + 1 if path.end else 0
            placed.append(Placed(chunk, places, (places[0] if places else end, end)))
            path = path.before or path
        return placed[::-1]
