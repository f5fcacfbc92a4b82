"""From scored pairs of entities to groups, by EFMP. A collection and a store both merge in this way."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from zlib import crc32

from corefer.entities.blocking import Place, Shelf, partners
from corefer.entities.digest import Digest, Likeness, LocalEntity, likeness
from corefer.entities.grounds import Ground, Naming, conflict, ground_of, named_apart, score
from corefer.linking.decoders import Decisions, easy_first

MOST_NAMINGS = 24  # of a group, by which it is kept apart from others
_LEAST_CONFIDENCE = 0.8  # of the links that join two small groups whose names differ
_SMALL = 1  # documents
_CONFIDENCE_PER_DOCUMENT = 0.4  # more for each further document of the smaller group, those with a link aside
_CHECKSUMS = 2**14


class ScoredPair(NamedTuple):
    earlier: Place
    place: int  # of the later entity, in its digest
    score: float
    ground: Ground


def scored_pairs(digest: Digest, shelf: Shelf) -> Iterator[ScoredPair]:
    """Only the positive ones: too little evidence for one pair is none against a merge by way of others."""
    likenesses: dict[int, Likeness] = {}
    for (document, other), place in partners(digest, shelf):
        a, b = shelf.entity((document, other)), digest.entities[place]
        if ground := ground_of(a, b):
            if document not in likenesses:
                likenesses[document] = likeness(shelf.context(document), digest.context)
            if (value := score(a, b, ground, likenesses[document])) > 0:
                yield ScoredPair((document, other), place, value, ground)


@dataclass(slots=True)
class Group:
    """Entities of several documents that have been taken for one."""

    namings: list[Naming]
    size: int = 1  # documents
    clusters: dict[int, int] = field(default_factory=dict)  # a document -> the group's cluster there
    stored: tuple[int, ...] = ()  # ids in a store, which alone knows their clusters
    only_words: frozenset[int] = frozenset()  # once a removal has taken a name from it: all that it has been called

    @classmethod
    def of(cls, entity: LocalEntity, document: int, cluster: int) -> "Group":
        return cls([Naming.of(entity)] if entity.names else [], clusters={document: cluster})

    def admits(self, other: "Group") -> bool:
        """The *Smith* that is left of *John Smith* must not become *Jane Smith*."""
        return not self.only_words or self.only_words >= checksums(other.namings) | other.only_words

    def take(self, other: "Group") -> None:
        self.namings += [naming for naming in other.namings if naming not in self.namings]
        del self.namings[MOST_NAMINGS:]
        self.size += other.size
        self.clusters |= other.clusters
        self.stored += other.stored
        self.only_words |= other.only_words


def checksums(namings: Iterable[Naming]) -> frozenset[int]:
    """Of the words of their names. Each is shared by many words, so a store can keep it after a removal."""
    names = (name for naming in namings for name in naming.names)
    words = {word for name in names for word in (*name.words, *name.marks, name.gender) if word}
    return frozenset(crc32(word.encode(errors="replace")) % _CHECKSUMS for word in words)


class Bridge(NamedTuple):
    """A link within a document, between two entities whose names differ."""

    a: int
    b: int
    confidence: float


class Decoded(NamedTuple):
    label: list[int]  # for each entity, a number that its whole group shares
    links: list[int]  # the pairs that merged
    bridges: list[Bridge]  # those that did


class Decoder:
    """`group_of` gives the group that an entity starts as. `stored_apart` says whether a document parts two ids."""

    def __init__(
        self, group_of: Callable[[int], Group], stored_apart: Callable[[int, int], bool] = lambda a, b: False
    ) -> None:
        self._group_of, self._stored_apart = group_of, stored_apart
        self._groups: dict[int, Group] = {}

    def decode(self, count: int, pairs: Decisions, bridges: Sequence[Bridge]) -> Decoded:
        partition = easy_first(count, pairs, veto=self)
        label = partition.chain.tolist()
        between: dict[tuple[int, int], list[Bridge]] = defaultdict(list)
        for bridge in bridges:
            between[min(label[bridge.a], label[bridge.b]), max(label[bridge.a], label[bridge.b])].append(bridge)
        merged_into: dict[int, int] = {}

        def present(group: int) -> int:
            while group in merged_into:
                group = merged_into[group]
            return group

        crossed = []
        for ends in sorted(between, key=lambda ends: -sum(bridge.confidence for bridge in between[ends])):
            kept, merged = sorted(map(present, ends), key=lambda group: -self._group(group).size)
            if kept != merged and self._may_bridge(kept, merged, between[ends]):
                self.merge(kept, merged)
                merged_into[merged] = kept
                crossed.append(max(between[ends], key=lambda bridge: bridge.confidence))
        return Decoded(list(map(present, label)), partition.links, crossed)

    def forbids(self, a: int, b: int) -> bool:
        first, second = self._group(a), self._group(b)
        return named_apart(first.namings, second.namings) or self._parted(first, second)

    def merge(self, kept: int, merged: int) -> None:
        self._group(kept).take(self._group(merged))
        del self._groups[merged]

    def _may_bridge(self, a: int, b: int, bridges: Sequence[Bridge]) -> bool:
        """The more documents would be wrong, the more links it takes."""
        first, second = self._group(a), self._group(b)
        without_link = min(first.size, second.size) - len(bridges)
        needed = _LEAST_CONFIDENCE + _CONFIDENCE_PER_DOCUMENT * max(without_link - _SMALL, 0)
        is_supported = sum(bridge.confidence for bridge in bridges) >= needed
        return is_supported and not (conflict(first.namings, second.namings) or self._parted(first, second))

    def _parted(self, first: Group, second: Group) -> bool:
        """By a document that has both, or by a name that one of them has lost."""
        if not (first.admits(second) and second.admits(first)):
            return True
        few, many = sorted((first.clusters, second.clusters), key=len)
        if any(many.get(document, cluster) != cluster for document, cluster in few.items()):
            return True
        return any(self._stored_apart(a, b) for a in first.stored for b in second.stored)

    def _group(self, number: int) -> Group:
        if number not in self._groups:
            self._groups[number] = self._group_of(number)
        return self._groups[number]


def bridges_of(digest: Digest, first: int) -> list[Bridge]:
    """With its entities numbered from `first`."""
    linked = ((place, entity) for place, entity in enumerate(digest.entities) if entity.linked_to is not None)
    return [Bridge(first + digest.cluster_of(place), first + place, entity.confidence) for place, entity in linked]
