"""From the head's probabilities to the edits that are made."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corefer.core.document import Document, Floats
from corefer.languages.en.follow_ups import (
    AMONG,
    CHOOSING,
    DEMONSTRATIVES,
    JOINERS,
    LOCATING,
    ON_A_PLANET,
    OPENERS,
    PARTITIVE,
    PLANETS,
    POINTERS,
    STAND_INS,
    TAKING_AT_OR_ON,
    TIMES,
    term,
)
from corefer.standalone.candidates import Candidate
from corefer.standalone.excerpt import Role
from corefer.standalone.head import INSIDE, KEEP, UNFOUND, Scores
from corefer.standalone.phrases import NOUNS, core, determiner, preposition
from corefer.standalone.places import (
    heads_a_property,
    is_overruled,
    picks_an_item,
    replaced_words,
    takes_another_item,
    takes_fragment,
)
from corefer.standalone.pointers import has_another_gender, is_a_person_for_an_event, is_a_place, is_statement
from corefer.standalone.reading import Reading
from corefer.text.sentences import STOPS

TAKE_NO_JOINER = ("VERB", "AUX", "ADP", "DET", "CCONJ", "SCONJ")  # the tags that a phrase can follow directly
_LONGEST_MODIFIER = 4  # words
_OWN_WEIGHT = 0.15  # of a candidate's own probability, beside that of all with its words
_DUE_WEIGHT, _EVEN_CHANCE = 0.3, 0.35  # a term speaks for its candidate if it is likelier than that to be due
_RARELY_AT_OR_ON = 2.0  # as a logit
_CONTENDING = 0.5  # of the best candidate's probability


class Thresholds(NamedTuple):
    """The least confidences. They were tuned on dialogues that were left out of training."""

    dependent: float = 0.5  # that the question needs its history at all
    pronoun: float = 0.25
    demonstrative: float = 0.35  # *that* often stands for a whole clause, which is no candidate
    phrase: float = 0.3
    described: float = 0.75  # *the cheap one*, where a wrong guess is a rival's name
    insertion: float = 0.3
    frame: float = 0.5
    term: float = 0.4  # for the query
    unresolved: float = 0.35


class Edit(NamedTuple):
    candidate: Candidate
    anchor: int  # the word that it follows or modifies, or the head of those that it replaces
    gone: range  # for an insertion, its place
    joiner: str
    confidence: float


class Frame(NamedTuple):
    """The question is a fragment, which takes the candidate's place in an earlier question."""

    candidate: Candidate
    start: int  # the fragment's first word
    joiner: str
    confidence: float


def chosen_frame(reading: Reading, candidates: Sequence[Candidate], scores: Scores, least: Thresholds) -> Frame | None:
    confidence = min(float(scores.frame.sum()), 1.0)
    start = reading.excerpt.question.start + int(scores.fragment_start.argmax())
    if not _opens_a_fragment(reading.document, start):
        return None
    fits = takes_fragment if confidence >= least.frame else takes_another_item
    fitting = scores.frame * [fits(reading, candidate, start) for candidate in candidates]
    if not fitting.any():
        return None
    column = int(fitting.sum(0).argmax())
    forms = _possible(reading.document, candidates[column].head, scores.forms[fitting[:, column].argmax(), column])
    is_adverb = reading.document.tags[start] == "ADV" or reading.document.lower[start] in TIMES
    return Frame(candidates[column], start, "" if is_adverb else JOINERS[forms[:INSIDE].argmax()], confidence)


def carried_over(frame: Frame, source: Reading, target: Reading, candidates: Sequence[Candidate]) -> Frame | None:
    """The frame of an earlier reading, in the words and `candidates` of a later one. None if that lacks them."""

    def origin(reading: Reading, word: int) -> tuple[int, int]:
        return reading.excerpt.passage_of[word].message, reading.excerpt.words[word].start

    def outline(reading: Reading, candidate: Candidate) -> list[tuple[tuple[int, int], int]]:
        return [(origin(reading, words.start), len(words)) for words, _ in candidate.pieces]

    starts = (word for word in range(len(target.excerpt.words)) if origin(target, word) == origin(source, frame.start))
    same = (candidate for candidate in candidates if outline(target, candidate) == outline(source, frame.candidate))
    start, candidate = next(starts, None), next(same, None)
    return None if start is None or candidate is None else frame._replace(candidate=candidate, start=start)


def _possible(document: Document, before: int, forms: Floats) -> Floats:
    """The forms' logits, less the joiners that cannot follow this word."""
    forms, tag = forms.copy(), document.tags[before]
    if tag not in TAKE_NO_JOINER:
        forms[JOINERS.index("")] = -np.inf
    if tag not in (*NOUNS, "PRON", "DET"):
        forms[JOINERS.index(PARTITIVE)] = -np.inf
    return forms


def _opens_a_fragment(document: Document, word: int) -> bool:
    """It stands in the last sentence, and what comes before it there says nothing."""
    start = document.sentence_starts[-1]
    loses_words = any(term(form) and form not in OPENERS for form in document.lower[start:word])
    return word >= start and not loses_words and document.words[word][0] not in STOPS


