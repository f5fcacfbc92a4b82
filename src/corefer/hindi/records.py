"""Between annotated texts and the records and rows of `corefer.formats`."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from corefer.core.checks import checked_span
from corefer.core.document import Document, Span
from corefer.errors import InputError
from corefer.formats import conllu, emille
from corefer.formats.base import Record, Row
from corefer.formats.fields import decoded
from corefer.formats.files import Input
from corefer.formats.records import records_of, text_of
from corefer.formats.table import told_from
from corefer.hindi.annotation import REVIEWED, Annotated, Demonstrative, tagged

FIELD = "demonstratives"
_OWN_KEYS = ("start", "end", "tag", "text", "case", "rule", "confidence", "antecedent")
# Keys of CoNLL-U's last column. An antecedent counts characters from the start of its demonstrative.
_TAG, _ANTECEDENT, _CONFIDENCE, _RULE, _CASE, _STRUCK = _MISC_KEYS = (
    "DemTag",
    "DemAntecedent",
    "DemConfidence",
    "DemRule",
    "DemCase",
    "DemStruck",
)


def _from_item(item: Any, text: str, line: int) -> Demonstrative:
    if not isinstance(item, dict) or not isinstance(item.get("tag"), str):
        raise InputError(f"each of {FIELD!r} needs start, end and a tag")
    start, end = checked_span((item.get("start"), item.get("end")), len(text), FIELD)
    if not text[start:end].strip():
        raise InputError(f"{FIELD}: [{start}, {end}] holds no word")
    confidence = 1.0 if item.get("confidence") is None else item["confidence"]
    if not isinstance(confidence, int | float) or not 0 <= confidence <= 1:
        raise InputError(f"{FIELD}: the confidence {confidence!r} is no number from 0 to 1")
    return replace(
        tagged(item["tag"], start, end, line),
        case=str(item.get("case") or ""),
        rule=str(item.get("rule") or ""),
        confidence=confidence,
        antecedent=checked_span(item["antecedent"], len(text), "antecedent") if item.get("antecedent") else None,
        noted="antecedent" in item,
        extra={key: value for key, value in item.items() if key not in _OWN_KEYS},
    )


def _item_of_misc(misc: dict[str, str], start: int, end: int) -> emille.Item:
    item: emille.Item = {
        "start": start,
        "end": end,
        "tag": misc[_TAG],
        "rule": misc.get(_RULE),
        "case": misc.get(_CASE),
    }
    try:
        if _ANTECEDENT in misc:
            edges = [] if misc[_ANTECEDENT] == "_" else misc[_ANTECEDENT].split(":")
            item["antecedent"] = [start + int(edge) for edge in edges]
        return item | {"confidence": float(misc.get(_CONFIDENCE, 1))}
    except ValueError as error:
        raise InputError(f"{_ANTECEDENT} and {_CONFIDENCE} must hold numbers: {error}") from None


def _misc_of(found: Demonstrative) -> list[str]:
    misc = {_TAG: str(found.tag)}
    if found.noted:
        misc[_ANTECEDENT] = ":".join(str(edge - found.start) for edge in found.antecedent or ()) or "_"
        misc |= {_CONFIDENCE: str(found.confidence), _RULE: found.rule, _CASE: found.case}
    return [f"{key}={' '.join(value.replace('|', ' ').split())}" for key, value in misc.items() if value]


def _last_columns(document: Document) -> Iterator[tuple[Span, int, dict[str, str]]]:
    """Each word's characters, its line, and the keys of its last column."""
    source = document.source
    for word, span in enumerate(document.offsets if source else ()):
        assert source is not None
        entries = conllu.columns(source.lines[source.rows[word]])[-1].split("|")
        misc = {key: value for key, _, value in (entry.partition("=") for entry in entries)}
        yield span, source.first_line + source.rows[word], misc


def _given_in_conllu(record: Record, document: Document) -> Iterator[Demonstrative]:
    for (start, end), line, misc in _last_columns(document):
        try:
            if _TAG in misc:
                yield _from_item(_item_of_misc(misc, start, end), document.text, line)
        except InputError as error:
            raise replace(record, line=line).error(error) from None


def _given_in_fields(record: Record, text: str) -> Iterator[Demonstrative]:
    items = decoded(record.get(FIELD)) or []
    if not isinstance(items, list):
        raise InputError(f"{FIELD!r} must be a list")
    for place, item in enumerate(items):
        line = record.origin.slots[place].line if record.format == emille.NAME else record.line
        try:
            yield _from_item(item, text, line)
        except InputError as error:
            raise replace(record, line=line).error(error) from None


