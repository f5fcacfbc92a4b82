"""What every decoder takes."""

from typing import NamedTuple

import numpy as np

from corefer.core.document import Ints, Mask


class Decisions(NamedTuple):
    """Pairs, each of an antecedent `i` and an anaphor `j`."""

    i: np.ndarray
    j: np.ndarray
    link: Mask  # else the pair is an unlink
    confidence: np.ndarray  # orders the pairs of one rank
    rank: np.ndarray  # 0 for the classifier's; a sieve's is higher, and a constraint's the highest

    @classmethod
    def of_scores(cls, i: np.ndarray, j: np.ndarray, scores: np.ndarray) -> "Decisions":
        """A positive score is a link, and its size is the confidence."""
        return cls(i, j, scores > 0, np.abs(scores), np.zeros(len(scores), np.int16))

    @property
    def ruled(self) -> Mask:
        return self.rank > 0

    def easiest_first(self, pairs: Ints) -> Ints:
        """Of two that are equally easy, the one given first comes first."""
        return pairs[np.lexsort((-self.confidence[pairs], -self.rank[pairs]))]
