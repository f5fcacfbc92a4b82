"""What speaks for a link, in words that need no manual, and which other links came close.

These are facts about the two mentions that a reader can check. `explain` tells what the classifier made of them.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corefer.linking.evidence import CANNOT_LINK, MUST_LINK, Linked
from corefer.linking.sieves import has_verdict
from corefer.mentions.attributes import Gender, Number, SemanticClass
from corefer.mentions.surface import ABSENT
from corefer.mentions.table import Mentions

_RIVALS_KEPT = 3
_LEAST_PROBABILITY = 0.01
_CLASS_IN_WORDS = {
    SemanticClass.PERSON: "people",
    SemanticClass.ORGANIZATION: "an organization",
    SemanticClass.PLACE: "a place",
    SemanticClass.TIME: "a time",
    SemanticClass.OBJECT: "a thing",
    SemanticClass.ABSTRACT: "something abstract",
    SemanticClass.EVENT: "an event",
    SemanticClass.ANIMAL: "an animal",
    SemanticClass.PLANT: "a plant",
    SemanticClass.SUBSTANCE: "a substance",
}


class Rival(NamedTuple):
    mention: int
    probability: float


def rivals(linked: Linked) -> dict[int, list[Rival]]:
    """For each mention, the likeliest antecedents that it did not get: one for each other chain, best first."""
    evidence, chain = linked.evidence, linked.partition.chain
    first, second = chain[evidence.i], chain[evidence.j]
    two_chains = np.minimum(first, second) * len(chain) + np.maximum(first, second)
    forbidden = np.isin(two_chains, two_chains[evidence.fired == CANNOT_LINK])
    sieved_out = has_verdict(evidence.fired, evidence.sieves, "negative")
    pairs = np.flatnonzero((first != second) & ~forbidden & ~sieved_out)
    probabilities = 1 / (1 + np.exp(-np.clip(evidence.odds[pairs], -30, 30)))
    likely = np.flatnonzero(probabilities >= _LEAST_PROBABILITY)
    likely = likely[np.argsort(-probabilities[likely], kind="stable")]
    antecedents, anaphors = evidence.i[pairs[likely]].tolist(), evidence.j[pairs[likely]].tolist()
    found: dict[int, dict[int, Rival]] = {}
    for antecedent, anaphor, probability in zip(antecedents, anaphors, probabilities[likely].tolist(), strict=True):
        found.setdefault(anaphor, {}).setdefault(chain[antecedent], Rival(antecedent, probability))
    return {anaphor: list(by_chain.values())[:_RIVALS_KEPT] for anaphor, by_chain in found.items()}


def grounds(linked: Linked, pair: int) -> list[str]:
    if linked.evidence.fired[pair] == MUST_LINK:
        return ["You said that the two are the same."]
    m, earlier, later = linked.mentions, int(linked.evidence.i[pair]), int(linked.evidence.j[pair])
    return [fact for about in (_wording, _speech, _agreement, _position) for fact in about(m, earlier, later)]


def _wording(m: Mentions, earlier: int, later: int) -> Iterator[str]:
    if m.is_pronoun[earlier] or m.is_pronoun[later]:
        if m.group[earlier] == m.group[later]:
            yield "Both are forms of one pronoun."
    elif m.form[earlier] == m.form[later]:
        yield "Both use the same words."
    elif m.head_form[earlier] == m.head_form[later]:
        yield f"Both are built on the word “{m.document.words[m.head[later]]}”."
    elif m.initials[earlier] == m.head_form[later] or m.initials[later] == m.head_form[earlier]:
        yield "One is the initials of the other."
    elif set(m.bag[earlier].tolist()) & set(m.bag[later].tolist()) - {ABSENT}:
        yield "They share a word."


def _speech(m: Mentions, earlier: int, later: int) -> Iterator[str]:
    persons = {int(m.person[earlier]), int(m.person[later])}
    same_speaker = m.speaker[earlier] == m.speaker[later]
    if any(
        m.person[own] == 1 and m.speaker_mention[own] == other for own, other in ((earlier, later), (later, earlier))
    ):
        yield "One names the speaker of the other."
    elif same_speaker and persons in ({1}, {2}):
        yield "Both come from the same speaker."
    elif not same_speaker and persons == {1, 2}:
        yield "One speaker addresses the other."


def _agreement(m: Mentions, earlier: int, later: int) -> Iterator[str]:
    def shared(column: np.ndarray) -> int:
        return int(column[later]) if column[earlier] == column[later] else 0

    if m.is_pronoun[earlier] or m.is_pronoun[later]:
        labels = [Gender(shared(m.gender)).label, Number(shared(m.number)).label]
        if any(labels):
            yield f"Both are {' and '.join(filter(None, labels))}."
    if semantic_class := SemanticClass(shared(m.semantic_class)):
        one_person = semantic_class == SemanticClass.PERSON and m.is_singular[later]
        yield f"Both stand for {'a person' if one_person else _CLASS_IN_WORDS[semantic_class]}."


def _position(m: Mentions, earlier: int, later: int) -> Iterator[str]:
    if m.relation[later] == "appos" and m.governor[later] == m.root[earlier]:
        yield "One stands right beside the other, and describes it."
    elif m.reflexive[later] and m.local_subject[later] == m.root[earlier]:
        yield "A reflexive pronoun points to the subject of its clause."
    elif (distance := m.sentence[later] - m.sentence[earlier]) <= 1:
        where = "the sentence before" if distance else "the same sentence"
        role = "a subject " if m.relation[earlier].startswith("nsubj") else ""
        yield f"The earlier one is {role}in {where}."
