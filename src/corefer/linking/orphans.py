"""A second pass, over whole chains: it finds someone for each chain that is nothing but *he* or *she*.

These pronouns nearly always have an antecedent. Yet the classifier may reject every candidate, as when
two are equally likely or a job title suggests the other gender, and one unlink may block a good link.
It runs only for a model whose `second_pass` asks for it.
"""

import numpy as np

from corefer.core.document import Floats, Mask
from corefer.linking.decoders import Partition, easy_first
from corefer.mentions.table import Mentions

_LEAST_ODDS = -4.0


def adopt(m: Mentions, partition: Partition, i: np.ndarray, j: np.ndarray, odds: Floats, barred: Mask) -> Partition:
    """Each such chain joins that of its likeliest candidate, unless a `barred` pair lies between the two.

    A candidate comes before the whole chain, so that a story's unnamed *he* does not become whomever he meets.
    With no person in sight, a subject that may be a name will do.
    """
    chain = partition.chain
    orphan = ~np.isin(chain, chain[~m.is_he_or_she])
    if not orphan.any():
        return partition
    near = np.flatnonzero((orphan[i] | orphan[j]) & (chain[i] != chain[j]))
    pronoun, candidate = np.where(orphan[j[near]], (j[near], i[near]), (i[near], j[near]))

    _, first_of_chain, chain_number = np.unique(chain, return_index=True, return_inverse=True)
    comes_before = candidate < first_of_chain[chain_number[pronoun]]
    is_someone = (m.is_person | m.bare_subject) & (m.person == 3) & m.is_singular & ~orphan
    two_chains = chain[pronoun] * len(m) + chain[candidate]
    may_meet = ~np.isin(two_chains, two_chains[barred[near]])
    plausible = odds[near] > _LEAST_ODDS
    options = np.flatnonzero(comes_before & is_someone[candidate] & may_meet & plausible)

    # For each orphan: people before bare subjects, then by odds.
    options = options[np.lexsort((-odds[near[options]], ~m.is_person[candidate[options]], chain[pronoun[options]]))]
    best = options[np.unique(chain[pronoun[options]], return_index=True)[1]]

    # Two orphans that bar each other must not meet in one chain, so the choices are decoded, best first.
    pairs = np.concatenate([near[best], near[barred[near]]])
    scores = np.where(barred[pairs], -np.inf, odds[pairs] - _LEAST_ODDS)
    merged = easy_first(len(m), chain[i[pairs]], chain[j[pairs]], scores)
    links = pairs[merged.links].tolist()
    return Partition(merged.chain[chain], partition.links + links, partition.refused, adopted=frozenset(links))
