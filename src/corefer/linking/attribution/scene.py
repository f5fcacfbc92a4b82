"""What the head for speakers reads: for each utterance, the characters about it and where each was last seen.

Stored heads depend on these values and their order.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from corefer.core.document import Floats, Ints, Mask
from corefer.mentions.attributes import Gender, SemanticClass
from corefer.mentions.gender_signs import GenderSign
from corefer.mentions.speech.tags import NOBODY
from corefer.mentions.speech.utterances import Utterance, is_vocative
from corefer.mentions.table import Mentions

PLACES = 12  # for each utterance. The first stands for nobody, and each other for a character
NEIGHBOURS = (-3, -2, -1, 1, 2, 3)  # utterances
_REACH = 1500  # words
_NEAR = 300
_FAR = 10**7


class Role(IntEnum):
    SPEAKER = 0  # in a tag
    SUBJECT = 1
    NARRATED = 2
    ADDRESSEE = 3  # in a tag
    CALLED = 4
    SPOKEN_OF = 5


_STRETCH = np.array([1, 3, 5, 2, 3, 12])  # by role: what a word of distance counts when candidates are chosen


class Scene(NamedTuple):
    """Utterances × `PLACES`, and further axes where a comment gives them."""

    characters: Ints  # chains, or `NOBODY`
    nearest: Ints  # the mention that stands for each, or `NOBODY`
    features: Floats  # × features
    allowed: Mask  # only its speaker's place, if the utterance has a tag
    neighbours: Ints  # × `NEIGHBOURS`: that character's cell there, counted through the whole table from 1; or 0

    @property
    def inputs(self) -> dict[str, np.ndarray]:
        """Those of the head's graph."""
        return {"features": self.features, "allowed": self.allowed, "neighbours": self.neighbours}


def is_quoted_party(m: Mentions) -> Mask:
    """*I*, *we* and *you* in a quotation."""
    return m.is_pronoun & (m.person < 3) & (m.quote > 0)


def shown_genders(m: Mentions) -> tuple[Mask, Mask]:
    """The mentions that are masculine, and those that are feminine, if only by a given name."""
    masculine = np.isin(m.gender_sign, (GenderSign.MASCULINE_NAME, GenderSign.MASCULINE_WORD))
    feminine = np.isin(m.gender_sign, (GenderSign.FEMININE_NAME, GenderSign.FEMININE_WORD))
    return masculine | (m.gender == Gender.MASCULINE), feminine | (m.gender == Gender.FEMININE)


