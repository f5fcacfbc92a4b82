"""The metrics. Each gives counts, which are summed over documents before anything is divided."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from corefer.core.document import Ints
from corefer.scoring.assignment import best_pairs

Clusters = Sequence[Sequence[Hashable]]
Fraction = tuple[float, float]  # numerator and denominator
ROWS = ("mentions", "muc", "bcub", "ceafm", "ceafe", "lea", "links", "non_links")
TITLES = {
    "mentions": "Mentions",
    "muc": "MUC",
    "bcub": "B³",
    "ceafm": "CEAFm",
    "ceafe": "CEAFe",
    "blanc": "BLANC",
    "lea": "LEA",
}
CONLL_METRICS = ("muc", "bcub", "ceafe")
RECALL_FOUND, RECALL_TOTAL, PRECISION_FOUND, PRECISION_TOTAL = range(4)  # the last axis of counts


class Score(NamedTuple):
    recall: float
    precision: float
    f1: float


class Overlaps(NamedTuple):
    """The clusters of one side as the other side cuts them. From the key this gives recall, else precision."""

    sizes: np.ndarray  # of this side's clusters
    other_sizes: np.ndarray
    own: Ints  # for each two clusters that share mentions: this side's,
    other: Ints  # the other side's,
    shared: Ints  # and how many they share


def overlaps(own: Clusters, other: Clusters, *, repeats: bool = False) -> Overlaps:
    """A mention in two of the `other` clusters counts in the later one, or with `repeats` in both."""
    holding: dict[Hashable, list[int]] = {}
    for number, cluster in enumerate(other):
        for mention in cluster:
            holding[mention] = [*holding.get(mention, ()), number] if repeats else [number]
    shared = Counter(
        (number, holder)
        for number, cluster in enumerate(own)
        for mention in cluster
        for holder in holding.get(mention, ())
    )
    columns = np.array([(*pair, size) for pair, size in shared.items()], np.int64).reshape(-1, 3).T
    sizes, other_sizes = (np.array([len(cluster) for cluster in side], np.float64) for side in (own, other))
    return Overlaps(sizes, other_sizes, *columns)


def _links(size: np.ndarray) -> np.ndarray:
    return size * (size - 1) / 2


def muc(side: Overlaps) -> Fraction:
    """Vilain et al. 1995: of the fewest links that join each cluster, those that the other side keeps."""
    return (side.shared - 1).sum(), (side.sizes - 1).sum()


def b_cubed(side: Overlaps) -> Fraction:
    """Bagga & Baldwin 1998: for each mention, the share of its cluster that the other side puts with it."""
    return (side.shared**2 / side.sizes[side.own]).sum(), side.sizes.sum()


def lea(side: Overlaps) -> Fraction:
    """Moosavi & Strube 2016: the share of each cluster's links that is kept, weighted by its size."""
    size = side.sizes[side.own]
    resolved = _links(side.shared) / np.maximum(_links(size), 1)
    singleton_on_both_sides = (size == 1) & (side.other_sizes[side.other] == 1)
    return (size * resolved).sum() + singleton_on_both_sides.sum(), side.sizes.sum()


def ceaf_m(side: Overlaps) -> float:
    """Luo 2005: the mentions that the best one-to-one alignment of clusters shares."""
    return side.shared[best_pairs(side.own, side.other, side.shared)].sum()


def ceaf_e(side: Overlaps) -> float:
    """Luo 2005: the same, with each two clusters worth their Dice coefficient."""
    similarity = 2 * side.shared / (side.sizes[side.own] + side.other_sizes[side.other])
    return similarity[best_pairs(side.own, side.other, similarity)].sum()


def blanc(side: Overlaps) -> tuple[float, float]:
    """Luo et al. 2014: the pairs of mentions that both sides link, and those that both keep apart."""
    linked_by_both = _links(side.shared).sum()
    linked_here = _links(np.bincount(side.own, side.shared)).sum()
    linked_there = _links(np.bincount(side.other, side.shared)).sum()
    return linked_by_both, _links(side.shared.sum()) - linked_here - linked_there + linked_by_both


def count(key: Clusters, response: Clusters) -> np.ndarray:
    """For one document and each of `ROWS`: recall's numerator and denominator, then precision's.

    A mention in two clusters counts as corefud-scorer counts it: in both for CEAF and on its own
    side, and in the later one when the other side looks it up.
    """
    recall, precision = overlaps(key, response), overlaps(response, key)
    both = overlaps(key, response, repeats=True)
    aligned_mentions, aligned_entities = ceaf_m(both), ceaf_e(both)
    kept_linked, kept_apart = blanc(recall)

    def fractions(side: Overlaps) -> list[Fraction]:
        mentions, links = side.sizes.sum(), _links(side.sizes).sum()
        rows = {
            "mentions": (recall.shared.sum(), mentions),
            "muc": muc(side),
            "bcub": b_cubed(side),
            "ceafm": (aligned_mentions, mentions),
            "ceafe": (aligned_entities, len(side.sizes)),
            "lea": lea(side),
            "links": (kept_linked, links),
            "non_links": (kept_apart, _links(mentions) - links),
        }
        return [rows[name] for name in ROWS]

    return np.hstack([fractions(recall), fractions(precision)])


def _divide(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.divide(a, b, out=np.zeros(np.shape(a)), where=b > 0)


def ratios(counts: np.ndarray) -> np.ndarray:
    """Recall, precision and F1 along the last axis, in place of the four counts."""
    recall = _divide(counts[..., RECALL_FOUND], counts[..., RECALL_TOTAL])
    precision = _divide(counts[..., PRECISION_FOUND], counts[..., PRECISION_TOTAL])
    return np.stack([recall, precision, _divide(2 * recall * precision, recall + precision)], axis=-1)


def scores(counts: np.ndarray, corefud: bool = False) -> dict[str, Score]:
    """In percent. BLANC averages the kinds of link that the key has; for corefud-scorer, that either side has."""
    rows = dict(zip(ROWS, 100 * ratios(counts), strict=True))
    totals = [RECALL_TOTAL, PRECISION_TOTAL] if corefud else [RECALL_TOTAL]
    kinds = [rows[name] for name in ("links", "non_links") if counts[ROWS.index(name), totals].any()]
    rows["blanc"] = np.mean(kinds, axis=0) if kinds else np.zeros(3)
    return {name: Score(*map(float, row)) for name, row in rows.items()}


def conll_f1(counts: np.ndarray) -> np.ndarray:
    """The mean F1 of MUC, B³ and CEAFe, in percent, for counts with any leading axes."""
    f1 = ratios(counts[..., [ROWS.index(name) for name in CONLL_METRICS], :])[..., -1]
    return 100 * f1.mean(-1)
