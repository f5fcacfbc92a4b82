"""What one speaker says at one go: a quotation, or several with only a tag or a gesture between them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from corefer.core.document import Ints, Mask, Span
from corefer.mentions.speech.tags import FULL_STOPS, NOBODY, PAUSES, SUBJECTS, Tag, TagReader
from corefer.mentions.table import Mentions
from corefer.text.quotes import quotations

_ENDINGS = FULL_STOPS | PAUSES | frozenset("!?;…！？") | {"..."}
_OUTCRIES = frozenset("!?")
_LEAST_FRAGMENT = 4  # words; a shorter piece of a sentence is a term, unless it has a verb and its subject
_LEAST_UNREPORTED = 9  # the same, with no verb of speaking
_LONGEST_GESTURE = 60  # words of narration, after which anyone may speak
_CONTENT = ("NOUN", "PROPN", "ADJ", "VERB", "ADV", "PRON", "AUX")


class Utterance(NamedTuple):
    quotations: list[Span]  # in words, with their marks
    tags: list[Tag]

    @property
    def start(self) -> int:
        return self.quotations[0][0]

    @property
    def end(self) -> int:
        return self.quotations[-1][1]

    @property
    def speaker(self) -> int:
        """The mention that a tag gives, or `NOBODY`."""
        return next((tag.speaker for tag in self.tags if tag.speaker != NOBODY), NOBODY)

    @property
    def addressee(self) -> int:
        return next((tag.addressee for tag in self.tags if tag.addressee != NOBODY), NOBODY)


def utterances(m: Mentions) -> list[Utterance]:
    """Titles, terms and scare quotes are in none."""
    if "utterances" not in m.cache:
        m.cache["utterances"] = _Reader(m).read()
    return m.cache["utterances"]


def utterance_of(m: Mentions) -> Ints:
    """For each mention, the place of the utterance whose own words hold it, or -1."""
    if "utterance of" not in m.cache:
        of_word = np.full(len(m.document.words), -1)
        for number, utterance in enumerate(utterances(m)):
            for start, end in utterance.quotations:
                of_word[start:end] = number
        m.cache["utterance of"] = of_word[m.head]
    return m.cache["utterance of"]


def says_i(m: Mentions) -> Mask:
    return m.is_pronoun & (m.person == 1) & m.is_singular


def says_you(m: Mentions) -> Mask:
    return m.is_pronoun & (m.person == 2)


def is_vocative(m: Mentions) -> Mask:
    """A person whom a quotation calls: marks set the mention off, and the tree gives it no other role."""
    if "vocative" not in m.cache:
        is_mark = np.array([not word[:1].isalnum() for word in m.document.words] + [True])
        set_off = is_mark[m.start - 1] & is_mark[m.end] & m.has_relation("root", "appos", "parataxis", "discourse")
        called = m.has_relation("vocative") | set_off
        m.cache["vocative"] = called & (m.quote > 0) & m.is_person & ~m.is_pronoun
    return m.cache["vocative"]


class _Reader:
    def __init__(self, mentions: Mentions) -> None:
        self._m, self._document = mentions, mentions.document
        self._tags = TagReader(mentions)
        self._paragraphs = sorted({0, *self._document.paragraph_starts, len(self._document.words)})

    def read(self) -> list[Utterance]:
        found: list[Utterance] = []
        for quote, before, after in self._tagged(quotations(self._document)):
            last = found[-1] if found else None
            if last and before and last.tags and before.verb == last.tags[-1].verb:
                before = None  # "Well," said Ann, "go."
                if self._document.words[quote[0] - 1] == "," and after and self._opens_sentence(after):
                    after = None  # "Well," said Ann, "if--" Tom interrupted her.
            resumes = last is not None and self._is_broken_off(last, quote)
            if not (resumes or self._is_speech(quote, before, after)):
                continue
            tags = [tag for tag in (before, after) if tag][-1:]
            if last and self._goes_on(last, quote, tags, resumes):
                last.quotations.append(quote)
                last.tags.extend(tags)
            else:
                found.append(Utterance([quote], tags))
        return found

    def _opens_sentence(self, tag: Tag) -> bool:
        words, first = self._document.words, tag.words[0]
        return words[first][:1].isupper() and words[first - 2] != ","

    def _paragraph(self, word: int) -> Span:
        place = bisect_right(self._paragraphs, word)
        return self._paragraphs[place - 1], self._paragraphs[place]

    def _tagged(self, quotes: Sequence[Span]) -> Iterator[tuple[Span, Tag | None, Tag | None]]:
        """Each quotation with the tags before and after it. One that ends in a colon may end the paragraph before."""
        words = self._document.words
        for number, (start, end) in enumerate(quotes):
            low, high = self._paragraph(start)
            if low == start > 0 and words[start - 1] in PAUSES:
                low = self._paragraph(start - 1)[0]
            low = max(low, quotes[number - 1][1]) if number else low
            high = min(high, quotes[number + 1][0]) if number + 1 < len(quotes) else high
            quote, bounds = (start, end), (low, high)
            yield quote, self._tags.before(quote, bounds), self._tags.after(quote, bounds)

    def _is_broken_off(self, last: Utterance, quote: Span) -> bool:
        """The sentence of the last utterance goes on in this quotation."""
        document, start = self._document, quote[0]
        same_sentence = document.sentence_of[min(last.end, start - 1)] == document.sentence_of[start - 1]
        inner = range(start + 1, quote[1] - 1)
        is_more = document.words[start - 1] in _ENDINGS - FULL_STOPS or self._is_phrase(inner, _LEAST_FRAGMENT)
        return bool(same_sentence) and is_more and self._follows(last, start)

    def _follows(self, last: Utterance, start: int) -> bool:
        return last.end < start <= last.end + _LONGEST_GESTURE and self._paragraph(start)[0] < last.end

    def _is_speech(self, quote: Span, before: Tag | None, after: Tag | None) -> bool:
        document, (start, end) = self._document, quote
        words, inner = document.words, range(start + 1, end - (not document.words[end - 1][:1].isalnum()))
        if not any(words[word][:1].isalnum() for word in inner):
            return False
        stands_free = start == self._paragraph(start)[0] or not words[start - 1][:1].isalnum()
        last_word = max(word for word in inner if words[word][:1].isalnum())
        endings = {word[-1] for word in words[last_word : end + 1]} & _ENDINGS
        is_complete = bool(endings) or end == self._paragraph(start)[1]
        if after and self._tags.reports(after.verb) and (stands_free or self._is_clause(inner)):
            return True
        if before and (words[start - 1] in PAUSES or self._is_reported(inner, before)):
            return not self._is_title(inner) or start - before.verb <= 2 or bool(endings & _OUTCRIES)
        if self._is_phrase(inner, _LEAST_UNREPORTED) and words[start + 1].islower():
            return True
        if not is_complete or words[start - 1] == "(":
            return False
        if not stands_free:
            return not words[start + 1].islower() and self._is_clause(inner)
        opens_sentence = start == self._paragraph(start)[0] or words[start - 1] not in PAUSES
        if self._is_title(inner):
            return opens_sentence and bool(after or endings - {","})
        return opens_sentence or bool(after) or not words[start + 1].islower()

    def _is_reported(self, inner: range, tag: Tag) -> bool:
        """Of words that a tag leads into without a pause: *Ann said the plan "will not work"*."""
        document = self._document
        if document.lower[tag.verb] in self._m.language.words.naming_verbs:
            return self._is_clause(inner)
        follows_verb = inner.start - 2 == tag.verb and not document.words[inner.start].islower()
        return follows_verb or self._is_clause(inner) or self._is_phrase(inner, _LEAST_FRAGMENT)

    def _is_phrase(self, inner: range, least: int) -> bool:
        return sum(self._document.tags[word] != "PUNCT" for word in inner) >= least and not self._is_title(inner)

    def _is_clause(self, inner: range) -> bool:
        relations, heads = self._document.relations, self._document.heads
        return any(relations[word] in SUBJECTS and heads[word] in inner for word in inner) and not self._is_title(inner)

    def _is_title(self, inner: range) -> bool:
        """Each word that counts has a capital."""
        document = self._document
        content = [document.words[word] for word in inner if document.tags[word] in _CONTENT]
        return bool(content) and all(word.istitle() for word in content)

    def _goes_on(self, last: Utterance, quote: Span, tags: Sequence[Tag], resumes: bool) -> bool:
        """Whether the last speaker still has the word."""
        m, words, start = self._m, self._document.words, quote[0]
        if tags and last.tags:
            speakers = tags[0].speaker, last.speaker
            return NOBODY not in speakers and m.form[speakers[0]] == m.form[speakers[1]] and self._follows(last, start)
        if start == last.end:  # a speech of several paragraphs leaves each but its last open
            return start == self._paragraph(start)[0] and _is_left_open(words[last.end - 1])
        if resumes or not self._follows(last, start):
            return resumes
        narration_starts = last.tags[-1].words[1] if last.tags and last.tags[-1].verb >= last.end else last.end
        return not tags and not self._has_actor(narration_starts, start)

    def _has_actor(self, start: int, end: int) -> bool:
        """Someone does something in these words, and so may be the next to speak."""
        m = self._m
        rows = m.starting_in(start, end)
        return bool((m.has_relation("nsubj")[rows] & (m.is_person[rows] | m.is_he_or_she[rows])).any())


def _is_left_open(last_word: str) -> bool:
    return last_word in _ENDINGS or last_word[:1].isalnum()
