"""What a mention's words alone suggest of its gender."""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from functools import lru_cache

import numpy as np

from corefer.core.document import Document, Ints
from corefer.languages.given_names import given_names
from corefer.languages.language import Language

_NAME_REACH = 2  # words before the head


class GenderSign(IntEnum):
    """A given name is a weaker sign than a word such as *she*, *Mrs* or *aunt*. Stored models know these numbers."""

    NONE = 0
    MASCULINE_NAME = 1
    FEMININE_NAME = 2
    MASCULINE_WORD = 3
    FEMININE_WORD = 4


@lru_cache(maxsize=64)
def _signs_of_forms(language: Language) -> Mapping[str, int]:
    genders: dict[str, str] = {form: pronoun.gender for form, pronoun in language.pronouns.items()}
    genders |= dict.fromkeys(language.words.masculine, "masculine") | dict.fromkeys(language.words.feminine, "feminine")
    of_word = {"masculine": GenderSign.MASCULINE_WORD, "feminine": GenderSign.FEMININE_WORD}
    of_name = {"masculine": GenderSign.MASCULINE_NAME, "feminine": GenderSign.FEMININE_NAME}
    signs = {name: of_name[gender] for name, gender in given_names(language.code).items()}
    return signs | {form: of_word[gender] for form, gender in genders.items() if gender in of_word}


def gender_signs(document: Document, language: Language, start: Ints, end: Ints, head: Ints) -> Ints:
    words, lower, signs = document.words, document.lower, _signs_of_forms(language)

    def leading_words(start: int, head: int) -> Iterator[int]:
        """The words that may be of one name with the head, nearest first."""
        for word in range(head - 1, max(start, head - _NAME_REACH) - 1, -1):
            same_case = words[word][:1].isupper() == words[head][:1].isupper()
            if not (same_case and words[word][:1].isalpha()) or lower[word] in language.pronouns:
                return
            yield word

    def sign_of(start: int, end: int, head: int) -> int:
        leading = list(leading_words(start, head))[::-1]
        # After them the head is a surname, so *James* says nothing of *Mary James*.
        head_tells = not leading or signs.get(lower[head], GenderSign.NONE) >= GenderSign.MASCULINE_WORD
        apposed = [head + 1] if end == head + 2 else []  # *my colleague Stefan*
        telling = [*leading, *[head] * head_tells, *apposed]
        return next((signs[lower[word]] for word in telling if lower[word] in signs), GenderSign.NONE)

    has_sign = np.fromiter(map(signs.__contains__, lower), np.bool_, len(lower))
    before = np.concatenate([[0], np.cumsum(has_sign)])
    some = np.flatnonzero(before[end] > before[start])  # most mentions have no such word at all
    found = np.zeros(len(head), np.int64)
    found[some] = list(map(sign_of, start[some].tolist(), end[some].tolist(), head[some].tolist()))
    return found
