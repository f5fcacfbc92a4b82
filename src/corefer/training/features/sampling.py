"""Which pairs a classifier learns from, and their features."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from corefer.core.document import Mask
from corefer.errors import InputError
from corefer.linking.evidence import sieved_pairs
from corefer.linking.features.binarise import Edges, Table, feature_table, in_ranges, range_edges
from corefer.linking.pairs import Pairs
from corefer.linking.settings import Settings
from corefer.linking.sieves import UNDECIDED
from corefer.training.tuning import Sample

_MOST_POSITIVE = 1 / 3  # of `max_pairs`


class Examples(NamedTuple):
    table: Table
    labels: Mask
    edges: Edges


class Sampling(NamedTuple):
    features: tuple[str, ...]
    sieves: tuple[str, ...]
    all_pairs: bool
    as_soon: bool  # only the pairs that Soon et al. take
    max_pairs: int
    seed: int


def soon_sample(pairs: Pairs, together: Mask) -> Mask:
    """Each anaphor with its nearest antecedent, and with the mentions between the two."""
    nearest = np.full(len(pairs.mentions), -1)
    np.maximum.at(nearest, pairs.j[together], pairs.i[together])
    return (nearest[pairs.j] >= 0) & (pairs.i >= nearest[pairs.j])


def _labelled(samples: Sequence[Sample], sampling: Sampling) -> Iterator[tuple[Pairs, Mask]]:
    """Pairs that a sieve decides are no training material."""
    settings = Settings(sieves=sampling.sieves, all_pairs=sampling.all_pairs)
    for sample in samples:
        for pairs, fired in sieved_pairs(sample.mentions, settings):
            together = sample.together(pairs.i, pairs.j)
            kept = fired == UNDECIDED
            if sampling.as_soon:
                kept &= soon_sample(pairs, together)
            yield Pairs(sample.mentions, pairs.i[kept], pairs.j[kept]), together[kept]


def examples(samples: Sequence[Sample], sampling: Sampling) -> Examples:
    blocks = list(_labelled(samples, sampling))
    positives = sum(int(together.sum()) for _, together in blocks)
    negatives = sum(len(together) for _, together in blocks) - positives
    if not positives or not negatives:
        raise InputError(
            f"{samples[0].key.where()}: the corpus is too small: "
            f"no {'negative' if positives else 'positive'} pair is left to learn from"
        )
    wanted = min(positives, int(sampling.max_pairs * _MOST_POSITIVE))
    positive_rate, negative_rate = wanted / positives, (sampling.max_pairs - wanted) / negatives
    rng = np.random.default_rng(sampling.seed)
    parts, labels = [], []
    for pairs, together in blocks:
        kept = rng.random(len(pairs)) < np.where(together, positive_rate, negative_rate)
        if kept.any():
            parts.append(feature_table(pairs.select(kept), sampling.features))
            labels.append(together[kept])
    table = {name: np.concatenate([part.pop(name) for part in parts]) for name in sampling.features}
    edges = range_edges(table)
    return Examples(in_ranges(table, edges), np.concatenate(labels), edges)
