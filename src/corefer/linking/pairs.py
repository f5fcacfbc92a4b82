"""Many pairs of mentions at once, as sieves and features see them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any

import numpy as np

from corefer.core.document import Ints, Mask
from corefer.linking.cues import CUES
from corefer.mentions.table import Mentions

_CUES = {cue.name: cue for cue in CUES}


class Side:
    """One side of each pair. Any column of `Mentions` is an attribute, with one value for each pair."""

    def __init__(self, mentions: Mentions, index: Ints) -> None:
        self._mentions, self.index = mentions, index
        self._terms: dict[object, Mask] = {}

    def __getattr__(self, name: str) -> Any:
        values = getattr(self._mentions, name).take(self.index, axis=0)
        setattr(self, name, values)
        return values

    def has_relation(self, *relations: str) -> Mask:
        return self._mentions.has_relation(*relations).take(self.index)

    def holds(self, term: Callable[[Any], Mask]) -> Mask:
        if term not in self._terms:
            self._terms[term] = term(self._mentions).take(self.index)
        return self._terms[term]


def per_mention(term: Callable[[Side], Mask]) -> Callable[[Side], Mask]:
    """For a term that reads one side's columns alone. It is worked out for each mention, and not for each pair."""
    return wraps(term)(lambda side: side.holds(term) if isinstance(side, Side) else term(side))


@dataclass(frozen=True)
class Pairs:
    """The paper's {M_i, M_j} with i < j, sorted by j."""

    mentions: Mentions
    i: Ints
    j: Ints
    notes: dict[str, Any] = field(default_factory=dict)  # a classifier's, shared by the blocks of one document
    _cues: dict[str, Ints] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.i)

    @cached_property
    def antecedent(self) -> Side:
        return Side(self.mentions, self.i)

    @cached_property
    def anaphor(self) -> Side:
        return Side(self.mentions, self.j)

    @cached_property
    def distance(self) -> Ints:
        """In sentences."""
        return self.anaphor.sentence - self.antecedent.sentence

    def same(self, column: str) -> Mask:
        return getattr(self.antecedent, column) == getattr(self.anaphor, column)

    def conflict(self, column: str) -> Mask:
        """Both values are known, and they differ."""
        a, b = getattr(self.antecedent, column), getattr(self.anaphor, column)
        return (a != b) & (a != 0) & (b != 0)

    def cue(self, name: str) -> Ints:
        if name not in self._cues:
            self._cues[name] = _CUES[name].compute(self.mentions, self.i, self.j).astype(np.int64)
        return self._cues[name]

    def select(self, chosen: Mask | Ints) -> "Pairs":
        chosen = np.flatnonzero(chosen) if chosen.dtype == np.bool_ else chosen
        cues = {name: values[chosen] for name, values in self._cues.items()}
        return Pairs(self.mentions, self.i[chosen], self.j[chosen], self.notes, cues)