def _agreement(candidates: Sequence[Candidate], asked: set[str]) -> Floats:
    """For each two candidates, the F1 between the terms that they would add."""
    terms = sorted({term for candidate in candidates for term in candidate.terms} - asked)
    has = np.array([[term in candidate.terms for term in terms] for candidate in candidates], np.float32)
    sizes = has.sum(1)
    return 2 * has @ has.T / np.maximum(sizes[:, None] + sizes, 1)


def _worth(reading: Reading, candidates: Sequence[Candidate], scores: Scores, asked: set[str]) -> Floats:
    """How much of what each candidate would add is due, less what is not."""
    due = dict[str, float]()
    for form, chance in zip(reading.document.lower, scores.due.tolist(), strict=True):
        due[term(form)] = max(due.get(term(form), 0.0), chance)
    return np.array([sum(due[key] - _EVEN_CHANCE for key in own.terms - asked) for own in candidates], np.float32)


def chosen_edits(
    reading: Reading, candidates: Sequence[Candidate], scores: Scores, least: Thresholds, barred: frozenset[str]
) -> list[Edit]:
    """Each with words that no other brings. A candidate with a `barred` term is never taken."""
    if not candidates or scores.dependent < least.dependent:
        return []
    document, question = reading.document, reading.excerpt.question
    asked = {term(document.lower[word]) for word in question}
    agreement, worth = _agreement(candidates, asked), _worth(reading, candidates, scores, asked)
    usable = np.array([own.terms.isdisjoint(barred) and not is_overruled(reading, own) for own in candidates])
    usable &= [not heads_a_property(reading, own) for own in candidates]
    insert = scores.insert * np.array([[not _precedes_its_object(document, word)] for word in question])
    inserted = insert.sum(0)

    def best(own: Floats, rival: Floats) -> tuple[int, float]:
        """An edit of another kind that brings the same words speaks for this one, if it is the less likely."""
        expected = agreement @ own
        is_contending = expected > _CONTENDING * expected.max()
        merit = expected + _OWN_WEIGHT * own + _DUE_WEIGHT * worth * is_contending
        column = int(np.where(usable & (own > 0), merit, -np.inf).argmax())
        support = min(float(agreement[column] @ rival), float(expected[column]))
        return column, min(float(expected[column]) + support, 1.0) * bool(usable[column] and own[column] > 0)

    proposed = []
    for row in np.flatnonzero(scores.replace[:, KEEP] < 1 - min(least.pronoun, least.phrase) / 2).tolist():
        anchor, (column, confidence) = question[row], best(scores.replace[row, 2:], inserted)
        is_sure = confidence >= _least_for(document, anchor, candidates[column], least)
        refusals = (is_a_person_for_an_event, has_another_gender)
        if is_sure and not any(refuses(reading, anchor, candidates[column]) for refuses in refusals):
            form = int(scores.forms[row, column].argmax())
            noun_only = form == INSIDE and document.lower[anchor] in STAND_INS
            gone = range(anchor, anchor + 1) if noun_only else replaced_words(document, anchor)
            gone = range(gone.start - candidates[column].is_bare_verb(document), gone.stop)  # with the *do* of *do it*
            proposed.append(Edit(candidates[column], anchor, gone, (*JOINERS, "")[form], confidence))
    # Of two pronouns for one thing, the first in a question gets the name.
    proposed.sort(key=lambda edit: (document.lower[edit.anchor] not in POINTERS, is_statement(reading, edit.anchor)))
    column, confidence = best(inserted, scores.replace[:, 2:].max(0) * (not proposed))
    is_sure = confidence >= (least.described if _is_a_guessed_item(reading, candidates[column]) else least.insertion)
    unnamed = set(question) - {edit.anchor for edit in proposed}
    is_sure &= not any(has_another_gender(reading, word, candidates[column]) for word in unnamed)
    if is_sure and not _lacks_its_choices(reading, [candidates[column], *(edit.candidate for edit in proposed)]):
        row = int((insert @ agreement[column]).argmax())
        proposed.append(_insertion(reading, candidates[column], question[row], scores.forms[row, column], confidence))
    return _compatible(proposed, question)


def _precedes_its_object(document: Document, word: int) -> bool:
    """Nothing goes between *worth* and *it*."""
    return word + 1 in document.dependents(word, "obj") and document.tags[word + 1] == "PRON"


def _is_a_guessed_item(reading: Reading, candidate: Candidate) -> bool:
    """One of a list, which the asker has not spoken of since."""
    passages = reading.excerpt.passage_of
    is_item = len(candidate.pieces) == 1 and bool(passages[candidate.head].series)
    return is_item and all(own.role != Role.ASKER for own in passages[candidate.head : reading.excerpt.question.start])


def _least_for(document: Document, anchor: int, candidate: Candidate, least: Thresholds) -> float:
    if document.lower[anchor] in DEMONSTRATIVES:
        return least.demonstrative
    if document.lower[anchor] in POINTERS:
        return least.pronoun
    is_described = document.lower[anchor] in STAND_INS and not picks_an_item(document, replaced_words(document, anchor))
    return least.described if is_described and candidate.number else least.phrase


