"""One identity across documents: entities take the place of mentions, and EFMP decodes their pairs."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from corefer.entities.blocking import candidate_pairs
from corefer.entities.digest import Digest, Likeness, LocalEntity, commonest, digest_of, likeness
from corefer.entities.entity import Entity
from corefer.entities.grounds import ground_of, named_apart, score
from corefer.errors import InputError
from corefer.linking.decoders import Decisions, easy_first
from corefer.result import Result

Pair = tuple[int, int]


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


@dataclass(frozen=True, slots=True)
class MergedEntity(Entity):
    mentions: tuple[DocumentMention, ...]
    merges: tuple[Merge, ...]

    def to_dict(self) -> dict[str, Any]:
        mentions = [mention._asdict() for mention in self.mentions]
        merges = [{"documents": list(m.documents), "names": list(m.names), "reason": m.reason} for m in self.merges]
        return Entity.to_dict(self) | {"mentions": mentions, "merges": merges}


def merge_entities(
    results: Mapping[Any, Result] | Iterable[Result] | Iterable[tuple[Any, Result]], *, singletons: bool = False
) -> list[MergedEntity]:
    """The entities of a collection, in order of first mention.

    A document's id is its key, the value that comes with it, or else its index.
    `singletons` keeps the entities that the whole collection mentions once.
    """
    ids, digests = [], []
    for index, item in enumerate(results.items() if isinstance(results, Mapping) else results):
        name, result = item if isinstance(item, tuple) and len(item) == 2 else (index, item)
        if not isinstance(result, Result):
            raise InputError(f"document {name!r}: merge_entities takes results, not {type(result).__name__}")
        ids.append(name)
        digests.append(digest_of(result))
    return list(Collection(ids, digests).merged(singletons))


class _Unlinks:
    """Between chains that one document keeps apart, and those whose names do."""

    def __init__(self, entities: Sequence[LocalEntity], document_of: Sequence[int]) -> None:
        self._entities, self._document_of = entities, document_of
        self._documents: dict[int, set[int]] = {}  # of the chains that have grown, as is the next
        self._named: dict[int, dict[Hashable, LocalEntity]] = {}

    def _documents_of(self, chain: int) -> set[int]:
        return self._documents.get(chain) or {self._document_of[chain]}

    def _named_in(self, chain: int) -> dict[Hashable, LocalEntity]:
        """One entity for each way in which the chain is named."""
        if chain in self._named:
            return self._named[chain]
        entity = self._entities[chain]
        return {(tuple(entity.names), entity.is_person, entity.gender): entity} if entity.names else {}

    def forbids(self, a: int, b: int) -> bool:
        if not self._documents_of(a).isdisjoint(self._documents_of(b)):
            return True
        first, second = self._named_in(a), self._named_in(b)
        both = first | second
        return len(both) > max(len(first), len(second)) and any(named_apart(list(both.values())))

    def merge(self, kept: int, merged: int) -> None:
        self._named[kept] = self._named_in(kept) | self._named_in(merged)
        self._documents.setdefault(kept, self._documents_of(kept)).update(self._documents_of(merged))
        self._named.pop(merged, None)
        self._documents.pop(merged, None)


class Collection:
    """The entities of all documents, numbered throughout."""

    def __init__(self, ids: Sequence[Any], digests: Sequence[Digest]) -> None:
        self._ids, self._digests = ids, digests
        self._entities = [entity for digest in digests for entity in digest.entities]
        self._document_of = [number for number, digest in enumerate(digests) for _ in digest.entities]

    def merged(self, singletons: bool) -> Iterator[MergedEntity]:
        chain, links = self._decode(*self._scored_pairs())
        members, merges = defaultdict(list), defaultdict(list)
        for number, label in enumerate(chain):
            members[label].append(number)
        for a, b in links:
            merges[chain[a]].append((a, b))
        lone = {label for label, (first, *rest) in members.items() if not rest and self._is_lone(first)}
        # Singletons come last, so that an id is the same with and without them.
        labels = [label for label in members if label not in lone]
        labels += [label for label in members if label in lone and singletons]
        for number, label in enumerate(labels):
            yield self._entity(number, members[label], merges.get(label, []))

    def _is_lone(self, entity: int) -> bool:
        return len(self._entities[entity].mentions) == 1

    def _scored_pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Only the positive ones: too little evidence for one pair is none against a merge by way of others."""

        @lru_cache(maxsize=1024)
        def likeness_of(a: int, b: int) -> Likeness:
            return likeness(self._digests[a], self._digests[b])

        earlier, later, scores = array("q"), array("q"), array("f")
        for i, j in candidate_pairs(self._digests):
            a, b = self._entities[i], self._entities[j]
            if ground := ground_of(a, b):
                value = score(a, b, ground, likeness_of(self._document_of[i], self._document_of[j]))
                if value > 0:
                    earlier.append(i)
                    later.append(j)
                    scores.append(value)
        return np.array(earlier, np.int64), np.array(later, np.int64), np.array(scores, np.float32)

    def _decode(self, i: np.ndarray, j: np.ndarray, scores: np.ndarray) -> tuple[list[int], list[Pair]]:
        """Each entity's chain, and the pairs that merged."""
        partition = easy_first(
            len(self._entities), Decisions.of_scores(i, j, scores), _Unlinks(self._entities, self._document_of)
        )
        links = zip(i[partition.links].tolist(), j[partition.links].tolist(), strict=True)
        return partition.chain.tolist(), list(links)

    def _entity(self, number: int, chain: list[int], links: list[Pair]) -> MergedEntity:
        parts = [self._entities[member] for member in chain]
        mentions = (
            DocumentMention(self._id(member), *mention)
            for member, part in zip(chain, parts, strict=True)
            for mention in part.mentions
        )
        return MergedEntity(
            id=number,
            name=_name(parts),
            type=commonest(part.type for part in parts),
            aliases=tuple(dict.fromkeys(alias for part in parts for alias in part.aliases)),
            mentions=tuple(mentions),
            merges=tuple(self._merge(a, b) for a, b in links),
        )

    def _id(self, entity: int) -> Any:
        return self._ids[self._document_of[entity]]

    def _merge(self, i: int, j: int) -> Merge:
        a, b = self._entities[i], self._entities[j]
        ground = ground_of(a, b)
        assert ground is not None
        return Merge((self._id(i), self._id(j)), (a.name, b.name), ground.wording)


def _name(parts: Sequence[LocalEntity]) -> str:
    """A proper name before a description, a full one before a single word, and then the one most documents use."""
    uses = Counter(part.name for part in parts)

    def merit(part: LocalEntity) -> tuple[bool, bool, int]:
        is_full = " " in part.name and any(" " in name.words for name in part.names)
        return bool(part.names), is_full, uses[part.name]

    return max(parts, key=merit).name
