"""A response's errors, sorted by kind."""

from collections.abc import Iterator
from typing import NamedTuple

from corefer.core.document import Document, Span
from corefer.languages.language import Language
from corefer.scoring.compare import distinct_clusters

KINDS = {
    "wrong edges": "a mention that overlaps one of the key's, but not exactly",
    "extra mention": "a mention that the key does not link to anything",
    "missing mention": "a mention of the key that the response does not link to anything",
    "wrong link": "a mention whose latest antecedent belongs to another entity of the key",
    "missing link": "a mention that is apart from all the earlier ones of its entity",
}


class Fault(NamedTuple):
    kind: str
    anaphor: str  # pronoun, name or nominal
    span: Span
    other: Span | None  # the key's mention or antecedent; for a wrong link, the response's


def spelled(document: Document, span: Span) -> str:
    words = document.words[span[0] : span[1]]
    return " ".join((words if isinstance(words, str) else " ".join(words)).split())


def _anaphor_kind(document: Document, span: Span, language: Language) -> str:
    text = spelled(document, span)
    if text.lower() in language.pronouns:
        return "pronoun"
    words = [
        word for word in text.split() if word.isalpha() and word.lower() not in language.sets["possessive_markers"]
    ]
    return "name" if words and words[-1][0].isupper() else "nominal"


def _similarity(a: Span, b: Span) -> float:
    return (min(a[1], b[1]) - max(a[0], b[0])) / (max(a[1], b[1]) - min(a[0], b[0]))


def faults(key: Document, response: Document, language: Language) -> Iterator[Fault]:
    keys, responses = (
        [
            sorted({(m.start, m.end) for m in cluster if m.end > m.start})
            for cluster in distinct_clusters(side, False, False, [])
        ]
        for side in (key, response)
    )
    entity = {span: number for number, cluster in enumerate(keys) for span in cluster}
    chain = {span: number for number, cluster in enumerate(responses) for span in cluster}

    def fault(kind: str, span: Span, other: Span | None = None) -> Fault:
        return Fault(kind, _anaphor_kind(key, span, language), span, other)

    missing = set(entity) - set(chain)
    for span in sorted(set(chain) - set(entity)):
        near = [
            other
            for other in missing
            if (other[0] == span[0] or other[1] == span[1]) and _similarity(span, other) > 0.2
        ]
        if closest := max(near, key=lambda other: (_similarity(span, other), other), default=None):
            missing.remove(closest)
        yield fault("wrong edges" if closest else "extra mention", span, closest)
    yield from (fault("missing mention", span) for span in sorted(missing))
    for cluster in responses:
        shared = [span for span in cluster if span in entity]
        yield from (
            fault("wrong link", b, a) for a, b in zip(shared, shared[1:], strict=False) if entity[a] != entity[b]
        )
    for cluster in keys:
        shared, seen = [span for span in cluster if span in chain], set()
        for place, span in enumerate(shared):
            if place and chain[span] not in seen:
                yield fault("missing link", span, shared[place - 1])
            seen.add(chain[span])


def comparison_views(key: Document, response: Document, language: Language) -> list[dict[str, object]]:
    """The key and the response for the viewer, each with its errors flagged."""
    from corefer.viewer.page import corpus_view

    notes: dict[bool, dict[Span, tuple[str, str]]] = {True: {}, False: {}}
    for found in faults(key, response, language):
        other = f" (“{spelled(key, found.other)}”)" if found.other else ""
        notes[found.kind.startswith("missing")][found.span] = (found.kind, f"Error: {KINDS[found.kind]}{other}.")
    shown = key.with_clusters(response.clusters)
    return [
        corpus_view(key, f"{key.name}: key", notes[True]),
        corpus_view(shown, f"{key.name}: response", notes[False]),
    ]
