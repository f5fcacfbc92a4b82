"""Pronouns that must not get a name, whatever the head says: those that point to nothing, or to someone else."""

from collections.abc import Sequence

import numpy as np

from corefer.core.document import Document, Floats
from corefer.languages.en import follow_ups as english
from corefer.languages.language import language_for
from corefer.mentions.attributes import SemanticClass
from corefer.names.parts import PERSON, read_name
from corefer.standalone.candidates import Candidate
from corefer.standalone.head import KEEP, Scores
from corefer.standalone.phrases import core
from corefer.standalone.places import class_of, sentence_around
from corefer.standalone.reading import Reading

_CLAUSES = ("csubj", "ccomp", "xcomp", "advcl")
_OF_PEOPLE = ("masculine", "feminine")


def is_statement(reading: Reading, word: int) -> bool:
    """Its sentence is no question and no command, since it opens with its subject."""
    document, sentence = reading.document, sentence_around(reading, word)
    verb = next((other for other in sentence if document.tags[other] in ("VERB", "AUX")), sentence.start)
    opening = range(sentence.start, verb)
    has_subject = any(document.relations[other].startswith(("nsubj", "expl")) for other in opening)
    has_question_word = any(document.fine_tags[other].startswith("W") for other in opening)
    return has_subject and not has_question_word and "?" not in document.words[sentence[-1]]


def points_to_nothing(reading: Reading, word: int) -> bool:
    """Such as in *Will it rain?*, *Is it worth it?* and *I did not know that!*"""
    document = reading.document
    if document.lower[word] in english.DEMONSTRATIVES:
        return _is_a_remark(reading, word) or _asks_for_a_reason(reading, word)
    if document.lower[word] != english.EMPTY:
        return False
    is_ambient = _tells_the_weather(reading, word) or _tells_the_time(reading, word)
    return is_ambient or document.lower[word - 1] == english.BEFORE_AN_EMPTY_OBJECT or _has_clause(document, word)


def _is_a_remark(reading: Reading, word: int) -> bool:
    """A statement that asks for nothing. Its *that* is what was just said."""
    forms = (reading.document.lower[other] for other in sentence_around(reading, word))
    return is_statement(reading, word) and english.WISHING.isdisjoint(forms)


def _asks_for_a_reason(reading: Reading, word: int) -> bool:
    """*Why is that?* has no predicate that could be said of a thing."""
    forms = [reading.document.lower[other] for other in sentence_around(reading, word)]
    return english.WHY in forms and not any(map(english.term, forms))


def _has_clause(document: Document, it: int) -> bool:
    """*Is it hard to learn Greek?* has its real subject at its end, and *Is it hard to learn?* has not."""
    clauses = document.dependents(document.heads[it], *_CLAUSES) if document.relations[it] == "expl" else []
    return any(document.dependents(verb, "obj") for verb in clauses)


def _tells_the_weather(reading: Reading, it: int) -> bool:
    document = reading.document
    if document.lower[it] != english.EMPTY or document.relations[it] not in ("nsubj", "expl"):
        return False
    is_located = _names_a_place(reading, it) or _predicates(document, it, frozenset({english.THERE}))
    return _predicates(document, it, english.WEATHER) or (is_located and _predicates(document, it, english.WARMTH))


def _predicates(document: Document, subject: int, forms: frozenset[str]) -> bool:
    """Its clause says one of the `forms` of it."""
    predicate = document.heads[subject]
    said = (predicate, *document.dependents(predicate, "xcomp", "advmod"))
    return any(document.lower[word] in forms for word in said)


def _tells_the_time(reading: Reading, it: int) -> bool:
    """*What time is it?*, but not *What time is it open?*"""
    document = reading.document
    before = [form for form in document.lower[max(it - 3, 0) : it] if form not in english.BEING]
    is_asked = tuple(before[-2:]) in english.ASKING_THE_TIME and document.lower[it] == english.EMPTY
    following = range(it + 1, sentence_around(reading, it).stop)[:1]
    is_copular = not english.BEING.isdisjoint(document.lower[it - 1 : it + 2])
    return is_asked and is_copular and all(document.tags[word] not in ("VERB", "ADJ") for word in following)


