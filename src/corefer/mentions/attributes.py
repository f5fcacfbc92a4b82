"""What kind of expression a mention is, and what it says of its entity."""

from enum import IntEnum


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
