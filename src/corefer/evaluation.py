"""Running a model on an annotated corpus, with the key hidden from it."""

from dataclasses import replace

from corefer.core.document import Document, Marked
from corefer.linking.constraints import Constraints
from corefer.resolver import Resolver
from corefer.scoring.compare import in_characters


def as_tokens(key: Document) -> Document:
    """Words, sentences and speakers, and no other gold column."""
    return Document(key.words, key.name, key.sentence_starts, speakers=key.speakers, source=key.source).with_text()


def hidden(key: Document, own_trees: bool) -> Document:
    return key.with_clusters(()).with_text() if own_trees else as_tokens(key)


def predict(resolver: Resolver, key: Document, raw: bool = False, gold_mentions: bool = False) -> Document:
    """The model's response. With `raw`, or for a key of raw text, it sees only the text and answers in characters."""
    raw = raw or isinstance(key.words, str)
    frame = in_characters(key) if raw else key
    source = str(frame.words) if raw else hidden(key, resolver.model.analyser is None)
    constraints = None
    if gold_mentions:
        spans = in_characters(key if isinstance(source, str) else replace(source, clusters=key.clusters)).clusters
        constraints = Constraints(mentions=[(m.start, m.end) for cluster in spans for m in cluster], detect=False)
    linked = resolver.run(source, constraints=constraints).linked
    m = linked.mentions

    def marked(index: int) -> Marked:
        start, end = int(m.start[index]), int(m.end[index])
        return Marked(m.document.offsets[start][0], m.document.offsets[end - 1][1]) if raw else Marked(start, end)

    return frame.with_clusters([[marked(index) for index in cluster] for cluster in linked.partition.clusters()])
