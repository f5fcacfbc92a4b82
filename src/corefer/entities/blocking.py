"""Which pairs of entities are ever scored. Each entity gets a bounded number, so they grow linearly."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Protocol

from corefer.entities.digest import Context, Digest, LocalEntity
from corefer.names.variants import offered_keys, sought_keys, word_keys

WHOLE = -1  # in place of an entity's place, for its document
_NAMESAKES = 4  # the latest entities with a name that a later one meets
_TOPIC_WORDS = 12  # of a document's context, by which others find it
_DOCUMENTS_PER_WORD = 8
_NEIGHBOURS = 12  # the earlier documents, most like it, in which a document's entities look for a shared word
_PER_NEIGHBOUR = 3  # the entities with one word that are met in each of those

Place = tuple[int, int]  # a document's number, and an entity's place in its digest


class Shelf(Protocol):
    """The earlier documents, under their `keys`."""

    def latest(self, key: str, count: int) -> Sequence[Place]: ...

    def entity(self, place: Place) -> LocalEntity: ...

    def context(self, document: int) -> Context: ...

    def places_by_word(self, document: int) -> dict[str, list[int]]: ...


def keys(digest: Digest) -> Iterator[tuple[str, int]]:
    """Each with the place of what it leads to."""
    yield from ((key, WHOLE) for key in _topic_keys(digest))
    for place, entity in enumerate(digest.entities):
        yield from ((key, place) for key in {key for name in entity.names for key in offered_keys(name)})


def places_by_word(digest: Digest) -> dict[str, list[int]]:
    places = defaultdict(list)
    for place, entity in enumerate(digest.entities):
        for word in sorted(_words(entity)):
            places[word].append(place)
    return {word: found[:_PER_NEIGHBOUR] for word, found in places.items()}


def partners(digest: Digest, shelf: Shelf) -> Iterator[tuple[Place, int]]:
    """Pairs of an earlier entity and the place of one of the digest's."""
    shared = Counter(document for key in _topic_keys(digest) for document, _ in shelf.latest(key, _DOCUMENTS_PER_WORD))
    closest = sorted(shared, key=lambda document: (shared[document], document))[-_NEIGHBOURS:]
    neighbours = [(document, shelf.places_by_word(document)) for document in closest]
    for place, entity in enumerate(digest.entities):
        sought = {key for name in entity.names for key in sought_keys(name)}
        found = {namesake for key in sought for namesake in shelf.latest(key, _NAMESAKES)}
        for word in _words(entity):
            found.update((document, other) for document, places in neighbours for other in places.get(word, ()))
        yield from ((partner, place) for partner in sorted(found))


def _topic_keys(digest: Digest) -> list[str]:
    return [f"about {word}" for word in islice(digest.context, _TOPIC_WORDS)]


def _words(entity: LocalEntity) -> set[str]:
    return {*entity.nouns, *(word for name in entity.names for word in word_keys(name))}
