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
        self._open: dict[str, list[tuple[float, str, int]]] = defaultdict(list)
        self._closed: list[tuple[int, Bracket]] = []

    def open(self, label: str, opener: str, position: float, line: int) -> None:
        self._open[label].append((position, opener, line))

    def close(self, label: str, position: float, line: int) -> None:
        if not self._open[label]:
            cause = f"'{label})' closes a mention that was never opened (document {self.document!r})"
            raise located(self.source, line, cause)
        first, opener, opened = self._open[label].pop()
        self._closed.append((opened, Bracket(first, position, label, opener)))

    def finish(self) -> list[Bracket]:
        """Every pair, in the order of the words that open them."""
        unclosed = [(line, label) for label, stack in self._open.items() for _, _, line in stack]
        if unclosed:
            line, label = min(unclosed)
            raise located(self.source, line, f"'({label}' is never closed (document {self.document!r})")
        return [bracket for _, bracket in sorted(self._closed, key=lambda item: item[0])]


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
