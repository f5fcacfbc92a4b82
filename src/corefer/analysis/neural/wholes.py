"""The network also proposes a name's bare part, which would take a share of every pronoun from the whole."""

from collections.abc import Sequence

import numpy as np

from corefer.core.document import Ints, Mask
from corefer.languages.language import Language
from corefer.names import read_name

_LONGEST_NAME = 8  # words
_LONGEST_NUMBER = 4  # digits; a longer one is a postal code
_PARTNERS = "&"


def name_parts(spans: Ints, words: Sequence[str], is_name: Mask, is_firm: Mask, language: Language) -> Mask:
    """The spans such as *Acme* in *Acme Ltd.*, *Apollo* in *Apollo 11*, and *Gamble* in *Procter & Gamble*.

    `is_name` is for each word, and `is_firm` for each span.
    """
    start, end, head = spans.T
    is_short = end - start <= _LONGEST_NAME
    is_inside = (start[:, None] >= start) & (end[:, None] <= end) & ~np.eye(len(spans), dtype=np.bool_)
    found = np.zeros(len(spans), np.bool_)
    for part, whole in zip(*np.nonzero(is_inside & is_name[head, None] & is_short), strict=True):
        own, longer = words[start[part] : end[part]], words[start[whole] : end[whole]]
        if _PARTNERS in longer:
            others = [word for word in range(start[whole], end[whole]) if words[word] != _PARTNERS]
            found[part] |= is_firm[whole] and is_name[others].all()
        elif start[part] == start[whole]:
            found[part] |= _differ_by_ending(" ".join(own), " ".join(longer), language)
    return found


def _differ_by_ending(part: str, whole: str, language: Language) -> bool:
    """By a legal form, a suffix or a number."""
    short, long = read_name(part, language), read_name(whole, language)
    if short.words != long.words or any(len(number) > _LONGEST_NUMBER for number in long.numbers):
        return False
    return short.marks < long.marks or bool(long.legal_form and not short.legal_form)
