"""The views of the score page: each key beside its response, with the errors between them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypedDict

import numpy as np

from corefer.core.document import Span
from corefer.scoring import metrics
from corefer.scoring.assignment import best_pairs
from corefer.scoring.compare import Alignment, Comparison
from corefer.scoring.errors import MEANINGS, Fault, Kind, counterparts, faults, verdict, worded
from corefer.viewer.view import Mark, View, mark, name_of


class ShownFault(TypedDict):
    """A `Fault` in characters, with a sentence that says what is wrong and what would be right."""

    kind: str
    note: str
    in_key: Span | None
    in_response: Span | None
    antecedent: Span | None
    right: Span | None


class ComparisonView(View):
    """`marks` are the key's. A chain of the response has the number of the key's entity that it stands for."""

    response: list[Mark]
    errors: list[ShownFault]
    conll_f1: float


def report(comparison: Comparison, options: Mapping[str, Any]) -> dict[str, Any]:
    """What the page says of the whole corpus."""
    summary = comparison.summary()
    return {
        "scores": [{"title": title} | summary[name] for name, title in metrics.TITLES.items()],
        "conll_f1": summary["conll_f1"],
        "options": dict(options),
        "kinds": {kind.value: meaning for kind, meaning in MEANINGS.items()},
        "problems": comparison.problems,
    }


def comparison_views(comparison: Comparison) -> Iterator[ComparisonView]:
    """The worst first. A document in which neither side marks anything has no errors, so it comes last."""
    f1 = metrics.conll_f1(comparison.counts)
    empty = np.array([not (alignment.key or alignment.response) for alignment in comparison.alignments])
    for index in np.lexsort((f1, empty)):
        yield _view(comparison.alignments[index], float(f1[index]))


def _matching_entities(alignment: Alignment) -> dict[int, int]:
    """The response's chain -> the key's entity, as CEAFm aligns them."""
    shared = metrics.overlaps(*alignment.in_common_terms())
    taken = best_pairs(shared.own, shared.other, shared.shared)
    return dict(zip(shared.other[taken].tolist(), shared.own[taken].tolist(), strict=True))


def _view(alignment: Alignment, f1: float) -> ComparisonView:
    pair = alignment.pair
    text = pair.shown.text
    names: list[str] = []

    def marks(spans: Sequence[Span], entity: int | None, matches: Mapping[Span, Span]) -> list[Mark]:
        """With no `entity`, as a new one."""
        if entity is None:
            entity = len(names)
            names.append(name_of(text, map(pair.in_text, spans)) if spans else "")
        marked = [mark(pair.in_text(span), entity) for span in spans]
        for span, item in zip(spans, marked, strict=True):
            if span in matches:
                item["counterpart"] = pair.in_text(matches[span])
        return marked

    def in_text(span: Span | None) -> Span | None:
        return span and pair.in_text(span)

    def shown(fault: Fault) -> ShownFault:
        return {
            "kind": fault.kind.value,
            "note": verdict(fault, pair),
            "in_key": in_text(fault.in_key),
            "in_response": in_text(fault.in_response),
            "antecedent": in_text(fault.antecedent),
            "right": in_text(fault.right),
        }

    matching = _matching_entities(alignment)
    errors = faults(alignment)
    near_misses = {fault.in_response for fault in errors if fault.kind == Kind.WRONG_EDGES}
    in_key = {given: wanted for given, wanted in counterparts(alignment).items() if given not in near_misses}
    in_response = {wanted: given for given, wanted in in_key.items()}
    key = [item for spans in worded(alignment.key) for item in marks(spans, None, in_response)]
    chains = enumerate(worded(alignment.response))
    response = [item for number, spans in chains for item in marks(spans, matching.get(number), in_key)]
    return {
        "title": pair.key.name,
        "text": text,
        "entities": names,
        "marks": key,
        "response": response,
        "errors": list(map(shown, errors)),
        "conll_f1": f1,
        "read_only": True,
    }
