"""What kind of expression a mention is, and what it says of its entity."""

from collections.abc import Callable, Container, Mapping, Sequence, Set
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from corefer.core.document import Document, Ints, Mask, Span
from corefer.languages.facts import Pronoun, Role
from corefer.languages.language import Language
from corefer.mentions.surface import Surface
from corefer.text.heads import root_of


class _Attribute(IntEnum):
    """Plugins and stored models know these numbers, so they must not change."""

    @property
    def label(self) -> str:
        return "" if self.name == "UNKNOWN" else self.name.lower()


class Kind(_Attribute):
    PRONOUN = 0
    NAME = 1
    NOMINAL = 2
    EVENT = 3


class Number(_Attribute):
    UNKNOWN = 0
    SINGULAR = 1
    PLURAL = 2


class Gender(_Attribute):
    UNKNOWN = 0
    MASCULINE = 1
    FEMININE = 2
    NEUTER = 3


class SemanticClass(_Attribute):
    UNKNOWN = 0
    PERSON = 1
    ORGANIZATION = 2
    PLACE = 3
    TIME = 4
    OBJECT = 5
    ABSTRACT = 6
    EVENT = 7
    ANIMAL = 8
    PLANT = 9
    SUBSTANCE = 10


class Attributes(NamedTuple):
    """The columns of `Mentions` that bear these names."""

    root: Ints
    kind: Ints
    number: Ints
    gender: Ints
    semantic_class: Ints
    coordination: Mask
    possessive: Mask
    reflexive: Mask
    demonstrative: Mask


_UNKNOWN = 0  # of number, gender and class alike
_NUMBER_OF = {number.label: number for number in Number}
_GENDER_OF = {gender.label: gender for gender in Gender}
_CLASS_OF = {semantic_class.label: semantic_class for semantic_class in SemanticClass} | {
    "per": SemanticClass.PERSON,
    "org": SemanticClass.ORGANIZATION,
    "gpe": SemanticClass.PLACE,
    "loc": SemanticClass.PLACE,
    "fac": SemanticClass.PLACE,
    "date": SemanticClass.TIME,
    "product": SemanticClass.OBJECT,
    "pro": SemanticClass.OBJECT,
    "work_of_art": SemanticClass.ABSTRACT,
}
_KIND_OF_TAG = {"PROPN": Kind.NAME, "VERB": Kind.EVENT, "AUX": Kind.EVENT}
_NUMBER_FEATURES = {"Number=Plur": Number.PLURAL, "Number=Sing": Number.SINGULAR}
_GENDER_FEATURES = {"Gender=Masc": Gender.MASCULINE, "Gender=Fem": Gender.FEMININE, "Gender=Neut": Gender.NEUTER}
_NUMERIC_TYPES = ("percent", "money", "quantity", "cardinal", "ordinal")
_POSSESSIVE_RELATIONS = ("nmod:poss", "det:poss")
_PLURAL_TAGS = ("NNS", "NNPS")
_OTHER_PRONOUN_TAGS = ("DT", "EX", "NN", "WDT", "WP")  # this, there, nobody, which, who
_TITLE_REACH = 3  # words before a name's head


def class_of(entity_type: str) -> SemanticClass:
    """From a corpus's or a tagger's label, such as GPE."""
    return _CLASS_OF.get(entity_type.lower(), SemanticClass.UNKNOWN)


def is_amount(document: Document, language: Language, span: Span, entity_type: str) -> bool:
    """As *40 %* or *$ 3 million* is. A date is none."""
    if entity_type.lower() in _NUMERIC_TYPES:
        return True
    tags, lower = document.tags, document.lower
    for word in range(*span):
        if tags[word] not in ("NUM", "SYM", "PUNCT") and lower[word] not in language.words.units:
            return False
    has_digits = any(lower[word][:1].isdigit() for word in range(*span))
    return has_digits and class_of(entity_type) != SemanticClass.TIME


def is_tagged_as_personal(document: Document, word: int) -> bool:
    """As a personal pronoun, or as a possessive one, which many treebanks take for a determiner."""
    if document.tags[word] == "DET":
        return document.relations[word] in _POSSESSIVE_RELATIONS
    return document.tags[word] == "PRON" and not (
        document.fine_tags and document.fine_tags[word] in _OTHER_PRONOUN_TAGS
    )


class _Strings:
    """A string for each mention. Few differ, so each question is put once to each that does."""

    def __init__(self, strings: Sequence[str]) -> None:
        numbers = {string: number for number, string in enumerate(set(strings))}
        self._distinct = list(numbers)
        self._numbers = np.fromiter(map(numbers.__getitem__, strings), np.int64, len(strings))

    @classmethod
    def at(cls, column: Sequence[str], words: Ints) -> "_Strings":
        """From one of a document's columns, which may be missing."""
        return cls([column[word] for word in words.tolist()] if column else [""] * len(words))

    def value(self, function: Callable[[str], int]) -> Ints:
        return np.fromiter(map(function, self._distinct), np.int64)[self._numbers]

    def among(self, strings: Container[str]) -> Mask:
        return self.value(strings.__contains__) > 0


def _feature_among(features: Mapping[str, int]) -> Callable[[str], int]:
    return lambda morphology: next((value for name, value in features.items() if name in morphology), _UNKNOWN)