def _names_a_place(reading: Reading, it: int) -> bool:
    document, later = reading.document, range(it + 1, sentence_around(reading, it).stop)
    names = (word for word in later if document.tags[word] == "PROPN" and document.lower[word - 1] in english.LOCATING)
    return any(class_of(reading, range(word, later.stop)) != SemanticClass.TIME for word in names)


def _class_of_name(reading: Reading, candidate: Candidate) -> int:
    """A tree has a name's first word for its head, and a mention has its last."""
    document, head = reading.document, candidate.head
    is_name = len(candidate.pieces) == 1 and document.tags[head] == "PROPN"
    return class_of(reading, range(head, core(document, head).stop)) if is_name else SemanticClass.UNKNOWN


def is_a_place(reading: Reading, candidate: Candidate) -> bool:
    return _class_of_name(reading, candidate) == SemanticClass.PLACE


def without_empty_pronouns(reading: Reading, candidates: Sequence[Candidate], scores: Scores) -> Scores:
    """They are kept. A place that the head gave the *it* of the weather or the time says where, instead."""
    for row, word in enumerate(reading.excerpt.question):
        if points_to_nothing(reading, word):
            chances, replace = scores.replace[row, 2:], scores.replace.copy()
            replace[row] = np.arange(replace.shape[1]) == KEEP
            scores = scores._replace(replace=replace)
            if _tells_the_weather(reading, word) or _tells_the_time(reading, word):
                places = chances * [is_a_place(reading, candidate) for candidate in candidates]
                scores = _located(reading, word, scores, places, float(chances.sum() - places.sum()))
    return scores


def _located(reading: Reading, it: int, scores: Scores, places: Floats, no_place: float) -> Scores:
    """`places` has the chances that `it` stood for each candidate that is a place, and `no_place` for any other."""
    document, first, sentence = reading.document, reading.excerpt.question.start, sentence_around(reading, it)
    replace, insert, forms = scores.replace.copy(), scores.insert.copy(), scores.forms.copy()
    if _names_a_place(reading, it):
        of_a_thing = no_place * _predicates(document, it, english.WARMTH)  # *Is it warm enough in Norway?*
        dependent = max(float(1 - replace[:, KEEP].min()), of_a_thing)
        return scores._replace(insert=0 * insert, dependent=min(scores.dependent, dependent))
    if rows := [word - first for word in sentence if document.lower[word] == english.THERE]:
        replace[rows[0], 2:] = np.maximum(replace[rows[0], 2:], places)
        replace[rows[0], KEEP] = min(replace[rows[0], KEEP], 1 - places.sum())
    elif _tells_the_weather(reading, it):
        last = max(word for word in sentence if document.tags[word] != "PUNCT") - first
        insert[last] += places
        forms[last, places > 0] = np.arange(forms.shape[2]) == english.JOINERS.index(english.LOCATING[0])
    return scores._replace(replace=replace, insert=insert, forms=forms)


def is_a_person_for_an_event(reading: Reading, pronoun: int, candidate: Candidate) -> bool:
    """The *that* of *after that* and *do that* is nobody."""
    document = reading.document
    is_an_object = document.lower[pronoun] in english.EVENTS and document.relations[pronoun] in ("obj", "obl")
    return is_an_object and _class_of_name(reading, candidate) == SemanticClass.PERSON


def has_another_gender(reading: Reading, pronoun: int, candidate: Candidate) -> bool:
    """*He*, for a name with a woman's title or given name, unless the chat has said *he* before: *George Eliot*."""
    document, language = reading.document, language_for("en")

    def gender_of(word: int) -> str:
        known = language.pronouns.get(document.lower[word])
        return known.gender if known else ""

    gender = gender_of(pronoun)
    if gender not in _OF_PEOPLE or _class_of_name(reading, candidate) != SemanticClass.PERSON:
        return False
    name = read_name(" ".join(document.words[word] for word in candidate.pieces[0].words), language, PERSON)
    is_said = gender in map(gender_of, range(reading.excerpt.question.start))
    return (name.gender or name.usual_gender or gender) != gender and not is_said
