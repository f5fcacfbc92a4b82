"""From the ranks of an anaphor's antecedents to the probability that two mentions end in one chain."""

from itertools import pairwise

import numpy as np

from corefer.core.document import Floats, Ints

_NEGLIGIBLE = 0.005


def choice_probabilities(rank: Floats, j: Ints) -> Floats:
    """The probability that each pair's anaphor draws that antecedent. "None" has the rank 0, and takes the rest."""
    _, row = np.unique(j, return_inverse=True)
    drawn = np.exp(np.clip(rank, -30, 30))
    drawn /= 1 + np.bincount(row, drawn)[row]
    return drawn


class Chaining:
    """Every anaphor draws an antecedent, or none. It is then with an earlier mention as often as that antecedent is.

    It takes a document's blocks of pairs in turn, and keeps only the last one's mentions, so its memory is bounded.
    """

    def __init__(self) -> None:
        self._mentions: Ints = np.zeros(0, np.int64)
        self._together = np.eye(0, dtype=np.float32)

    def knows(self, mentions: Ints) -> np.ndarray:
        return np.isin(mentions, self._mentions)

    def __call__(self, rank: Floats, i: Ints, j: Ints) -> Floats:
        """For each pair of the next block."""
        drawn = choice_probabilities(rank, j)
        likely = np.flatnonzero(drawn > _NEGLIGIBLE)
        used = np.unique(np.concatenate([i[likely], j[likely], i[self.knows(i)]]))
        if not len(used):
            return drawn
        antecedents, anaphors, weights = used.searchsorted(i[likely]), used.searchsorted(j[likely]), drawn[likely]
        together = self._carried_to(used)
        for start, end in pairwise([*np.flatnonzero(np.diff(anaphors, prepend=-1)).tolist(), len(likely)]):
            k = anaphors[start]
            together[k, :k] = together[:k, k] = weights[start:end] @ together[antecedents[start:end], :k]
        self._mentions, self._together = used, together
        a, b = (np.minimum(used.searchsorted(side), len(used) - 1) for side in (i, j))
        return np.where((used[a] == i) & (used[b] == j), np.maximum(together[a, b], drawn), drawn)

    def _carried_to(self, mentions: Ints) -> Floats:
        _, now, before = np.intersect1d(mentions, self._mentions, assume_unique=True, return_indices=True)
        together = np.eye(len(mentions), dtype=np.float32)
        together[np.ix_(now, now)] = self._together[np.ix_(before, before)]
        return together
