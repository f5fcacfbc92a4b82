"""What a card says of a link, and of a pronoun that was not rewritten.

A reason quotes the words that it is about, so that a reader can check it against the text. It is a fact about the two
mentions: `explain` tells what the classifier made of them.
"""

from collections.abc import Iterator
from math import floor

import numpy as np

from corefer.linking.cues import names
from corefer.linking.evidence import MUST_LINK, Linked
from corefer.mentions.attributes import Gender, Number, SemanticClass
from corefer.names import Match
from corefer.rewriting.obstacles import Obstacle, Unwritten

_QUOTED_CHARACTERS = 40
_MENTIONS_BACK = 30  # how far a nearer candidate is sought
_CLASSES = {
    SemanticClass.PERSON: "a person",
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
_ROLES = {"nsubj": "the subject of", "nsubj:pass": "the subject of", "obj": "the object of", "iobj": "an object of"}
_OBSTACLES = {
    Obstacle.REFLEXIVE: "it is reflexive, and a name cannot stand in its place.",
    Obstacle.DEMONSTRATIVE: "it is a demonstrative, and those are left as they are.",
    Obstacle.SPEAKER_OR_LISTENER: "it is in the first or second person. --first-and-second-person rewrites those.",
    Obstacle.QUOTED: "it stands in a quotation, whose words stay as they were said.",
    Obstacle.NO_NAME: "no mention that it is linked to gives a name that fits here.",
    Obstacle.GRAMMAR: "a name in its place would not be grammatical.",
    Obstacle.JOINED_TO_ITSELF: "it is coordinated with a mention of its own entity, so the link is likely wrong.",
    Obstacle.PROTECTED: "it stands in code, markup or a protected span.",
    Obstacle.ALREADY_NAMED: "its sentence names the entity already.",
}


def why_unwritten(unwritten: Unwritten, min_confidence: float) -> str:
    if unwritten.obstacle != Obstacle.LOW_CONFIDENCE:
        return _OBSTACLES[unwritten.obstacle]
    percent = floor(round(100 * unwritten.confidence, 6))  # down, or it might seem to reach the threshold
    return (
        f"the name “{unwritten.name}” has a confidence of {percent}% here, over all links that lead to it, "
        f"and --min-confidence asks for {100 * min_confidence:g}%."
    )


def link_reasons(linked: Linked, pair: int) -> list[str]:
    if linked.evidence.fired[pair] == MUST_LINK:
        return ["You said that the two are the same."]
    link = _Link(linked, int(linked.evidence.i[pair]), int(linked.evidence.j[pair]))
    return [*link.wording(), *link.speech(), *link.agreement(), *link.position(), *link.competition()]


class _Link:
    def __init__(self, linked: Linked, earlier: int, later: int) -> None:
        self._m, self._chain = linked.mentions, linked.partition.chain
        self._earlier, self._later = earlier, later
        self._either_way = (earlier, later), (later, earlier)

    def wording(self) -> Iterator[str]:
        m, earlier, later = self._m, self._earlier, self._later
        if m.is_pronoun[earlier] or m.is_pronoun[later]:
            if m.group[earlier] == m.group[later] and m.head_word[earlier] == m.head_word[later]:
                yield f"Both are the pronoun {self._quoted(later)}."
            elif m.group[earlier] == m.group[later]:
                yield f"{self._quoted(earlier)} and {self._quoted(later)} are forms of one pronoun."
        elif m.form[earlier] == m.form[later]:
            yield f"{self._quoted(later)} repeats {self._quoted(earlier)}."
        elif m.head_form[earlier] == m.head_form[later]:
            yield f"Both have the head {self._word(m.head[later])}."
        elif shared := self._shared_words():
            yield f"Both have {' and '.join(map(self._word, shared))}."
        elif names(m, np.array([earlier]), np.array([later]))[0] == Match.ACRONYM:
            short, long = sorted((earlier, later), key=lambda mention: len(m.text[mention]))
            yield f"{self._quoted(short)} is the initials of {self._quoted(long)}."
        else:
            yield f"{self._quoted(earlier)} and {self._quoted(later)} share no noun or adjective."

    def speech(self) -> Iterator[str]:
        m, earlier, later = self._m, self._earlier, self._later
        persons = {int(m.person[earlier]), int(m.person[later])}
        same_speaker = m.speaker[earlier] == m.speaker[later]
        for own, other in self._either_way:
            if m.person[own] == 1 and m.speaker_mention[own] == other:
                yield f"{self._quoted(own)} is said by {self._quoted(other)}."
        if same_speaker and persons in ({1}, {2}):
            yield f"Both are said by {self._speaker(later) or 'the same speaker'}."
        elif not same_speaker and persons == {1, 2}:
            first, second = self._speaker(earlier) or "one speaker", self._speaker(later) or "another"
            yield f"{self._quoted(earlier)} is said by {first}, and {self._quoted(later)} by {second}."

    def agreement(self) -> Iterator[str]:
        m, earlier, later = self._m, self._earlier, self._later
        if m.form[earlier] == m.form[later] or (m.is_pronoun[later] and m.group[earlier] == m.group[later]):
            return
        first, second = self._traits(earlier), self._traits(later)
        if first and first == second:
            yield f"{self._quoted(earlier)} and {self._quoted(later)} are both read as {first}."
        elif first and second:
            against = "" if self._agree(earlier, later) else "But "
            yield f"{against}{self._quoted(earlier)} is read as {first}; {self._quoted(later)} as {second}."
        elif first and m.is_pronoun[later]:
            yield f"{self._quoted(earlier)} is read as {first}."

    def position(self) -> Iterator[str]:
        m, earlier, later = self._m, self._earlier, self._later
        if m.relation[later] == "appos" and m.governor[later] == m.root[earlier]:
            yield f"{self._quoted(later)} stands in apposition to {self._quoted(earlier)}."
        elif m.reflexive[later] and m.local_subject[later] == m.root[earlier]:
            yield f"{self._quoted(later)} is reflexive, and {self._quoted(earlier)} is the subject of its clause."
        else:
            distance = int(m.sentence[later] - m.sentence[earlier])
            gap = "in the sentence" if distance == 1 else f"{distance} sentences"
            where = f"{gap} before {self._quoted(later)}" if distance else "in the same sentence"
            role = _ROLES.get(m.relation[earlier])
            what = f"is {role} {self._word(m.governor[earlier])}," if role and m.governor[earlier] >= 0 else "stands"
            yield f"{self._quoted(earlier)} {what} {where}."

    def competition(self) -> Iterator[str]:
        """Whether a third-person pronoun passes over a candidate on its way back to its entity."""
        m, pronoun = self._m, self._later
        if not m.is_pronoun[pronoun] or m.person[pronoun] != 3 or m.reflexive[pronoun]:
            return
        for other in range(pronoun - 1, max(pronoun - _MENTIONS_BACK, -1), -1):
            if self._chain[other] == self._chain[pronoun]:
                yield f"Between {self._quoted(other)} and {self._quoted(pronoun)} stands no other mention that agrees."
                return
            if m.end[other] <= m.start[pronoun] and m.person[other] == 3 and self._could_mean(pronoun, other):
                yield f"But {self._quoted(other)} stands nearer, and agrees with {self._quoted(pronoun)} too."
                return

    def _agree(self, a: int, b: int) -> bool:
        columns = self._m.gender, self._m.number
        return all(column[a] == column[b] or not (column[a] and column[b]) for column in columns)

    def _could_mean(self, pronoun: int, other: int) -> bool:
        m = self._m
        if m.is_pronoun[other] and m.group[other] == m.group[pronoun]:
            return True  # a reader sees the same pronoun, whatever the model takes it for
        if m.gender[pronoun] == Gender.NEUTER and m.is_person[other]:
            return False
        if not m.number[pronoun] and m.is_plural[self._earlier] and m.is_singular[other]:
            return False  # a "they" that may be singular is plural here
        wants_person = m.is_he_or_she[pronoun] and m.is_person[pronoun]
        return self._agree(pronoun, other) and not (wants_person and m.semantic_class[other] and not m.is_person[other])

    def _traits(self, mention: int) -> str:
        m = self._m
        grammar = " ".join(filter(None, [Gender(m.gender[mention]).label, Number(m.number[mention]).label]))
        kind = "" if m.is_pronoun[mention] else _CLASSES.get(SemanticClass(m.semantic_class[mention]), "")
        kind = "people" if kind and m.is_person[mention] and m.is_plural[mention] else kind
        return ", ".join(filter(None, [kind, grammar]))

    def _shared_words(self) -> list[int]:
        m, document = self._m, self._m.document
        earlier, later = (
            {
                document.lower[word]: word
                for word in range(m.start[mention], m.end[mention])
                if document.tags[word] in ("NOUN", "PROPN", "ADJ", "NUM")
            }
            for mention in (self._earlier, self._later)
        )
        return [word for form, word in later.items() if form in earlier][:2]

    def _speaker(self, mention: int) -> str:
        m = self._m
        if m.quote[mention]:
            return self._quoted(m.speaker_mention[mention]) if m.speaker_mention[mention] >= 0 else ""
        return m.document.speakers[m.head[mention]] if m.document.speakers else ""

    def _word(self, word: int) -> str:
        return f"“{self._m.document.words[word]}”"

    def _quoted(self, mention: int) -> str:
        start, end = self._m.characters[mention]
        shown = " ".join(self._m.document.text[start : min(end, start + _QUOTED_CHARACTERS)].split())
        return f"“{shown}{'…' * (end - start > _QUOTED_CHARACTERS)}”"
