"""An annotated corpus from one format to another."""

from collections.abc import Iterable, Iterator
from typing import Any

from corefer.core.document import Document
from corefer.formats.base import Record
from corefer.formats.conll2012 import to_conll2012
from corefer.formats.conllu import to_conllu
from corefer.formats.e2e import e2e_record
from corefer.formats.fields import decoded, is_blank, marked_turns
from corefer.formats.jsonl import json_line
from corefer.formats.records import annotated
from corefer.formats.spans import losses
from corefer.viewer.saved import REVIEW, SAVED_FIELDS, record_view
from corefer.viewer.view import View

CONVERT_FORMATS = ("conllu", "conll2012", "jsonl", "e2e", "html")
_IN_CHARACTERS = (
    "protect",
    "constraints",
    "split_antecedents",
    REVIEW,
)  # of a text, which an e2e record's reader ignores


def _view(record: Record, predicted: bool) -> View:
    saved = {name: decoded(record.get(name)) for name in SAVED_FIELDS} | {"id": record.get("id")}
    return record_view(saved, annotated(record, predicted), record.name)


def _check_own_fields(record: Record, document: Document) -> None:
    """Of a raw text, only turns may give way to e2e's fields, which say the same word by word."""
    replaced = ["sentences"] if marked_turns(record, len(document.text)) else ["sentences", "speakers"]
    for name in replaced:
        if not (is_blank(own := decoded(record.fields.get(name))) or own == []):
            raise record.error(f"the record's own {name!r} would be lost, since e2e has such a field; rename it")


def _as_e2e(record: Record, document: Document, lost: list[str]) -> dict[str, Any]:
    fields = record.fields | e2e_record(document)
    if not is_blank(record.fields.get("doc_key")):
        fields["doc_key"] = record.fields["doc_key"]  # in its own type
    if document.raw:
        _check_own_fields(record, document)
        for name in filter(None, map(record.key, _IN_CHARACTERS)):
            if isinstance(value := decoded(fields[name]), list | dict) and value:
                del fields[name]
                lost.append(f"{document.where()}: {name} is left out, since it belongs to the raw text")
    return fields


def converted(records: Iterable[Record], form: str, predicted: bool, lost: list[str]) -> Iterator[str]:
    """What the format cannot hold is noted in `lost`. "jsonl" is "e2e", but leaves a record of raw text as it is."""
    if form == "html":
        from corefer.viewer.page import page_parts

        yield from page_parts(_view(record, predicted) for record in records)
        return
    for ordinal, record in enumerate(records, 1):
        document = annotated(record, predicted)
        if form == "jsonl" and document.raw:
            yield json_line(record.fields)
            continue
        lost += losses(document, form)
        if form in ("conllu", "conll2012") and record.fields.get("split_antecedents"):
            lost.append(f"{document.where()}: split_antecedents are left out; resolve writes them to CoNLL-U")
        if form in ("jsonl", "e2e"):
            yield json_line(_as_e2e(record, document, lost))
        else:
            yield (to_conllu if form == "conllu" else to_conll2012)(document, ordinal)
