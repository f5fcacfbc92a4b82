"""For scripts written against neuralcoref 4: `from corefer import neuralcoref`."""

import logging
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from corefer.errors import needing
from corefer.integrations.spacy import Component, annotate, mentions_at, span_at
from corefer.integrations.spacy import SpanCluster as Cluster
from corefer.integrations.spacy_data import AS_SPANS, stored
from corefer.model import ModelSpec
from corefer.resolver import Resolver, shared_resolver

with needing("spacy"):
    from spacy.language import Language
    from spacy.tokens import Doc, Span, Token
    from spacy.vocab import Vocab

__all__ = ["Cluster", "NeuralCoref", "add_to_pipe"]

log = logging.getLogger(__name__)
_NAME = "neuralcoref"
_BLACKLIST = frozenset({"i", "me", "my", "you", "your"})  # neuralcoref's own list
_GREEDYNESS = 0.5  # stands for the model's own boundary
_LOG_ODDS_PER_GREEDYNESS = 6


def _cluster_of(span: Span) -> Cluster | None:
    clusters = stored(span.doc)["clusters"]
    for place in mentions_at(span[0]) if len(span) else ():
        mention = span_at(span.doc, clusters[place.cluster][place.mention])
        if (mention.start, mention.end) == (span.start, span.end):
            return Cluster(span.doc, place.cluster)
    return None


Doc.set_extension("has_coref", getter=lambda doc: bool(stored(doc)["clusters"]), force=True)
Doc.set_extension("coref_resolved", getter=lambda doc: stored(doc)["resolved"], force=True)
Span.set_extension("coref_cluster", getter=_cluster_of, force=True)
Span.set_extension("is_coref", getter=lambda span: _cluster_of(span) is not None, force=True)
Token.set_extension("in_coref", getter=lambda token: bool(mentions_at(token)), force=True)


@lru_cache(maxsize=2)  # a script that tries many values must not keep a model for each
def _resolver(spec: ModelSpec, greedyness: float) -> Resolver:
    if greedyness == _GREEDYNESS:
        return shared_resolver(spec)
    boundary = spec.settings().boundary - _LOG_ODDS_PER_GREEDYNESS * (greedyness - _GREEDYNESS)
    return Resolver(replace(spec, boundary=boundary))


class NeuralCoref(Component):
    """More `greedyness` makes more links, and `blacklist` leaves out *I*, *me*, *my*, *you* and *your*.

    neuralcoref's other options have no counterpart.
    """

    def __init__(
        self,
        vocab: Vocab | None = None,
        model: object = True,
        *,
        greedyness: float = _GREEDYNESS,
        blacklist: bool = True,
        threads: int | None = None,
        name: str = _NAME,
        **ignored: Any,
    ) -> None:
        super().__init__("en", threads, name)
        self.greedyness = greedyness
        self.blacklist = blacklist

    def __reduce__(self) -> tuple[Any, ...]:
        same_options = partial(NeuralCoref, greedyness=self.greedyness, blacklist=self.blacklist)
        return partial(same_options, name=self.name, threads=self.spec.runtime.threads), ()

    def __call__(  # type: ignore[override]
        self, doc: Doc, greedyness: float | None = None, *, blacklist: bool | None = None, **ignored: Any
    ) -> Doc:
        greedyness = self.greedyness if greedyness is None else greedyness
        blacklist = self.blacklist if blacklist is None else blacklist
        result = _resolver(self.spec, greedyness).resolve(doc.text)
        return annotate(doc, result, AS_SPANS, _BLACKLIST if blacklist else ())

    def set_conv_dict(self, conv_dict: object = None) -> None:
        if conv_dict:
            log.warning("conv_dict has no effect: corefer reads a rare word by its pieces and its context")


@Language.factory(_NAME, default_config={"greedyness": _GREEDYNESS, "blacklist": True, "threads": None})
def _make(nlp: Language, name: str, greedyness: float, blacklist: bool, threads: int | None) -> NeuralCoref:
    return NeuralCoref(nlp.vocab, greedyness=greedyness, blacklist=blacklist, threads=threads, name=name)


def add_to_pipe(
    nlp: Language,
    greedyness: float = _GREEDYNESS,
    *,
    blacklist: bool = True,
    threads: int | None = None,
    **ignored: Any,
) -> Language:
    """Add a `NeuralCoref` with these options to the end of the pipeline."""
    nlp.add_pipe(_NAME, config={"greedyness": greedyness, "blacklist": blacklist, "threads": threads})
    return nlp
