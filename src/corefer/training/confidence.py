"""Fitting a model's confidence on documents that it was not trained on."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from corefer.core.document import Document, Ints, Marked, Mask
from corefer.linking.evidence import Evidence, Linked, decode
from corefer.linking.identity import KINDS, Identity, Weights, weights_of
from corefer.linking.settings import Settings
from corefer.mentions.attributes import Kind
from corefer.rewriting.naming import namer_of
from corefer.training.tuning import Sample

_PENALTY = 15.0  # on the change of each weight
_TRUST_IN_START = 30.0  # in cases, so that a few documents can do no harm
_SUPPORT_WEIGHT = 0.3  # of a mention's own link, beside its names


class Labelled(NamedTuple):
    """A model's work on a document, and the key's entity for each of its mentions; negative where it has none."""

    linked: Linked
    entity: Ints
    complete: bool = True  # else the key says nothing of a mention that it lacks


def with_confidence(samples: Sequence[Sample], evidence: Iterable[Evidence], settings: Settings) -> Settings:
    """The last step of training, since it judges the chains that `settings` give."""
    documents = [
        Labelled(Linked(one.mentions, pairs, decode(one.mentions, pairs, settings), settings), one.entity, one.complete)
        for one, pairs in zip(samples, evidence, strict=True)
    ]
    return replace(settings, confidence=fit_confidence(documents, settings.confidence))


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


class Cases(NamedTuple):
    """Pairs of a mention and its source."""

    signals: dict[str, np.ndarray]
    kind: Ints  # a place in `KINDS`
    right: Mask
    weight: np.ndarray


def cases_of(document: Labelled) -> Cases:
    """Each mention with the names that rewriting could give it, which together count once, and with its link."""
    linked, m = document.linked, document.linked.mentions
    namer, identity = namer_of(linked), Identity(linked)
    adverb = m.is_place_adverb  # most corpora do not mark *there*
    editable = (m.kind != Kind.EVENT) & ~m.reflexive & ~(m.is_pronoun & m.demonstrative) & ~adverb
    named = [
        (mention, source.mention)
        for mention in np.flatnonzero(editable & (linked.support >= 0)).tolist()
        for source in namer.candidates(mention)
        if source.mention != mention
    ]
    naming = np.array(named, np.int64).reshape(-1, 2)
    supports = np.column_stack(linked.supported)
    mentions, sources = np.concatenate([naming, supports]).T
    weight = np.concatenate([1 / np.bincount(naming[:, 0])[naming[:, 0]], np.full(len(supports), _SUPPORT_WEIGHT)])
    own, other = document.entity[mentions], document.entity[sources]
    judged = document.complete | ((own >= 0) & (other >= 0))
    return Cases(identity.signals(mentions, sources), identity.kinds(mentions, sources), own == other, weight * judged)


def fit_confidence(documents: Sequence[Labelled], start: Weights) -> Weights:
    """One logistic regression. Each kind's weights are its `start`, a change that all share, and one of its own."""
    cases = [cases_of(document) for document in documents if document.linked.chains]
    if not cases:
        return start
    names = list(cases[0].signals)
    inputs = np.concatenate([np.column_stack(list(case.signals.values())) for case in cases]).astype(np.float64)
    kind, right, weight = (np.concatenate(column) for column in zip(*(case[1:] for case in cases), strict=True))
    first = np.array([[weights_of(one, start).get(name, 0.0) for name in names] for one in KINDS])
    changing = np.hstack([inputs, *(inputs * (kind == number)[:, None] for number in range(len(KINDS)))])
    odds_at_start = (inputs * first[kind]).sum(1)
    share_of_start = _TRUST_IN_START / (_TRUST_IN_START + weight.sum())
    target = share_of_start * expit(odds_at_start) + (1 - share_of_start) * right

    def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
        odds = odds_at_start + changing @ change
        value = weight @ (np.logaddexp(0, odds) - target * odds) + _PENALTY * change @ change / 2
        return value, changing.T @ (weight * (expit(odds) - target)) + _PENALTY * change

    changes = minimize(loss, np.zeros(changing.shape[1]), jac=True, method="L-BFGS-B").x.reshape(-1, len(names))
    fitted = (first + changes[0] + changes[1:]).round(4).tolist()
    return {
        one: {name: value for name, value in zip(names, row, strict=True) if value}
        for one, row in zip(KINDS, fitted, strict=True)
    }