def _struck(record: Record, text: str) -> list[Span]:
    if record.document and record.format == "conllu":
        return [span for span, _, misc in _last_columns(record.document) if _STRUCK in misc]
    spans = decoded(record.get(emille.STRUCK)) or []
    if not isinstance(spans, list):
        raise InputError(f"{emille.STRUCK!r} must be a list of [start, end]")
    return [checked_span(span, len(text), emille.STRUCK) for span in spans]


def is_reviewed(record: Record) -> bool:
    """Whether it holds a reviewer's decisions. Any record may be asked, whatever its own fields hold."""
    if record.document and record.document.source and record.format == "conllu":
        return any(f"{_RULE}={REVIEWED}" in line or f"{_STRUCK}=" in line for line in record.document.source.lines)
    if not isinstance(items := decoded(record.get(FIELD)), list):
        return False
    corrected = any(isinstance(item, dict) and item.get("rule") == REVIEWED for item in items)
    return corrected or bool(decoded(record.get(emille.STRUCK)))


def from_record(record: Record) -> Annotated:
    try:
        if record.fault:
            raise InputError(record.fault)
        if record.document:
            record = replace(record, document=record.document.with_text())
        text = record.document.text if record.document else text_of(record)
        in_conllu = record.document and record.format == "conllu"
        given = (
            _given_in_conllu(record, record.document)
            if record.document and in_conllu
            else _given_in_fields(record, text)
        )
        ordered = sorted(given, key=lambda found: found.start)
        if any(first.end > second.start for first, second in pairwise(ordered)):
            raise InputError("two demonstratives overlap")
        return Annotated(record, text, ordered, _struck(record, text))
    except InputError as error:
        raise record.error(error) from None


def read(path: str, form: str | None = None, encoding: str | None = None) -> Iterator[Annotated]:
    """EMILLE's files have any ending, so their markup tells them from plain text."""
    file = Input(path, encoding=encoding)
    if form is None and (form := told_from(file)) in ("text", emille.NAME):
        form = emille.NAME if emille.HAS_TAGS.search(file.whole()) else "text"
    return map(from_record, records_of(file, form))


def _item(annotated: Annotated, found: Demonstrative) -> emille.Item:
    return {
        "start": found.start,
        "end": found.end,
        "tag": str(found.tag),
        "text": annotated.text[found.start : found.end],
        "case": found.case,
        "rule": found.rule,
        "confidence": found.confidence,
        "antecedent": found.antecedent,
    }


def json_row(annotated: Annotated) -> Row:
    record = annotated.record
    items = [_item(annotated, found) | found.extra for found in annotated.demonstratives]
    fields = (record.fields or {"id": record.name, "text": annotated.text}) | {FIELD: items}
    if annotated.struck or emille.STRUCK in fields:
        fields[emille.STRUCK] = [list(span) for span in annotated.struck]
    return Row(fields, record)


def emille_row(annotated: Annotated) -> Row:
    """A tag that is unchanged keeps its spelling."""
    record = annotated.record
    spellings = {item["start"]: item["tag"] for item in record.fields[FIELD]} if record.format == emille.NAME else {}
    items = []
    for found in annotated.demonstratives:
        item = _item(annotated, found)
        if found.start in spellings:
            old = tagged(spellings[found.start], found.start, found.end)
            item["tag"] = spellings[found.start] if old.tag == found.tag and not old.overflow else item["tag"]
        if not found.noted:
            del item["antecedent"]
        items.append(item)
    return Row({"text": annotated.text, FIELD: items, emille.STRUCK: annotated.struck}, record)


def to_conllu(annotated: Annotated) -> str:
    document = annotated.record.document
    if annotated.record.format != "conllu" or document is None or document.source is None:
        raise InputError(f"{annotated.record.source}: only CoNLL-U input can be written as CoNLL-U")
    lines, ends = list(document.source.lines), [end for _, end in document.offsets]
    entries = {start: [f"{_STRUCK}=Yes"] for start, _ in annotated.struck}
    entries |= {found.start: _misc_of(found) for found in annotated.demonstratives}
    for start, ours in entries.items():
        row = document.source.rows[bisect_right(ends, start)]
        *columns, misc = conllu.columns(lines[row])
        kept = [entry for entry in misc.split("|") if entry.partition("=")[0] not in ("_", *_MISC_KEYS)]
        lines[row] = "\t".join([*columns, "|".join([*ours, *kept])])
    return "\n".join(lines).strip("\n") + "\n\n"
