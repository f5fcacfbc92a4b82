"""The twelve features of Soon, Ng & Lim 2001, as the family "soon"."""

from collections.abc import Collection

import numpy as np

from corefer.core.document import Ints, Mask
from corefer.linking.features.registry import relation
from corefer.linking.pairs import Pairs

_UNKNOWN = 2  # an agreement's third value, after no and yes
_FURTHEST = 10


def _agreement(pairs: Pairs, column: str) -> Ints:
    unknown = (getattr(pairs.antecedent, column) == 0) | (getattr(pairs.anaphor, column) == 0)
    return np.where(unknown, _UNKNOWN, pairs.same(column))


def _anaphor_opens_with(pairs: Pairs, words: Collection[str]) -> Mask:
    mentions = pairs.mentions
    return np.array([mentions.document.lower[start] in words for start in mentions.start])[pairs.j]


@relation("soon")
def soon_dist(pairs: Pairs) -> Ints:
    """Distance in sentences."""
    return np.minimum(pairs.distance, _FURTHEST)


@relation("soon")
def soon_i_pronoun(pairs: Pairs) -> Mask:
    """The antecedent is a pronoun."""
    return pairs.antecedent.is_pronoun


@relation("soon")
def soon_j_pronoun(pairs: Pairs) -> Mask:
    """The anaphor is a pronoun."""
    return pairs.anaphor.is_pronoun


@relation("soon")
def soon_str_match(pairs: Pairs) -> Mask:
    """Equal without determiners."""
    return pairs.same("form")


@relation("soon")
def soon_def_np(pairs: Pairs) -> Mask:
    """The anaphor is definite."""
    return _anaphor_opens_with(pairs, pairs.mentions.language.words.definite)


@relation("soon")
def soon_dem_np(pairs: Pairs) -> Mask:
    """The anaphor is demonstrative."""
    return _anaphor_opens_with(pairs, pairs.mentions.language.words.demonstrative)


@relation("soon")
def soon_number(pairs: Pairs) -> Ints:
    """Agreement in number."""
    return _agreement(pairs, "number")


@relation("soon")
def soon_semclass(pairs: Pairs) -> Ints:
    """Agreement in semantic class."""
    return _agreement(pairs, "semantic_class")


@relation("soon")
def soon_gender(pairs: Pairs) -> Ints:
    """Agreement in gender."""
    return _agreement(pairs, "gender")


@relation("soon")
def soon_proper_name(pairs: Pairs) -> Mask:
    """Both are names."""
    return pairs.antecedent.is_name & pairs.anaphor.is_name


@relation("soon")
def soon_alias(pairs: Pairs) -> Mask:
    """One name is short for the other."""
    return soon_proper_name(pairs) & (pairs.same("head_form") | (pairs.cue("acronym") > 0))


@relation("soon")
def soon_appositive(pairs: Pairs) -> Mask:
    """The anaphor is in apposition to the antecedent."""
    return pairs.anaphor.has_relation("appos") & (pairs.anaphor.governor == pairs.antecedent.root)