def _insertion(reading: Reading, candidate: Candidate, anchor: int, forms: Floats, confidence: float) -> Edit:
    """In the likeliest form that is grammatical."""
    document, ((words, head), *others) = reading.document, candidate.pieces
    can_modify = not others and len(words) <= _LONGEST_MODIFIER and words.stop <= core(document, head).stop
    can_modify &= document.tags[head] in NOUNS and document.fine_tags[head] != "NNS"
    forms = _possible(document, anchor, forms)
    if not candidate.is_several(document):
        forms[JOINERS.index(AMONG)] = -np.inf
    if is_a_place(reading, candidate) and term(document.lower[anchor]) not in TAKING_AT_OR_ON:
        forms = _for_a_place(document, head, forms)
    form = int((forms if can_modify and document.tags[anchor] == "NOUN" else forms[:INSIDE]).argmax())
    place = core(document, anchor, ("compound",)).start if form == INSIDE else anchor + 1
    return Edit(candidate, anchor, range(place, place), (*JOINERS, "")[form], confidence)


def _for_a_place(document: Document, name: int, forms: Floats) -> Floats:
    """Of *in*, *at* and *on*, it takes the one that the chat gave it. If none, a name of one word leans to *in*."""
    forms, locating = forms.copy(), [JOINERS.index(form) for form in LOCATING]
    marks = (preposition(document, word) for word, form in enumerate(document.lower) if form == document.lower[name])
    used = [JOINERS.index(document.lower[mark]) for mark in marks if mark and document.lower[mark] in LOCATING]
    is_bare = determiner(document, name) is None and len(core(document, name)) == 1
    used += [JOINERS.index(ON_A_PLANET)] * (document.lower[name] in PLANETS)
    if used:
        forms[locating], forms[used[0]] = -np.inf, forms[locating].max()
    elif is_bare:
        forms[locating[1:]] -= _RARELY_AT_OR_ON
    return forms


def _compatible(proposed: Sequence[Edit], question: range) -> list[Edit]:
    edits: list[Edit] = []
    for edit in proposed:
        if edit.gone.start >= question.start and not any(_clash(edit, other) for other in edits):
            edits.append(edit)
    return edits


def _clash(edit: Edit, other: Edit) -> bool:
    """They bring much the same words, or change the same ones."""
    terms, others = edit.candidate.terms, other.candidate.terms
    repeats = 2 * len(terms & others) >= min(len(terms), len(others))
    overlaps = edit.gone.start < other.gone.stop and other.gone.start < edit.gone.stop
    return repeats or overlaps


def is_unresolved(
    reading: Reading,
    candidates: Sequence[Candidate],
    scores: Scores,
    edits: Sequence[Edit],
    least: Thresholds,
    *,
    framed: bool,
) -> bool:
    """The question needs its history and got nothing, or a word of it stands for something that it has not got."""
    if not edits and not framed and scores.dependent >= least.unresolved:
        return True
    if _lacks_its_choices(reading, [edit.candidate for edit in edits]):
        return True
    replaced = {word for edit in edits for word in edit.gone}
    left = scores.replace[[word not in replaced for word in reading.excerpt.question]]
    # After an edit, a second pronoun may stand for what that brought in.
    brought = {key for edit in edits for key in edit.candidate.terms}
    lacking = left[:, UNFOUND] + left[:, 2:] @ np.array([own.terms.isdisjoint(brought) for own in candidates])
    return bool((lacking >= least.unresolved).any())


def _lacks_its_choices(reading: Reading, brought: Sequence[Candidate]) -> bool:
    """*Which is older?* names nothing to choose from, and has been given nothing."""
    document, question = reading.document, reading.excerpt.question
    if document.lower[question.start] != CHOOSING or any(candidate.is_several(document) for candidate in brought):
        return False
    named = (word for word in question[1:] if document.tags[word] in (*NOUNS, "CCONJ"))  # or *renting or buying*
    return all(document.lower[word] in STAND_INS for word in named)


def passed_over(reading: Reading, candidates: Sequence[Candidate], edits: Sequence[Edit]) -> set[str]:
    """The terms of a list's items, where the question picks among them."""
    passages = reading.excerpt.passage_of
    lists = {passages[edit.candidate.head].message for edit in edits if edit.candidate.number and edit.gone}
    items = (own for own in candidates if own.number and passages[own.head].message in lists)
    return {key for item in items for key in item.terms}


def likely_terms(reading: Reading, scores: Scores, resolved: set[str], least: Thresholds) -> list[str]:
    """The history's words that a rewrite may hold, and whose terms are not among the `resolved`."""
    document, found = reading.document, dict[str, str]()
    for word in np.flatnonzero(scores.due[: reading.excerpt.question.start] >= least.term).tolist():
        if (key := term(document.lower[word])) and key not in resolved:
            found.setdefault(key, document.words[word])
    return list(found.values())
