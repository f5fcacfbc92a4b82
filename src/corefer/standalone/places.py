"""Where in a question a phrase can stand. The head chooses only among the edits that these rules allow."""

from collections.abc import Sequence

import numpy as np

from corefer.core.document import Document, Mask
from corefer.languages.en.follow_ups import (
    CHOOSING,
    LAST,
    PICKING,
    POINTERS,
    PROPERTIES,
    SINGULAR,
    STAND_INS,
    STANDS_FOR_A_VERB,
    VAGUE,
    count_picked,
    place_in_list,
    term,
)
from corefer.mentions.attributes import SemanticClass
from corefer.standalone.blocks import COLUMNS, Kind
from corefer.standalone.candidates import Candidate, Shape
from corefer.standalone.excerpt import Role
from corefer.standalone.phrases import NOUNS, core, determiner, with_determiner
from corefer.standalone.reading import Reading
from corefer.text.quotes import quotations

_INSIDE_A_PHRASE = ("det", "amod", "compound", "nummod", "nmod:poss", "case", "cc", "mark", "punct")
_NEVER_FOLLOWED = ("PUNCT", "PART", "INTJ")


def allowed_edits(reading: Reading, candidates: Sequence[Candidate]) -> Mask:
    """The question's words × candidates × (replace, insert, frame)."""
    document, excerpt = reading.document, reading.excerpt
    asked = {term(document.lower[word]) for word in excerpt.question}
    is_new = [candidate.is_phrase and not candidate.terms <= asked for candidate in candidates]
    is_insertable = np.logical_and(is_new, [candidate.shapes != {Shape.RUN} for candidate in candidates])
    are_several = np.array([candidate.is_several(document) for candidate in candidates], np.bool_)
    is_place = [len(c.pieces) == 1 and excerpt.passage_of[c.head].role == Role.ASKER for c in candidates]
    allowed = np.zeros((len(excerpt.question), len(candidates), 3), np.bool_)
    quoted = {word for start, end in quotations(document) for word in range(start, end - 1)}
    for row, word in zip(allowed, excerpt.question, strict=True):
        if word in quoted or excerpt.passage_of[word].kind == Kind.CODE:
            continue
        if may_be_replaced(document, word):
            row[:, 0] = np.logical_and(is_new, _stand_for(document, word, candidates))
        row[:, 1] = np.logical_and(is_insertable, may_be_followed(document, word))
        if document.lower[word - (document.lower[word] in STAND_INS)] == CHOOSING:
            row[:, 1] &= are_several
        row[:, 2] = is_place
    return allowed


def _stand_for(document: Document, anchor: int, candidates: Sequence[Candidate]) -> list[bool]:
    """Which candidates can take the place of the anchor's phrase, and lose nothing that it says."""
    forms = [document.lower[word] for word in replaced_words(document, anchor)]
    place = place_in_list(forms)
    kept = {term(form) for form in forms if form not in PICKING} - {term(document.lower[anchor]), ""}
    count = count_picked(forms)
    is_picked = [is_at(candidate, place) and len(candidate.pieces) == count for candidate in candidates]
    is_singular = document.lower[anchor] in SINGULAR or document.fine_tags[anchor] == "NN"
    only_picks = document.lower[anchor] in STAND_INS or bool(place)

    def fits(candidate: Candidate, picked: bool) -> bool:
        if candidate.is_bare_verb(document):
            return document.lower[anchor] in SINGULAR and document.lower[anchor - 1] == STANDS_FOR_A_VERB
        if is_singular and len(candidate.pieces) > 1:
            return False
        if candidate.shapes == {Shape.RUN} or count > 1:
            return picked
        if any(is_picked):
            return picked or (bool(kept) and kept <= candidate.terms)
        return only_picks or kept <= candidate.terms

    return list(map(fits, candidates, is_picked))


def is_at(candidate: Candidate, place: int) -> bool:
    """`place` is as `place_in_list` gives it."""
    return candidate.number == (candidate.out_of if place == LAST else place) > 0


def may_be_replaced(document: Document, word: int) -> bool:
    form, opener = document.lower[word], determiner(document, word)
    if word in document.code or word in document.verbatim:
        return False
    if form in POINTERS:
        return document.relations[word] != "det"
    if opener is not None and document.lower[opener] in VAGUE and form not in STAND_INS:
        return False
    is_nominal = document.tags[word] in NOUNS or form in STAND_INS or place_in_list([form]) != 0
    return is_nominal and not _leads_on(document, word, "amod", "compound", "nummod")


def may_be_followed(document: Document, word: int) -> bool:
    if document.tags[word] in _NEVER_FOLLOWED or document.fine_tags[word] == "WRB":
        return False
    is_last = all(tag == "PUNCT" for tag in document.tags[word + 1 :])
    return is_last or not _leads_on(document, word, *_INSIDE_A_PHRASE)


def _leads_on(document: Document, word: int, *relations: str) -> bool:
    return document.heads[word] > word and document.relations[word] in relations


