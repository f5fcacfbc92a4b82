"""Fitting how sure a name is, and measuring the edits that follow."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from corefer.core.document import Document, Ints, Marked, Mask
from corefer.linking.evidence import Evidence, Linked, decode
from corefer.linking.identity import OTHER, PRONOUN, Identity
from corefer.linking.settings import Settings
from corefer.mentions.attributes import Kind
from corefer.rewriting.naming import namer_of
from corefer.training.tuning import Sample

_CASES_TO_FIT_ON = 150  # right ones, and as many wrong; with fewer, the default weights stay
_INVERSE_PENALTY = 0.05  # development sets are small, and the weights must carry to other genres


class Labelled(NamedTuple):
    """A model's work on a document, and the key's entity for each of its mentions."""

    linked: Linked
    entity: Ints


def calibrate_names(samples: Sequence[Sample], evidence: Sequence[Evidence], settings: Settings) -> Settings:
    """The last step of training: it builds on the boundary and the calibration in `settings`."""
    documents = [
        Labelled(Linked(sample.mentions, pairs, decode(sample.mentions, pairs, settings), settings), sample.entity)
        for sample, pairs in zip(samples, evidence, strict=True)
    ]
    return replace(settings, naming=fit_naming(documents))


def labelled(linked: Linked, key: Document) -> Labelled:
    """For a model that read the key's text, whatever words it found there."""
    document, key = linked.mentions.document, key.with_text()
    starts, ends = [start for start, _ in document.offsets], [end for _, end in document.offsets]

    def in_own_words(mention: Marked) -> Marked:
        start, end = key.offsets[mention.start][0], key.offsets[mention.end - 1][1]
        return Marked(bisect_right(ends, start), bisect_left(starts, end))

    clusters = [
        [in_own_words(mention) for mention in cluster if mention.start < mention.end] for cluster in key.clusters
    ]
    return Labelled(linked, Sample(document.with_clusters(clusters), linked.mentions).entity)


def fit_naming(documents: Sequence[Labelled]) -> dict[str, dict[str, float]]:
    """`Settings.naming`, from every pair that rewriting could ask about."""
    cases = [case for document in documents for case in _cases(document)]
    naming = {}
    for kind in (PRONOUN, OTHER):
        if own := [case for case in cases if case.kind == kind]:
            inputs = np.concatenate([np.column_stack(list(case.signals.values())) for case in own])
            right, weights = np.concatenate([case.right for case in own]), np.concatenate([c.weights for c in own])
            if min(right.sum(), (~right).sum()) >= _CASES_TO_FIT_ON:
                naming[kind] = _regression(list(own[0].signals), inputs, right, weights)
    return naming


class _Cases(NamedTuple):
    kind: str
    signals: dict[str, np.ndarray]
    right: Mask
    weights: np.ndarray


def _cases(document: Labelled) -> Iterator[_Cases]:
    """Each mention counts once, however many sources it has."""
    linked, m = document.linked, document.linked.mentions
    namer, identity = namer_of(linked), Identity(linked)
    adverb = m.is_pro_form & ~m.is_pronoun  # most corpora do not mark *there*
    editable = (m.kind != Kind.EVENT) & ~m.reflexive & ~(m.is_pronoun & m.demonstrative) & ~adverb
    pairs = [
        (mention, source.mention)
        for mention in np.flatnonzero(editable).tolist()
        for source in namer.candidates(mention)
        if source.mention != mention
    ]
    if not pairs:
        return
    mentions, sources = np.array(pairs).T
    signals = identity.signals(mentions, sources)
    right, weights = document.entity[mentions] == document.entity[sources], 1 / np.bincount(mentions)[mentions]
    for kind, rows in identity.kinds(mentions).items():
        yield _Cases(kind, {name: values[rows] for name, values in signals.items()}, right[rows], weights[rows])


def _regression(names: Sequence[str], inputs: np.ndarray, right: Mask, weights: np.ndarray) -> dict[str, float]:
    model = LogisticRegression(C=_INVERSE_PENALTY, max_iter=1000).fit(inputs, right, sample_weight=weights)
    fitted = dict(zip(names, model.coef_[0].tolist(), strict=True))
    fitted["constant"] += float(model.intercept_[0])
    return {name: round(weight, 4) for name, weight in fitted.items() if round(weight, 4)}
