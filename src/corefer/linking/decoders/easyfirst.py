"""Easy-first mention-pair decoding (EFMP): Algorithm 1 of Uryupina & Moschitti 2015."""

from collections.abc import Hashable, Iterable
from typing import Protocol, TypeVar

import numpy as np

from corefer.core.document import Mask
from corefer.errors import InputError
from corefer.linking.decoders.decisions import Decisions
from corefer.linking.decoders.partition import Partition, connect, rows

T = TypeVar("T", bound=Hashable)


class Veto(Protocol):
    """Unlinks between whole chains, for where there are too many to list."""

    def forbids(self, a: int, b: int) -> bool: ...

    def merge(self, kept: int, merged: int) -> None: ...


class _Chains:
    """A chain has the number of one of its mentions."""

    def __init__(self, count: int, veto: Veto | None) -> None:
        self._veto = veto
        self.chain_of = list(range(count))
        self.unlinked: list[dict[int, int]] = [{} for _ in range(count)]  # other chain -> the pair that said so
        self._members = [[mention] for mention in range(count)]

    def unlink(self, a: int, b: int, pair: int) -> None:
        self.unlinked[a][b] = self.unlinked[b][a] = pair

    def link(self, a: int, b: int) -> None:
        larger, smaller = (b, a) if len(self._members[a]) < len(self._members[b]) else (a, b)
        self._update_unlink_info(larger, smaller)
        self._merge_chains(larger, smaller)
        if self._veto:
            self._veto.merge(larger, smaller)

    def _update_unlink_info(self, kept: int, merged: int) -> None:
        for other, cause in self.unlinked[merged].items():
            del self.unlinked[other][merged]
            self.unlinked[other][kept] = self.unlinked[kept].setdefault(other, cause)
        self.unlinked[merged] = {}

    def _merge_chains(self, kept: int, merged: int) -> None:
        for mention in self._members[merged]:
            self.chain_of[mention] = kept
        self._members[kept] += self._members[merged]
        self._members[merged] = []


def easy_first(count: int, pairs: Decisions, veto: Veto | None = None, among: Mask | bool = True) -> Partition:
    i, j = pairs.i, pairs.j
    # An unlink between mentions that no path of links joins could never block a merge.
    reach = connect(count, i, j, np.flatnonzero(pairs.link & among)).chain
    easiest_first = pairs.easiest_first(np.flatnonzero((reach[i] == reach[j]) & among))
    chains = _Chains(count, veto)
    chain_of, unlinked = chains.chain_of, chains.unlinked
    links: list[int] = []
    refused: dict[int, int] = {}
    for pair, first, second, positive in rows(easiest_first, i, j, pairs.link):
        a, b = chain_of[first], chain_of[second]
        if a == b:
            continue
        if b in unlinked[a]:
            if positive:
                refused[pair] = unlinked[a][b]
        elif positive and not (veto and veto.forbids(a, b)):
            chains.link(a, b)
            links.append(pair)
        else:
            chains.unlink(a, b, pair)
    return Partition(np.array(chain_of, np.int64), links, refused)


def efmp(pairs: Iterable[tuple[T, T, bool, float]]) -> list[list[T]]:
    """Easy-first mention-pair decoding, on your own scores.

    Each pair is `(mention, mention, coreferent, confidence)`, and a mention is any hashable value.
    Every mention is in one of the chains returned, singletons included, in order of first appearance.
    """
    index: dict[T, int] = {}
    table = [
        (index.setdefault(a, len(index)), index.setdefault(b, len(index)), label, sure) for a, b, label, sure in pairs
    ]
    i, j, coreferent, confidence = np.array(table, np.float64).reshape(-1, 4).T
    if np.isnan(confidence).any():
        raise InputError(f"pair {int(np.isnan(confidence).argmax())} has a confidence that is not a number")
    decisions = Decisions(i.astype(np.int64), j.astype(np.int64), coreferent > 0, confidence, rank=np.zeros(len(i)))
    partition = easy_first(len(index), decisions)
    chains: dict[int, list[T]] = {}
    for mention, chain in zip(index, partition.chain.tolist(), strict=True):
        chains.setdefault(chain, []).append(mention)
    return list(chains.values())
