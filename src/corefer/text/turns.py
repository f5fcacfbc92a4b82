"""Who speaks each word of a raw text: from the caller's spans, or from lines that open with `Name:`."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import regex

from corefer.core.checks import Turn
from corefer.core.document import Document
from corefer.core.messages import ROLES
from corefer.languages.language import Language
from corefer.text.words import with_line_feeds

_LABEL = regex.compile(
    r"""^[\ufeff\ \t>*-]{0,8}
    (?:\[?\d[\d:./,\ -]{3,20}(?i:[ap]m)?\]?[\ -]{1,3})?        # a time stamp
    (\p{L}[\w.'’-]{0,30}(?:\ [\p{Lu}\d][\w.'’-]{0,30}){0,3})   # the name
    (?:\ \([^()\n]{1,30}\))? \*{0,2} : \*{0,2} (?=[\ \t]+\S|[\ \t]*\r?\n\S)""",
    regex.VERBOSE | regex.MULTILINE,
)
_BLANK_LINE = regex.compile(r"\n[^\S\n]*+\n")
_WORD = regex.compile(r"\w+")
_RECURRING = 0.5  # the least share of turns whose speaker has another
_TALK = 0.2  # the least share of turns that sound like talk


def is_role(label: str, language: Language) -> bool:
    """*User* or *Agent*: the label says what part a speaker plays, and is no name for them."""
    return label.casefold() in ROLES or label.casefold() in language.words.speaker_roles


def with_labelled_turns(document: Document, language: Language) -> Document:
    labels = _labels(document.text, language)
    if not labels:
        return document
    starts = [start for start, _ in document.offsets]
    names = (range(bisect_left(starts, label.start(1)), bisect_left(starts, label.end(1))) for label in labels)
    document = replace(document, labels=frozenset(word for name in names for word in name))
    return with_turns(document, _turns(labels, len(document.text)))


def _labels(text: str, language: Language) -> list[regex.Match[str]]:
    found = _LABEL.finditer(with_line_feeds(text)) if ":" in text else ()
    labels = [match for match in found if match[1].lower() not in language.words.field_labels]
    return labels if labels and _is_transcript(text, labels, language) else []


def _is_transcript(text: str, labels: Sequence[regex.Match[str]], language: Language) -> bool:
    """Glossaries and lists of features look alike, so speakers must recur, and some turns must sound like talk."""
    counts = Counter(label[1].lower() for label in labels)
    opens_the_text = not text[: labels[0].start()].strip("\ufeff \t\r\n")
    recurring = sum(count for count in counts.values() if count > 1)
    if counts.keys() <= language.words.speaker_roles:
        return opens_the_text or len(labels) > 1
    if len(counts) == 1:
        return opens_the_text and recurring > 0
    if not opens_the_text and recurring < _RECURRING * len(labels):
        return False
    turns = (text[start:end] for start, end, _ in _turns(labels, len(text)))
    talk = sum(_is_talk(_BLANK_LINE.split(turn, maxsplit=1)[0], language, asking=recurring > 0) for turn in turns)
    return talk >= _TALK * len(labels)


def _is_talk(passage: str, language: Language, asking: bool) -> bool:
    """It has an *I* or a *you*; or, if `asking` counts, a question."""
    pronouns = (language.pronouns.get(word) for word in _WORD.findall(passage.lower()))
    return (asking and "?" in passage) or any(pronoun and pronoun.person < 3 for pronoun in pronouns)


def _turns(labels: Sequence[regex.Match[str]], length: int) -> list[Turn]:
    """A speaker keeps the spelling of their first label."""
    spelling: dict[str, str] = {}
    names = [spelling.setdefault(label[1].casefold(), label[1]) for label in labels]
    edges = pairwise([*(label.start() for label in labels), length])
    return [(start, end, name) for (start, end), name in zip(edges, names, strict=True)]


def with_turns(document: Document, turns: Sequence[Turn]) -> Document:
    if not turns:
        return document
    starts = [start for start, _ in document.offsets]
    speakers = [""] * len(starts)
    paragraphs = set(document.paragraph_starts)
    for start, end, name in turns:
        first, last = bisect_left(starts, start), bisect_left(starts, end)
        speakers[first:last] = [name] * (last - first)
        paragraphs.add(first)
    return replace(document, speakers=speakers, paragraph_starts=sorted(paragraphs - {len(starts)}))
