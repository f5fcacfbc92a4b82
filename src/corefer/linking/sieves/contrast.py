"""Sieves that are not in Table 1."""

import numpy as np

from corefer.core.document import Ints, Mask
from corefer.linking.cues import names, shared_words
from corefer.linking.pairs import Pairs, Side, per_mention
from corefer.linking.sieves.registry import built_in
from corefer.mentions.attributes import Gender, Kind, SemanticClass
from corefer.mentions.binding import NOBODY
from corefer.mentions.table import Mentions
from corefer.names import CONFLICTS


def _attributes(mentions: Mentions, row: int) -> set[str]:
    """The adjectives and nouns that stand before the head."""
    document, head = mentions.document, int(mentions.head[row])
    return {document.lower[word] for word in document.dependents(head, "amod", "compound") if word < head}


def _numbers(attributes: set[str]) -> set[str]:
    return set(filter(str.isdigit, attributes))


def _differ(a: set[str], b: set[str]) -> bool:
    return bool(a and b) and a.isdisjoint(b)


def _contrast(mentions: Mentions, first: Ints, second: Ints) -> list[bool]:
    attributes = {row: _attributes(mentions, row) for row in np.union1d(first, second).tolist()}
    sides = [(attributes[a], attributes[b]) for a, b in zip(first.tolist(), second.tolist(), strict=True)]
    are_near = (mentions.sentence[second] - mentions.sentence[first] <= 1).tolist()
    return [
        _differ(_numbers(a), _numbers(b)) or (near and _differ(a, b))
        for (a, b), near in zip(sides, are_near, strict=True)
    ]


@built_in("negative")
def ContrastingModifiers(pairs: Pairs) -> Mask:
    """One noun with other numbers, or nearby with other modifiers: *the old router* and *the new router*."""
    common_nouns = (pairs.antecedent.kind == Kind.NOMINAL) & (pairs.anaphor.kind == Kind.NOMINAL)
    fires = common_nouns & pairs.same("head_form")
    fires[fires] = _contrast(pairs.mentions, pairs.i[fires], pairs.j[fires])
    return fires


@built_in("negative")
def ConflictingNames(pairs: Pairs) -> Mask:
    """Names that one entity cannot bear: *Ann Lee* and *Mr. Lee*, *Apollo 11* and *Apollo 13*.

    So are two lists of names that have none in common.
    """
    fires = pairs.antecedent.is_name & pairs.anaphor.is_name
    m, i, j = pairs.mentions, pairs.i[fires], pairs.j[fires]
    are_other_lists = m.coordination[i] & m.coordination[j] & ~shared_words(m, i, j).any(1)
    fires[fires] = np.isin(names(m, i, j), CONFLICTS) | are_other_lists
    return fires


@per_mention
def _is_place(side: Side) -> Mask:
    """A title such as *Miss* outweighs the analyser's class."""
    return (side.semantic_class == SemanticClass.PLACE) & (side.gender == Gender.UNKNOWN)


@built_in("negative")
def PersonAndPlace(pairs: Pairs) -> Mask:
    """Two different names, of a person and of a place: *Ann Lincoln* and the town of *Lincoln*."""
    antecedent, anaphor = pairs.antecedent, pairs.anaphor
    place_follows = antecedent.is_person & _is_place(anaphor)
    person_follows = anaphor.is_person & _is_place(antecedent)
    return antecedent.is_name & anaphor.is_name & (place_follows | person_follows) & ~pairs.same("form")


def _subject_of_owned(m: Mentions, pronoun: int) -> int:
    """Of the predicate that it owns, unless that is *his own boss*."""
    document, predicate = m.document, int(m.governor[pronoun])
    if predicate < m.end[pronoun] or document.lower[m.end[pronoun]] in m.language.words.emphatic_possessives:
        return NOBODY
    is_plain = document.dependents(predicate, "cop") and not document.dependents(predicate, "case")
    subjects = document.dependents(predicate, "nsubj") if is_plain else ()
    return subjects[0] if subjects else NOBODY


@built_in("negative")
def OwnPredicate(pairs: Pairs) -> Mask:
    """A subject, and the owner of its predicate: in *Tom was his son*, *his* is another man."""
    m, subjects = pairs.mentions, np.full(len(pairs.mentions), NOBODY)
    owners = np.unique(pairs.j[(m.is_he_or_she & m.possessive)[pairs.j]])
    subjects[owners] = [_subject_of_owned(m, owner) for owner in owners.tolist()]
    return subjects[pairs.j] == pairs.antecedent.root
