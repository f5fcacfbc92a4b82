"""What kind of expression a mention is, and what it says of its entity."""

from enum import IntEnum
from typing import NamedTuple

from corefer.core.document import Document, Span
from corefer.languages.language import Language
from corefer.text.anchors import syntactic_head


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
    """One mention's part of the columns of `Mentions` that bear these names."""

    root: int
    kind: Kind
    number: Number
    gender: Gender
    semantic_class: SemanticClass
    possessive: bool
    coordination: bool = False
    reflexive: bool = False
    demonstrative: bool = False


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
_TITLE_REACH = 3  # words before a name's head


def class_of(entity_type: str) -> SemanticClass:
    """From a corpus's or a tagger's label, such as GPE."""
    return _CLASS_OF.get(entity_type.lower(), SemanticClass.UNKNOWN)


class AttributeReader:
    """Reads one analysed document. Number, gender and class stay unknown unless they are fairly sure."""

    def __init__(self, document: Document, language: Language) -> None:
        self._document = document
        self._language = language

    def is_amount(self, span: Span, entity_type: str) -> bool:
        """As *40 %* or *$ 3 million* is. A date is none."""
        if entity_type.lower() in _NUMERIC_TYPES:
            return True
        tags, lower, units = self._document.tags, self._document.lower, self._language.words.units
        for word in range(*span):
            if tags[word] not in ("NUM", "SYM", "PUNCT") and lower[word] not in units:
                return False
        has_digits = any(lower[word][:1].isdigit() for word in range(*span))
        return has_digits and class_of(entity_type) != SemanticClass.TIME

    def pronoun(self, span: Span, head: int, entity_type: str) -> Attributes:
        document, language = self._document, self._language
        form, root = document.lower[head], self._root(span, head)
        pronoun = language.pronouns[form]
        if form in language.words.object_or_possessive and document.fine_tags:
            possessive = document.fine_tags[head] == "PRP$"
        elif pronoun.role == "plain":
            possessive = document.relations[root] in _POSSESSIVE_RELATIONS
        else:
            possessive = pronoun.role == "possessive"
        number, gender = _NUMBER_OF[pronoun.number], _GENDER_OF[pronoun.gender]
        if form in language.words.number_from_tags:
            number = number or self._tagged_number(head)
        if language.agreement.gender_from_verb:
            gender = gender or self._tagged_gender(head)
        return Attributes(
            root=root,
            kind=Kind.PRONOUN,
            number=number,
            gender=gender,
            semantic_class=class_of(entity_type),
            possessive=possessive,
            reflexive=pronoun.role == "reflexive",
            demonstrative=pronoun.role == "demonstrative",
        )

    def phrase(self, span: Span, head: int, entity_type: str) -> Attributes:
        document, words = self._document, self._language.words
        root = self._root(span, head)
        coordination = root != head and document.relations[head] in ("cc", "punct")
        kind = _KIND_OF_TAG.get(document.tags[root if coordination else head], Kind.NOMINAL)
        gender = self._tagged_gender(head)
        if coordination:
            number = Number.UNKNOWN if document.lower[head] in words.disjunctions else Number.PLURAL
        else:
            number = self._tagged_number(head) or self._treebank_number(head)
            gender = self._lexical_gender(span, head, kind) or gender
        ends_in_marker = document.lower[span[1] - 1] in words.possessive_markers
        return Attributes(
            root=root,
            kind=kind,
            number=number,
            gender=gender,
            semantic_class=class_of(entity_type),
            possessive=ends_in_marker or document.relations[root] in _POSSESSIVE_RELATIONS,
            coordination=coordination,
        )

    def named_entity(self, span: Span, head: int, entity_type: str, label: str) -> Attributes:
        """A caller's own, whose `label` outranks the analyser's type. Taggers also label dates and amounts."""
        found = self.phrase(span, head, entity_type)
        is_name = label.lower() not in _NUMERIC_TYPES and class_of(label) != SemanticClass.TIME
        kind = Kind.NAME if is_name else found.kind
        return found._replace(kind=kind, semantic_class=class_of(label) or found.semantic_class)

    def _root(self, span: Span, head: int) -> int:
        return head if span[1] - span[0] == 1 else syntactic_head(self._document, *span)

    def _tagged_number(self, word: int) -> Number:
        if not (morphology := self._document.morphology):
            return Number.UNKNOWN
        return next((value for name, value in _NUMBER_FEATURES.items() if name in morphology[word]), Number.UNKNOWN)

    def _tagged_gender(self, word: int) -> Gender:
        if not (morphology := self._document.morphology):
            return Gender.UNKNOWN
        return next((value for name, value in _GENDER_FEATURES.items() if name in morphology[word]), Gender.UNKNOWN)

    def _treebank_number(self, word: int) -> Number:
        document = self._document
        fine_tag = document.fine_tags[word] if document.fine_tags else ""
        if document.tags[word] not in ("NOUN", "PROPN") or not fine_tag.startswith("NN"):
            return Number.UNKNOWN
        return Number.PLURAL if fine_tag in _PLURAL_TAGS else Number.SINGULAR

    def _lexical_gender(self, span: Span, head: int, kind: Kind) -> Gender:
        """A noun's own, or that of the title before a name."""
        lower, words = self._document.lower, self._language.words
        if kind == Kind.NAME:
            telling = words.titles.intersection(lower[max(span[0], head - _TITLE_REACH) : head])
        else:
            telling = frozenset([lower[head]])
        if not words.feminine.isdisjoint(telling):
            return Gender.FEMININE
        return Gender.UNKNOWN if words.masculine.isdisjoint(telling) else Gender.MASCULINE
