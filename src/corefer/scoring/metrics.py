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


def _overlaps(rows: Clusters, columns: Clusters, owners: slice = slice(-1, None)) -> np.ndarray:
    """Three arrays: a cluster of `rows`, a cluster of `columns`, and how many mentions they share."""
    holding: dict[Hashable, list[int]] = {}
    for number, cluster in enumerate(columns):
        for mention in cluster:
            holding.setdefault(mention, []).append(number)
    shared = Counter((row, c) for row, cluster in enumerate(rows) for m in cluster for c in holding.get(m, [])[owners])
    return np.array([(*pair, size) for pair, size in shared.items()], np.int64).reshape(-1, 3).T


def count(key: Clusters, response: Clusters) -> np.ndarray:
    """`ROWS` × `Counts` for one document.

    A mention in two clusters counts as corefud-scorer counts it: in both for CEAF and on its own
    side, and in the later one when the other side looks it up.
    """
    key_sizes, response_sizes = (np.array([len(cluster) for cluster in side], np.float64) for side in (key, response))
    k, r, shared = _overlaps(key, response, slice(None))
    ceafm = _best_alignment(k, r, shared)
    ceafe = _best_alignment(k, r, 2 * shared / (key_sizes[k] + response_sizes[r]))
    k, r, shared = recalled = _overlaps(key, response)
    found, kept_links = shared.sum(), _links(shared).sum()
    kept_apart = _links(found) + kept_links - sum(_links(np.bincount(side, shared)).sum() for side in (k, r))

    def side(sizes: np.ndarray, other_sizes: np.ndarray, overlaps: np.ndarray) -> list[tuple[float, float]]:
        own, other, shared = overlaps
        total, links, size = sizes.sum(), _links(sizes).sum(), sizes[own]
        lone = (size == 1) & (other_sizes[other] == 1)
        return [
            (found, total),
            ((shared - 1).sum(), (sizes - 1).sum()),
            ((shared**2 / size).sum(), total),
            (ceafm, total),
            (ceafe, len(sizes)),
            ((size * _links(shared) / np.maximum(_links(size), 1)).sum() + lone.sum(), total),
            (kept_links, links),
            (kept_apart, _links(total) - links),
        ]

    return np.hstack(
        [side(key_sizes, response_sizes, recalled), side(response_sizes, key_sizes, _overlaps(response, key))]
    )


def _divide(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.divide(a, b, out=np.zeros(np.shape(a)), where=b > 0)


def ratios(counts: np.ndarray) -> np.ndarray:
    """Recall, precision and F1 along the last axis, in place of the four counts."""
    recall, precision = _divide(counts[..., 0], counts[..., 1]), _divide(counts[..., 2], counts[..., 3])
    return np.stack([recall, precision, _divide(2 * recall * precision, recall + precision)], axis=-1)


def scores(counts: np.ndarray, corefud: bool = False) -> dict[str, Score]:
    """In percent. BLANC (Luo et al. 2014) averages the kinds of link that the key has; corefud-scorer, either side."""
    rows = dict(zip(ROWS, 100 * ratios(counts), strict=True))
    totals = [1, 3] if corefud else [1]
    kinds = [rows[name] for name in ("links", "non_links") if counts[ROWS.index(name), totals].any()]
    rows["blanc"] = np.mean(kinds, axis=0) if kinds else np.zeros(3)
    return {name: Score(*map(float, row)) for name, row in rows.items()}


def conll_f1(counts: np.ndarray) -> np.ndarray:
    """The mean F1 of MUC, B³ and CEAFe, in percent, for counts with any leading axes."""
    return 100 * ratios(counts[..., [ROWS.index(name) for name in CONLL_METRICS], :])[..., 2].mean(-1)
