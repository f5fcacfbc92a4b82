"""What merging needs to know of one document. It is small, and travels between processes as JSON."""

import math
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from corefer.core.document import Document
from corefer.entities.names import Name, read_name
from corefer.mentions.table import Mentions
from corefer.result import Cluster, Mention, Result

_CONTEXT_WORDS = 60
_NESTING = 3  # how many mentions before one may hold it
_WEIGHT_OF_TAG = {"PROPN": 2.0, "NOUN": 1.0}
_CAPITALISED_IN_TITLES = 5  # letters; a title leaves shorter words in lower case


class LocalEntity(NamedTuple):
    """An entity of one document."""

    name: str
    type: str
    gender: str
    aliases: Sequence[str]
    names: Sequence[Name]
    nouns: Sequence[str]  # the heads of its mentions, pronouns aside, in lower case
    mentions: Sequence[tuple[int, int, str]]  # start, end and text
    is_aliased: bool = False  # `name` is that of one of the caller's alias groups

    @property
    def is_person(self) -> bool:
        return self.type == "person"


class Digest(NamedTuple):
    entities: Sequence[LocalEntity]
    context: dict[str, float]  # the document's main nouns and names, as a vector of length 1

    @classmethod
    def from_json(cls, values: Sequence[Any]) -> "Digest":
        """JSON has made lists of the tuples."""
        rows, context = values
        entities = [
            LocalEntity(
                name=sys.intern(entity.name),
                type=sys.intern(entity.type),
                gender=sys.intern(entity.gender),
                aliases=tuple(map(sys.intern, entity.aliases)),
                names=tuple(map(Name._make, entity.names)),
                nouns=tuple(map(sys.intern, entity.nouns)),
                mentions=tuple((start, end, sys.intern(text)) for start, end, text in entity.mentions),
                is_aliased=entity.is_aliased,
            )
            for entity in map(LocalEntity._make, rows)
        ]
        return cls(entities, {sys.intern(word): weight for word, weight in context.items()})


class Likeness(NamedTuple):
    """Of two documents' contexts."""

    cosine: float
    shared: int  # words; two very short texts have a high cosine by chance


def digest_of(result: Result) -> Digest:
    """Singletons are kept: a name that each of two documents mentions once is mentioned twice."""
    mentions = result.linked.mentions
    clusters = sorted(result.entities(singletons=True), key=lambda cluster: cluster.mentions[0].start)
    aliased = result.alias_names
    entities = [_local_entity(cluster, mentions)._replace(is_aliased=cluster.name in aliased) for cluster in clusters]
    return Digest(entities, _context(mentions.document))


def commonest(values: Iterable[str]) -> str:
    """Of the values that are known; "" if none is."""
    counts = Counter(filter(None, values))
    return max(counts, key=counts.__getitem__, default="")


def _local_entity(cluster: Cluster, mentions: Mentions) -> LocalEntity:
    document = mentions.document
    entity = LocalEntity(
        name=cluster.name,
        type=cluster.type,
        gender=commonest(mention.gender for mention in cluster),
        aliases=cluster.aliases,
        names=(),
        nouns=(),
        mentions=tuple((mention.start, mention.end, sys.intern(mention.text)) for mention in cluster),
    )
    if len(cluster) == 1 and _is_inside_name(cluster.main, mentions):
        return entity
    heads = (document.lower[mentions.head[mention.index]] for mention in cluster if mention.kind in ("name", "nominal"))
    names = [read_name(alias, mentions.language, personal=entity.is_person) for alias in entity.aliases]
    proper = [mention for mention in cluster if mention.kind == "name"]
    if cluster.type == "time":  # there is a Thursday in every week
        names = []
    elif proper and all(_is_in_title_case(document, mention) for mention in proper):
        names = [name for name in names if " " in name.words or name.is_acronym]
    return entity._replace(
        names=tuple(dict.fromkeys(name for name in names if name.words)),
        nouns=tuple(dict.fromkeys(map(sys.intern, heads))),
    )


def _is_inside_name(mention: Mention, mentions: Mentions) -> bool:
    """*Apple* in *Apple Inc.* is no second entity for the other documents' *Apple* to join."""
    document, root = mentions.document, int(mentions.root[mention.index])
    if mention.kind != "name" or document.relations[root] not in ("compound", "flat"):
        return False
    # Mentions are in order of their starts, the longer first.
    before = range(max(mention.index - _NESTING, 0), mention.index)
    return any(mentions.is_name[other] and mentions.end[other] >= mention.words[1] for other in before)


def _is_in_title_case(document: Document, mention: Mention) -> bool:
    """In a headline such as *Escaped Inmate Found*, a capital does not make one word a name."""
    start, end = document.sentences[document.sentence_of[mention.words[0]]]
    words = document.words[start:end]
    long_words = [word for word in words if len(word) >= _CAPITALISED_IN_TITLES and word.isalpha()]
    return len(long_words) > 1 and words[-1] != "." and all(word[0].isupper() for word in long_words)


def _context(document: Document) -> dict[str, float]:
    """It has no weights by rarity, so that the likeness of two documents does not depend on the others."""
    counts: dict[str, float] = defaultdict(float)
    for word, tag in zip(document.lower, document.tags, strict=True):
        if tag in _WEIGHT_OF_TAG:
            counts[word] += _WEIGHT_OF_TAG[tag]
    main = sorted(counts, key=counts.__getitem__, reverse=True)[:_CONTEXT_WORDS]
    total = sum(counts[word] for word in main)
    return {sys.intern(word): math.sqrt(counts[word] / total) for word in main}


def likeness(a: Digest, b: Digest) -> Likeness:
    shared = a.context.keys() & b.context.keys()
    return Likeness(math.fsum(a.context[word] * b.context[word] for word in shared), len(shared))
