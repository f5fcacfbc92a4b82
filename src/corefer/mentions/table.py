"""The second stage: candidates become mentions, with the attributes that sieves and features ask about."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from corefer.analysis.attention import Attention
from corefer.analysis.base import Analysis
from corefer.core.document import Document, Ints, Mask, Span
from corefer.languages.language import Language
from corefer.mentions.attributes import Gender, Kind, Number, SemanticClass
from corefer.mentions.binding import local_subject
from corefer.mentions.speakers import find_speakers
from corefer.mentions.surface import Surface, document_order, read_surface
from corefer.text.anchors import syntactic_head

# A column holds indexes into its tuple. Number, gender and class are 0 unless they are fairly sure.
KINDS = ("pronoun", "name", "nominal", "event")
PRONOUN, NAME, NOMINAL, EVENT = range(4)
NUMBERS = ("", "singular", "plural")
SINGULAR, PLURAL = 1, 2
GENDERS = ("", "masculine", "feminine", "neuter")
CLASSES = ("", "person", "organization", "place", "time", "object", "abstract", "event", "animal", "plant", "substance")
PERSON = 1
_CLASS_OF = {name: index for index, name in enumerate(CLASSES)} | {
    "per": 1, "org": 2, "gpe": 3, "loc": 3, "fac": 3, "date": 4, "product": 5, "pro": 5, "work_of_art": 6,
}  # fmt: skip
_NUMERIC_TYPES = ("percent", "money", "quantity", "cardinal", "ordinal")
_PLURAL_TAGS = ("NNS", "NNPS")


@dataclass(frozen=True)
class Mentions(Surface):
    document: Document
    language: Language
    root: Ints  # the word by which the mention hangs in the tree
    kind: Ints
    number: Ints
    gender: Ints
    semantic_class: Ints
    coordination: Mask
    possessive: Mask
    reflexive: Mask
    demonstrative: Mask
    speaker: Ints  # equal for mentions of one speaker, as far as is known
    speaker_mention: Ints  # a mention that names the speaker, or -1
    vectors: np.ndarray | None = None
    attention: Attention | None = None  # between words, not mentions
    cache: dict[str, Any] = field(default_factory=dict, compare=False)

    @cached_property
    def is_pronoun(self) -> Mask:
        return self.kind == Kind.PRONOUN

    @cached_property
    def is_name(self) -> Mask:
        return self.kind == Kind.NAME

    @cached_property
    def is_person(self) -> Mask:
        return self.semantic_class == SemanticClass.PERSON

    @cached_property
    def is_singular(self) -> Mask:
        return self.number == Number.SINGULAR

    @cached_property
    def is_plural(self) -> Mask:
        return self.number == Number.PLURAL

    @cached_property
    def is_he_or_she(self) -> Mask:
        return self.is_pronoun & np.isin(self.gender, (Gender.MASCULINE, Gender.FEMININE))

    @cached_property
    def characters(self) -> list[Span]:
        offsets = self.document.offsets
        spans = zip(self.start.tolist(), self.end.tolist(), strict=True)
        return [(offsets[start][0], offsets[end - 1][1]) for start, end in spans]

    @cached_property
    def text(self) -> np.ndarray:
        words = self.document.words
        return np.array([" ".join(words[a:b]) for a, b in zip(self.start, self.end, strict=True)], object)

    @cached_property
    def head_word(self) -> np.ndarray:
        return np.array([self.document.lower[head] for head in self.head], object)

    @cached_property
    def relation(self) -> np.ndarray:
        return np.array([self.document.relations[root] for root in self.root], object)

    @cached_property
    def governor(self) -> Ints:
        return np.array([self.document.heads[root] for root in self.root], np.int64)

    @cached_property
    def local_subject(self) -> Ints:
        return np.array([local_subject(self.document, self.language, root) for root in self.root.tolist()], np.int64)

    @cached_property
    def bare_subject(self) -> Mask:
        """A subject of one capitalised word, which may be a name whatever its tag: *Dawn*, *Bill*, *Summer*."""
        capital = np.array([self.document.words[head].istitle() for head in self.head], np.bool_)
        return capital & (self.end - self.start == 1) & (self.kind != PRONOUN) & self.has_relation("nsubj")

    def has_relation(self, *relations: str) -> Mask:
        key = f"relation {relations}"
        if key not in self.cache:
            self.cache[key] = np.array([relation in relations for relation in self.relation], np.bool_)
        return self.cache[key]


def _is_numeric(document: Document, language: Language, start: int, end: int, entity_type: str) -> bool:
    """An amount, such as *40 %* or *$ 3 million*. Dates are mentions."""
    if entity_type.lower() in _NUMERIC_TYPES:
        return True
    tags, lower = document.tags, document.lower
    return (
        _CLASS_OF.get(entity_type.lower()) != CLASSES.index("time")
        and all(tags[w] in ("NUM", "SYM", "PUNCT") or lower[w] in language.sets["units"] for w in range(start, end))
        and any(lower[word][0].isdigit() for word in range(start, end))
    )


def _from_morphology(morphology: str) -> tuple[int, int]:
    number = PLURAL if "Number=Plur" in morphology else SINGULAR if "Number=Sing" in morphology else 0
    return number, next((k for k, name in enumerate(("Masc", "Fem", "Neut"), 1) if f"Gender={name}" in morphology), 0)


def _attributes(
    document: Document, language: Language, span: Span, head: int, pronominal: bool, entity_type: str
) -> list[int]:
    """The columns of `Mentions` from `root` to `demonstrative`."""
    lower, tags, sets = document.lower, document.tags, language.sets
    root = head if span[1] - span[0] == 1 else syntactic_head(document, *span)
    semantic = _CLASS_OF.get(entity_type.lower(), 0)
    possessive = document.relations[root] in ("nmod:poss", "det:poss")
    number, gender = _from_morphology(document.morphology[head]) if document.morphology else (0, 0)
    if pronominal:
        pronoun = language.pronouns[lower[head]]
        possessive = pronoun.role == "possessive" or (pronoun.role == "plain" and possessive)
        if lower[head] in sets["object_or_possessive"]:
            possessive = document.fine_tags[head] == "PRP$" if document.fine_tags else possessive
        number = NUMBERS.index(pronoun.number) or (number if lower[head] in sets["number_from_tags"] else 0)
        flags = [False, possessive, pronoun.role == "reflexive", pronoun.role == "demonstrative"]
        gender = GENDERS.index(pronoun.gender) or (gender if "gender_from_verb" in sets["agreement"] else 0)
        return [root, PRONOUN, number, gender, semantic, *flags]
    coordination = document.relations[head] in ("cc", "punct") and root != head
    noun = root if coordination else head
    kind = NAME if tags[noun] == "PROPN" else EVENT if tags[noun] in ("VERB", "AUX") else NOMINAL
    if coordination:
        number = 0 if lower[head] in sets["disjunctions"] else PLURAL
    elif not number and document.fine_tags and tags[head] in ("NOUN", "PROPN") and document.fine_tags[head][:2] == "NN":
        number = PLURAL if document.fine_tags[head] in _PLURAL_TAGS else SINGULAR
    telling = [lower[head]] if kind != NAME else [lower[word] for word in range(max(span[0], head - 3), head)]
    for index, name in enumerate(("masculine", "feminine"), 1):
        lexicon = sets[name] if kind != NAME else sets[name] & sets["titles"]
        gender = index if not coordination and not lexicon.isdisjoint(telling) else gender
    possessive = possessive or lower[span[1] - 1] in sets["possessive_markers"]
    return [root, kind, number, gender, semantic, coordination, possessive, False, False]


def find_mentions(
    analysis: Analysis, language: Language, given: Collection[Span] = (), detect: bool = True
) -> Mentions:
    """Without `detect`, only the spans in `given` are mentions."""
    document, spans = analysis.document, analysis.spans
    wanted = [
        (start, end) in given or (detect and not _is_numeric(document, language, start, end, entity_type))
        for (start, end, _), entity_type in zip(spans.tolist(), analysis.types, strict=True)
    ]
    kept = np.flatnonzero(wanted)
    kept = kept[document_order(spans[kept, 0], spans[kept, 1])]
    surface = read_surface(document, language, *np.ascontiguousarray(spans[kept].T))
    rows = [
        _attributes(document, language, (start, end), head, group > 0, analysis.types[index])
        for index, (start, end, head), group in zip(kept.tolist(), spans[kept].tolist(), surface.group, strict=True)
    ]
    columns = np.ascontiguousarray(np.array(rows, np.int64).reshape(-1, 9).T)
    root, kind, number, gender, semantic_class = columns[:5]
    coordination, possessive, reflexive, demonstrative = columns[5:] > 0
    speaker, speaker_mention = find_speakers(document, language, surface, root, (kind == NAME) & ~coordination)
    return Mentions(
        **vars(surface),
        document=document,
        language=language,
        root=root,
        kind=kind,
        number=number,
        gender=gender,
        semantic_class=semantic_class,
        coordination=coordination,
        possessive=possessive,
        reflexive=reflexive,
        demonstrative=demonstrative,
        speaker=speaker,
        speaker_mention=speaker_mention,
        vectors=None if analysis.vectors is None else analysis.vectors[kept],
        attention=analysis.attention,
    )
