"""From scored pairs to chains.

A pair's score is positive for "coreferent" and negative for "not coreferent". Its size is the confidence.
"""

from collections.abc import Callable

import numpy as np

from corefer.linking.decoders.allowed_link import allowed_link
from corefer.linking.decoders.easyfirst import easy_first, efmp
from corefer.linking.decoders.partition import Partition, connect
from corefer.linking.decoders.single_link import best_link, first_link

__all__ = [
    "DECODERS",
    "HONOURING_CONSTRAINTS",
    "Decoder",
    "Partition",
    "best_link",
    "connect",
    "easy_first",
    "efmp",
    "first_link",
]

# From the number of mentions, and each pair's antecedent, anaphor and score.
Decoder = Callable[[int, np.ndarray, np.ndarray, np.ndarray], Partition]


def _ilp(count: int, i: np.ndarray, j: np.ndarray, score: np.ndarray) -> Partition:
    from corefer.linking.decoders.ilp import solve  # scipy is slow to import

    return solve(count, i, j, score)


DECODERS: dict[str, Decoder] = {
    "efmp": easy_first,
    "best-link": best_link,
    "allowed-link": allowed_link,
    "first-link": first_link,
    "ilp": _ilp,
}
HONOURING_CONSTRAINTS = ("efmp", "allowed-link")
