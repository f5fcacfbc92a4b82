"""The baselines that give each anaphor one antecedent."""

import numpy as np

from corefer.linking.decoders.partition import Partition, connect


def _one_for_each_anaphor(count: int, i: np.ndarray, j: np.ndarray, score: np.ndarray, merit: np.ndarray) -> Partition:
    positive = np.flatnonzero(score > 0)
    positive = positive[np.lexsort((-i[positive], -merit[positive], j[positive]))]
    return connect(count, i, j, positive[np.unique(j[positive], return_index=True)[1]])


def best_link(count: int, i: np.ndarray, j: np.ndarray, score: np.ndarray) -> Partition:
    """Ng & Cardie 2002: each anaphor takes its most confident antecedent."""
    return _one_for_each_anaphor(count, i, j, score, score)


def first_link(count: int, i: np.ndarray, j: np.ndarray, score: np.ndarray) -> Partition:
    """Soon et al. 2001: each anaphor takes the nearest antecedent that the classifier accepts."""
    return _one_for_each_anaphor(count, i, j, score, i)
