"""The noun phrases of a clause, without their postpositions.

Nothing marks where a bare subject ends and the next noun begins: सीता बाज़ार गई has two phrases, and किसान आंदोलन
शुरू हुआ has one. What the nouns denote, and whether the clause has another subject, tell them apart.
"""

from collections.abc import Iterator
from typing import NamedTuple

from corefer.analysis.hindi.clauses import Clause
from corefer.analysis.hindi.tagger import IN_PHRASE
from corefer.analysis.hindi.words import PERSON, Words
from corefer.languages.hi.demonstratives import ERGATIVE, NOUN_TAGS, VERB_TAGS, fused_marker, postposition_after
from corefer.languages.hi.lexicon import lexicon
from corefer.languages.hi.nouns import read_noun
from corefer.languages.hi.paradigm import forms
from corefer.languages.hi.verbs import DO, verb_forms

_MAX_WORDS = 10


class Phrase(NamedTuple):
    words: range
    marker: str  # the postposition after it or fused into it, or ""
    title: bool = False  # it stands before a name, as मंत्री does in मंत्री शरद पवार

    @property
    def head(self) -> int:
        return self.words[-1]


def is_person(words: Words, index: int) -> bool:
    known = lexicon()
    return words.name_types[index] == PERSON or words.singular(index) in known.people or is_honorific(words, index)


def can_act(words: Words, index: int) -> bool:
    known, singular = lexicon(), words.singular(index)
    listed = words.at(index) in known.pronouns or singular in known.animals or singular in known.bodies
    return listed or is_person(words, index) or words.name_types[index] == "organization"


def is_honorific(words: Words, index: int) -> bool:
    return words.at(index) in lexicon().honorifics


def is_light_verb_host(words: Words, index: int) -> bool:
    """A common noun that makes a verb with करना, as in फ़ोन किया."""
    after = index + 1 + (words.tag(index + 1) == "PART")
    verb = verb_forms().get(words.at(after)) if words.tag(after) in VERB_TAGS else None
    return words.tags[index] == "NOUN" and verb is not None and verb.stem == DO and not is_person(words, index)


def _is_title(words: Words, index: int) -> bool:
    named_next = words.name_types[index + 1] == PERSON or (words.tags[index + 1], words.name_types[index + 1]) == (
        "PROPN",
        "",
    )
    return words.tags[index] == "NOUN" and words.at(index) in lexicon().people and named_next


def _always_apart(words: Words, index: int) -> bool:
    """Whether the nouns at `index` and after it cannot be one phrase."""
    known, after = lexicon(), index + 1
    if is_honorific(words, after):
        return False
    first, second = words.at(index), words.at(after)
    types = words.name_types[index], words.name_types[after]
    return (
        (words.tags[index] == "NOUN" and read_noun(first, oblique=False).number == "plural")
        or (words.singular(index) in known.times) != (words.singular(after) in known.times)
        or is_light_verb_host(words, after)
        or (all(types) and PERSON in types and types[0] != types[1])
        or (first in known.masculine_names and second in known.feminine_names)
        or (first in known.feminine_names and second in known.masculine_names)
        or ((first in known.surnames or is_honorific(words, index)) and second not in known.surnames)
    )


def _may_end_subject(words: Words, index: int) -> bool:
    """Somebody, followed by a noun that is no part of their name or office."""
    known, after = lexicon(), index + 1
    if words.singular(index) in known.children and words.singular(after) in known.elders:
        return True
    if is_honorific(words, after) or words.name_types[after] == PERSON or words.singular(after) in known.respected:
        return False
    if is_person(words, index) or words.singular(index) in known.animals:
        return words.singular(after) not in known.bodies
    if words.at(index) in known.bodies:
        return not is_person(words, after) and words.singular(after) not in known.bodies
    return words.singular(after) in known.places and not words.name_types[index] and words.tags[index] == "PROPN"


def _ends_run(words: Words, next_word: int) -> bool:
    after_nouns = words.tags[next_word - 1] in NOUN_TAGS and words.tag(next_word) not in NOUN_TAGS
    return after_nouns or words.at(next_word) in forms()


def _runs(words: Words, clause: Clause) -> Iterator[range]:
    """Pronouns, and the longest stretches of modifiers and then nouns."""
    word, end = clause.words.start, clause.words.stop
    while word < end:
        first = word
        while word < end and words.tags[word] in IN_PHRASE and word - first < _MAX_WORDS:
            word += 1
            if words.at(word) == "-" and word + 1 < end and words.tags[word + 1] == words.tags[word - 1]:
                word += 1
            elif _ends_run(words, word):
                break
        if word > first and words.tags[word - 1] in NOUN_TAGS:
            yield range(first, word)
        elif word == first:
            word += 1
            if words.tags[first] == "PRON":
                yield range(first, word)


def _marker_after(words: Words, head: int) -> str:
    """की is also a form of करना, as in मांग की."""
    place = head + 1 + (words.at(head + 1) in lexicon().particles)
    return "" if words.tag(place) in VERB_TAGS else postposition_after(words.spellings, head)


def _cut(words: Words, run: range, seeks_subject: bool) -> Iterator[Phrase]:
    if words.tags[run[-1]] == "PRON":
        yield Phrase(run, fused_marker(words.at(run[-1])) or _marker_after(words, run[-1]))
        return
    first = run.start
    for word in run[:-1]:
        if words.tags[word] not in NOUN_TAGS or words.tags[word + 1] not in NOUN_TAGS:
            continue
        title = _is_title(words, word)
        if title or _always_apart(words, word) or (seeks_subject and _may_end_subject(words, word)):
            yield Phrase(range(first, word + 1), "", title)
            seeks_subject = seeks_subject and (title or words.singular(word) in lexicon().times)
            first = word + 1
    yield Phrase(range(first, run.stop), _marker_after(words, run[-1]))


def may_be_subject(words: Words, phrase: Phrase) -> bool:
    """For a phrase with no postposition."""
    adverbial = words.singular(phrase.head) in lexicon().times or words.at(phrase.head) in lexicon().clausal_nouns
    return not (phrase.marker or phrase.title or adverbial or is_light_verb_host(words, phrase.head))


def _is_conjunct(words: Words, run: range, first: Phrase) -> bool:
    return run.start == first.head + 2 and words.at(first.head + 1) in lexicon().and_words


def phrases(words: Words, clause: Clause) -> list[Phrase]:
    runs = list(_runs(words, clause))
    whole = [phrase for run in runs for phrase in _cut(words, run, seeks_subject=False)]
    has_agent = any(phrase.marker == ERGATIVE for phrase in whole)
    has_pronoun = any(words.tags[phrase.head] == "PRON" and not phrase.marker for phrase in whole)
    if has_agent or has_pronoun or not clause.verbs:
        return whole
    found: list[Phrase] = []
    for run in runs:
        subjects = [phrase for phrase in found if may_be_subject(words, phrase)]
        found += _cut(words, run, seeks_subject=not subjects or _is_conjunct(words, run, subjects[0]))
    return found
