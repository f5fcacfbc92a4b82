"""The baselines that give each anaphor one antecedent."""

import numpy as np

from corefer.core.document import Ints
from corefer.linking.decoders.decisions import Decisions
from corefer.linking.decoders.partition import Partition, connect


def _nearest_first(pairs: Decisions) -> Ints:
    links = np.flatnonzero(pairs.link)
    return links[np.argsort(-pairs.i[links], kind="stable")]


def _first_of_each_anaphor(count: int, pairs: Decisions, links: Ints) -> Partition:
    return connect(count, pairs.i, pairs.j, links[np.unique(pairs.j[links], return_index=True)[1]])


def best_link(count: int, pairs: Decisions) -> Partition:
    """Ng & Cardie 2002: each anaphor takes its most confident antecedent."""
    return _first_of_each_anaphor(count, pairs, pairs.easiest_first(_nearest_first(pairs)))


def first_link(count: int, pairs: Decisions) -> Partition:
    """Soon et al. 2001: each anaphor takes the nearest antecedent that the classifier accepts."""
    return _first_of_each_anaphor(count, pairs, _nearest_first(pairs))
