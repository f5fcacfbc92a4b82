"""The sieves of Uryupina & Moschitti's Table 1.

A negative sieve fires only on values that are nearly always right, since one false unlink can cost a chain.
"""

import numpy as np

from corefer.core.document import Ints, Mask
from corefer.linking.cues import shared_words
from corefer.linking.pairs import Pairs, Side
from corefer.linking.sieves.registry import SIEVES, Distances, declare
from corefer.mentions.table import CLASSES, NAME, NOMINAL, PLURAL, PRONOUN, SINGULAR, Mentions

_FIRST = len(SIEVES)


def _me(side: Side) -> Mask:
    return (side.person == 1) & (side.number == SINGULAR)


@declare("Expletive", "negative")
def _(p: Pairs, _: Distances) -> Mask:
    """One is a pronoun that refers to nothing, as in *it rains*."""
    a, b = p.antecedent, p.anaphor
    return a.has_relation("expl") & (a.kind == PRONOUN) | b.has_relation("expl") & (b.kind == PRONOUN)


@declare("Span", "negative")
def _(p: Pairs, _: Distances) -> Mask:
    """One spans the other; a pronoun after the head is exempt, as in *a man who lost his hat*."""
    a, b = p.antecedent, p.anaphor
    return (b.end <= a.end) & ((b.kind != PRONOUN) | (b.start < a.head) | a.coordination)


@declare("Agreement", "negative")
def _(p: Pairs, _: Distances) -> Mask:
    """They disagree in gender, or a third-person pronoun disagrees in number or in being a person."""
    a, b = p.antecedent, p.anaphor
    grammatical = p.mentions.language.sets["agreement"]

    def personal(side: Side) -> Mask:
        return (side.kind == PRONOUN) & (side.person == 3) & ~side.demonstrative

    def rejects(pronoun: Side, other: Side) -> Mask:
        human = np.isin(pronoun.gender, (1, 2)) & ("natural_gender" in grammatical)
        # A plural name can be one thing, as in *the United States*.
        many = (other.number == PLURAL) & ((other.kind != NAME) | other.coordination & human)
        numbers = (
            many & (pronoun.number == SINGULAR) & (human | (other.kind == PRONOUN) | ("strict_number" in grammatical))
        )
        numbers |= (other.number == SINGULAR) & (pronoun.number == PLURAL) & ("strict_number" in grammatical)
        time = (other.semantic_class == CLASSES.index("time")) & (other.kind == NOMINAL) & ~other.bare_subject
        return personal(pronoun) & (numbers | human & (other.demonstrative | time))

    genders = p.conflict("gender") & (personal(a) & personal(b) | ("natural_gender" in grammatical))
    return genders | rejects(a, b) | rejects(b, a)


@declare("Syntax", "negative")
def _(p: Pairs, _: Distances) -> Mask:
    """An object that is not reflexive, and the subject of its verb."""
    a, b = p.antecedent, p.anaphor
    return (a.root == b.local_subject) & ~b.reflexive & ~b.possessive & (b.person == 3)


def _different_names(m: Mentions, a: Ints, b: Ints) -> Mask:
    return (a >= 0) & (b >= 0) & (m.kind[a] == NAME) & (m.kind[b] == NAME) & ~shared_words(m, a, b).any(1)


@declare("SpeakerAliasProFalse", "negative")
def _(p: Pairs, _: Distances) -> Mask:
    """*I* of two named speakers; or *I*, and whom its speaker addresses as *you* or by name."""
    a, b = p.antecedent, p.anaphor
    two_speakers = _me(a) & _me(b) & ~p.same("speaker")
    both = np.flatnonzero(two_speakers & ((a.speaker <= 0) | (b.speaker <= 0)))
    two_speakers[both] = _different_names(p.mentions, a.speaker_mention[both], b.speaker_mention[both])
    one_speaker = (_me(a) & (b.person == 2) | _me(b) & (a.person == 2)) & p.same("speaker") & (a.speaker != 0)
    by_name = (_me(a) & b.has_relation("vocative") | _me(b) & a.has_relation("vocative")) & p.same("speaker")
    return two_speakers | one_speaker | by_name & (p.distance < 2)


@declare("Pronouns", "negative")
def _(p: Pairs, _: Distances) -> Mask:
    """Two pronouns of one speaker, only one of them in the third person."""
    a, b = p.antecedent, p.anaphor
    return (a.kind == PRONOUN) & (b.kind == PRONOUN) & p.same("speaker") & ((a.person == 3) != (b.person == 3))


@declare("SpeakerAliasPro", "positive")
def _(p: Pairs, _: Distances) -> Mask:
    """*I* and *I* of one speaker."""
    return _me(p.antecedent) & _me(p.anaphor) & p.same("speaker")


@declare("SpeakerAliasNE", "positive")
def _(p: Pairs, _: Distances) -> Mask:
    """*I* and the mention that names its speaker."""
    a, b = p.antecedent, p.anaphor
    return _me(b) & (b.speaker_mention == p.i) | _me(a) & (a.speaker_mention == p.j)


@declare("SameNE", "positive")
def _(p: Pairs, _: Distances) -> Mask:
    """The same name, with neither a mere modifier."""
    a, b = p.antecedent, p.anaphor
    modifiers = a.has_relation("compound", "appos") | b.has_relation("compound", "appos")
    return (a.kind == NAME) & (b.kind == NAME) & p.same("form") & ~modifiers


@declare("ProNonpro", "irrelevant")
def _(p: Pairs, _: Distances) -> Mask:
    """A third-person pronoun is no antecedent for a noun in a later sentence."""
    a, b = p.antecedent, p.anaphor
    return (a.kind == PRONOUN) & (a.person == 3) & (b.kind != PRONOUN) & (p.distance > 0)


@declare("DistantPro", "irrelevant")
def _(p: Pairs, distances: Distances) -> Mask:
    """A pronoun, and a mention more than `thr1` sentences before it that is not the same pronoun."""
    return (p.anaphor.kind == PRONOUN) & (p.distance > distances.thr1) & ~(p.same("group") & _far_reaching(p.anaphor))


def _far_reaching(side: Side) -> Mask:
    return (side.person < 3) | np.isin(side.gender, (1, 2))


@declare("DistantNP", "irrelevant")
def _(p: Pairs, distances: Distances) -> Mask:
    """A common noun phrase, and a mention more than `thr2` sentences before it with another head."""
    return (p.anaphor.kind >= NOMINAL) & (p.distance > distances.thr2) & ~p.same("head_form")


@declare("DistantNE", "irrelevant")
def _(p: Pairs, distances: Distances) -> Mask:
    """A name, and a mention more than `thr2` sentences before it that does not match it."""
    far = (p.anaphor.kind == NAME) & (p.distance > distances.thr2)
    return far & (p.cue("head_inclusion") == 0) & (p.cue("acronym") == 0)


TABLE_1 = tuple(SIEVES)[_FIRST:]


@declare("ProNonproAsPrinted", "irrelevant")
def _(p: Pairs, _: Distances) -> Mask:
    """`ProNonpro` as Table 1 prints it, which drops every pair of a noun and a later pronoun."""
    return (p.anaphor.kind == PRONOUN) & (p.antecedent.kind != PRONOUN)
