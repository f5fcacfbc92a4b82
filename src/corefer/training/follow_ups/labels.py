"""What a rewrite did to its question, in the head's own terms: found by aligning the two."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from corefer.core.document import Floats, Ints, Mask
from corefer.languages.en.follow_ups import (
    ARTICLE,
    JOINERS,
    OPENERS,
    POINTERS,
    SAME_AS_BESIDES,
    STAND_INS,
    place_in_list,
    term,
)
from corefer.languages.language import language_for
from corefer.standalone.candidates import Candidate
from corefer.standalone.choosing import TAKE_NO_JOINER
from corefer.standalone.head import FRAME, INSERT, INSIDE, REPLACE
from corefer.standalone.phrases import NOUNS, determiner
from corefer.standalone.places import displaced_words, may_be_followed, may_be_replaced, replaced_words, sentence_around
from corefer.standalone.reading import Reading
from corefer.text.words import split_words

UNKNOWN = -1
_LEAST_MATCH = 0.5  # F1 between a candidate's terms and those that the rewrite brought in
_LONGEST_OPENER = 5  # words before the fragment of *what about X?*


@dataclass
class Labels:
    """Q counts the question's words, C the candidates and W all words."""

    edits: Mask  # Q × C × (replace, insert, frame): any one of each choice is right
    forms: Ints  # Q: of the edit at each word
    unfound: Mask  # Q: the word stands for something that is no candidate
    unsure: Mask  # Q: the rewrite dropped the word, and nothing is known to stand for it
    due: Floats  # W
    insertion_unfound: bool = False
    fragment_start: int = UNKNOWN
    dependent: bool = False

    @property
    def is_complete(self) -> bool:
        """The head can make all of the rewrite's changes."""
        return not (self.unfound.any() or self.insertion_unfound)


class _Brought(NamedTuple):
    words: Sequence[str]
    gone: range  # the words of the question that they take the place of; if none, where they stand


def labels_of(reading: Reading, candidates: Sequence[Candidate], allowed: Mask, rewrite: str) -> Labels:
    return _Aligner(reading, candidates, allowed, rewrite).labels()


def _unpunctuated(words: Sequence[str]) -> list[str]:
    return [word for word in words if any(map(str.isalnum, word))]


