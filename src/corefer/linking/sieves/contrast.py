"""Sieves that are not in Table 1."""

import numpy as np

from corefer.core.document import Ints, Mask
from corefer.linking.pairs import Pairs, Side, per_mention
from corefer.linking.sieves.registry import built_in
from corefer.mentions.attributes import Kind
from corefer.mentions.gender_signs import GenderSign
from corefer.mentions.table import Mentions


def _attributes(mentions: Mentions, row: int) -> set[str]:
    """The adjectives and nouns that stand before the head."""
    document, head = mentions.document, int(mentions.head[row])
    return {document.lower[word] for word in document.dependents(head, "amod", "compound") if word < head}


def _contrast(mentions: Mentions, first: Ints, second: Ints) -> list[bool]:
    attributes = {row: _attributes(mentions, row) for row in np.union1d(first, second).tolist()}
    sides = [(attributes[a], attributes[b]) for a, b in zip(first.tolist(), second.tolist(), strict=True)]
    return [bool(a and b) and a.isdisjoint(b) for a, b in sides]


@built_in("negative")
def ContrastingModifiers(pairs: Pairs) -> Mask:
    """One noun with different modifiers in neighbouring sentences, as in *the old router* and *the new router*."""
    common_nouns = (pairs.antecedent.kind == Kind.NOMINAL) & (pairs.anaphor.kind == Kind.NOMINAL)
    fires = common_nouns & pairs.same("head_form") & (pairs.distance <= 1)
    fires[fires] = _contrast(pairs.mentions, pairs.i[fires], pairs.j[fires])
    return fires


@per_mention
def _is_mans_name(side: Side) -> Mask:
    return side.is_name & np.isin(side.leading_gender_sign, (GenderSign.MASCULINE_NAME, GenderSign.MASCULINE_WORD))


@per_mention
def _is_womans_name(side: Side) -> Mask:
    return side.is_name & np.isin(side.leading_gender_sign, (GenderSign.FEMININE_NAME, GenderSign.FEMININE_WORD))


@built_in("negative")
def Relatives(pairs: Pairs) -> Mask:
    """One surname, with a given name or title of each gender, as in *Ann Lee* and *Mr. Lee*."""
    antecedent, anaphor = pairs.antecedent, pairs.anaphor
    man_first = _is_mans_name(antecedent) & _is_womans_name(anaphor)
    woman_first = _is_womans_name(antecedent) & _is_mans_name(anaphor)
    return pairs.same("head_form") & (man_first | woman_first)
