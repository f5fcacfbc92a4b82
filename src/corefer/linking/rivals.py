"""The links that came close to the one that a mention got."""

from typing import NamedTuple

import numpy as np

from corefer.linking.evidence import CANNOT_LINK, Linked
from corefer.linking.sieves import has_verdict

_RIVALS_KEPT = 3
_LEAST_PROBABILITY = 0.01


class Rival(NamedTuple):
    mention: int
    probability: float


def rivals(linked: Linked) -> dict[int, list[Rival]]:
    """For each mention, the likeliest antecedents that it did not get: one for each other chain, best first."""
    evidence, chain = linked.evidence, linked.partition.chain
    first, second = chain[evidence.i], chain[evidence.j]
    two_chains = np.minimum(first, second) * len(chain) + np.maximum(first, second)
    forbidden = np.isin(two_chains, two_chains[evidence.fired == CANNOT_LINK])
    sieved_out = has_verdict(evidence.fired, evidence.sieves, "negative")
    pairs = np.flatnonzero((first != second) & ~forbidden & ~sieved_out)
    probabilities = 1 / (1 + np.exp(-np.clip(evidence.odds[pairs], -30, 30)))
    likely = np.flatnonzero(probabilities >= _LEAST_PROBABILITY)
    likely = likely[np.argsort(-probabilities[likely], kind="stable")]
    antecedents, anaphors = evidence.i[pairs[likely]].tolist(), evidence.j[pairs[likely]].tolist()
    found: dict[int, dict[int, Rival]] = {}
    for antecedent, anaphor, probability in zip(antecedents, anaphors, probabilities[likely].tolist(), strict=True):
        found.setdefault(anaphor, {}).setdefault(chain[antecedent], Rival(antecedent, probability))
    return {anaphor: list(by_chain.values())[:_RIVALS_KEPT] for anaphor, by_chain in found.items()}
