"""Records of raw text, whose mentions are spans of characters, as documents of words."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace

from corefer.core.document import Document, Marked, Span
from corefer.languages.language import Language
from corefer.text.sentences import likely_sentence_starts
from corefer.text.words import WordSplitter, cut_words


def raw_document(text: str, clusters: Sequence[Sequence[Span]], language: Language) -> Document:
    """The text in words and sentences that its mentions fit."""
    edges = sorted({edge for cluster in clusters for span in cluster for edge in span})
    split = cut_words(WordSplitter(language)(text), edges)
    starts, ends = ([offset[side] for offset in split.offsets] for side in (0, 1))
    marked = [[Marked(bisect_right(ends, start), bisect_left(starts, end)) for start, end in c] for c in clusters]
    inside = {word for cluster in marked for m in cluster for word in range(m.start + 1, m.end)}
    sentences = sorted({*split.paragraph_starts, *likely_sentence_starts(split.words)} - inside)
    return replace(split, sentence_starts=sentences, clusters=marked, raw=True)


def in_words(document: Document, language: Language) -> Document:
    """A document that came as raw text, split again as this language has it."""
    if not document.raw:
        return document
    clusters = [[document.character_span(m) for m in cluster if m.end > m.start] for cluster in document.clusters]
    return replace(raw_document(document.text, clusters, language), name=document.name, source=document.source)
