"""What merging needs to know of one document. It is small, and is stored and sent between processes as JSON."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from sys import intern
from typing import Any, NamedTuple

from corefer import migrations
from corefer.languages.language import Language, language_for
from corefer.names import Name, read_name

Context = dict[str, float]  # a document's main nouns and names, the weightiest first, as a vector of length 1


class LocalEntity(NamedTuple):
    """An entity of one document."""

    name: str
    type: str
    gender: str
    aliases: Sequence[str]
    spellings: Sequence[str]  # of the names that may identify it in another document
    nouns: Sequence[str]  # the heads of its mentions, pronouns aside, in lower case
    mentions: Sequence[tuple[int, int, str]]  # start, end and text
    is_aliased: bool = False  # `name` is that of one of the caller's alias groups
    is_namesake: bool = False  # the text says that it is another of that name
    linked_to: int | None = None  # the entity of this document that it was linked to, though their names differ
    confidence: float = 1.0  # of that link
    names: Sequence[Name] = ()  # the spellings, read

    @property
    def is_person(self) -> bool:
        return self.type == "person"

    def read(self, language: Language) -> "LocalEntity":
        """With its `names`, less those that are a part of another: *Smith* says nothing more of *John Smith*."""
        names = dict.fromkeys(read_name(spelling, language, self.type) for spelling in self.spellings)
        read = [name for name in names if name.words]
        return self._replace(names=tuple(name for name in read if not any(_says_less(name, other) for other in read)))

    def to_json(self) -> list[Any]:
        return list(self[:-1])

    @classmethod
    def from_json(cls, values: Sequence[Any], language: Language) -> "LocalEntity":
        entity = cls(*values)
        return entity._replace(
            name=intern(entity.name),
            type=intern(entity.type),
            gender=intern(entity.gender),
            aliases=tuple(map(intern, entity.aliases)),
            spellings=tuple(map(intern, entity.spellings)),
            nouns=tuple(map(intern, entity.nouns)),
            mentions=tuple((start, end, intern(text)) for start, end, text in entity.mentions),
        ).read(language)


def _says_less(name: Name, other: Name) -> bool:
    """Also *Francis*, beside *Pope Francis*."""
    words, others = {*name.words, *name.marks}, {*other.words, *other.marks}
    return words < others or (words == others and bool(other.role) and not name.role)


class Digest(NamedTuple):
    entities: Sequence[LocalEntity]
    context: Context
    language: str = "en"

    def cluster_of(self, place: int) -> int:
        """Equal for the entities that the model took for one."""
        linked_to = self.entities[place].linked_to
        return place if linked_to is None else linked_to

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"entities": [entity.to_json() for entity in self.entities]}

    @classmethod
    def from_json(cls, values: Any, own: Language | None = None) -> "Digest":
        """`own` is the model's language, which may be a user's file."""
        values = migrations.digest(values, own.code if own else "en")
        language = language_of(values["language"], own)
        entities = [LocalEntity.from_json(row, language) for row in values["entities"]]
        return cls(entities, {intern(word): weight for word, weight in values["context"].items()}, language.code)


def language_of(code: str, own: Language | None) -> Language:
    return own if own and own.code == code else language_for(code)


class Likeness(NamedTuple):
    """Of two documents' contexts."""

    cosine: float
    shared: int  # words; two very short texts have a high cosine by chance
    size: int  # the words of the smaller context


def likeness(a: Context, b: Context) -> Likeness:
    shared = a.keys() & b.keys()
    cosine = math.fsum(a[word] * b[word] for word in shared)
    return Likeness(cosine, len(shared), min(len(a), len(b)))


def commonest(values: Iterable[str]) -> str:
    """Of the values that are known; "" if none is."""
    counts = Counter(filter(None, values))
    return max(counts, key=counts.__getitem__, default="")
