"""The sieves of Uryupina & Moschitti's Table 1, in the form that models have by default.

A negative sieve fires only on values that are nearly always right, since one false unlink can cost a chain.
Where that makes one narrower than the paper's, `as_printed.py` has the paper's.
"""

import numpy as np

from corefer.core.document import Ints, Mask
from corefer.linking.candidates import TURNS_BACK
from corefer.linking.cues import names, shared_words
from corefer.linking.exclusions import is_label
from corefer.linking.pairs import Pairs, Side, per_mention
from corefer.linking.sieves.registry import built_in
from corefer.linking.sieves.terms import (
    is_addressee,
    is_masculine_or_feminine,
    is_personal_third,
    is_speaker,
    is_third_person,
)
from corefer.mentions.table import Mentions
from corefer.names import AGREEMENTS, CONFLICTS

TABLE_1 = (
    "Expletive", "Span", "Agreement", "Syntax", "SpeakerAliasProFalse", "Pronouns",
    "SpeakerAliasPro", "SpeakerAliasNE", "SameNE",
    "ProNonpro", "DistantPro", "DistantNP", "DistantNE",
)  # fmt: skip


@per_mention
def _is_expletive(side: Side) -> Mask:
    return side.is_pronoun & side.has_relation("expl")


@built_in("negative")
def Expletive(pairs: Pairs) -> Mask:
    """One is a pronoun that refers to nothing, as in *it rains*."""
    return _is_expletive(pairs.antecedent) | _is_expletive(pairs.anaphor)


@built_in("negative")
def Span(pairs: Pairs) -> Mask:
    """One spans the other; a pronoun after the head is exempt, as in *a man who lost his hat*."""
    outer, inner = pairs.antecedent, pairs.anaphor
    nested = inner.end <= outer.end
    exempt = inner.is_pronoun & (inner.start >= outer.head) & ~outer.coordination
    return nested & ~exempt


def _has_natural_gender(pairs: Pairs) -> bool:
    return pairs.mentions.language.agreement.natural_gender


def _needs_a_person(pairs: Pairs, pronoun: Side) -> Mask:
    """*He* and *she*, in a language that keeps them for people."""
    return is_personal_third(pronoun) & is_masculine_or_feminine(pronoun) & _has_natural_gender(pairs)


def _rejects(pairs: Pairs, pronoun: Side, other: Side) -> Mask:
    strict_number = pairs.mentions.language.agreement.strict_number
    human = _needs_a_person(pairs, pronoun)
    # A plural name can be one thing, as in *the United States*.
    several = other.is_plural & (~other.is_name | (other.coordination & human))
    too_many = pronoun.is_singular & several & (human | other.is_pronoun | strict_number)
    too_few = pronoun.is_plural & other.is_singular & strict_number
    no_person = human & other.demonstrative
    return is_personal_third(pronoun) & (too_many | too_few | no_person)


@built_in("negative")
def Agreement(pairs: Pairs) -> Mask:
    """They disagree in gender, or a third-person pronoun disagrees in number."""
    antecedent, anaphor = pairs.antecedent, pairs.anaphor
    two_pronouns = is_personal_third(antecedent) & is_personal_third(anaphor)
    genders_differ = pairs.conflict("gender") & (two_pronouns | _has_natural_gender(pairs))
    return genders_differ | _rejects(pairs, antecedent, anaphor) | _rejects(pairs, anaphor, antecedent)


@built_in("negative")
def Syntax(pairs: Pairs) -> Mask:
    """An object that is not reflexive, and the subject of its verb."""
    anaphor = pairs.anaphor
    own_subject = pairs.antecedent.root == anaphor.local_subject
    return own_subject & is_third_person(anaphor) & ~anaphor.reflexive & ~anaphor.possessive


def _different_names(mentions: Mentions, first: Ints, second: Ints) -> Mask:
    both_known = (first >= 0) & (second >= 0)
    both_names = mentions.is_name[first] & mentions.is_name[second]
    match = names(mentions, first, second)
    return both_known & both_names & (~shared_words(mentions, first, second).any(1) | np.isin(match, CONFLICTS))


def _two_speakers(pairs: Pairs) -> Mask:
    antecedent, anaphor = pairs.antecedent, pairs.anaphor
    differ = is_speaker(antecedent) & is_speaker(anaphor) & ~pairs.same("speaker")
    # Two quotations may have one speaker, so only their names can tell them apart.
    both_given = (antecedent.speaker > 0) & (anaphor.speaker > 0)
    unsure = np.flatnonzero(differ & ~both_given)
    naming = antecedent.speaker_mention[unsure], anaphor.speaker_mention[unsure]
    differ[unsure] = _different_names(pairs.mentions, *naming)
    return differ


