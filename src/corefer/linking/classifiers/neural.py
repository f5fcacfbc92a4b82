"""The neural pair head."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from corefer.analysis.neural.description import MEMBER, PAIR_GRAPH, read_description
from corefer.core.document import Floats, Ints
from corefer.core.runtime import Runtime
from corefer.linking.candidates import NEAREST
from corefer.linking.cues import cue_rows, named_cues
from corefer.linking.pairs import Pairs
from corefer.mentions.table import Mentions

_NEGLIGIBLE = 0.005
# The weights of a pair's own log-odds and of its chain's. Fits for every bundled model came out near these.
MIXTURE = (0.28, 0.6)
_PAIRS_PER_RUN = 1024  # small enough for the CPU's cache


def choice_probabilities(rank: Floats, j: Ints) -> Floats:
    """The probability that each pair's anaphor draws that antecedent. "None" has the rank 0, and takes the rest."""
    _, row = np.unique(j, return_inverse=True)
    drawn = np.exp(np.clip(rank, -30, 30))
    drawn /= 1 + np.bincount(row, drawn)[row]
    return drawn


def chain_probabilities(rank: Floats, i: Ints, j: Ints) -> Floats:
    """The probability that each pair ends in one chain, if every anaphor draws an antecedent, or none, by rank.

    An anaphor is then with an earlier mention as often as the antecedent that it draws is.
    """
    drawn = choice_probabilities(rank, j)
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
    """Two log-odds for each pair, its own and its chain's."""
    chained = np.clip(chain_probabilities(scores[:, 0], i, j), 1e-4, 1 - 1e-4)
    own, chain = scores[:, 1], np.log(chained / (1 - chained))
    # The chains of earlier blocks are out of sight, so for their mentions and the next ones this is a lower bound.
    if j[0] > NEAREST:
        chain = np.where(i < j[0] + NEAREST, np.maximum(own, chain), chain)
    return np.column_stack([own, chain])


class NeuralClassifier:
    def __init__(self, folder: Path, runtime: Runtime, mixture: Sequence[float] = MIXTURE) -> None:
        description = read_description(folder)
        self._session = description.runtime_of_heads(runtime).session(folder / PAIR_GRAPH)
        self._cue_names, self._cues = description.cues, named_cues(description.cues)
        self._mixture = np.array(mixture, np.float32)
        self.knows_members = any(output.name == MEMBER for output in self._session.get_outputs())

    def _run(self, m: Mentions, i: Ints, j: Ints, cues: Ints, output: str = "scores") -> Floats:
        assert m.vectors is not None
        parts = []
        for low in range(0, len(i), _PAIRS_PER_RUN):
            part = slice(low, low + _PAIRS_PER_RUN)
            used, local = np.unique(np.concatenate([i[part], j[part]]), return_inverse=True)
            inputs: dict[str, np.ndarray] = dict(zip("ij", local.astype(np.int64).reshape(2, -1), strict=True))
            inputs |= {"vectors": m.vectors[used].astype(np.float32), "cues": np.ascontiguousarray(cues[part].T)}
            if m.attention is not None:
                inputs["attention"] = m.attention.between(m.head[i[part]], m.head[j[part]])
            parts.append(self._session.run([output], inputs)[0])
        return np.concatenate(parts)

    def outputs(self, pairs: Pairs, output: str = "scores") -> Floats:
        """For each pair: its rank among the anaphor's antecedents, and its own odds."""
        cues = cue_rows(pairs.mentions, pairs.i, pairs.j, self._cue_names)
        return self._run(pairs.mentions, pairs.i, pairs.j, cues, output)

    def __call__(self, pairs: Pairs) -> Floats:
        return (signals(self.outputs(pairs), pairs.i, pairs.j) * self._mixture).sum(1)

    def member_odds(self, pairs: Pairs) -> Floats:
        """That each antecedent is one of the several whom its anaphor stands for."""
        return self.outputs(pairs, MEMBER)[:, 1]

    def reasons(self, pair: Pairs) -> list[tuple[str, float]]:
        """How far each cue's value moves the pair's odds from their mean over the cue's values."""
        rows, offset, found = cue_rows(pair.mentions, pair.i, pair.j, self._cue_names), 0, []
        for column, cue in enumerate(self._cues):
            count, actual = len(cue.labels), rows[0, column] - offset
            variants = np.repeat(rows, count, axis=0)
            variants[:, column] = offset + np.arange(count)
            odds = self._run(pair.mentions, pair.i.repeat(count), pair.j.repeat(count), variants)[:, 1]
            found.append((f"{cue.name} = {cue.labels[actual]}", float(odds[actual] - odds.mean())))
            offset += count
        return found
