"""The concordance that a linguist corrects in a spreadsheet, and the way back from it."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from corefer.errors import InputError
from corefer.formats.records import Record, field_of, read_records
from corefer.formats.tables import csv_row, from_text
from corefer.hindi.annotation import Annotated
from corefer.hindi.tags import ADDED, NULL, Tag, null_or

# A row's key is the format version, a digest of its document and its offset. No spreadsheet takes it for a number.
_KEY = re.compile(r"v1-[0-9a-f]{12}-\d+")
COLUMNS = (
    "confidence",
    "before",
    "pronoun",
    "after",
    "letters",
    *ADDED,
    "antecedent",
    "case",
    "rule",
    "document",
    "key",
)
_CONTEXT = 70  # characters


def _keys(documents: Iterable[Annotated]) -> Iterator[tuple[Annotated, list[str]]]:
    seen: dict[str, int] = {}
    for annotated in documents:
        digest = hashlib.sha256(annotated.text.encode(errors="replace")).hexdigest()
        seen[digest] = seen.get(digest, 0) + 1
        digest = hashlib.sha256(f"{digest} {seen[digest]}".encode()).hexdigest()[:12]
        yield annotated, [f"v1-{digest}-{found.start}" for found in annotated.demonstratives]


def concordance(documents: Iterable[Annotated]) -> Iterator[str]:
    """CSV with a BOM, least sure rows first."""
    rows = []
    for annotated, keys in _keys(documents):
        text = annotated.text
        for found, key in zip(annotated.demonstratives, keys, strict=True):
            before = text[max(found.start - _CONTEXT, 0) : found.start].split()[found.start > _CONTEXT :]
            after = text[found.end : found.end + _CONTEXT].split()[: -1 if found.end + _CONTEXT < len(text) else None]
            antecedent = " ".join(text[slice(*found.antecedent)].split()) if found.antecedent else ""
            context = (" ".join(before), text[found.start : found.end], " ".join(after))
            added = (getattr(found.tag, name) or NULL for name in ADDED)
            rows.append(
                (
                    round(100 * found.confidence),
                    *context,
                    found.tag.letters,
                    *added,
                    antecedent,
                    found.case,
                    found.rule,
                    annotated.name,
                    key,
                )
            )
    yield "\ufeff" + csv_row(COLUMNS)
    yield from map(csv_row, sorted(rows, key=lambda row: row[0]))


def _corrections(sheet: Path) -> dict[str, tuple[Record, Tag]]:
    corrections: dict[str, tuple[Record, Tag]] = {}
    for record in read_records(str(sheet), "csv", "key"):
        try:
            if record.fault:
                raise InputError(record.fault)
            key, letters, *added = (from_text(field_of(record, name).strip()) for name in ("key", "letters", *ADDED))
            if not _KEY.fullmatch(key := key.lower()):
                raise InputError(f"the key {key!r} is not one that corefer wrote")
            if any("," in field for field in (letters, *added)):
                raise InputError("a field of a tag cannot hold a comma")
            pattern, marker, category = map(null_or, added)
            tag = replace(Tag.parse(letters), pattern=pattern, marker=marker, category=category)
            if corrections.setdefault(key, (record, tag))[1] != tag:
                raise InputError(f"line {corrections[key][0].line} has this key too, with another tag")
        except InputError as error:
            raise record.error(error) from None
    return corrections


def merged(documents: Iterable[Annotated], sheet: Path) -> Iterator[Annotated]:
    """The rows may be in any order, and some may have been deleted. Each must belong to one of the documents."""
    corrections = _corrections(sheet)
    for annotated, keys in _keys(documents):
        demonstratives = []
        for found, key in zip(annotated.demonstratives, keys, strict=True):
            tag = replace(corrections.pop(key)[1], pronoun=found.tag.pronoun) if key in corrections else found.tag
            antecedent = found.antecedent if tag.letters == found.tag.letters else None
            demonstratives.append(
                found
                if tag == found.tag
                else replace(found, tag=tag, rule="review", confidence=1.0, antecedent=antecedent)
            )
        yield replace(annotated, demonstratives=demonstratives)
    for record, _ in corrections.values():
        raise record.error(
            "this row belongs to none of the given files; was one left out, or changed since the export?"
        )