class _Aligner:
    def __init__(self, reading: Reading, candidates: Sequence[Candidate], allowed: Mask, rewrite: str) -> None:
        self._reading, self._document, self._question = reading, reading.document, reading.excerpt.question
        self._candidates, self._allowed = candidates, allowed
        self._rewrite = split_words(rewrite, language_for("en")).lower
        self._asked = {term(self._document.lower[word]) for word in self._question} | {""}
        new, count = set(map(term, self._rewrite)) - self._asked, len(self._question)
        self._labels = Labels(
            edits=np.zeros_like(allowed),
            forms=np.full(count, UNKNOWN),
            unfound=np.zeros(count, np.bool_),
            unsure=np.zeros(count, np.bool_),
            due=np.array([term(form) in new for form in self._document.lower], np.float32),
            dependent=bool(new),
        )

    def labels(self) -> Labels:
        if self._labels.dependent and not self._frame():
            self._edits()
        return self._labels

    def _frame(self) -> bool:
        """Whether the rewrite is an earlier question with the end of this one in it."""
        lower, labels, rewrite = self._document.lower, self._labels, _unpunctuated(self._rewrite)
        for start in self._question[: _LONGEST_OPENER + 1]:
            opener, fragment = _unpunctuated(lower[self._question.start : start]), _unpunctuated(lower[start:])
            is_kept_whole = rewrite[: len(opener + fragment)] == opener + fragment and bool(opener)
            if not fragment or not OPENERS.issuperset(opener) or is_kept_whole:
                break
            if not lower[start][0].isalnum():
                continue
            for column in np.flatnonzero(self._allowed[:, :, FRAME].any(0)).tolist():
                candidate = self._candidates[column]
                sentence, gone = (
                    sentence_around(self._reading, candidate.head),
                    displaced_words(self._document, candidate, start),
                )
                before, after = (
                    _unpunctuated(lower[sentence.start : gone.start]),
                    _unpunctuated(lower[gone.stop : sentence.stop]),
                )
                for form, joiner in enumerate(JOINERS if not gone else JOINERS[:1]):
                    if len(before + after) > 1 and [*before, *joiner.split(), *fragment, *after] == rewrite:
                        labels.edits[start - self._question.start :, column, FRAME] = True
                        labels.forms[:], labels.fragment_start = form, start - self._question.start
            if labels.fragment_start != UNKNOWN:
                return True
        return False

    def _differences(self) -> Iterator[_Brought]:
        first = self._question.start
        matcher = SequenceMatcher(None, self._document.lower[first:], self._rewrite, autojunk=False)
        changes: list[tuple[int, int, int, int]] = []
        for kind, start, end, low, high in matcher.get_opcodes():
            if kind != "equal":
                # An article that happens to match does not part two changes.
                if changes and self._rewrite[changes[-1][3] : low] == [ARTICLE] and end > start:
                    start, _, low, _ = changes.pop()
                changes.append((start, end, low, high))
        return (
            _Brought(self._rewrite[low:high], range(first + start, first + end)) for start, end, low, high in changes
        )

    def _edits(self) -> None:
        differences = list(self._differences())
        brought = [part for part in differences if set(map(term, part.words)) - self._asked]
        kept = set(self._rewrite)
        lost = [word for part in differences if part not in brought for word in part.gone]
        lost = [
            word
            for word in lost
            if self._document.lower[word] in POINTERS - kept and may_be_replaced(self._document, word)
        ]
        for part in brought:
            terms = set(map(term, part.words)) - self._asked
            anchor = self._replaced(part)
            if anchor is None and len(lost) == len(brought) == 1:
                anchor = lost.pop()
            if anchor is None:
                self._insertion(part, terms)
            else:
                self._replacement(part, terms, anchor)
        self._labels.unsure[[word - self._question.start for word in lost]] = True

    def _replaced(self, part: _Brought) -> int | None:
        document = self._document
        anchors = [word for word in part.gone if may_be_replaced(document, word)]
        pointers = [word for word in anchors if document.lower[word] in POINTERS]
        if pointers or anchors:
            return pointers[0] if pointers else anchors[-1]
        # "that year" may become "the year 1990", and "the second plan" "the Pro plan".
        for word in part.gone:
            if (document.lower[word] in POINTERS or place_in_list([document.lower[word]])) and document.heads[
                word
            ] in self._question:
                return document.heads[word] if may_be_replaced(document, document.heads[word]) else None
        return None

    def _best(self, terms: set[str], kind: int, anchor: int | None = None) -> list[int]:
        """The candidates that match best, and of them those that bring least of the question's own words again."""
        usable = self._allowed[anchor - self._question.start, :, kind] if anchor else self._allowed[:, :, kind].any(0)
        own = {term(self._document.lower[word]) for word in replaced_words(self._document, anchor)} if anchor else set()
        own &= set(map(term, self._rewrite))
        matches = np.zeros(len(self._candidates))
        for column in np.flatnonzero(usable).tolist():
            all_terms = self._candidates[column].terms
            new = all_terms - self._asked
            matches[column] = 2 * len(new & terms) / (len(new) + len(terms)) - 0.01 * len(
                (all_terms - new) ^ (own - {""})
            )
            matches[column] += 0.001 * (
                len(self._candidates[column].pieces) > 1
            )  # "A and B" reads better than "A or B"
        best = matches.max(initial=0)
        return np.flatnonzero(matches > best - 1e-6).tolist() if best >= _LEAST_MATCH - 0.03 else []

    def _replacement(self, part: _Brought, terms: set[str], anchor: int) -> None:
        row, labels, document = anchor - self._question.start, self._labels, self._document
        best = self._best(terms, REPLACE, anchor)
        labels.edits[row, best, REPLACE], labels.unfound[row] = True, not best
        modifiers = [word for word in replaced_words(document, anchor) if word != anchor and term(document.lower[word])]
        keeps_modifiers = document.lower[anchor] in STAND_INS and any(
            document.lower[word] in self._rewrite for word in modifiers
        )
        labels.forms[row] = INSIDE if keeps_modifiers else max(_joiner(part.words), 0)
        if best and (rest := terms - self._candidates[best[0]].terms):
            exact = [column for column in self._best(rest, INSERT) if self._candidates[column].terms == rest]
            labels.edits[:, exact, INSERT] = True

    def _insertion(self, part: _Brought, terms: set[str]) -> None:
        document, labels, first = self._document, self._labels, self._question.start
        compares = not {"JJR", "RBR"}.isdisjoint(document.fine_tags[first:])
        joiner, anchor = _joiner(part.words, compares), part.gone.start - 1
        noun = self._noun_after(part.gone.stop) if joiner == UNKNOWN else None
        for named in (
            [anchor] if noun is None else [noun, anchor]
        ):  # "the war" becomes "the Cold War" or "the war of 1812"
            if named in self._question and document.tags[named] in NOUNS and may_be_replaced(document, named):
                best = self._best(terms, REPLACE, named)
                is_apposed = noun is None and joiner == UNKNOWN and determiner(document, named) is not None
                if best and (is_apposed or term(document.lower[named]) in self._candidates[best[0]].terms):
                    labels.edits[named - first, best, REPLACE], labels.forms[named - first] = True, 0
                    return
        if noun is not None:
            anchor, joiner = noun, JOINERS.index("of") if part.words[-1][0] == "'" or part.gone else INSIDE
        elif anchor < first or (joiner > 0 and document.tags[anchor] == "PUNCT"):
            anchor = max((word for word in self._question if document.tags[word] != "PUNCT"), default=first)
        best = self._best(terms, INSERT)
        labels.insertion_unfound |= not best
        if not may_be_followed(document, anchor):
            labels.edits[:, best, INSERT] = True
            return
        labels.edits[anchor - first, best, INSERT] = True
        is_bare = joiner == UNKNOWN and document.tags[anchor] in TAKE_NO_JOINER and part.gone.start > first
        labels.forms[anchor - first] = 0 if is_bare else joiner

    def _noun_after(self, word: int) -> int | None:
        """The head of the phrase that a modifier before this word would belong to."""
        document = self._document
        if word not in self._question or document.tags[word] not in (*NOUNS, "ADJ"):
            return None
        while document.relations[word] in ("amod", "compound", "nummod") and document.heads[word] > word:
            word = document.heads[word]
        return word if document.tags[word] in NOUNS else None


def _joiner(words: Sequence[str], compares: bool = False) -> int:
    """*Than* follows a comparative, or else *other*."""
    opening = _unpunctuated(words)[:2]
    if not SAME_AS_BESIDES.isdisjoint(opening) or (opening[0] == "than" and not compares):
        return JOINERS.index("besides")
    return JOINERS.index(opening[0]) if opening[0] in JOINERS else UNKNOWN
