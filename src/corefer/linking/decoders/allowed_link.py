"""Best-link within the rules: for a classifier that ranks an anaphor's antecedents, and says little of the others."""

import numpy as np

from corefer.linking.decoders.easyfirst import easy_first
from corefer.linking.decoders.partition import Partition

_RULED = 1e3  # only a sieve or a constraint gives a score of this size
_IGNORED = np.float32(-1e-9)  # an unlink that comes after every link
_CHOICES = 3


def allowed_link(count: int, i: np.ndarray, j: np.ndarray, score: np.ndarray) -> Partition:
    """Each anaphor takes its best antecedent whose chain no sieve or constraint bars it from.

    EFMP decodes the ruled pairs and each anaphor's best. An anaphor that it refuses tries its next best.
    """
    ruled = np.abs(score) > _RULED
    linked_by_rule = np.isin(j, j[ruled & (score > 0)])
    options = np.flatnonzero((score > 0) & ~linked_by_rule)
    options = options[np.lexsort((-i[options], -score[options], j[options]))]
    refused: dict[int, int] = {}
    for _ in range(_CHOICES):
        best = options[np.unique(j[options], return_index=True)[1]]
        considered = np.where(ruled, score, _IGNORED)
        considered[best] = score[best]
        partition = easy_first(count, i, j, considered)
        refused |= partition.refused
        if ruled[list(partition.refused)].all():
            break
        options = options[~np.isin(options, list(partition.refused))]
    apart = {pair: cause for pair, cause in refused.items() if partition.chain[i[pair]] != partition.chain[j[pair]]}
    return Partition(partition.chain, partition.links, apart)
