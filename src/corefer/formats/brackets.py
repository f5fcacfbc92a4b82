"""The nested brackets in which both CoNLL formats mark mentions."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from corefer.errors import located


class Bracket(NamedTuple):
    """A bracket pair. `opener` is all that follows "(", `label` the part of it that the closer repeats."""

    first: float
    last: float
    label: str
    opener: str


class BracketReader:
    def __init__(self, source: str, document: str) -> None:
        self.source = source
        self.document = document
        self._open: dict[str, list[tuple[int, int]]] = defaultdict(list)  # index into `_found`, line
        self._found: list[Bracket] = []

    def open(self, label: str, opener: str, position: float, line: int) -> None:
        self._open[label].append((len(self._found), line))
        self._found.append(Bracket(position, position, label, opener))

    def close(self, label: str, position: float, line: int) -> None:
        if not self._open[label]:
            cause = f"'{label})' closes a mention that was never opened (document {self.document!r})"
            raise located(self.source, line, cause)
        index, _ = self._open[label].pop()
        self._found[index] = self._found[index]._replace(last=position)

    def finish(self) -> list[Bracket]:
        """Every pair, in the order in which they open."""
        unclosed = [(line, label) for label, stack in self._open.items() for _, line in stack]
        if unclosed:
            line, label = min(unclosed)
            raise located(self.source, line, f"'({label}' is never closed (document {self.document!r})")
        return self._found


def chunks(brackets: Iterable[Bracket]) -> dict[float, list[str]]:
    """What to write at each position: closers, shortest first, then openers, longest first."""
    ordered = sorted(brackets, key=lambda bracket: (bracket.first, -bracket.last))
    cells: dict[float, list[str]] = defaultdict(list)
    for bracket in reversed(ordered):
        if bracket.first != bracket.last:
            cells[bracket.last].append(f"{bracket.label})")
    for bracket in ordered:
        cells[bracket.first].append(f"({bracket.opener}" + (")" if bracket.first == bracket.last else ""))
    return cells
