"""The speaker of each mention, and the mention that names that speaker."""

import re

import numpy as np

from corefer.core.document import Document, Ints, Mask, Span
from corefer.languages.language import Language
from corefer.mentions.surface import Surface
from corefer.text.quotes import quotations

_REACH = 8  # words between a quotation and the verb that reports it


def _reporter(document: Document, language: Language, quote: Span, bounds: Span) -> int | None:
    """The subject of the speech verb just after or before a quotation, and no further than `bounds`."""
    start, end = quote
    sentence = document.sentence_of
    after = range(end, min(end + _REACH, bounds[1]))
    if document.words[end - 2] == ".":
        after = range(0)
    before = [w for w in range(start - 1, max(start - _REACH, bounds[0] - 1), -1) if sentence[w] == sentence[start]]
    for word in (*(w for w in after if sentence[w] == sentence[after[0]]), *before):
        if document.lower[word] in language.words.speech_verbs and document.tags[word] == "VERB":
            subjects = [w for w in document.dependents(word, "nsubj") if not start <= w < end]
            return subjects[0] if subjects else None
    return None


def _name_words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def find_speakers(
    document: Document, language: Language, surface: Surface, root: Ints, names: Mask
) -> tuple[Ints, Ints]:
    """A quotation has a speaker of its own. It is named by the subject of the verb that reports it.

    Outside quotations the speaker is the given one, and is named by the first mention of that name.
    """
    speaker = np.where(surface.quote > 0, -surface.quote, surface.voice)
    naming = np.full(len(surface), -1)
    first_with_name: dict[str, int] = {}
    if document.speakers:
        for mention in np.flatnonzero(names)[::-1].tolist():
            words = _name_words(" ".join(document.words[surface.start[mention] : surface.head[mention] + 1]))
            first_with_name[" ".join(word for word in words if word not in language.words.titles)] = mention
        by_speaker = {name: first_with_name.get(" ".join(_name_words(name)), -1) for name in set(document.speakers)}
        naming = np.array([by_speaker[document.speakers[head]] for head in surface.head], np.int64)
        naming[surface.voice == 0] = -1
    quotes = quotations(document)
    at_root = {word: mention for mention, word in reversed(list(enumerate(root.tolist())))}
    reporters, voices = [-1], [0]
    edges = [(0, 0), *quotes, (len(document.words), 0)]
    for number, quote in enumerate(quotes, 1):
        subject = _reporter(document, language, quote, (edges[number - 1][1], edges[number + 1][0]))
        reporter = -1 if subject is None else at_root.get(subject, -1)
        voices.append(voices[-1] if reporter >= 0 and reporter == reporters[-1] else -number)
        reporters.append(reporter)
    quoted = surface.quote > 0
    speaker[quoted] = np.array(voices)[surface.quote[quoted]]
    naming[quoted] = np.array(reporters)[surface.quote[quoted]]
    return speaker, naming