@built_in("negative")
def SpeakerAliasProFalse(pairs: Pairs) -> Mask:
    """*I* of two named speakers; or *I*, and whom its speaker addresses as *you* or by name."""

    def addresses(speaker: Side, other: Side) -> Mask:
        as_you = is_addressee(other) & (speaker.speaker != 0)
        is_vocative = other.has_relation("vocative") & ~is_label(pairs.mentions)[other.index]
        by_name = is_vocative & (pairs.distance <= 1)
        return is_speaker(speaker) & pairs.same("speaker") & (as_you | by_name)

    antecedent, anaphor = pairs.antecedent, pairs.anaphor
    return _two_speakers(pairs) | addresses(antecedent, anaphor) | addresses(anaphor, antecedent)


@built_in("negative")
def Pronouns(pairs: Pairs) -> Mask:
    """Two pronouns of one speaker, only one of them in the third person."""
    two_pronouns = pairs.antecedent.is_pronoun & pairs.anaphor.is_pronoun
    persons_differ = is_third_person(pairs.antecedent) != is_third_person(pairs.anaphor)
    return two_pronouns & pairs.same("speaker") & persons_differ


@built_in("positive")
def SpeakerAliasPro(pairs: Pairs) -> Mask:
    """*I* and *I* of one speaker."""
    return is_speaker(pairs.antecedent) & is_speaker(pairs.anaphor) & pairs.same("speaker")


@built_in("positive")
def SpeakerAliasNE(pairs: Pairs) -> Mask:
    """*I* and the mention that names its speaker."""
    named_before = is_speaker(pairs.anaphor) & (pairs.anaphor.speaker_mention == pairs.i)
    named_after = is_speaker(pairs.antecedent) & (pairs.antecedent.speaker_mention == pairs.j)
    return named_before | named_after


@per_mention
def _is_free_name(side: Side) -> Mask:
    return side.is_name & ~side.has_relation("compound", "appos")


@built_in("positive")
def SameNE(pairs: Pairs) -> Mask:
    """The same name, with neither a mere modifier."""
    return _is_free_name(pairs.antecedent) & _is_free_name(pairs.anaphor) & pairs.same("form")


@built_in("irrelevant")
def ProNonpro(pairs: Pairs) -> Mask:
    """A third-person pronoun is no antecedent for a noun in a later sentence."""
    pronoun_first = pairs.antecedent.is_pronoun & is_third_person(pairs.antecedent)
    return pronoun_first & ~pairs.anaphor.is_pronoun & (pairs.distance > 0)


@built_in("irrelevant", beyond="thr1")
def DistantPro(pairs: Pairs) -> Mask:
    """A pronoun, and a mention more than `thr1` sentences before it that is not the same pronoun."""
    # Unlike Table 1: "I", "you", "he" and "she" keep their referent over long stretches.
    refers_to_person = ~is_third_person(pairs.anaphor) | is_masculine_or_feminine(pairs.anaphor)
    repeated = pairs.same("group") & refers_to_person
    return pairs.anaphor.is_pronoun & ~repeated


@built_in("irrelevant", beyond="thr1")
def DistantProInTalk(pairs: Pairs) -> Mask:
    """As `DistantPro`, but a third-person pronoun may reach into the two turns before its own, however long."""
    turns_apart = pairs.anaphor.turn - pairs.antecedent.turn
    follow_up = is_third_person(pairs.anaphor) & (turns_apart > 0) & (turns_apart <= TURNS_BACK)
    return DistantPro(pairs) & ~follow_up


@built_in("irrelevant", beyond="thr2")
def DistantNP(pairs: Pairs) -> Mask:
    """A common noun phrase, and a mention more than `thr2` sentences before it with another head."""
    common = ~pairs.anaphor.is_pronoun & ~pairs.anaphor.is_name
    return common & ~pairs.same("head_form")


@built_in("irrelevant", beyond="thr2")
def DistantNE(pairs: Pairs) -> Mask:
    """A name, and a mention more than `thr2` sentences before it that does not match it."""
    named = pairs.select(pairs.anaphor.is_name)  # matching is slow, and most anaphors are no names
    unmatched = np.zeros(len(pairs), np.bool_)
    is_alike = (named.cue("head_inclusion") > 0) | (named.cue("acronym") > 0)
    unmatched[pairs.anaphor.is_name] = ~is_alike & ~np.isin(named.cue("names"), AGREEMENTS)
    return unmatched
