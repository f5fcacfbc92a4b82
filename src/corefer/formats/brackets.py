"""The nested brackets in which both CoNLL formats mark mentions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from corefer.core.document import Document
from corefer.errors import InputError, located
from corefer.formats.spans import crossing_spans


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
        self._open: dict[str, list[tuple[int, float, str, int]]] = defaultdict(list)  # order, position, opener, line
        self._found: dict[int, Bracket] = {}
        self._count = 0

    def open(self, label: str, opener: str, position: float, line: int) -> None:
        self._open[label].append((self._count, position, opener, line))
        self._count += 1

    def close(self, label: str, position: float, line: int) -> None:
        if not self._open[label]:
            cause = f"'{label})' closes a mention that was never opened (document {self.document!r})"
            raise located(self.source, line, cause)
        order, first, opener, _ = self._open[label].pop()
        self._found[order] = Bracket(first, position, label, opener)

    def finish(self) -> list[Bracket]:
        """Every pair, in the order in which they open."""
        unclosed = [(line, label) for label, stack in self._open.items() for *_, line in stack]
        if unclosed:
            line, label = min(unclosed)
            raise located(self.source, line, f"'({label}' is never closed (document {self.document!r})")
        return [self._found[order] for order in range(self._count)]


def chunks(document: Document, brackets: Iterable[Bracket]) -> dict[float, list[str]]:
    """What to write at each position, in the order that CorefUD prescribes.

    Shorter mentions close first and longer ones open first. Mentions of one word stand last where
    a longer one opens, and otherwise first.
    """
    ordered = sorted(brackets, key=lambda bracket: (bracket.first, -bracket.last))
    _check_nesting(document, ordered)
    longer = [bracket for bracket in ordered if bracket.first != bracket.last]
    openings = {bracket.first for bracket in longer}
    cells: dict[float, list[str]] = defaultdict(list)
    for bracket in ordered:
        if bracket.first not in openings:
            cells[bracket.first].append(f"({bracket.opener})")
    for bracket in reversed(longer):
        cells[bracket.last].append(f"{bracket.label})")
    for bracket in ordered:
        if bracket.first in openings:
            cells[bracket.first].append(f"({bracket.opener}" + (")" if bracket.first == bracket.last else ""))
    return cells


def _check_nesting(document: Document, brackets: list[Bracket]) -> None:
    for _, alike in groupby(sorted(brackets, key=lambda b: b.label), key=lambda b: b.label):
        if crossing := crossing_spans((b.first, b.last) for b in alike):
            raise InputError(
                f"{document.where(min(crossing)[0])}: two mentions of one entity cross, which brackets cannot mark"
            )


def cell(column: Sequence[str], word: int, blank: str) -> str:
    return ("_".join(column[word].split()) if column else "") or blank
