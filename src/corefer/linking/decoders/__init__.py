"""From scored pairs to chains.

A pair's score is positive for "coreferent" and negative for "not coreferent". Its size is the confidence.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from corefer.core.document import Ints
from corefer.errors import InputError

T = TypeVar("T", bound=Hashable)
_CHUNK = 2**16


@dataclass(frozen=True)
class Partition:
    chain: Ints  # for each mention, a number that its whole chain shares
    links: list[int]  # the pairs that merged two chains, in order
    refused: dict[int, int] = field(default_factory=dict)  # a positive pair -> the unlink that came first
    adopted: frozenset[int] = frozenset()  # the links that a second pass added

    def clusters(self) -> list[list[int]]:
        """The chains of two or more, in order of their first mentions."""
        members: dict[int, list[int]] = {}
        for mention, chain in enumerate(self.chain.tolist()):
            members.setdefault(chain, []).append(mention)
        return [cluster for cluster in members.values() if len(cluster) > 1]


Decoder = Callable[[int, np.ndarray, np.ndarray, np.ndarray], Partition]


def connect(count: int, i: np.ndarray, j: np.ndarray, chosen: np.ndarray) -> Partition:
    """The transitive closure of the chosen pairs."""
    parent = list(range(count))

    def find(mention: int) -> int:
        while parent[mention] != mention:
            parent[mention] = parent[parent[mention]]
            mention = parent[mention]
        return mention

    links = []
    for low in range(0, len(chosen), _CHUNK):
        part = chosen[low : low + _CHUNK]
        for pair, a, b in zip(part.tolist(), i[part].tolist(), j[part].tolist(), strict=True):
            if (a := find(a)) != (b := find(b)):
                parent[max(a, b)] = min(a, b)
                links.append(pair)
    return Partition(np.array([find(mention) for mention in range(count)], np.int64), links)


def _easy_first(count: int, i: np.ndarray, j: np.ndarray, coreferent: np.ndarray, confidence: np.ndarray) -> Partition:
    """Algorithm 1. Of two pairs with equal confidence, the one given first comes first."""
    # An unlink between mentions that no path of positive pairs joins could never block a merge.
    reach = connect(count, i, j, np.flatnonzero(coreferent)).chain
    order = np.flatnonzero(reach[i] == reach[j])
    order = order[np.argsort(-confidence[order], kind="stable")]
    chain = list(range(count))
    members: dict[int, list[int]] = {}
    unlinked: list[dict[int, int]] = [{} for _ in range(count)]
    links: list[int] = []
    refused: dict[int, int] = {}
    for low in range(0, len(order), _CHUNK):
        part = order[low : low + _CHUNK]
        for pair, a, b, positive in zip(*(x.tolist() for x in (part, i[part], j[part], coreferent[part])), strict=True):
            a, b = chain[a], chain[b]
            if a == b:
                continue
            if b in unlinked[a]:
                if positive:
                    refused[pair] = unlinked[a][b]
            elif not positive:  # unlink
                unlinked[a][b] = unlinked[b][a] = pair
            else:
                if len(members.setdefault(a, [a])) < len(members.setdefault(b, [b])):
                    a, b = b, a
                for other, cause in unlinked[b].items():  # UpdateUnlinkInfo
                    del unlinked[other][b]
                    unlinked[other][a] = unlinked[a].setdefault(other, cause)
                unlinked[b] = {}
                for mention in members[b]:  # MergeChains
                    chain[mention] = a
                members[a] += members.pop(b)
                links.append(pair)
    return Partition(np.array(chain, np.int64), links, refused)


def easy_first(count: int, i: np.ndarray, j: np.ndarray, score: np.ndarray) -> Partition:
    return _easy_first(count, i, j, score > 0, np.abs(score))


def efmp(pairs: Iterable[tuple[T, T, bool, float]]) -> list[list[T]]:
    """Easy-first mention-pair decoding: Algorithm 1 of Uryupina & Moschitti 2015.

    Each pair is `(mention, mention, coreferent, confidence)`, and a mention is any hashable value.
    Every mention is in one of the chains returned, singletons included, in order of first appearance.
    """
    index: dict[T, int] = {}
    rows = [
        (index.setdefault(a, len(index)), index.setdefault(b, len(index)), label, sure) for a, b, label, sure in pairs
    ]
    i, j, coreferent, confidence = np.array(rows, np.float64).reshape(-1, 4).T
    if np.isnan(confidence).any():
        raise InputError(f"pair {int(np.isnan(confidence).argmax())} has a confidence that is not a number")
    partition = _easy_first(len(index), i.astype(np.int64), j.astype(np.int64), coreferent > 0, confidence)
    chains: dict[int, list[T]] = {}
    for mention, chain in zip(index, partition.chain.tolist(), strict=True):
        chains.setdefault(chain, []).append(mention)
    return list(chains.values())


def _one_for_each_anaphor(count: int, i: np.ndarray, j: np.ndarray, score: np.ndarray, merit: np.ndarray) -> Partition:
    positive = np.flatnonzero(score > 0)
    positive = positive[np.lexsort((-i[positive], -merit[positive], j[positive]))]
    return connect(count, i, j, positive[np.unique(j[positive], return_index=True)[1]])


def best_link(count: int, i: np.ndarray, j: np.ndarray, score: np.ndarray) -> Partition:
    """Ng & Cardie 2002: each anaphor takes its most confident antecedent."""
    return _one_for_each_anaphor(count, i, j, score, score)


def first_link(count: int, i: np.ndarray, j: np.ndarray, score: np.ndarray) -> Partition:
    """Soon et al. 2001: each anaphor takes the nearest antecedent that the classifier accepts."""
    return _one_for_each_anaphor(count, i, j, score, i)


def ilp(count: int, i: np.ndarray, j: np.ndarray, score: np.ndarray) -> Partition:
    from corefer.linking.decoders.ilp import solve

    return solve(count, i, j, score)


DECODERS: dict[str, Decoder] = {"efmp": easy_first, "best-link": best_link, "first-link": first_link, "ilp": ilp}
