"""An annotated corpus from one format to another."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace

from corefer.core.document import Document, Marked
from corefer.formats.base import Record
from corefer.formats.conll2012 import to_conll2012
from corefer.formats.conllu import to_conllu
from corefer.formats.e2e import e2e_record
from corefer.formats.jsonl import json_line
from corefer.formats.records import annotated
from corefer.formats.spans import losses
from corefer.languages.language import Language, load_language
from corefer.text.sentences import likely_sentence_starts
from corefer.text.words import WordSplitter, cut_words

CONVERT_FORMATS = ("conllu", "conll2012", "jsonl", "e2e", "html")


def in_words(document: Document, language: Language) -> Document:
    """A record of raw text, split into words and sentences that its mentions fit."""
    if not isinstance(document.words, str):
        return document
    edges = sorted({edge for cluster in document.clusters for m in cluster for edge in (m.start, m.end)})
    split = cut_words(WordSplitter(language)(document.words), edges)
    starts, ends = ([offset[side] for offset in split.offsets] for side in (0, 1))
    clusters = [[Marked(bisect_right(ends, m.start), bisect_left(starts, m.end)) for m in c] for c in document.clusters]
    inside = {word for cluster in clusters for m in cluster for word in range(m.start + 1, m.end)}
    sentences = sorted({*split.paragraph_starts, *likely_sentence_starts(split.words)} - inside)
    return replace(split, name=document.name, sentence_starts=sentences, clusters=clusters, source=document.source)


def converted(records: Iterable[Record], form: str, predicted: bool, lost: list[str]) -> Iterator[str]:
    """What the format cannot hold is noted in `lost`. "jsonl" is "e2e", but leaves a record of raw text as it is."""
    if form == "html":
        from corefer.viewer.page import corpus_view, page_parts

        yield from page_parts(corpus_view(annotated(record, predicted), record.name) for record in records)
        return
    for ordinal, record in enumerate(records, 1):
        document = annotated(record, predicted)
        if form == "jsonl" and isinstance(document.words, str):
            yield json_line(record.fields)
            continue
        document = in_words(document, load_language("en"))
        lost += losses(document, form)
        if form in ("jsonl", "e2e"):
            yield json_line(record.fields | e2e_record(document))
        else:
            yield (to_conllu if form == "conllu" else to_conll2012)(document, ordinal)