class _Sightings:
    """Some mentions, to be looked up by their chain and a word."""

    def __init__(self, rows: Ints, chain: Ints, word: Ints) -> None:
        codes = chain[rows] * _FAR + word[rows]
        order = np.argsort(codes, kind="stable")
        self._codes = np.concatenate([[-2 * _FAR], codes[order], [np.iinfo(np.int64).max]])
        self._rows = np.concatenate([[NOBODY], rows[order], [NOBODY]])

    def nearest(self, chains: Ints, words: Ints, *, before: bool) -> Ints:
        """The last mention before each word, or the first from it on."""
        places = np.searchsorted(self._codes, chains * _FAR + words) - before
        return np.where(self._codes[places] // _FAR == chains, self._rows[places], NOBODY)

    def count(self, chains: Ints, starts: Ints, ends: Ints) -> Ints:
        low, high = (np.searchsorted(self._codes, chains * _FAR + np.maximum(words, 0)) for words in (starts, ends))
        return high - low


class Stage:
    """`chain` leaves each quoted party alone. Training hides the tags of some utterances, with all their words."""

    def __init__(self, m: Mentions, chain: Ints, utterances: Sequence[Utterance], hidden: Mask | None = None) -> None:
        self._m, self._chain = m, chain
        is_shown = np.ones(len(m.document.words), np.bool_)
        self._utterances = list(utterances)
        self._hidden = np.zeros(len(utterances), np.bool_) if hidden is None else hidden
        for number in np.flatnonzero(self._hidden).tolist():
            for tag in utterances[number].tags:
                is_shown[slice(*tag.words)] = False
            self._utterances[number] = utterances[number]._replace(tags=[])
        self._shown_before = np.concatenate([[0], np.cumsum(is_shown)])
        self._word = self._shown_before[m.head]
        self._first, self._last = np.array([(one.start, one.end - 1) for one in utterances]).T
        self._start, self._end = self._shown_before[self._first], self._shown_before[self._last + 1]
        self._speaker = np.array([one.speaker for one in self._utterances])
        self._role = self._roles()
        self._is_shown = is_shown[m.head] & ~is_quoted_party(m)
        self._cast = np.flatnonzero(self._is_shown & self._may_speak())
        self._by_role = [self._sightings(self._role == role) for role in Role]

    def _roles(self) -> Ints:
        m = self._m
        kinds = [is_vocative(m), m.quote > 0, m.has_relation("nsubj")]
        role = np.select(kinds, [Role.CALLED, Role.SPOKEN_OF, Role.SUBJECT], Role.NARRATED)
        for tag in (tag for one in self._utterances for tag in one.tags):
            role[[tag.addressee] if tag.addressee != NOBODY else []] = Role.ADDRESSEE
            role[[tag.speaker] if tag.speaker != NOBODY else []] = Role.SPEAKER
        return role

    def _in_chain(self, holds: Mask) -> Ints:
        """By chain: how many of its shown mentions it holds for."""
        return np.bincount(self._chain[holds & self._is_shown], minlength=len(self._m))

    def _may_speak(self) -> Mask:
        m = self._m
        is_someone = (m.is_person & ~m.is_plural) | m.is_he_or_she | (self._role == Role.SPEAKER)
        is_present = (m.quote == 0) | m.is_name
        return ((self._in_chain(is_someone) > 0) & (self._in_chain(is_present) > 0))[self._chain]

    def _sightings(self, holds: Mask) -> _Sightings:
        return _Sightings(self._cast[holds[self._cast]], self._chain, self._word)

    def _characters(self) -> Ints:
        """Those that were seen nearest, where a tag is seen from further off than a passing mention."""
        cast = self._cast[np.argsort(self._word[self._cast], kind="stable")]
        words, chains, stretch = self._word[cast], self._chain[cast], _STRETCH[self._role[cast]]
        found = np.full((len(self._start), PLACES), NOBODY)
        for row, start, end, speaker in zip(found, self._start, self._end, self._speaker, strict=True):
            near = slice(*np.searchsorted(words, (start - _REACH, end + _REACH)))
            distance = np.maximum(np.maximum(start - words[near], 2 * (words[near] - end)), 0) + 20
            ranked = chains[near][np.argsort(distance * stretch[near], kind="stable")].tolist()
            tagged = [int(self._chain[speaker])] if speaker != NOBODY else []
            best = list(dict.fromkeys(tagged + ranked))[: PLACES - 1]
            row[1 : len(best) + 1] = best
        return found

    def scene(self) -> Scene:
        characters = self._characters()
        columns = [*self._of_utterances(), *self._of_characters(characters), *self._of_sightings(characters)]
        features = np.stack([np.broadcast_to(column, characters.shape) for column in columns], 2, dtype=np.float32)
        allowed = (characters != NOBODY) | (np.arange(PLACES) == 0)
        is_tagged = np.array([bool(one.tags) for one in self._utterances])
        allowed[is_tagged] = np.arange(PLACES) == (self._speaker[is_tagged] != NOBODY)[:, None]
        nearest = self._nearest(characters)
        return Scene(characters, nearest, features, allowed, _neighbours(characters))

    def _paragraph(self, words: Ints) -> Ints:
        return np.searchsorted(sorted(self._m.document.paragraph_starts), words, side="right")

    def _holds(self, mentions: Mask) -> Mask:
        """For each utterance, whether it has such a mention."""
        heads = np.sort(self._m.head[mentions & (self._m.quote > 0)])
        return np.diff(np.searchsorted(heads, np.stack([self._first, self._last])), axis=0)[0] > 0

    def _of_utterances(self) -> Iterator[np.ndarray]:
        m, start, end = self._m, self._start, self._end
        gaps = np.concatenate([[_REACH], start[1:] - end[:-1], [_REACH]])
        first_paragraph, last_paragraph = self._paragraph(self._first), self._paragraph(self._last)
        breaks = np.concatenate([[3], first_paragraph[1:] - last_paragraph[:-1], [3]])
        edges = self._shown_before[[0, *sorted(m.document.paragraph_starts), len(m.document.words)]]
        columns = [
            np.log1p(end - start) / 3,
            start == edges[first_paragraph],
            end == edges[last_paragraph + 1],
            np.array([m.document.words[last - 1] == "?" for last in self._last.tolist()]),
            np.array([bool(one.tags) for one in self._utterances]),
            (self._speaker != NOBODY) & m.is_pronoun[self._speaker],
            self._hidden,  # an author writes a tag where the speaker is less plain, so these follow other odds
            self._holds(m.person == 1),
            self._holds(m.person == 2),
            self._holds(is_vocative(m)),
        ]
        for side in (slice(None, -1), slice(1, None)):
            columns += [np.log1p(gaps[side]) / 3, gaps[side] == 0, *(breaks[side] == count for count in range(3))]
        return (column[:, None] for column in columns)

    def _of_characters(self, characters: Ints) -> Iterator[np.ndarray]:
        m, is_someone = self._m, characters != NOBODY
        masculine, feminine = shown_genders(m)
        size = np.maximum(self._in_chain(np.ones(len(m), np.bool_)), 1)
        yield ~is_someone
        for holds in (
            m.is_name,
            m.person == 1,
            m.is_plural,
            m.is_person,
            m.semantic_class == SemanticClass.ORGANIZATION,
        ):
            yield np.sqrt(self._in_chain(holds) / size)[characters] * is_someone
        gender = np.sign(self._in_chain(masculine) - self._in_chain(feminine))[characters] * is_someone
        called = self._holds(is_vocative(m) & masculine).astype(np.int64) - self._holds(is_vocative(m) & feminine)
        yield gender * called[:, None]

    def _of_sightings(self, characters: Ints) -> Iterator[np.ndarray]:
        start, end = self._start[:, None], self._end[:, None]
        paragraph = self._paragraph(self._m.head)
        sides = (
            (True, start, self._paragraph(self._first)[:, None], np.concatenate([[[0]], end[:-1]])),
            (False, end, self._paragraph(self._last)[:, None], np.concatenate([start[1:], [[_FAR - 1]]])),
        )
        for sightings in self._by_role:
            yield sightings.count(characters, start, end) > 0
            for reach in (_NEAR, _REACH):
                yield np.log1p(sightings.count(characters, start - reach, end + reach)) / 2
            for before, edge, own_paragraph, next_utterance in sides:
                rows = sightings.nearest(characters, edge, before=before)
                distance = np.where(rows == NOBODY, _FAR, np.abs(self._word[rows] - edge))
                paragraphs = np.where(rows == NOBODY, _FAR, np.abs(paragraph[rows] - own_paragraph))
                yield from (8 / (8 + distance), np.exp(-distance / 150), paragraphs == 0, paragraphs == 1)
                yield distance <= np.abs(next_utterance - edge)
                yield (distance == distance.min(1, keepdims=True)) & (distance < _NEAR)

    def _nearest(self, characters: Ints) -> Ints:
        """A mention of the narration if there is one, and an earlier before a later. A tag's pronoun may yet move."""
        found = np.full(characters.shape, NOBODY)
        may_move, is_quoted = self._m.is_he_or_she & (self._role == Role.SPEAKER), self._m.quote > 0
        for sightings in map(self._sightings, (~is_quoted & ~may_move, is_quoted, may_move)):
            for before in (True, False):
                rows = sightings.nearest(characters, self._start[:, None], before=before)
                found = np.where(found == NOBODY, rows, found)
        return found


def _neighbours(characters: Ints) -> Ints:
    count = len(characters)
    found = np.zeros((count, PLACES, len(NEIGHBOURS)), np.int64)
    is_place = (characters != NOBODY) | (np.arange(PLACES) == 0)
    for column, step in enumerate(NEIGHBOURS):
        own = np.arange(max(-step, 0), count - max(step, 0))
        same = (characters[own, :, None] == characters[own + step, None, :]) & is_place[own, :, None]
        found[own, :, column] = ((own + step)[:, None] * PLACES + same.argmax(2) + 1) * same.any(2)
    return found
