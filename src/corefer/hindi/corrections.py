"""The way back from a corrected concordance. A cell is either taken over or refused, and never passed by."""

import logging
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from corefer.core.document import Span
from corefer.errors import InputError
from corefer.formats.base import Record
from corefer.formats.files import Input
from corefer.formats.records import records_of
from corefer.hindi.annotation import REVIEWED, Annotated, Demonstrative
from corefer.hindi.grammar import Grammar
from corefer.hindi.sheet import KEY, VERSION, Keys, antecedent_cell
from corefer.hindi.tags import ADDED, LETTERED, AntecedentType, Direction, Tag, null_or
from corefer.languages.hi.script import has_devanagari
from corefer.languages.hi.search import occurrences

log = logging.getLogger(__name__)

EDITABLE = ("letters", *ADDED, "antecedent", "case")
_HINDI_COLUMNS = ("pattern", "marker", "antecedent")
_LOST_LETTERS = re.compile(r"\?\?|^\?$|\ufffd|à[¤¥]")  # what a code page makes of Devanagari
_SAVE_AS_UTF_8 = (
    "the sheet was saved in an encoding that has no Devanagari. Save it as “CSV UTF-8”; or, to merge what is left of "
    f"it, also delete the columns {', '.join(_HINDI_COLUMNS)}"
)


class Correction(NamedTuple):
    record: Record
    version: int
    cells: Mapping[str, str]  # of the editable columns that the sheet still has


def _correction(record: Record) -> tuple[str, Correction]:
    if record.fault:
        raise InputError(_SAVE_AS_UTF_8 if "is not UTF-8" in record.fault else record.fault)
    columns = {name: column for name in ("key", *EDITABLE) if (column := record.key(name))}
    cells = {name: " ".join(record.fields[column].split()) for name, column in columns.items()}
    key = cells.pop("key").lower()
    if not (parts := KEY.fullmatch(key)):
        raise InputError(f"the key {key!r} is not one that corefer wrote" if key else "the row has no key; delete it")
    if not 1 <= int(parts[1]) <= VERSION:
        raise InputError(f"a sheet of version {parts[1]} is unknown to this release; upgrade corefer")
    if not cells:
        raise InputError(f"the sheet has none of the columns {', '.join(EDITABLE)}")
    if any(_LOST_LETTERS.search(cell := cells.get(name, "")) and not has_devanagari(cell) for name in _HINDI_COLUMNS):
        raise InputError(_SAVE_AS_UTF_8)
    if any("," in cells.get(name, "") for name in ("letters", *ADDED)):
        raise InputError("a field of a tag cannot hold a comma")
    return key, Correction(record, int(parts[1]), cells)


def _read(sheet: Path) -> dict[str, Correction]:
    corrections: dict[str, Correction] = {}
    for record in records_of(Input(sheet, column="key"), "csv"):
        try:
            key, correction = _correction(record)
            if corrections.setdefault(key, correction).cells != correction.cells:
                raise InputError(f"line {corrections[key].record.line} has this key too, with other values")
        except InputError as error:
            raise record.error(error) from None
    first = next(iter(corrections.values()), None)
    if first and (lacking := [name for name in EDITABLE if name not in first.cells]):
        log.warning("%s has no column %s, so those values stay as they are", sheet, ", ".join(lacking))
    return corrections


def _one_of(cell: str, known: Collection[str], what: str, remedy: str) -> str | None:
    """The known value that a cell names, in any letter case."""
    if null_or(cell) is None or cell in known:
        return null_or(cell)
    spelled = {value.casefold(): value for value in known}
    if cell.casefold() in spelled:
        return spelled[cell.casefold()]
    meant = get_close_matches(cell.casefold(), spelled, n=1)
    hint = f"did you mean {spelled[meant[0]]!r}?" if meant else f"there are: {', '.join(sorted(known))}."
    raise InputError(f"{cell!r} is no {what}; {hint} For one of your own, give the {remedy} that name it")


def _located(words: str, text: str, found: Demonstrative, direction: Direction) -> Span:
    """The nearest place of the words, on the side that the tag names if they stand there."""
    places = [span for span in occurrences(text, words, found.start) if not span[0] <= found.start < span[1]]
    if not places:
        raise InputError(f"the antecedent {words!r} is not in the text; copy its words as they stand there")

    def remoteness(span: Span) -> tuple[bool, int]:
        follows = span[0] > found.start
        return follows != (direction is Direction.CATAPHORIC), abs(span[0] - found.start)

    return min(places, key=remoteness)


class _Merger:
    def __init__(self, grammar: Grammar, documents: Sequence[Annotated]) -> None:
        present = [found for annotated in documents for found in annotated.demonstratives]
        self._categories = grammar.categories | {found.tag.category for found in present if found.tag.category}
        self._cases = grammar.case_names | {found.case for found in present if found.case}

    def _tag(self, old: Tag, cells: Mapping[str, str]) -> Tag:
        changes: dict[str, Any] = {name: null_or(cells[name]) for name in ("pattern", "marker") if name in cells}
        if "category" in cells:
            changes["category"] = _one_of(cells["category"], self._categories, "category", "--rules")
        letters = Tag.parse(cells.get("letters", old.letters))
        return replace(old, **changes, **{name: getattr(letters, name) for name in LETTERED})

    def _antecedent(self, text: str, found: Demonstrative, tag: Tag, correction: Correction) -> Span | None:
        cell, unchanged = correction.cells.get("antecedent"), antecedent_cell(text, found)
        # Version 1 left the cell blank wherever the format had lost the antecedent.
        if cell in (None, unchanged) or (correction.version == 1 and not cell):
            denied = tag.antecedent_type is AntecedentType.NONE and tag.antecedent_type is not found.tag.antecedent_type
            return None if denied else found.antecedent
        if cell is None or (words := null_or(cell)) is None:
            return None
        if tag.antecedent_type is AntecedentType.NONE:
            log.warning(
                "%s", correction.record.error(f"the row has an antecedent, but its letters {tag.letters} deny one")
            )
        return _located(words, text, found, tag.direction)

    def corrected(self, text: str, found: Demonstrative, correction: Correction) -> Demonstrative:
        cells = correction.cells
        try:
            tag = self._tag(found.tag, cells)
            antecedent = self._antecedent(text, found, tag, correction)
            case = _one_of(cells.get("case") or found.case, self._cases, "case", "--markers") or ""
        except InputError as error:
            raise correction.record.error(error) from None
        if (tag, antecedent, case) == (found.tag, found.antecedent, found.case):
            return found
        saw_antecedent = correction.version > 1 or bool(cells.get("antecedent"))
        reviewed = replace(found, tag=tag, antecedent=antecedent, case=case, rule=REVIEWED, confidence=1.0)
        return replace(reviewed, noted=found.noted or saw_antecedent)


def merged(documents: Sequence[Annotated], sheet: Path, grammar: Grammar) -> list[Annotated]:
    """Rows and columns may be in any order, or deleted. Each row must belong to one of the documents."""
    corrections, merger = _read(sheet), _Merger(grammar, documents)
    documents = list(documents)
    for version in sorted({correction.version for correction in corrections.values()}):
        keys = Keys(version)
        for place, annotated in enumerate(documents):
            demonstratives = [
                merger.corrected(annotated.text, found, corrections.pop(key)) if key in corrections else found
                for found, key in zip(annotated.demonstratives, keys.of(annotated), strict=True)
            ]
            documents[place] = replace(annotated, demonstratives=demonstratives)
    for correction in corrections.values():
        cause = "this row belongs to none of the given files; was one left out, or changed since the export?"
        raise correction.record.error(cause)
    return documents