def _first_known(preferred: Ints, otherwise: Ints) -> Ints:
    return np.where(preferred != _UNKNOWN, preferred, otherwise)


class _Reader:
    def __init__(self, document: Document, language: Language, surface: Surface) -> None:
        self._document, self._language, self._surface = document, language, surface
        spans = zip(surface.start.tolist(), surface.end.tolist(), surface.head.tolist(), strict=True)
        roots = [head if end - start == 1 else root_of(document, start, end) for start, end, head in spans]
        self.root = np.array(roots, np.int64)
        self._pronoun = surface.group > 0
        self._form = _Strings.at(document.lower, surface.head)
        self._fine_tag = _Strings.at(document.fine_tags, surface.head)
        self._morphology = _Strings.at(document.morphology, surface.head)
        headed_by_joiner = _Strings.at(document.relations, surface.head).among(("cc", "punct"))
        self.coordination = headed_by_joiner & (self.root != surface.head) & ~self._pronoun
        self._tag = _Strings.at(document.tags, np.where(self.coordination, self.root, surface.head))
        self.kind = np.where(
            self._pronoun, Kind.PRONOUN, self._tag.value(lambda tag: _KIND_OF_TAG.get(tag, Kind.NOMINAL))
        )

    def _of_pronouns(self, value: Callable[[Pronoun], int]) -> Ints:
        pronouns = self._language.pronouns
        return self._form.value(lambda form: value(pronouns[form]) if form in pronouns else 0) * self._pronoun

    def has_role(self, role: Role) -> Mask:
        return self._of_pronouns(lambda pronoun: pronoun.role == role) > 0

    def number(self) -> Ints:
        words = self._language.words
        tagged = self._morphology.value(_feature_among(_NUMBER_FEATURES))
        of_form = self._of_pronouns(lambda pronoun: _NUMBER_OF[pronoun.number])
        of_pronoun = _first_known(of_form, tagged * self._form.among(words.number_from_tags))
        of_noun = _first_known(tagged, self._fine_tag.value(_treebank_number) * self._tag.among(("NOUN", "PROPN")))
        of_coordination = np.where(self._form.among(words.disjunctions), Number.UNKNOWN, Number.PLURAL)
        return np.select([self._pronoun, self.coordination], [of_pronoun, of_coordination], of_noun)

    def gender(self) -> Ints:
        tagged = self._morphology.value(_feature_among(_GENDER_FEATURES))
        of_form = self._of_pronouns(lambda pronoun: _GENDER_OF[pronoun.gender])
        of_pronoun = _first_known(of_form, tagged * self._language.agreement.gender_from_verb)
        lexical = self._form.value(lambda form: self._gender_of_words({form}))
        names = np.flatnonzero(self.kind == Kind.NAME)
        lexical[names] = [self._gender_of_words(self._titles(name)) for name in names.tolist()]
        return np.select([self._pronoun, self.coordination], [of_pronoun, tagged], _first_known(lexical, tagged))

    def _titles(self, name: int) -> Set[str]:
        start, head = self._surface.start[name], self._surface.head[name]
        return self._language.words.titles.intersection(self._document.lower[max(start, head - _TITLE_REACH) : head])

    def _gender_of_words(self, forms: Set[str]) -> int:
        words = self._language.words
        if not words.feminine.isdisjoint(forms):
            return Gender.FEMININE
        return _UNKNOWN if words.masculine.isdisjoint(forms) else Gender.MASCULINE

    def possessive(self) -> Mask:
        document, words = self._document, self._language.words
        by_tree = _Strings.at(document.relations, self.root).among(_POSSESSIVE_RELATIONS)
        by_marker = _Strings.at(document.lower, self._surface.end - 1).among(words.possessive_markers)
        by_form = self.has_role("possessive") | (self.has_role("plain") & by_tree)
        tag_decides = self._form.among(words.object_or_possessive) & bool(document.fine_tags)
        of_pronoun = np.where(tag_decides, self._fine_tag.among(("PRP$",)), by_form)
        return np.where(self._pronoun, of_pronoun, by_tree | by_marker)


def _treebank_number(fine_tag: str) -> Number:
    if not fine_tag.startswith("NN"):
        return Number.UNKNOWN
    return Number.PLURAL if fine_tag in _PLURAL_TAGS else Number.SINGULAR


def read_attributes(
    document: Document, language: Language, surface: Surface, types: Sequence[str], labels: Mapping[int, str]
) -> Attributes:
    """Number, gender and class stay unknown unless they are fairly sure.

    `types` has the analyser's entity type for each mention, and `labels` the caller's own for some.
    """
    reader = _Reader(document, language, surface)
    attributes = Attributes(
        root=reader.root,
        kind=reader.kind,
        number=reader.number(),
        gender=reader.gender(),
        semantic_class=_Strings(types).value(class_of),
        coordination=reader.coordination,
        possessive=reader.possessive(),
        reflexive=reader.has_role("reflexive"),
        demonstrative=reader.has_role("demonstrative"),
    )
    for mention, label in labels.items():
        attributes.semantic_class[mention] = class_of(label) or attributes.semantic_class[mention]
        # Taggers also label dates and amounts, which are no names.
        is_name = label.lower() not in _NUMERIC_TYPES and class_of(label) != SemanticClass.TIME
        if is_name and attributes.kind[mention] != Kind.PRONOUN:
            attributes.kind[mention] = Kind.NAME
    return attributes
