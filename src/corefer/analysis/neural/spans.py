"""Mention boundaries from the network's scores for each head word."""

from collections.abc import Mapping, Sequence

import numpy as np

from corefer.core.document import Floats, Ints, Mask, Span

REACH = 48  # offsets beyond this share one learned bias
_CANDIDATE_LOGIT, _PRONOUN_LOGIT = -1.0, -4.0


def offset_classes(length: int) -> Ints:
    """For each word (row) and each word that it may point to (column), the index of their offset."""
    places = np.arange(length)
    return np.clip(places[None, :] - places[:, None], -REACH, REACH) + REACH


def proposed_heads(out: Mapping[str, Floats], is_name: Mask, is_pronoun: Mask, least_linked: float) -> Mask:
    """The words that head a candidate. Names and pronouns do, however unlikely they are to be linked."""
    is_head = out["anchor"] > _CANDIDATE_LOGIT
    worth_its_pairs = is_name | (out["linked"] > least_linked)
    return (is_head & worth_its_pairs) | (is_pronoun & (out["anchor"] > _PRONOUN_LOGIT))


def best_spans(starts: Floats, ends: Floats, heads: Ints, sentence: Ints) -> tuple[Ints, Ints]:
    """The best first and last word around each head and inside its sentence, as a half-open span."""
    places = np.arange(len(sentence))
    inside = sentence[heads, None] == sentence[None, :]
    first = np.where(inside & (places <= heads[:, None]), starts[heads], -np.inf).argmax(1)
    last = np.where(inside & (places >= heads[:, None]), ends[heads], -np.inf).argmax(1)
    return first, last + 1


def _head_of(out: Mapping[str, Floats], start: int, end: int) -> int:
    """The word that best explains a given span."""
    last = min(end, len(out["anchor"])) - 1
    words = slice(start, last + 1)
    fit = -np.logaddexp(0, -out["anchor"][words])
    for edge, scores in ((start, out["start"][words]), (last, out["end"][words])):
        fit += 0.5 * (scores[:, edge] - scores.max(1))
    return start + int(fit.argmax())


def candidate_spans(out: Mapping[str, Floats], sentence: Ints, proposed: Mask, given: Sequence[Span]) -> Ints:
    """Start, end and head of a window's candidates; of two heads with one span, the surer."""
    heads = np.flatnonzero(proposed)
    heads = heads[np.argsort(out["anchor"][heads])]
    starts, ends = best_spans(out["start"], out["end"], heads, sentence)
    own = {(start, end): _head_of(out, start, end) for start, end in given}
    taken = set(own.values())
    spans = zip(starts.tolist(), ends.tolist(), heads.tolist(), strict=True)
    found = {(start, end): head for start, end, head in spans if head not in taken} | own
    return np.array([(*span, head) for span, head in found.items()], np.int64).reshape(-1, 3)


def with_apposed_names(spans: Ints, parents: Ints, is_apposed: Mask, is_name: Mask, given: Sequence[Span]) -> Ints:
    """A name that follows its noun without a comma is part of that mention, as in *my colleague Stefan*."""
    ends = np.minimum(spans[:, 1], len(parents) - 1)
    cut_short = (spans[:, 1] == ends) & is_apposed[ends] & (parents[ends] == spans[:, 2])
    longer, taken = spans.copy(), {(start, end) for start, end, _ in spans.tolist()} if cut_short.any() else set()
    for row in np.flatnonzero(cut_short):
        start, name = spans[row, :2].tolist()
        end = name + 1
        while end < len(parents) and is_name[end] and parents[end] == name:
            end += 1
        if (start, name) not in given and (start, end) not in taken:
            longer[row, 1] = end
    return longer
