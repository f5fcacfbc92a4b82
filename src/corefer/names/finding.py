"""Which words of a text are a proper name, by their spelling alone."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from corefer.core.document import Document, Ints, Span
from corefer.languages.language import Language
from corefer.names.parts import Name, read_name
from corefer.names.vocabulary import vocabulary

NO_NAME = -1
_JOINERS = frozenset("- & . / \" “ ” ' ‘ ’".split())
_GAP = 2  # small words in a row, as in Lord of the Rings
_REACH = 12  # words to either side of the head
_LONGEST_FIRM = 10  # words
_QUOTES = ('""', "“”")


class NameFinder:
    def __init__(self, document: Document, language: Language) -> None:
        lists, self._known = language.words, vocabulary(language)
        self._words, self._lower = document.words, document.lower
        self._between = self._known.particles | _JOINERS | lists.possessive_markers
        self._openers = lists.definite | lists.indefinite | lists.demonstrative | set(language.pronouns)
        self._after_comma = self._known.generations | self._known.legal_forms
        self._spelled, self._sentence_starts = set(document.words), set(document.sentence_starts)

    def spelling(self, start: int, end: int, head: int) -> str:
        """The run of capitalised words and numbers around the head; "" if it is no name."""
        first = self._reach(head, range(head - 1, max(start, head - _REACH) - 1, -1))
        last = self._reach(head, range(head + 1, min(end, head + _REACH + 1)))
        if first < head and self._lower[first] in self._openers and not self._words[first][1:].isupper():
            first += 1
        words = self._words[first : last + 1]
        only_opens_sentence = first == last and first in self._sentence_starts and self._lower[first] in self._spelled
        return "" if only_opens_sentence or not _has_capital(words) else " ".join(words)

    def _reach(self, head: int, outwards: range) -> int:
        reached = head
        for word in outwards:
            spelling, form = self._words[word], self._lower[word]
            if spelling[0].isdigit() or _has_capital([spelling]) or (word < head and form in self._known.titles):
                reached = word
            elif abs(word - reached) > _GAP or not (form in self._between or self._is_comma_in_name(word)):
                break
        return reached

    def _is_comma_in_name(self, word: int) -> bool:
        """*Acme, Inc.*"""
        return self._words[word] == "," and "".join(self._lower[word + 1 : word + 2]).rstrip(".") in self._after_comma


def _has_capital(words: Sequence[str]) -> bool:
    """In the first two letters, for the sake of *iPhone*."""
    return any(word[:2] != word[:2].lower() for word in words)


def find_names(document: Document, language: Language, start: Ints, end: Ints, head: Ints) -> tuple[Ints, list[Name]]:
    """Each mention's place in the list of the distinct names, or `NO_NAME`; and that list."""
    finder, words = NameFinder(document, language), document.words
    numbers: dict[Name, int] = {}
    found = np.full(len(head), NO_NAME, np.int64)
    for row, (first, stop, word) in enumerate(zip(start.tolist(), end.tolist(), head.tolist(), strict=True)):
        may_be_name = first < stop and not words[word].islower() and words[word][:1].isalnum()
        if may_be_name and (spelling := finder.spelling(first, stop, word)):
            found[row] = numbers.setdefault(read_name(spelling, language), len(numbers))
    return found, list(numbers)


def nickname_marks(document: Document, start: int, end: int) -> tuple[int, ...]:
    """The quotation marks of *Ann "Bo" Lee*."""
    for word in range(start + 1, end - 3):
        given, opening, nickname, closing, surname = document.words[word - 1 : word + 4]
        if opening + closing in _QUOTES and all(part[0].isupper() for part in (given, nickname, surname)):
            return word, word + 2
    return ()


def firm_before(document: Document, language: Language, end: int) -> Span | None:
    """A name that ends there in a legal form, as *Norwood Plastics, Inc.* does."""
    run = _firm_words(document, language, range(end - 1, -1, -1))
    return _as_firm(document, language, end - len(run), end)


def firm_after(document: Document, language: Language, start: int) -> Span | None:
    """It ends at its legal form, since the next sentence may open with a capital."""
    run = _firm_words(document, language, range(start, len(document.words)))
    ends = [word + 1 for word in run if document.lower[word] in language.words.company_suffixes]
    return _as_firm(document, language, start, max(ends, default=start))


def _firm_words(document: Document, language: Language, outwards: range) -> list[int]:
    lower, lists = document.lower, language.words
    function_words = lists.prepositions | lists.conjunctions | lists.party_openers

    def in_name(word: int) -> bool:
        if lower[word] == ",":
            return not lists.company_suffixes.isdisjoint(lower[word + 1 : word + 2])
        is_capitalised = document.words[word][:1].isupper() and lower[word] not in function_words
        return is_capitalised or lower[word] in lists.company_suffixes or lower[word] in ("&", "-")

    return list(takewhile(in_name, outwards[:_LONGEST_FIRM]))


def _as_firm(document: Document, language: Language, start: int, end: int) -> Span | None:
    if end - start < 2 or document.lower[end - 1] not in language.words.company_suffixes:
        return None
    crosses_a_break = any(word in document.paragraph_starts for word in range(start + 1, end))
    return (start, end) if document.words[start][:1].isupper() and not crosses_a_break else None
