"""The neural pair head."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from corefer.cues import CUES, cue_rows
from corefer.document import Floats, Ints
from corefer.pairs import Pairs
from corefer.runtime import Runtime

PAIR_GRAPH = "pairs.onnx"
_PAIRS_PER_RUN = 1024  # small enough for the CPU's cache


def signals(scores: Floats, j: Ints) -> Floats:
    """What the head's two outputs say of each pair. Calibration weighs these, on documents it never saw."""
    rank, odds = scores.T
    _, firsts, row = np.unique(j, return_index=True, return_inverse=True)
    best = np.maximum.reduceat(rank, firsts)[row]
    anaphoric = best + np.log(np.add.reduceat(np.exp(rank - best), firsts))[row]
    return np.column_stack([odds, rank, np.minimum(anaphoric, 4), np.maximum(rank - anaphoric, -6), np.ones_like(odds)])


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
        return (signals(self.outputs(pairs), pairs.j) * self._mixture).sum(1)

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
