"""A model's errors on a key, each in its sentence and with the decision that caused it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import regex

from corefer.core.document import Document, Span
from corefer.evaluation import resolve_key, response_of
from corefer.languages.language import Language
from corefer.linking.evidence import Linked
from corefer.linking.explain import decision
from corefer.resolver import Resolver
from corefer.scoring.compare import Alignment, compare
from corefer.scoring.errors import Fault, Kind, counterparts, faults, verdict
from corefer.scoring.pairing import Pair, words_within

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
    opening, _ = document.sentences[document.sentence_of[first]]
    _, closing = document.sentences[document.sentence_of[last - 1]]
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


class _Causes:
    """The model's decisions behind its errors in one document."""

    def __init__(self, linked: Linked, pair: Pair, found: Mapping[Span, Span]) -> None:
        """`found` gives the response's span for each of the key's that it has."""
        self._linked, self._pair, self._found = linked, pair, found
        m = linked.mentions
        in_words = list(zip(m.start.tolist(), m.end.tolist(), strict=True))
        self._spans = m.characters if pair.by_characters else in_words
        self._rows = {span: row for row, span in enumerate(self._spans)}

    def of(self, fault: Fault) -> str:
        row = self._rows.get(fault.span)
        if row is None:
            return "The model did not find this mention."
        if fault.kind is Kind.WRONG_EDGES:
            return "The model found the mention with these edges."
        made = [self._link(row)] if fault.kind in (Kind.EXTRA_MENTION, Kind.WRONG_LINK) else []
        missed = [self._missed(fault.right, row)] if fault.right else []
        return " ".join(made + missed) or "The model found this mention, and linked no other to it."

    def _quoted(self, row: int) -> str:
        return f"“{self._pair.spelled(self._spans[row])}”"

    def _link(self, row: int) -> str:
        linked = self._linked
        link = int(linked.support[row])
        return f"Linked to {self._quoted(linked.evidence.other(link, row))} {decision(linked, link)}."

    def _missed(self, right: Span, row: int) -> str:
        linked, evidence = self._linked, self._linked.evidence
        antecedent = self._rows.get(self._found.get(right, right))
        if antecedent is None:
            return "The model did not find the right antecedent."
        if linked.partition.chain[antecedent] == linked.partition.chain[row]:
            return "The right antecedent is in the same chain, further back."
        judged = np.flatnonzero((evidence.i == min(antecedent, row)) & (evidence.j == max(antecedent, row)))
        if not len(judged):
            return "The right link was never weighed: the two are too far apart, or a sieve calls them irrelevant."
        link = int(judged[-1])
        if (unlink := linked.partition.refused.get(link)) is not None:
            a, b = (self._quoted(side[unlink]) for side in (evidence.i, evidence.j))
            return f"The right link came too late: {a} and {b} had been kept apart {decision(linked, unlink)}."
        return f"The right link was passed over {decision(linked, link)}."


def _diagnoses(alignment: Alignment, linked: Linked) -> Iterator[Diagnosis]:
    pair, language = alignment.pair, linked.mentions.language
    causes = _Causes(linked, pair, {wanted: span for span, wanted in counterparts(alignment).items()})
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
            cause=causes.of(fault),
        )


def diagnose(
    resolver: Resolver, keys: Iterable[Document], *, raw: bool, match: str, singletons: bool
) -> tuple[list[Diagnosis], list[str]]:
    """The errors, and the scorer's warnings."""
    found: list[Diagnosis] = []
    problems: list[str] = []
    for key in keys:
        result = resolve_key(resolver, key, raw)
        comparison = compare([key], [response_of(result, key)], match, singletons)
        found += _diagnoses(comparison.alignments[0], result.linked)
        problems += comparison.problems
    return found, list(dict.fromkeys(problems))
