"""The terms in which sieves speak of one side of many pairs."""

from corefer.core.document import Mask
from corefer.linking.pairs import Side, per_mention
from corefer.mentions.attributes import Gender

FIRST_PERSON, SECOND_PERSON, THIRD_PERSON = 1, 2, 3


@per_mention
def is_speaker(side: Side) -> Mask:
    """*I*, *me*, *my*."""
    return (side.person == FIRST_PERSON) & side.is_singular


@per_mention
def is_addressee(side: Side) -> Mask:
    """*You*, *your*."""
    return side.person == SECOND_PERSON


@per_mention
def is_third_person(side: Side) -> Mask:
    return side.person == THIRD_PERSON


@per_mention
def is_personal_third(side: Side) -> Mask:
    """*He*, *she*, *it* and *they*, but not *this*."""
    return side.is_pronoun & is_third_person(side) & ~side.demonstrative


@per_mention
def is_masculine_or_feminine(side: Side) -> Mask:
    return (side.gender == Gender.MASCULINE) | (side.gender == Gender.FEMININE)
