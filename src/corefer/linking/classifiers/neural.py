"""The neural pair head."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from corefer.analysis.neural.description import MEMBER, PAIR_GRAPH, read_description
from corefer.core.document import Floats, Ints
from corefer.core.runtime import Runtime
from corefer.linking.candidates import NEAREST
from corefer.linking.classifiers.chaining import Chaining
from corefer.linking.cues import cue_rows, named_cues
from corefer.linking.pairs import Pairs
from corefer.mentions.table import Mentions

# The weights of a pair's own log-odds and of its chain's. Fits for every bundled model came out near these.
MIXTURE = (0.28, 0.6)
_PAIRS_PER_RUN = 1024  # small enough for the CPU's cache


def signals(scores: Floats, pairs: Pairs) -> Floats:
    """Two log-odds for each pair, its own and its chain's."""
    i, j, chaining = pairs.i, pairs.j, pairs.notes.setdefault("chaining", Chaining())
    # The chains of long ago are out of sight, so for their mentions the chain's odds are a lower bound.
    forgotten = (i < j[0]) & ~chaining.knows(i) & (j[0] > NEAREST)
    chained = np.clip(chaining(scores[:, 0], i, j), 1e-4, 1 - 1e-4)
    own, chain = scores[:, 1], np.log(chained / (1 - chained))
    return np.column_stack([own, np.where(forgotten, np.maximum(own, chain), chain)])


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
        return (signals(self.outputs(pairs), pairs) * self._mixture).sum(1)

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
