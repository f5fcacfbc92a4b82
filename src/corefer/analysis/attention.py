"""What a frozen encoder's attention heads say about pairs of nearby words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefer.core.document import Ints

REACH = 80  # words; the encoder's left context is about as long
_STRIDE = REACH + 1
_STEPS_PER_NAT = 20
CENTRE, SPREAD = 100, 40  # of a usual byte

Bytes = NDArray[np.uint8]


def as_bytes(weights: np.ndarray) -> Bytes:
    """The logarithm of each weight, from 1 to 255. That leaves 0 for a pair out of reach."""
    logarithms = np.log(np.maximum(weights, 1e-8))
    return np.clip(255 + _STEPS_PER_NAT * logarithms, 1, 255).astype(np.uint8)


def pair_codes(earlier: Ints, later: Ints) -> Ints:
    return later * _STRIDE + (later - earlier)


class Attention(NamedTuple):
    codes: Ints  # sorted; see `pair_codes`
    values: Bytes  # pairs × (each head's weight from the later word to the earlier, then back)

    def shifted(self, words: int) -> "Attention":
        return Attention(self.codes + words * _STRIDE, self.values)

    def among(self, words: Ints) -> "Attention":
        later, distance = np.divmod(self.codes, _STRIDE)
        kept = np.isin(later, words) & np.isin(later - distance, words)
        return Attention(self.codes[kept], self.values[kept])

    def between(self, a: Ints, b: Ints) -> Bytes:
        found = np.zeros((len(a), self.values.shape[1]), np.uint8)
        if len(self.codes):
            wanted = pair_codes(np.minimum(a, b), np.maximum(a, b))
            rows = np.minimum(np.searchsorted(self.codes, wanted), len(self.codes) - 1)
            known = (self.codes[rows] == wanted) & (np.abs(a - b) <= REACH)
            found[known] = self.values[rows[known]]
        return found


def joined(parts: Sequence[Attention]) -> Attention:
    """The attention of consecutive windows."""
    return Attention(np.concatenate([part.codes for part in parts]), np.concatenate([part.values for part in parts]))
