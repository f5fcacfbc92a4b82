"""One identity across documents: entities take the place of mentions, and EFMP decodes their pairs."""

import gc
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from corefer.entities import blocking
from corefer.entities.decoding import Decoded, Decoder, Group, bridges_of, scored_pairs
from corefer.entities.digest import Context, Digest, LocalEntity
from corefer.entities.digesting import digest_of
from corefer.entities.entity import Entity, summed_up
from corefer.entities.grounds import Ground, ground_of
from corefer.errors import InputError
from corefer.linking.decoders import Decisions
from corefer.result import Result
from corefer.result.selection import Selection

Results = Mapping[Any, Result] | Iterable[Result] | Iterable[tuple[Any, Result]]


class DocumentMention(NamedTuple):
    document: Any  # its id
    start: int
    end: int
    text: str


class Merge(NamedTuple):
    """Why the entities of two documents are one."""

    documents: tuple[Any, Any]
    names: tuple[str, str]
    reason: str
    confidence: float = 1.0  # of the link within a document that it rests on, if any


@dataclass(frozen=True, slots=True)
class MergedEntity(Entity):
    mentions: tuple[DocumentMention, ...]
    merges: tuple[Merge, ...]

    def to_dict(self) -> dict[str, Any]:
        mentions = [mention._asdict() for mention in self.mentions]
        merges = [m._asdict() | {"documents": list(m.documents), "names": list(m.names)} for m in self.merges]
        return Entity.to_dict(self) | {"mentions": mentions, "merges": merges}


def merge_entities(
    results: Results, *, singletons: bool = False, named: bool = False, types: Iterable[str] | None = None
) -> list[MergedEntity]:
    """The entities of a collection, in order of first mention.

    A document's id is its key, the value that comes with it, or else its index. `singletons` keeps the entities that
    the whole collection mentions once, `named` only those with a proper name, and `types` only those types.
    """
    selection = Selection.of(named, types)
    ids, digests = [], []
    for index, item in enumerate(results.items() if isinstance(results, Mapping) else results):
        name, result = item if isinstance(item, tuple) and len(item) == 2 else (index, item)
        if not isinstance(result, Result):
            raise InputError(f"document {name!r}: merge_entities takes results, not {type(result).__name__}")
        ids.append(name)
        digests.append(digest_of(result))
    return list(filter(selection.keeps, Collection(ids, digests).merged(singletons)))


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Python would go through every digest again and again, for a quarter of the time, and find nothing to free."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class _Shelf:
    def __init__(self, digests: Sequence[Digest]) -> None:
        self._digests = digests
        self._places: dict[str, list[blocking.Place]] = defaultdict(list)
        self.places_by_word = lru_cache(maxsize=4096)(lambda document: blocking.places_by_word(digests[document]))

    def add(self, document: int) -> None:
        for key, place in blocking.keys(self._digests[document]):
            self._places[key].append((document, place))

    def latest(self, key: str, count: int) -> Sequence[blocking.Place]:
        return self._places.get(key, [])[-count:]

    def entity(self, place: blocking.Place) -> LocalEntity:
        document, at = place
        return self._digests[document].entities[at]

    def context(self, document: int) -> Context:
        return self._digests[document].context


class Collection:
    """The entities of all documents, numbered throughout."""

    def __init__(self, ids: Sequence[Any], digests: Sequence[Digest]) -> None:
        self._ids, self._digests = ids, digests
        self._entities = [entity for digest in digests for entity in digest.entities]
        self._document_of = [number for number, digest in enumerate(digests) for _ in digest.entities]
        self._first = list(accumulate((len(digest.entities) for digest in digests), initial=0))

    @_without_cycle_collection()
    def _grouped(self) -> tuple[dict[int, list[int]], dict[int, list[Merge]]]:
        """The members and the merges under each label."""
        pairs = self._pairs()
        bridges = [
            bridge
            for digest, first in zip(self._digests, self._first, strict=False)
            for bridge in bridges_of(digest, first)
        ]
        decoded = Decoder(self._group).decode(len(self._entities), pairs, bridges)
        members = defaultdict(list)
        for number, label in enumerate(decoded.label):
            members[label].append(number)
        return members, self._merges(pairs, decoded)

    def merged(self, singletons: bool) -> Iterator[MergedEntity]:
        members, merges = self._grouped()
        lone = {label for label, (first, *rest) in members.items() if not rest and self._is_lone(first)}
        # Singletons come last, so that an id is the same with and without them.
        labels = [label for label in members if label not in lone]
        labels += [label for label in members if label in lone and singletons]
        for number, label in enumerate(labels):
            yield self._entity(number, members[label], merges.get(label, []))

    def _is_lone(self, entity: int) -> bool:
        return len(self._entities[entity].mentions) == 1

    def _pairs(self) -> Decisions:
        shelf, earlier, later, scores = _Shelf(self._digests), array("q"), array("q"), array("f")
        for number, digest in enumerate(self._digests):
            for (document, other), place, score, _ in scored_pairs(digest, shelf):
                earlier.append(self._first[document] + other)
                later.append(self._first[number] + place)
                scores.append(score)
            shelf.add(number)
        return Decisions.of_scores(np.array(earlier, np.int64), np.array(later, np.int64), np.array(scores, np.float32))

    def _group(self, entity: int) -> Group:
        document = self._document_of[entity]
        cluster = self._digests[document].cluster_of(entity - self._first[document])
        return Group.of(self._entities[entity], document, cluster)

    def _merges(self, pairs: Decisions, decoded: Decoded) -> dict[int, list[Merge]]:
        merges = defaultdict(list)
        for i, j in zip(pairs.i[decoded.links].tolist(), pairs.j[decoded.links].tolist(), strict=True):
            ground = ground_of(self._entities[i], self._entities[j])
            assert ground is not None
            merges[decoded.label[i]].append(self._merge(i, j, ground))
        for i, j, confidence in decoded.bridges:
            merges[decoded.label[i]].append(self._merge(i, j, Ground.LINKED)._replace(confidence=confidence))
        return merges

    def _merge(self, i: int, j: int, ground: Ground) -> Merge:
        return Merge((self._id(i), self._id(j)), (self._entities[i].name, self._entities[j].name), ground.wording)

    def _entity(self, number: int, members: list[int], merges: list[Merge]) -> MergedEntity:
        found = [(self._document_of[k], mention) for k in members for mention in self._entities[k].mentions]
        found.sort(key=lambda item: (item[0], item[1][0]))
        mentions = tuple(DocumentMention(self._ids[document], *mention) for document, mention in found)
        name, entity_type, aliases = summed_up([(self._entities[member], 1) for member in members])
        return MergedEntity(number, name, entity_type, aliases, mentions, tuple(merges))

    def _id(self, entity: int) -> Any:
        return self._ids[self._document_of[entity]]
