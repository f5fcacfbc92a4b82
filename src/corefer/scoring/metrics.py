"""The metrics. Each gives counts, which are summed over documents before anything is divided."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

Clusters = Sequence[Sequence[Hashable]]
Counts = tuple[float, float, float, float]  # recall's numerator and denominator, then precision's
ROWS = ("mentions", "muc", "bcub", "ceafm", "ceafe", "lea", "links", "non_links")
METRICS = ("mentions", "muc", "bcub", "ceafm", "ceafe", "blanc", "lea")
CONLL_METRICS = ("muc", "bcub", "ceafe")


class Score(NamedTuple):
    recall: float
    precision: float
    f1: float


def _links(size: np.ndarray) -> np.ndarray:
    return size * (size - 1) / 2


def _best_alignment(k: np.ndarray, r: np.ndarray, similarity: np.ndarray) -> float:
    """The greatest sum over a one-to-one alignment of key and response clusters."""
    alone = (np.bincount(k)[k] == 1) & (np.bincount(r)[r] == 1)
    if alone.all():
        return float(similarity.sum())
    from scipy.optimize import linear_sum_assignment

    rows, columns = (np.unique(side[~alone], return_inverse=True)[1] for side in (k, r))
    table = np.zeros((rows.max() + 1, columns.max() + 1))
    table[rows, columns] = similarity[~alone]
    return float(similarity[alone].sum() + table[linear_sum_assignment(table, maximize=True)].sum())


def count(key: Clusters, response: Clusters) -> np.ndarray:
    """`ROWS` × `Counts` for one document. No mention may stand twice on one side."""
    owner = {mention: number for number, cluster in enumerate(key) for mention in cluster}
    overlaps = Counter((owner[m], number) for number, cluster in enumerate(response) for m in cluster if m in owner)
    k, r, shared = np.array([(*pair, size) for pair, size in overlaps.items()], np.int64).reshape(-1, 3).T
    key_sizes, response_sizes = (np.array([len(cluster) for cluster in side], np.float64) for side in (key, response))
    found, kept_links = shared.sum(), _links(shared).sum()
    lone = (key_sizes[k] == 1) & (response_sizes[r] == 1)
    ceafm = _best_alignment(k, r, shared)
    ceafe = _best_alignment(k, r, 2 * shared / (key_sizes[k] + response_sizes[r]))
    kept_apart = _links(found) + kept_links - sum(_links(np.bincount(side, shared)).sum() for side in (k, r))

    def side(sizes: np.ndarray, index: np.ndarray) -> list[tuple[float, float]]:
        total, links = sizes.sum(), _links(sizes).sum()
        return [
            (found, total),
            ((shared - 1).sum(), (sizes - 1).sum()),
            ((shared**2 / sizes[index]).sum(), total),
            (ceafm, total),
            (ceafe, len(sizes)),
            ((sizes[index] * _links(shared) / np.maximum(_links(sizes[index]), 1)).sum() + lone.sum(), total),
            (kept_links, links),
            (kept_apart, _links(total) - links),
        ]

    return np.hstack([side(key_sizes, k), side(response_sizes, r)])


def _divide(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.divide(a, b, out=np.zeros(np.shape(a)), where=b > 0)


def ratios(counts: np.ndarray) -> np.ndarray:
    """Recall, precision and F1 along the last axis, in place of the four counts."""
    recall, precision = _divide(counts[..., 0], counts[..., 1]), _divide(counts[..., 2], counts[..., 3])
    return np.stack([recall, precision, _divide(2 * recall * precision, recall + precision)], axis=-1)


def scores(counts: np.ndarray) -> dict[str, Score]:
    """In percent. BLANC (Luo et al. 2014) averages the kinds of link that the key has."""
    rows = dict(zip(ROWS, 100 * ratios(counts), strict=True))
    kinds = [rows[name] for name in ("links", "non_links") if counts[ROWS.index(name), 1] > 0]
    rows["blanc"] = np.mean(kinds, axis=0) if kinds else np.zeros(3)
    return {name: Score(*map(float, row)) for name, row in rows.items()}


def conll_f1(counts: np.ndarray) -> np.ndarray:
    """The mean F1 of MUC, B³ and CEAFe, in percent, for counts with any leading axes."""
    return 100 * ratios(counts[..., [ROWS.index(name) for name in CONLL_METRICS], :])[..., 2].mean(-1)
