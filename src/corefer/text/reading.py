"""A raw text becomes a document: its prose is found and split, and each word points back into the text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from corefer.core.checks import Turn, checked_span
from corefer.core.document import Document, Span
from corefer.errors import InputError
from corefer.languages.language import UNDETERMINED, Language, bundled_languages, language_for
from corefer.text.detection import Foreign, foreign_parts, foreign_turns, language_of
from corefer.text.lookalikes import is_identifier, verbatim_words
from corefer.text.markup import checked_markup, prose_of
from corefer.text.outline import plain_outline
from corefer.text.payloads import payloads
from corefer.text.prose import STAND_IN, Prose
from corefer.text.turns import with_labelled_turns, with_turns
from corefer.text.words import split_words
from corefer.text.wraps import unwrapped

# Detection mixes up the close kin of other languages, such as Hindi's, so their models are trusted with any text.
_CHECKED = ("en",)
MODEL_FOR_ANY = "multi"


class Reading(NamedTuple):
    document: Document
    language: Language
    readable: bool = True  # False if all of it is in a language that the model does not know
    notice: str | None = None  # what was left unread, for the user


def read_text(
    text: str,
    own: Language,
    *,
    markup: str | None = None,
    protect: Iterable[Span] | None = None,
    turns: Sequence[Turn] = (),
    language: str | None = None,
    split: Callable[[str, Language], Document] = split_words,
) -> Reading:
    """`own` is the model's language. `language` is the caller's word for the text's, in place of detection."""
    kind = checked_markup(markup)
    protected = _checked_spans(protect, len(text))
    marked_up = prose_of(text, kind) if kind else None
    used = text_language(marked_up.text if marked_up else text, own, language)
    data = payloads(text, turns)
    prose = marked_up or unwrapped(text, used, data)
    document = split(prose.text, used)
    foreign = foreign_parts(document.text, used) if language is None and own.code in _CHECKED else Foreign()
    unread = prose.in_source(foreign.passages)
    if foreign != Foreign() and (by_turn := foreign_turns(text, [turn[:2] for turn in turns], used)):
        foreign, unread = by_turn, list(by_turn.passages)
    if not turns:
        document = with_labelled_turns(document, used)
    document = replace(document, verbatim=verbatim_words(document, used))
    document = with_turns(_in_source(document, prose, text, used), turns)
    protected += [(0, len(text))] if foreign.language else [*prose.protected, *unread, *data]
    outline = marked_up.outline if marked_up else plain_outline(text)
    document = replace(document, raw=True, markup=kind or "", protected=protected, outline=outline)
    return Reading(document, used, readable=foreign.language is None, notice=_notice(foreign))


def text_language(text: str, own: Language, stated: str | None = None) -> Language:
    """A model's own language, unless it reads any."""
    if stated is not None and not (isinstance(stated, str) and stated.isascii() and stated.isalpha()):
        raise InputError(f"language {stated!r} is not a code such as: {', '.join(bundled_languages())}")
    if own.code == UNDETERMINED:
        return language_for(stated.lower()) if stated else language_of(text)
    if stated and stated.lower() != own.code:
        raise InputError(f"this model reads {own.code!r}, not {stated!r}; use the model {MODEL_FOR_ANY}")
    return own


def _checked_spans(spans: Iterable[Span] | None, length: int) -> list[Span]:
    if spans is None:
        return []
    if isinstance(spans, str) or not isinstance(spans, Iterable):
        raise InputError(f"protect: give a list of [start, end] spans, not {type(spans).__name__}")
    return [checked_span(span, length, "protect") for span in spans]


def _in_source(document: Document, prose: Prose, text: str, language: Language) -> Document:
    """The words of the prose, with the text that it came from and their offsets there."""
    if document.text == text:
        return document
    offsets = prose.in_source(document.offsets)
    stand_ins = (index for index, word in enumerate(document.words) if word.startswith(STAND_IN))
    code = {index: prose.code[offsets[index][0]] for index in stand_ins if offsets[index][0] in prose.code}
    return replace(
        document,
        words=[code.get(index, word) for index, word in enumerate(document.words)],
        text=text,
        offsets=offsets,
        spaced=[end != start for (_, end), (start, _) in pairwise([(-1, -1), *document.offsets])],
        code=frozenset(code),
        verbatim=document.verbatim.union(index for index, word in code.items() if not is_identifier(word, language)),
    )


def _notice(foreign: Foreign) -> str | None:
    if other := foreign.language:
        models = f"models {MODEL_FOR_ANY} and hi read" if other.code == "hi" else f"model {MODEL_FOR_ANY} reads"
        return f"The text is in {other.name}, so it is left unchanged. The {models} it."
    if count := len(foreign.passages):
        paragraphs = "One paragraph is" if count == 1 else f"{count} paragraphs are"
        return f"{paragraphs} not in English, and left unchanged. The model {MODEL_FOR_ANY} reads other languages."
    return None
