"""The path from a chat to its last question, standing alone."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from corefer.core.messages import Message
from corefer.core.runtime import Runtime
from corefer.languages.en.follow_ups import only_acknowledges, term
from corefer.languages.language import Language
from corefer.model import Model
from corefer.standalone.candidates import Candidate, candidates_of
from corefer.standalone.choosing import (
    Frame,
    Thresholds,
    carried_over,
    chosen_edits,
    chosen_frame,
    is_unresolved,
    likely_terms,
    passed_over,
)
from corefer.standalone.excerpt import RECENT_MESSAGES, Role
from corefer.standalone.features import Features, features_of
from corefer.standalone.head import Head, Scores
from corefer.standalone.places import displaced_words
from corefer.standalone.pointers import without_empty_pronouns
from corefer.standalone.reading import Reading, read_chat
from corefer.standalone.values import Standalone
from corefer.standalone.writing import Writer
from corefer.text.detection import foreign_parts
from corefer.text.words import split_words

_DETECTED = 1000  # characters of a message
_EARLIER_FRAGMENTS = 2  # each costs a reading


class Completer:
    def __init__(
        self,
        read: Callable[[tuple[Message, ...]], Reading | None],
        head: Callable[[Reading, Features], Scores],
        language: Language,
        least: Thresholds = Thresholds(),  # noqa: B008
    ) -> None:
        self._read, self._head, self._language, self._least = read, head, language, least

    def __call__(self, messages: Sequence[Message]) -> Standalone:
        typed = messages[-1].text
        if only_acknowledges(typed):
            return Standalone(typed, typed)
        # A few words do not tell their language, so the asker's message before them counts too.
        own = [text[:_DETECTED] for speaker, text in messages[-RECENT_MESSAGES:] if speaker == messages[-1].speaker]
        if any(foreign_parts(text, self._language).language for text in (own[-1], " ".join(own[-2:]))):
            return Standalone(typed, typed, unresolved=True)
        return self._completed(messages, displaced=None)

    def _completed(self, messages: Sequence[Message], displaced: frozenset[str] | None) -> Standalone:
        """`displaced` holds the terms that a fragment has just taken the place of, which must not come back."""
        reading = self._read(tuple(messages))
        if reading is None:
            typed = messages[-1].text
            return Standalone(typed, typed, unresolved=displaced is None and any(map(str.isalnum, typed)))
        candidates = candidates_of(reading)
        scores = without_empty_pronouns(reading, candidates, self._head(reading, features_of(reading, candidates)))
        writer = Writer(reading, messages, self._language)
        if displaced is None and (frame := chosen_frame(reading, candidates, scores, self._least)):
            # The earlier question may itself have left something out, so the new one is read in its turn.
            text, added = writer.framed(frame, list(self._earlier_frames(messages, reading, candidates, frame)))
            gone = displaced_words(reading.document, frame.candidate, frame.start)
            terms = frozenset(term(reading.document.lower[word]) for word in gone) - self._terms(text)
            again = self._completed([*messages[:-1], messages[-1]._replace(text=text)], terms)
            return Standalone(again.resolved, again.query, added + again.added, again.unresolved)
        barred = displaced or frozenset()
        edits = chosen_edits(reading, candidates, scores, self._least, barred)
        text, added = writer.edited(edits)
        unresolved = is_unresolved(reading, candidates, scores, edits, self._least, framed=displaced is not None)
        is_complete = not edits and not unresolved
        unwanted = self._terms(text) | barred | passed_over(reading, candidates, edits)
        further = [] if is_complete else likely_terms(reading, scores, unwanted, self._least)
        return Standalone(text, " ".join([text, *(word for word in further if word not in text)]), added, unresolved)

    def _earlier_frames(
        self, messages: Sequence[Message], reading: Reading, candidates: Sequence[Candidate], frame: Frame
    ) -> Iterator[Frame]:
        """Of the fragments since the question that is asked again, newest first."""
        later = reading.excerpt.passage_of[frame.candidate.head : reading.excerpt.question.start]
        _, *since = sorted({passage.message for passage in later if passage.role == Role.ASKER})
        for message in since[::-1][:_EARLIER_FRAGMENTS]:
            if (then := self._read(tuple(messages[: message + 1]))) is not None:
                own = candidates_of(then)
                found = chosen_frame(then, own, self._head(then, features_of(then, own)), self._least)
                if found and (carried := carried_over(found, then, reading, candidates)):
                    yield carried

    def _terms(self, text: str) -> set[str]:
        return set(map(term, split_words(text, self._language).lower))


@cache
def _bundled_head(runtime: Runtime) -> Head:
    return Head(runtime)


def bundled_completer(model: Model) -> Completer:
    """`model` is the default one, on whose encoder and links the head was trained."""
    return Completer(partial(read_chat, model=model), _bundled_head(model.spec.runtime), model.language)
