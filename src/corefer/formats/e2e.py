"""The JSON Lines records of e2e-coref: sentences of words, and clusters whose ends are included."""

from dataclasses import replace
from typing import Any

from corefer.core.checks import words_document
from corefer.core.document import Document, Source
from corefer.errors import InputError
from corefer.formats.base import Record
from corefer.formats.fields import decoded
from corefer.formats.spans import plain_spans


def from_e2e(record: Record) -> Document:
    if "subtoken_map" in record.fields:
        raise InputError("the record has a subtoken_map, so its sentences hold word pieces; give words")
    document = words_document(decoded(record.get("sentences")), decoded(record.get("speakers")))
    return replace(document, name=record.name, source=Source("jsonl", record.source, record.line, (), {}))


def word_clusters(document: Document) -> list[list[list[int]]]:
    """With inclusive ends, as e2e-coref has them."""
    clusters: dict[int, list[list[int]]] = {}
    for (start, end), number in plain_spans(document).items():
        clusters.setdefault(number, []).append([start, end - 1])
    return [sorted(cluster) for cluster in clusters.values()]


def e2e_record(document: Document) -> dict[str, Any]:
    speakers = [name or "-" for name in document.speakers or [""] * len(document.words)]
    return {
        "doc_key": document.name,
        "sentences": [list(document.words[start:end]) for start, end in document.sentences],
        "speakers": [speakers[start:end] for start, end in document.sentences],
        "clusters": word_clusters(document),
    }
