"""A document's mentions, cut down to what a format can mark."""

import math
from collections.abc import Iterable, Iterator, Sequence

from corefer.core.document import Document, Marked


def distinct_mentions(document: Document) -> Iterator[tuple[int, Marked]]:
    seen = set()
    for number, cluster in enumerate(document.clusters):
        for mention in cluster:
            if mention.identity not in seen:
                seen.add(mention.identity)
                yield number, mention


def losses(document: Document, form: str) -> list[str]:
    """What a format cannot hold of this document's coreference."""
    total = sum(map(len, document.clusters))
    counts = {"repeated mentions are written once": total - sum(1 for _ in distinct_mentions(document))}
    if form != "conllu":
        irregular = sum(bool(mention.nodes) for cluster in document.clusters for mention in cluster)
        counts["mentions with gaps or empty nodes become plain spans, or are left out if they hold no word"] = irregular
        counts["split antecedents are left out"] = len(document.split_antecedents)
    return [f"{document.where()}: {count} {what}" for what, count in counts.items() if count]


def plain_spans(document: Document) -> dict[tuple[int, int], int]:
    spans: dict[tuple[int, int], int] = {}
    for number, mention in distinct_mentions(document):
        if mention.end > mention.start:
            spans.setdefault((mention.start, mention.end), number)
    return spans


def crossing_spans(spans: Iterable[tuple[float, float]]) -> set[tuple[float, float]]:
    """Brackets pair up innermost first, so two mentions of one entity may nest or touch, but not cross."""
    crossing, open_until = set(), [math.inf]
    for first, last in sorted(spans, key=lambda span: (span[0], -span[1])):
        while open_until[-1] <= first:
            open_until.pop()
        if open_until[-1] < last:
            crossing.add((first, last))
        else:
            open_until.append(last)
    return crossing


def without_crossing(clusters: Iterable[Sequence[Marked]]) -> list[list[Marked]]:
    """The UD validator is stricter than brackets are: mentions of one entity that share a word must nest."""
    kept = []
    for cluster in clusters:
        crossing = crossing_spans((m.start, m.end) for m in cluster)
        kept.append([m for m in cluster if (m.start, m.end) not in crossing])
    return kept
