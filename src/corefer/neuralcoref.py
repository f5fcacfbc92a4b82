"""For scripts written against neuralcoref 4: `from corefer import neuralcoref`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from corefer.integrations.spacy import Component, span_at, stored
from corefer.model import locate, read_model

_LOG_ODDS_PER_GREEDYNESS = 6


@dataclass(frozen=True)
class Cluster:
    i: int
    main: Span
    mentions: list[Span]

    def __iter__(self) -> Iterator[Span]:
        return iter(self.mentions)

    def __len__(self) -> int:
        return len(self.mentions)

    def __getitem__(self, index: int) -> Span:
        return self.mentions[index]

    def __repr__(self) -> str:
        return f"{self.main}: {self.mentions}"


def clusters_of(doc: Doc) -> list[Cluster]:
    spans = [[span_at(doc, offsets) for offsets in cluster] for cluster in stored(doc)["clusters"]]
    return [
        Cluster(i, mentions[main], mentions)
        for i, (mentions, main) in enumerate(zip(spans, stored(doc)["main"], strict=True))
    ]


def _cluster_of(span: Span) -> Cluster | None:
    return next((c for c in clusters_of(span.doc) if any((m.start, m.end) == (span.start, span.end) for m in c)), None)


Doc.set_extension("has_coref", getter=lambda doc: bool(stored(doc)["clusters"]), force=True)
Doc.set_extension("coref_resolved", getter=lambda doc: stored(doc)["resolved"], force=True)
Span.set_extension("coref_cluster", getter=_cluster_of, force=True)
Span.set_extension("is_coref", getter=lambda span: _cluster_of(span) is not None, force=True)
Token.set_extension("in_coref", getter=lambda token: bool(token._.coref_clusters), force=True)


@Language.factory("neuralcoref", default_config={"greedyness": 0.5})
def _make(nlp: Language, name: str, greedyness: float) -> Component:
    boundary = read_model(locate("en"))[0].boundary - _LOG_ODDS_PER_GREEDYNESS * (greedyness - 0.5)
    return Component("en", "neuralcoref", (("boundary", boundary),))


def add_to_pipe(nlp: Language, greedyness: float = 0.5, **ignored: Any) -> Language:
    """More `greedyness` makes more links. neuralcoref's other options have no counterpart."""
    nlp.add_pipe("neuralcoref", config={"greedyness": greedyness})
    return nlp
