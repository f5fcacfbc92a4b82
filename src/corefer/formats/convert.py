"""An annotated corpus from one format to another."""

from collections.abc import Iterable, Iterator

from corefer.formats.base import Record
from corefer.formats.conll2012 import to_conll2012
from corefer.formats.conllu import to_conllu
from corefer.formats.e2e import e2e_record
from corefer.formats.jsonl import json_line
from corefer.formats.records import annotated
from corefer.formats.spans import losses

CONVERT_FORMATS = ("conllu", "conll2012", "jsonl", "e2e", "html")


def converted(records: Iterable[Record], form: str, predicted: bool, lost: list[str]) -> Iterator[str]:
    """What the format cannot hold is noted in `lost`. "jsonl" is "e2e", but leaves a record of raw text as it is."""
    if form == "html":
        from corefer.viewer.page import page_parts
        from corefer.viewer.saved import record_view

        yield from page_parts(
            record_view(record.fields, annotated(record, predicted), record.name) for record in records
        )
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
            yield json_line(record.fields | e2e_record(document))
        else:
            yield (to_conllu if form == "conllu" else to_conll2012)(document, ordinal)
