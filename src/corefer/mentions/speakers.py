"""The speaker of each mention, and the mention that names that speaker."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from corefer.core.document import Document, Ints, Mask, Span
from corefer.languages.language import Language
from corefer.mentions.surface import Surface
from corefer.names import Match, Name, compare, read_name
from corefer.names.parts import PERSON
from corefer.text.quotes import quotations

_REACH = 8  # words between a quotation and the verb that reports it
_UNNAMED = -1


class Speakers(NamedTuple):
    """The columns of `Mentions` that bear these names."""

    speaker: Ints
    speaker_mention: Ints


def find_speakers(document: Document, language: Language, surface: Surface, root: Ints, names: Mask) -> Speakers:
    """Outside quotations the speaker is the voice, from 1, or 0 for none. A quotation's speaker is below 0."""
    speaker = surface.voice.copy()
    naming = _names_of_voices(document, language, surface, names)
    quoted = surface.quote > 0
    if quoted.any():
        of_quotation = _speakers_of_quotations(document, language, root)
        quotation = surface.quote[quoted] - 1
        speaker[quoted] = of_quotation.speaker[quotation]
        naming[quoted] = of_quotation.speaker_mention[quotation]
    return Speakers(speaker, naming)


def _as_name(label: str, language: Language) -> Name:
    """*MaryAnn*, *mary_ann* and *Mary Ann* give the same."""
    return read_name(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", label), language, PERSON)


def _names_of_voices(document: Document, language: Language, surface: Surface, names: Mask) -> Ints:
    """For each mention, the first mention of its voice's name."""
    if not document.speakers:
        return np.full(len(surface), _UNNAMED)
    first_uses: defaultdict[tuple[str, ...], dict[Name, int]] = defaultdict(dict)  # by the name's words
    for mention in np.flatnonzero(names).tolist():
        name = _as_name(" ".join(document.words[surface.start[mention] : surface.head[mention] + 1]), language)
        first_uses[name.words].setdefault(name, mention)

    def first_use(voice: Name) -> int:
        uses = first_uses[voice.words].items()
        return next((mention for name, mention in uses if compare(voice, name) is Match.SAME), _UNNAMED)

    naming = {voice: first_use(_as_name(voice, language)) for voice in set(document.speakers) - {""}}
    return np.array([naming.get(document.speakers[head], _UNNAMED) for head in surface.head.tolist()], np.int64)


def _speakers_of_quotations(document: Document, language: Language, root: Ints) -> Speakers:
    """Each has one of its own, unless one mention reports both it and the quotation before."""
    quotes = quotations(document)
    first_at_root: dict[int | None, int] = {word: mention for mention, word in reversed(list(enumerate(root.tolist())))}
    ends_before = [0, *(end for _, end in quotes[:-1])]
    starts_after = [*(start for start, _ in quotes[1:]), len(document.words)]
    speakers: list[int] = []
    reporters: list[int] = []
    for number, (quote, low, high) in enumerate(zip(quotes, ends_before, starts_after, strict=True), 1):
        reporter = first_at_root.get(_reporting_subject(document, language, quote, bounds=(low, high)), _UNNAMED)
        goes_on = reporter != _UNNAMED and reporters[-1:] == [reporter]
        speakers.append(speakers[-1] if goes_on else -number)
        reporters.append(reporter)
    return Speakers(np.array(speakers), np.array(reporters))


def _reporting_subject(document: Document, language: Language, quote: Span, bounds: Span) -> int | None:
    """The subject of the speech verb just after or before a quotation, and no further than `bounds`."""
    (start, end), (low, high) = quote, bounds
    sentence = document.sentence_of
    ends_a_sentence = document.words[end - 2] == "."
    following = range(0) if ends_a_sentence else range(end, min(end + _REACH, high))
    preceding = range(start - 1, max(start - _REACH, low - 1), -1)
    nearby = [word for word in following if sentence[word] == sentence[end]]
    nearby += [word for word in preceding if sentence[word] == sentence[start]]
    for word in nearby:
        if document.lower[word] in language.words.speech_verbs and document.tags[word] == "VERB":
            subjects = (subject for subject in document.dependents(word, "nsubj") if not start <= subject < end)
            return next(subjects, None)
    return None
