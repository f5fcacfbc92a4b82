"""A model's errors on a key, each in its sentence and with the decision that caused it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import regex

from corefer.core.document import Document, Span
from corefer.evaluation import predict
from corefer.languages.language import Language
from corefer.resolver import Resolver
from corefer.scoring.compare import Alignment, compare
from corefer.scoring.errors import Fault, Kind, faults, verdict
from corefer.scoring.pairing import words_within

ANAPHORS = ("pronoun", "name", "nominal")
_CONTEXT_WORDS = 20  # on each side, in a long sentence
_WORD = regex.compile(r"(?<!['’])\b\p{L}+")  # a clitic after an apostrophe is none


@dataclass(frozen=True)
class Diagnosis:
    """Spans count the key's words, or characters if the model read raw text."""

    kind: Kind
    anaphor: str  # one of ANAPHORS
    span: Span
    other: Span | None  # the key's mention or antecedent; for a wrong link, the response's antecedent
    document: str
    text: str
    other_text: str | None
    right: Span | None  # the key's antecedent
    sentence: str  # with the mention in brackets
    note: str
    cause: str


def _anaphor(text: str, language: Language) -> str:
    if text.lower() in language.pronouns:
        return "pronoun"
    words = _WORD.findall(text)
    return "name" if words and words[-1][0].isupper() else "nominal"


def _in_sentence(document: Document, start: int, end: int) -> str:
    first, last = words_within(document, start, end)
    opening, _ = document.sentences[document.sentence_of[first]] if document.sentence_starts else (0, 0)
    _, closing = (
        document.sentences[document.sentence_of[last - 1]] if document.sentence_starts else (0, len(document.words))
    )
    shown_from, shown_to = max(opening, first - _CONTEXT_WORDS), min(closing, last + _CONTEXT_WORDS)
    before = "…" * (shown_from > opening) + document.text[document.offsets[shown_from][0] : start]
    after = document.text[end : document.offsets[shown_to - 1][1]] + "…" * (shown_to < closing)
    return " ".join(f"{before}[{document.text[start:end]}]{after}".split())


def _other(fault: Fault) -> Span | None:
    match fault.kind:
        case Kind.WRONG_EDGES:
            return fault.in_key
        case Kind.WRONG_LINK:
            return fault.antecedent
        case Kind.MISSING_LINK:
            return fault.right
    return None


def _diagnoses(alignment: Alignment, language: Language) -> Iterator[Diagnosis]:
    pair = alignment.pair
    for fault in faults(alignment):
        text, other = pair.spelled(fault.span), _other(fault)
        yield Diagnosis(
            kind=fault.kind,
            anaphor=_anaphor(text, language),
            span=fault.span,
            other=other,
            document=pair.key.name,
            text=text,
            other_text=pair.spelled(other) if other else None,
            right=fault.right,
            sentence=_in_sentence(pair.shown, *pair.in_text(fault.span)),
            note=verdict(fault, pair),
            cause="",
        )


def diagnose(
    resolver: Resolver, keys: Iterable[Document], *, raw: bool, match: str, singletons: bool
) -> tuple[list[Diagnosis], list[str]]:
    """The errors, and the scorer's warnings."""
    found: list[Diagnosis] = []
    problems: list[str] = []
    for key in keys:
        comparison = compare([key], [predict(resolver, key, raw)], match, singletons)
        found += _diagnoses(comparison.alignments[0], resolver.model.language)
        problems += comparison.problems
    return found, list(dict.fromkeys(problems))
