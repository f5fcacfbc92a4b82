"""Classifiers over binarised features, which are plain arrays and need only numpy."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from corefer.core.document import Floats, Ints
from corefer.errors import ModelError
from corefer.linking.classifiers import Classifier
from corefer.linking.features.binarise import Binariser
from corefer.linking.pairs import Pairs

ARRAYS, TEMPLATES = "classifier.npz", "templates.json"
_PAIRS_AT_ONCE = 2**14


@dataclass(frozen=True)
class _Binarised:
    binariser: Binariser
    weights: Floats
    bias: float

    def _grid(self, pairs: Pairs) -> np.ndarray:
        return self.binariser.grid(self.binariser.table(pairs))

    def _sums(self, grid: np.ndarray) -> Floats:
        raise NotImplementedError

    def __call__(self, pairs: Pairs) -> Floats:
        parts = np.array_split(np.arange(len(pairs)), len(pairs) // _PAIRS_AT_ONCE + 1)
        return np.concatenate([self._sums(self._grid(pairs.select(part))) for part in parts]) + np.float32(self.bias)

    def save(self, folder: Path) -> None:
        own = {item.name: getattr(self, item.name) for item in fields(self) if item.name != "binariser"}
        arrays: dict[str, Any] = own | self.binariser.to_arrays()
        np.savez_compressed(folder / ARRAYS, **arrays)
        lines = ",\n".join(json.dumps(template) for template in self.binariser.templates)
        (folder / TEMPLATES).write_text(f"[\n{lines}\n]\n", encoding="utf-8")


@dataclass(frozen=True)
class Linear(_Binarised):
    """`weights` has one entry for each column, then a zero for `NO_COLUMN`."""

    def _sums(self, grid: np.ndarray) -> Floats:
        return self.weights[grid].sum(0)

    def reasons(self, pair: Pairs) -> list[tuple[str, float]]:
        weights = self.weights[self._grid(pair)[:, 0]]
        return [
            (self.binariser.in_words(template, pair), float(weights[template]))
            for template in np.flatnonzero(weights).tolist()
        ]


@dataclass(frozen=True)
class Trees(_Binarised):
    """A sum of trees. Node `n` asks whether a pair sets `column[n]`; a leaf is its own child.

    `weights` is each node's value.
    """

    roots: Ints
    column: Ints
    children: Ints  # nodes × (no, yes)

    def _descent(self, grid: np.ndarray, root: int) -> Iterator[tuple[Ints, Ints, Ints]]:
        """Level by level: the pairs that are not yet at a leaf, their nodes, and the nodes that they move to."""
        rows, nodes = np.arange(grid.shape[1]), np.full(grid.shape[1], root)
        while (inner := self.children[nodes, 0] != nodes).any():
            rows, nodes = rows[inner], nodes[inner]
            asked = self.column[nodes]
            below = self.children[nodes, (grid[self.binariser.template_of[asked], rows] == asked).view(np.int8)]
            yield rows, nodes, below
            nodes = below

    def _sums(self, grid: np.ndarray) -> Floats:
        total = np.zeros(grid.shape[1], np.float32)
        for root in self.roots:
            leaves = np.full(grid.shape[1], root)
            for rows, _, below in self._descent(grid, root):
                leaves[rows] = below
            total += self.weights[leaves]
        return total

    def reasons(self, pair: Pairs) -> list[tuple[str, float]]:
        """Each question is credited with the change in value from its node to the next."""
        grid, credit = self._grid(pair), Counter[int]()
        for root in self.roots:
            for _, (node,), (below,) in self._descent(grid, root):
                credit[int(self.binariser.template_of[self.column[node]])] += self.weights[below] - self.weights[node]
        return [(self.binariser.in_words(template, pair), float(change)) for template, change in credit.items()]


def rescaled(classifier: Linear | Trees, slope: float, intercept: float) -> Linear | Trees:
    return replace(
        classifier, weights=(classifier.weights * slope).astype(np.float32), bias=classifier.bias * slope + intercept
    )


def load_classifier(folder: Path, kind: str) -> Classifier:
    try:
        templates = [tuple(template) for template in json.loads((folder / TEMPLATES).read_text(encoding="utf-8"))]
        with np.load(folder / ARRAYS, allow_pickle=False) as stored:
            arrays = dict(stored)
        binariser = Binariser.from_arrays(templates, arrays)
        classifier = (Linear if kind == "linear" else Trees)(binariser, **arrays)
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise ModelError(f"{folder}: {ARRAYS} or {TEMPLATES} is missing or damaged: {error}") from error
    if unknown := [name for name in binariser.features if name not in binariser.declared]:
        raise ModelError(f"{folder} uses the feature {unknown[0]!r}. Import the file that declares it, or use --plugin")
    return classifier
