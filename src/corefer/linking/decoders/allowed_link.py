"""Best-link within the rules: for a classifier that ranks an anaphor's antecedents, and says little of the others."""

import numpy as np

from corefer.linking.decoders.decisions import Decisions
from corefer.linking.decoders.easyfirst import easy_first
from corefer.linking.decoders.partition import Partition

_CHOICES = 3


def allowed_link(count: int, pairs: Decisions) -> Partition:
    """Each anaphor takes its best antecedent whose chain no sieve or constraint bars it from.

    EFMP decodes the ruled pairs and each anaphor's best. An anaphor that it refuses tries its next best.
    """
    i, j, ruled = pairs.i, pairs.j, pairs.ruled
    linked_by_rule = np.isin(j, j[ruled & pairs.link])
    options = np.flatnonzero(pairs.link & ~linked_by_rule)
    options = options[np.lexsort((-i[options], -pairs.confidence[options], j[options]))]
    refused: dict[int, int] = {}
    for _ in range(_CHOICES):
        considered = ruled.copy()
        considered[options[np.unique(j[options], return_index=True)[1]]] = True
        partition = easy_first(count, pairs, among=considered)
        refused |= partition.refused
        if ruled[list(partition.refused)].all():
            break
        options = options[~np.isin(options, list(partition.refused))]
    apart = {pair: cause for pair, cause in refused.items() if partition.chain[i[pair]] != partition.chain[j[pair]]}
    return Partition(partition.chain, partition.links, apart)
