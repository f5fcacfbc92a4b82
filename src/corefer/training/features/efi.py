"""Entropy Guided Feature Induction: section 4.2 of Uryupina & Moschitti 2015, after Fernandes et al. 2012.

The tree is Quinlan's: a node asks for one feature, and has a branch for each of its values. scikit-learn's trees have
two branches at a node, and so at most 31 questions down to depth 5.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from corefer.core.document import Ints, Mask
from corefer.linking.features.binarise import Table, Template

CRITERIA = ("gain", "gain-ratio")  # by which a node picks its feature: ID3's, and C4.5's
DEPTH = 5
_LEAST_IN_A_BRANCH = 2  # C4.5 asks a question only if two of its branches get this many cases
_NO_GAIN = 1e-9


def _entropy(*counts: np.ndarray) -> np.ndarray:
    """Of the distribution that the counts make, times their sum."""
    total = sum(counts)
    return xlogy(total, total) - sum(xlogy(count, count) for count in counts)


@dataclass(frozen=True)
class _Cases:
    """Training pairs. The values of all features are numbered in one run, so that one count serves them all."""

    names: list[str]
    values: np.ndarray  # pairs × features
    feature_of: Ints  # for each value
    labels: Mask

    @classmethod
    def of(cls, table: Table, labels: Mask) -> "_Cases":
        values = np.zeros((len(labels), len(table)), np.int32)
        feature_of: list[int] = []
        for feature, codes in enumerate(table.values()):
            distinct, numbered = np.unique(codes, return_inverse=True)
            values[:, feature] = numbered + len(feature_of)
            feature_of += [feature] * len(distinct)
        return cls(list(table), values, np.array(feature_of), labels)

    def best_question(self, rows: Ints, criterion: str) -> int | None:
        """The feature that scores best, among those whose information gain is at least the average."""
        labels = self.labels[rows]
        if labels.all() or not labels.any():
            return None
        values = self.values[rows]
        cases = np.bincount(values.ravel())
        seen = np.flatnonzero(cases)
        positive = np.bincount(values[labels].ravel(), minlength=len(cases))[seen]
        cases = cases[seen]

        def for_each_feature(amounts: np.ndarray) -> np.ndarray:
            return np.bincount(self.feature_of[seen], amounts, len(self.names))

        gain = _entropy(labels.sum(), (~labels).sum()) - for_each_feature(_entropy(positive, cases - positive))
        split_information = xlogy(len(rows), len(rows)) - for_each_feature(xlogy(cases, cases))
        possible = np.flatnonzero((for_each_feature(cases >= _LEAST_IN_A_BRANCH) >= 2) & (gain > _NO_GAIN))
        if not len(possible):
            return None
        good = possible[gain[possible] >= gain[possible].mean() - _NO_GAIN]
        merit = gain[good] / split_information[good] if criterion == "gain-ratio" else gain[good]
        return int(good[np.argmax(merit)])

    def branches(self, rows: Ints, feature: int) -> list[Ints]:
        values = self.values[rows, feature]
        order = np.argsort(values, kind="stable")
        return np.split(rows[order], np.flatnonzero(np.diff(values[order])) + 1)


def paths(table: Table, labels: Mask, criterion: str) -> Iterator[Template]:
    """Grow a tree level by level, and give the features on the way from its root to each question."""
    cases = _Cases.of(table, labels)
    level: list[tuple[Template, Ints]] = [((), np.arange(len(labels)))]
    for _ in range(DEPTH):
        below = []
        for above, rows in level:
            if (feature := cases.best_question(rows, criterion)) is not None:
                path = (*above, cases.names[feature])
                yield path
                below += [(path, branch) for branch in cases.branches(rows, feature)]
        level = below


def efi(table: Table, labels: Mask, criterion: str, samples: int = 1, seed: int = 0) -> list[Template]:
    """With several `samples`, the pairs are dealt out among that many trees, and their templates are pooled."""
    templates = []
    for chosen in np.array_split(np.random.default_rng(seed).permutation(len(labels)), samples):
        sample = {name: codes[chosen] for name, codes in table.items()}
        templates += [tuple(sorted(path)) for path in paths(sample, labels[chosen], criterion) if len(path) > 1]
    return list(dict.fromkeys(templates))
