"""Reading and writing annotated Hindi: EMILLE, text, CoNLL-U and JSON Lines."""

import codecs
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from corefer.core.checks import checked_span
from corefer.errors import InputError, located
from corefer.formats import conllu, files
from corefer.formats.records import Record, format_of, read_records, records_of_lines, text_of
from corefer.formats.writers import json_line
from corefer.hindi import emille
from corefer.hindi.annotation import Annotated, Demonstrative
from corefer.viewer.page import View, mark

INPUT_FORMATS = ("emille", "text", "conllu", "jsonl")
_MISC_KEY = "DemTag="
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_OWN_KEYS = ("start", "end", "tag", "text", "case", "rule", "confidence", "antecedent")


def _whole_file(path: str, encoding: str | None) -> tuple[str, str]:
    """EMILLE is UTF-16. The codec names the byte order, so that the BOM stays in the text and is written back."""
    with files.open_bytes(path) as stream:
        data = stream.read(files.MAX_RECORD_BYTES + 1)
    source, encoding = files.label(path), _UTF_16.get(data[:2], encoding or "utf-8")
    if len(data) > files.MAX_RECORD_BYTES:
        raise InputError(f"{source}: the file is over the limit of {files.MAX_RECORD_BYTES >> 20} MiB")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise located(source, line, f"not {encoding} text; name the encoding with --encoding") from error
    except LookupError as error:
        raise InputError(f"{encoding!r} is no encoding") from error
    if "\0" in text:
        raise located(
            source,
            text.count("\n", 0, text.index("\0")) + 1,
            "a NUL byte: binary, or UTF-16 that needs --encoding utf-16-le",
        )
    return text, encoding


def _given(item: Any, text: str, line: int) -> Demonstrative:
    if not isinstance(item, dict) or not isinstance(item.get("tag"), str):
        raise InputError("each of 'demonstratives' needs start, end and a tag")
    start, end = checked_span((item.get("start"), item.get("end")), len(text), "demonstratives")
    if not text[start:end].strip():
        raise InputError(f"demonstratives: [{start}, {end}] holds no word")
    antecedent = item.get("antecedent") and checked_span(item["antecedent"], len(text), "antecedent")
    confidence = item["confidence"] if isinstance(item.get("confidence"), int | float) else 1.0
    known: dict[str, Any] = {
        "case": str(item.get("case") or ""),
        "rule": str(item.get("rule") or ""),
        "confidence": confidence,
        "antecedent": antecedent,
    }
    return replace(
        emille.read_tag(item["tag"], start, end, line),
        extra={k: v for k, v in item.items() if k not in _OWN_KEYS},
        **known,
    )


def _from_record(record: Record) -> Annotated:
    document, given, line = record.document, [], record.line
    try:
        if record.fault:
            raise InputError(record.fault)
        text = document.text if document else text_of(record)
        if document and document.source:
            for word, (start, end) in enumerate(document.offsets):
                line = document.source.first_line + (row := document.source.rows[word])
                misc = conllu.columns(document.source.lines[row])[-1].split("|")
                given += [
                    emille.read_tag(item.removeprefix(_MISC_KEY), start, end, line)
                    for item in misc
                    if item.startswith(_MISC_KEY)
                ]
        elif isinstance(items := record.fields.get("demonstratives") or [], list):
            given = sorted((_given(item, text, line) for item in items), key=lambda found: found.start)
        else:
            raise InputError("'demonstratives' must be a list")
        if any(a.end > b.start for a, b in zip(given, given[1:], strict=False)):
            raise InputError("two demonstratives overlap")
    except InputError as error:
        raise replace(record, line=line).error(error) from None
    return Annotated(record.source, record.line, record.name, record.format, text, given, record.fields, document)


def read(path: str, form: str | None = None, encoding: str | None = None) -> Iterator[Annotated]:
    if (form or format_of(path)) in ("jsonl", "conllu"):
        yield from map(_from_record, read_records(path, form))
        return
    text, encoding = _whole_file(path, encoding)
    if form == "emille" or (form is None and emille.HAS_TAGS.search(text)):
        yield emille.read(text, files.label(path), encoding)
    else:
        yield from map(
            _from_record, records_of_lines(enumerate(text.encode().splitlines(keepends=True), 1), path, form)
        )


def to_jsonl(annotated: Annotated) -> str:
    items = []
    for found in annotated.demonstratives:
        values = (
            found.start,
            found.end,
            str(found.tag),
            annotated.text[found.start : found.end],
            found.case,
            found.rule,
            found.confidence,
            found.antecedent,
        )
        items.append(dict(zip(_OWN_KEYS, values, strict=True)) | found.extra)
    return json_line((annotated.fields or {"id": annotated.name, "text": annotated.text}) | {"demonstratives": items})


def to_conllu(annotated: Annotated) -> str:
    document = annotated.document
    if document is None or document.source is None:
        raise InputError(f"{annotated.source}: only CoNLL-U input can be written as CoNLL-U")
    lines, ends = list(document.source.lines), [end for _, end in document.offsets]
    for found in annotated.demonstratives:
        row = document.source.rows[bisect_right(ends, found.start)]
        *columns, misc = conllu.columns(lines[row])
        kept = [item for item in misc.split("|") if item != "_" and not item.startswith(_MISC_KEY)]
        lines[row] = "\t".join([*columns, "|".join([_MISC_KEY + str(found.tag).replace("|", " "), *kept])])
    return "\n".join(lines).strip("\n") + "\n\n"


def view(annotated: Annotated) -> View:
    """Each demonstrative, with its tag beside it, shares an entity with its antecedent."""
    text, marks, names = annotated.text, [], list[str]()
    entity_of: dict[tuple[int, int], int] = {}
    for found in annotated.demonstratives:
        start, end = target = found.antecedent or (found.start, found.end)
        if target not in entity_of:
            entity_of[target] = len(names)
            names.append(text[start:end] if end - start <= 40 else text[start : start + 40] + "…")
            marks += [mark(target, entity_of[target], "The antecedent.")] if found.antecedent else []
        note = f"{found.tag}" + (
            f"; {found.case} case; rule “{found.rule}”; confidence {found.confidence:.0%}." if found.rule else ""
        )
        marks.append(
            mark(
                (found.start, found.end),
                entity_of[target],
                note,
                " ".join(filter(None, [found.tag.letters, found.tag.category])),
            )
        )
    return {"title": annotated.name, "text": text, "entities": names, "marks": marks}
