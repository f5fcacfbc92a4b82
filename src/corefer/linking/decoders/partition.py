"""What every decoder gives."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from corefer.core.document import Ints

_PAIRS_AT_ONCE = 2**16  # as Python numbers, which are far larger than numpy's


@dataclass(frozen=True)
class Partition:
    chain: Ints  # for each mention, a number that its whole chain shares
    links: list[int]  # the pairs that merged two chains, in order
    refused: dict[int, int] = field(default_factory=dict)  # a positive pair -> the unlink that came first

    def chains(self) -> list[list[int]]:
        """The chains of two or more, in order of their first mentions."""
        members: dict[int, list[int]] = {}
        for mention, chain in enumerate(self.chain.tolist()):
            members.setdefault(chain, []).append(mention)
        return [chain for chain in members.values() if len(chain) > 1]


def rows(pairs: np.ndarray, *columns: np.ndarray) -> Iterator[tuple[int, ...]]:
    """Each of `pairs` in turn, with its value in each column."""
    parts = (pairs[low : low + _PAIRS_AT_ONCE] for low in range(0, len(pairs), _PAIRS_AT_ONCE))
    return itertools.chain.from_iterable(
        zip(part.tolist(), *(column[part].tolist() for column in columns), strict=True) for part in parts
    )


def connect(count: int, i: np.ndarray, j: np.ndarray, chosen: np.ndarray) -> Partition:
    """The transitive closure of the chosen pairs."""
    parent = list(range(count))

    def find(mention: int) -> int:
        while parent[mention] != mention:
            parent[mention] = parent[parent[mention]]
            mention = parent[mention]
        return mention

    links = []
    for pair, first, second in rows(chosen, i, j):
        a, b = find(first), find(second)
        if a != b:
            parent[max(a, b)] = min(a, b)
            links.append(pair)
    return Partition(np.array([find(mention) for mention in range(count)], np.int64), links)
