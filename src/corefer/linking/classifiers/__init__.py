"""Pair classifiers: log-odds that each pair corefers."""

from typing import Protocol

from corefer.core.document import Floats
from corefer.linking.pairs import Pairs


class Classifier(Protocol):
    def __call__(self, pairs: Pairs) -> Floats:
        """`pairs` holds all the pairs of each of its anaphors, so that they can be compared."""

    def reasons(self, pair: Pairs) -> list[tuple[str, float]]:
        """For one pair: features in words, and what each adds to the score."""
