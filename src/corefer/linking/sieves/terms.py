"""The terms in which sieves speak of one side of many pairs."""

from corefer.core.document import Mask
from corefer.linking.pairs import Side
from corefer.mentions.table import GENDERS, NAME, PRONOUN, SINGULAR

FIRST_PERSON, SECOND_PERSON, THIRD_PERSON = 1, 2, 3


def is_pronoun(side: Side) -> Mask:
    return side.kind == PRONOUN


def is_name(side: Side) -> Mask:
    return side.kind == NAME


def is_speaker(side: Side) -> Mask:
    """*I*, *me*, *my*."""
    return (side.person == FIRST_PERSON) & (side.number == SINGULAR)


def is_addressee(side: Side) -> Mask:
    """*You*, *your*."""
    return side.person == SECOND_PERSON


def is_third_person(side: Side) -> Mask:
    return side.person == THIRD_PERSON


def is_personal_third(side: Side) -> Mask:
    """*He*, *she*, *it* and *they*, but not *this*."""
    return is_pronoun(side) & is_third_person(side) & ~side.demonstrative


def is_masculine_or_feminine(side: Side) -> Mask:
    return (side.gender == GENDERS.index("masculine")) | (side.gender == GENDERS.index("feminine"))
