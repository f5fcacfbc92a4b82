"""The columns by which a pronoun agrees with a mention. They mean the same in every language."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from corefer.core.document import Document, Ints
from corefer.languages.inflection import NumberSign, inflection_of
from corefer.languages.language import Language
from corefer.mentions.gender_signs import GenderSign

_GENDERS = {"masculine": 1, "feminine": 2}
_GENDER_OF_SIGN = np.array([_GENDERS.get(sign.name.lower().partition("_")[0], 0) for sign in GenderSign])
_NUMBERS = {"singular": NumberSign.SINGULAR, "plural": NumberSign.PLURAL}


class Concords(NamedTuple):
    """The columns of `Surface` that bear these names."""

    number_sign: Ints
    concord_gender: Ints


@lru_cache(maxsize=64)
def _numbers_of_groups(language: Language) -> Ints:
    numbers = {pronoun.group: _NUMBERS.get(pronoun.number, 0) for pronoun in language.pronouns.values()}
    return np.array([numbers.get(group, 0) for group in range(max(numbers, default=0) + 1)], np.int64)


def read_concords(
    document: Document, language: Language, start: Ints, head: Ints, group: Ints, gender_sign: Ints
) -> Concords:
    """From the language's grammar if it has one, and else from its lists of words."""
    if concords := inflection_of(document, language).concords(start, head):
        rows = [(number, _GENDERS.get(gender, 0)) for number, gender in concords]
        return Concords(*np.array(rows, np.int64).T)
    return Concords(_numbers_of_groups(language)[group], _GENDER_OF_SIGN[gender_sign])
