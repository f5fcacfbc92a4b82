"""Which pairs of entities are ever scored. Each entity gets a bounded number, so they grow linearly."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence

from corefer.entities.digest import Digest, LocalEntity

_NAMESAKES = 4  # the latest entities with a name that a later one meets, besides the first
_DOCUMENTS_PER_WORD = 30
_NEIGHBOURS = 12  # the earlier documents, most like it, in which a document's entities look for a shared word
_PER_NEIGHBOUR = 3  # the entities with one word that are met in each of those

Block = dict[str, list[int]]  # a key -> the entities that have it, in order


def candidate_pairs(digests: Sequence[Digest]) -> Iterator[tuple[int, int]]:
    """Pairs (earlier, later) from different documents, in order of the later. Entities are numbered throughout."""
    by_name: Block = defaultdict(list)
    by_word_in: list[Block] = []
    first = 0
    for digest, neighbours in zip(digests, _neighbours(digests), strict=True):
        numbered = list(enumerate(digest.entities, first))
        by_word: Block = defaultdict(list)
        for number, entity in numbered:
            partners: set[int] = set()
            for key in _sought_names(entity):
                namesakes = by_name.get(key, [])
                partners.update(namesakes[:1], namesakes[-_NAMESAKES:])
            for word in _words(entity):
                by_word[word].append(number)
                for neighbour in neighbours:
                    partners.update(by_word_in[neighbour].get(word, [])[:_PER_NEIGHBOUR])
            yield from ((partner, number) for partner in sorted(partners))
        for number, entity in numbered:
            for key in _offered_names(entity):
                by_name[key].append(number)
        by_word_in.append(by_word)
        first += len(numbered)


def _whole_names(entity: LocalEntity) -> set[str]:
    """Also without middle names."""
    names = [name.words.split() for name in entity.names]
    return {"".join(words) for words in names} | {words[0] + words[-1] for words in names if len(words) > 2}


def _short_forms(entity: LocalEntity) -> set[str]:
    """A surname, or an acronym."""
    if entity.is_person:
        return {name.words.split()[-1] for name in entity.names if " " in name.words}
    return {initials for name in entity.names for initials in name.initials.split()}


def _offered_names(entity: LocalEntity) -> set[str]:
    """Short forms have blocks of their own, so that the many who share one do not crowd out those called by it."""
    return _whole_names(entity) | {f"short for {form}" for form in _short_forms(entity)}


def _sought_names(entity: LocalEntity) -> set[str]:
    whole = _whole_names(entity)
    return whole | _short_forms(entity) | {f"short for {name}" for name in whole}


def _words(entity: LocalEntity) -> set[str]:
    return {*entity.nouns, *(word for name in entity.names for word in name.words.split())}


def _neighbours(digests: Sequence[Digest]) -> Iterator[list[int]]:
    """For each document, the earlier ones that share most of its context. A word remembers only its latest."""
    documents_with: dict[str, list[int]] = defaultdict(list)
    for number, digest in enumerate(digests):
        shared: dict[int, float] = defaultdict(float)
        for word, weight in digest.context.items():
            for other in documents_with[word][-_DOCUMENTS_PER_WORD:]:
                shared[other] += weight * digests[other].context[word]
            documents_with[word].append(number)
        yield heapq.nlargest(_NEIGHBOURS, shared, key=shared.__getitem__)
