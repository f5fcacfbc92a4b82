"""A response against a key, document by document."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from corefer.core.document import Document, Marked
from corefer.errors import InputError
from corefer.scoring import metrics
from corefer.scoring.matching import MATCHES, align


@dataclass(frozen=True)
class Comparison:
    names: list[str]
    counts: np.ndarray  # documents × metrics.ROWS × 4
    problems: list[str]  # repeated mentions, and documents that one side lacks
    corefud: bool = False  # follow corefud-scorer where it differs from scorer.pl

    @property
    def conll_f1(self) -> float:
        return float(metrics.conll_f1(self.counts.sum(0)))

    def summary(self, per_document: bool = False) -> dict[str, Any]:
        def table(counts: np.ndarray) -> dict[str, Any]:
            scores = metrics.scores(counts, self.corefud)
            rows = {name: {k: round(v, 4) for k, v in scores[name]._asdict().items()} for name in metrics.METRICS}
            return rows | {"conll_f1": round(float(metrics.conll_f1(counts)), 4)}

        summary = table(self.counts.sum(0)) | {"documents": len(self.names), "problems": self.problems}
        if per_document:
            summary["per_document"] = {
                name: table(counts) for name, counts in zip(self.names, self.counts, strict=True)
            }
        return summary


def distinct_clusters(document: Document, singletons: bool, corefud: bool, problems: list[str]) -> list[list[Marked]]:
    """A mention that is marked again counts once: in its first cluster, or for corefud-scorer in each."""
    seen: dict[tuple[float, ...], int] = {}
    clusters = []
    for number, cluster in enumerate(document.clusters):
        kept = []
        for mention in cluster:
            if mention.identity in seen:
                problems.append(
                    f"{document.where(mention.start)}: the mention at {mention.start}:{mention.end} is repeated"
                )
            if mention.identity not in seen or (corefud and seen[mention.identity] != number):
                kept.append(mention)
            seen[mention.identity] = number
        if len(kept) > (0 if singletons else 1):
            clusters.append(kept)
    return clusters


def in_characters(document: Document) -> Document:
    """With each character as a word, which is how records of raw text mark their mentions."""
    if isinstance(document.words, str):
        return document
    offsets = document.with_text().offsets
    clusters = [
        [Marked(offsets[m.start][0], offsets[m.end - 1][1]) for m in c if m.end > m.start] for c in document.clusters
    ]
    return Document(document.with_text().text, document.name, clusters=clusters, source=document.source)


def comparable(key: Document, response: Document, ignore_words: bool = False) -> tuple[Document, Document]:
    """Both in the same unit, once it is sure that they hold the same words. A blanked word, "_", fits any."""
    if isinstance(key.words, str) or isinstance(response.words, str):
        key, response = in_characters(key), in_characters(response)
    unit = "character" if isinstance(key.words, str) else "word"
    if key.words != response.words:
        for index, (a, b) in enumerate(zip(key.words, response.words, strict=False)):
            if a != b and not (ignore_words or ("_" in (a, b) and unit == "word")):
                raise InputError(
                    f"{response.where(index)}: {unit} {index} is {b!r}, but the key has {a!r} at {key.where(index)}. "
                    "To compare by position alone, use --ignore-words"
                )
        if len(key.words) != len(response.words):
            raise InputError(
                f"{response.where()} has {len(response.words)} {unit}s, but {key.where()} has {len(key.words)}"
            )
    return key, response


def count_document(
    key: Document, response: Document, match: str, singletons: bool, corefud: bool, problems: list[str]
) -> np.ndarray:
    key_clusters, response_clusters = (
        distinct_clusters(side, singletons, corefud, problems) for side in (key, response)
    )
    keys, responses = (
        [m for _, m in sorted({m.identity: m for c in side for m in c}.items())]
        for side in (key_clusters, response_clusters)
    )
    aligned = {responses[r].identity: keys[k].identity for r, k in align(key, keys, response, responses, match).items()}
    return metrics.count(
        [[mention.identity for mention in cluster] for cluster in key_clusters],
        [
            [aligned.get(mention.identity, (None, mention.identity)) for mention in cluster]
            for cluster in response_clusters
        ],
    )


def by_name(documents: Iterable[Document]) -> dict[str, Document]:
    named: dict[str, Document] = {}
    for document in documents:
        if named.setdefault(document.name, document) is not document:
            raise InputError(f"{document.where()} has the name of {named[document.name].where()}")
    return named


def paired(
    keys: Iterable[Document], responses: Iterable[Document], problems: list[str], ignore_words: bool = False
) -> list[tuple[Document, Document]]:
    """By name. A document that one side lacks is scored against no mentions."""
    named_keys, named_responses = by_name(keys), by_name(responses)
    pairs = []
    for name, key in named_keys.items():
        # CoNLL-2012 adds a part number to the names of other formats.
        names = [
            other for other in (name, f"{name}_0", name.removesuffix("_0")) if other == name or other not in named_keys
        ]
        response = next((named_responses.pop(other) for other in names if other in named_responses), None)
        if response is None and len(named_keys) == len(named_responses) == 1:
            response = named_responses.popitem()[1]
            problems.append(f"{key.where()} is called {response.name!r} in the response")
        if response is None:
            problems.append(f"{key.where()} is missing from the response; its mentions count as missed")
        pairs.append(comparable(key, response or key.with_clusters(()), ignore_words))
    for response in named_responses.values():
        problems.append(f"{response.where()} is not in the key; its mentions count as wrong")
        pairs.append((response.with_clusters(()), response))
    return pairs


def compare(
    keys: Sequence[Document],
    responses: Sequence[Document],
    match: str = "exact",
    singletons: bool = False,
    ignore_words: bool = False,
) -> Comparison:
    """A key that marks the heads of its mentions is CorefUD, and is scored by corefud-scorer's conventions."""
    if match not in MATCHES:
        raise InputError(f"match {match!r} is not one of: {', '.join(MATCHES)}")
    problems: list[str] = []
    corefud = any(mention.head is not None for key in keys for cluster in key.clusters for mention in cluster)
    pairs = paired(keys, responses, problems, ignore_words)
    counts = [count_document(key, response, match, singletons, corefud, problems) for key, response in pairs]
    return Comparison(
        [key.name for key, _ in pairs], np.array(counts).reshape(-1, len(metrics.ROWS), 4), problems, corefud
    )
