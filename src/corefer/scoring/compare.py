"""A response against a key, document by document."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from corefer.core.document import Document, Marked
from corefer.scoring import metrics
from corefer.scoring.matching import Match, align
from corefer.scoring.pairing import Pair, paired

Identity = tuple[float, ...]


@dataclass(frozen=True)
class Alignment:
    """The clusters that count in one document, in the pair's unit, and which mentions stand for each other."""

    pair: Pair
    key: list[list[Marked]]
    response: list[list[Marked]]
    counterparts: dict[Identity, Marked]  # of a response's mention: the key's

    def in_common_terms(self) -> tuple[metrics.Clusters, metrics.Clusters]:
        """Both sides, such that two mentions are equal if they stand for each other."""

        def term(mention: Marked) -> tuple[object, ...]:
            counterpart = self.counterparts.get(mention.identity)
            return counterpart.identity if counterpart else ("unmatched", mention.identity)

        key = [[mention.identity for mention in cluster] for cluster in self.key]
        return key, [[term(mention) for mention in cluster] for cluster in self.response]


@dataclass(frozen=True)
class Comparison:
    names: list[str]
    counts: np.ndarray  # documents × metrics.ROWS × 4
    problems: list[str]  # repeated mentions, inferred heads, and documents that one side lacks
    corefud: bool = False  # follow corefud-scorer where it differs from scorer.pl
    alignments: Sequence[Alignment] = field(default=(), repr=False)

    @property
    def conll_f1(self) -> float:
        return float(metrics.conll_f1(self.counts.sum(0)))

    def summary(self, per_document: bool = False) -> dict[str, Any]:
        def table(counts: np.ndarray) -> dict[str, Any]:
            scores = metrics.scores(counts, self.corefud)
            rows = {name: {k: round(v, 4) for k, v in scores[name]._asdict().items()} for name in metrics.TITLES}
            return rows | {"conll_f1": round(float(metrics.conll_f1(counts)), 4)}

        summary = table(self.counts.sum(0)) | {"documents": len(self.names), "problems": self.problems}
        if per_document:
            summary["per_document"] = {
                name: table(counts) for name, counts in zip(self.names, self.counts, strict=True)
            }
        return summary


def distinct(
    clusters: Iterable[Iterable[Marked]], *, singletons: bool = False, corefud: bool = False
) -> list[list[Marked]]:
    """A mention that is marked again counts once: in its first cluster, or for corefud-scorer in each."""
    seen: dict[Identity, int] = {}
    counted = []
    for number, cluster in enumerate(clusters):
        kept = []
        for mention in cluster:
            if mention.identity not in seen or (corefud and seen[mention.identity] != number):
                kept.append(mention)
            seen[mention.identity] = number
        if len(kept) > (0 if singletons else 1):
            counted.append(kept)
    return counted


def _mentions(documents: Iterable[Document]) -> Iterable[Marked]:
    return (mention for document in documents for cluster in document.clusters for mention in cluster)


def _repeats(document: Document) -> Iterable[str]:
    seen = set()
    for mention in _mentions([document]):
        if mention.identity in seen:
            start, end = document.character_span(mention) if document.raw else mention[:2]
            yield f"{document.where(mention.start)}: the mention at {start}:{end} is repeated"
        seen.add(mention.identity)


def _inferred_heads(pairs: Sequence[Pair]) -> Iterable[str]:
    """corefud-scorer takes the first word for a head that is not marked, so its scores differ from ours then."""
    for name in ("key", "response"):
        unmarked = [pair for pair in pairs if any(mention.head is None for mention in _mentions([getattr(pair, name)]))]
        if any(pair.key.heads or getattr(pair, name).heads for pair in unmarked):
            yield (
                f"the {name} has mentions with no head marked, so their heads are inferred from the trees; "
                "corefud-scorer takes the first word, and gives other scores"
            )
        elif unmarked:
            yield f"the {name} has mentions with no head marked and no tree, so the first word is taken for the head"


def _aligned(pair: Pair, match: Match, *, singletons: bool, corefud: bool) -> Alignment:
    key, response = (
        distinct(pair.clusters(side, heads=match.needs_heads), singletons=singletons, corefud=corefud)
        for side in (pair.key, pair.response)
    )
    keys, responses = (
        [mention for _, mention in sorted({m.identity: m for cluster in side for m in cluster}.items())]
        for side in (key, response)
    )
    found = align(keys, responses, match, pair.key.zeros, pair.response.zeros)
    return Alignment(pair, key, response, {responses[r].identity: keys[k] for r, k in found.items()})


def compare(
    keys: Sequence[Document],
    responses: Sequence[Document],
    match: Match | str = Match.EXACT,
    singletons: bool = False,
    *,
    ignore_words: bool = False,
    perl: bool = False,
) -> Comparison:
    """A key that marks the heads of its mentions is CorefUD, and is scored by corefud-scorer's conventions.

    With `perl`, scorer.pl's hold instead: singletons count, words are not compared, and a document
    that only the response has is left out.
    """
    match = Match(match)
    corefud = not perl and any(mention.head is not None for mention in _mentions(keys))
    problems: list[str] = []
    pairs = paired(keys, responses, problems, count_extra=not perl)
    if match.needs_heads:
        problems[:0] = _inferred_heads(pairs)
    for pair in pairs:
        pair.check(ignore_words=ignore_words or perl)
        problems += [*_repeats(pair.key), *_repeats(pair.response)]
    alignments = [_aligned(pair, match, singletons=singletons or perl, corefud=corefud) for pair in pairs]
    counts = np.array([metrics.count(*alignment.in_common_terms()) for alignment in alignments])
    names = [pair.key.name for pair in pairs]
    return Comparison(names, counts.reshape(-1, len(metrics.ROWS), 4), problems, corefud, alignments)
