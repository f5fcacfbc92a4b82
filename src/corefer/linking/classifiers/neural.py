"""The neural pair head."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from corefer.core.document import Floats, Ints
from corefer.core.runtime import Runtime
from corefer.linking.candidates import NEAREST
from corefer.linking.cues import CUES, cue_rows
from corefer.linking.pairs import Pairs

PAIR_GRAPH = "pairs.onnx"
_NEGLIGIBLE = 0.005
_PAIRS_PER_RUN = 1024  # small enough for the CPU's cache


def chain_probabilities(rank: Floats, i: Ints, j: Ints) -> Floats:
    """The probability that each pair ends in one chain, if every anaphor draws an antecedent, or none, by rank.

    An anaphor is then with an earlier mention as often as the antecedent that it draws is.
    """
    _, row = np.unique(j, return_inverse=True)
    drawn = np.exp(np.clip(rank, -30, 30))
    drawn /= 1 + np.bincount(row, drawn)[row]
    likely = np.flatnonzero(drawn > _NEGLIGIBLE)
    used, local = np.unique(np.concatenate([i[likely], j[likely]]), return_inverse=True)
    if not len(used):
        return drawn
    antecedents, anaphors = np.split(local, 2)
    weights, together = drawn[likely], np.eye(len(used), dtype=np.float32)
    for start, end in pairwise([*np.flatnonzero(np.diff(anaphors, prepend=-1)).tolist(), len(likely)]):
        k = anaphors[start]
        together[k, :k] = together[:k, k] = weights[start:end] @ together[antecedents[start:end], :k]
    a, b = (np.minimum(np.searchsorted(used, side), len(used) - 1) for side in (i, j))
    return np.where((used[a] == i) & (used[b] == j), np.maximum(together[a, b], drawn), drawn)


def signals(scores: Floats, i: Ints, j: Ints) -> Floats:
    """Two log-odds for each pair, its own and its chain's, and a constant. A model's `mixture` weighs them."""
    chained = np.clip(chain_probabilities(scores[:, 0], i, j), 1e-4, 1 - 1e-4)
    own, chain = scores[:, 1], np.log(chained / (1 - chained))
    if j[0] > NEAREST:  # the chains of earlier blocks are out of sight, so for their mentions this is a lower bound
        chain = np.where(i < j[0], np.maximum(own, chain), chain)
    return np.column_stack([own, chain, np.ones_like(chain)])


class NeuralClassifier:
    def __init__(self, folder: Path, mixture: Sequence[float], runtime: Runtime) -> None:
        self._session = runtime.session(folder / PAIR_GRAPH)
        self._mixture = np.array(mixture, np.float32)

    def _run(self, vectors: np.ndarray, i: Ints, j: Ints, cues: Ints) -> Floats:
        parts = []
        for low in range(0, len(i), _PAIRS_PER_RUN):
            part = slice(low, low + _PAIRS_PER_RUN)
            used, local = np.unique(np.concatenate([i[part], j[part]]), return_inverse=True)
            inputs = dict(zip("ij", np.split(local.astype(np.int64), 2), strict=True))
            inputs |= {"vectors": vectors[used].astype(np.float32), "cues": np.ascontiguousarray(cues[part].T)}
            parts.append(self._session.run(None, inputs)[0])
        return np.concatenate(parts)

    def outputs(self, pairs: Pairs) -> Floats:
        assert pairs.mentions.vectors is not None
        return self._run(pairs.mentions.vectors, pairs.i, pairs.j, cue_rows(pairs.mentions, pairs.i, pairs.j))

    def __call__(self, pairs: Pairs) -> Floats:
        return (signals(self.outputs(pairs), pairs.i, pairs.j) * self._mixture).sum(1)

    def reasons(self, pair: Pairs) -> list[tuple[str, float]]:
        """How far each cue's value moves the pair's odds from their mean over the cue's values."""
        assert pair.mentions.vectors is not None
        rows, offset, found = cue_rows(pair.mentions, pair.i, pair.j), 0, []
        for column, cue in enumerate(CUES):
            count, actual = len(cue.labels), rows[0, column] - offset
            variants = np.repeat(rows, count, axis=0)
            variants[:, column] = offset + np.arange(count)
            odds = self._run(pair.mentions.vectors, pair.i.repeat(count), pair.j.repeat(count), variants)[:, 1]
            found.append((f"{cue.name} = {cue.labels[actual]}", float(odds[actual] - odds.mean())))
            offset += count
        return found