def replaced_words(document: Document, anchor: int) -> range:
    """Those of the question that give way to a phrase."""
    if document.lower[anchor] in POINTERS:
        return range(anchor, anchor + 1)
    if document.tags[anchor] == "NUM" and place_in_list(document.lower[max(anchor - 1, 0) : anchor + 1]):
        return range(min(with_determiner(document, anchor).start, max(anchor - 1, 0)), anchor + 1)  # "number 2"
    words = with_determiner(document, anchor)
    is_counted = count_picked(document.lower[words.stop - 1 : words.stop + 1]) > 1  # "the first two"
    return range(words.start, words.stop + is_counted)


def sentence_around(reading: Reading, word: int) -> range:
    start, end = reading.document.sentences[reading.document.sentence_of[word]]
    passage = reading.excerpt.passage_of[word]
    return range(max(start, passage.start), min(end, passage.end))


def displaced_words(document: Document, candidate: Candidate, fragment_start: int) -> range:
    """Those of an earlier question that give way to a fragment: with the preposition, if the fragment has one."""
    ((words, head),) = candidate.pieces
    if words and words.start == core(document, head).start:
        words = range(with_determiner(document, head).start, words.stop)
    follows_a_preposition = bool(words) and words.start > 0 and document.tags[words.start - 1] == "ADP"
    return range(words.start - (follows_a_preposition and document.tags[fragment_start] == "ADP"), words.stop)


def takes_fragment(reading: Reading, candidate: Candidate, start: int) -> bool:
    """Whether the question's words from `start` on can stand in the candidate's place."""
    document = reading.document
    if len(candidate.pieces) > 1 or reading.excerpt.passage_of[candidate.head].message != _last_asked(reading):
        return False
    gone = displaced_words(document, candidate, start)
    classes = [class_of(reading, words) for words in (gone, range(start, len(document.words)))]
    if all(classes) and classes.count(SemanticClass.TIME) == 1:
        return False
    if place_in_list(document.lower[start:]) and document.lower[-1 - (document.tags[-1] == "PUNCT")] in STAND_INS:
        # An item of a list takes the place of another, or of a name.
        return bool(gone) and (document.tags[candidate.head] in ("PROPN", "PRON") or picks_an_item(document, gone))
    # "From Rome" and then "from Pisa" do not add up, though "in Rome" and "in May" do.
    is_added = not gone or (document.lower[gone.start] != document.lower[start] and classes[1] != SemanticClass.TIME)
    return not (is_added and _has_preposition(reading, candidate.head, document.lower[start]))


def takes_another_item(reading: Reading, candidate: Candidate, start: int) -> bool:
    """*And the third?* after a question about *the second* can mean nothing else."""
    document, fragment = reading.document, range(start, len(reading.document.words))
    says_no_more = all(form in STAND_INS or place_in_list([form]) or not term(form) for form in document.lower[start:])
    if not (says_no_more and picks_an_item(document, fragment) and takes_fragment(reading, candidate, start)):
        return False
    return picks_an_item(document, displaced_words(document, candidate, start))


def picks_an_item(document: Document, words: range) -> bool:
    return place_in_list(document.lower[words.start : words.stop]) != 0


def is_overruled(reading: Reading, candidate: Candidate) -> bool:
    """The question has its own phrase for a part of the action: *wash it at home*, and then *do that at work*."""
    document, marks = reading.document, set[str]()
    if candidate.is_bare_verb(document):
        marks = {document.lower[word] for word in candidate.pieces[0].words if document.relations[word] == "case"}
    return any(_has_preposition(reading, reading.excerpt.question[-1], mark) for mark in marks)


def heads_a_property(reading: Reading, candidate: Candidate) -> bool:
    """*Price* is no item where a table's corner says what its rows are, as *Plan* does and *Feature* does not."""
    excerpt, passage = reading.excerpt, reading.excerpt.passage_of[candidate.head]
    if not passage.series.startswith(COLUMNS):
        return False
    first = next(own for own in excerpt.passages if (own.message, own.series) == (passage.message, passage.series))
    corner = excerpt.passage_of[first.start - 1]
    is_corner = corner.kind == Kind.CELL and corner.message == passage.message
    return is_corner and PROPERTIES.isdisjoint(map(term, reading.document.lower[corner.start : corner.end]))


def _last_asked(reading: Reading) -> int:
    """The asker's latest message that is no fragment itself, since it has a verb."""
    passages, tags = reading.excerpt.passage_of[: reading.excerpt.question.start], reading.document.tags
    asked = [(passage.message, tags[word]) for word, passage in enumerate(passages) if passage.role == Role.ASKER]
    whole = [message for message, tag in asked if tag in ("VERB", "AUX")]
    return max(whole or [message for message, _ in asked], default=0)


def class_of(reading: Reading, words: range) -> int:
    """That of the first mention whose head is among the words."""
    links = reading.links
    classes = (kind for head, kind in zip(links.spans[:, 2], links.attributes[:, -1], strict=True) if head in words)
    return int(next(classes, SemanticClass.UNKNOWN))


def _has_preposition(reading: Reading, word: int, form: str) -> bool:
    document = reading.document
    return any(
        document.lower[other] == form and document.relations[other] == "case"
        for other in sentence_around(reading, word)
    )
