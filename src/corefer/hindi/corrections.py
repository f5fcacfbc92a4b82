"""The way back from a corrected concordance. A cell is either taken over or refused, and never passed by."""

import logging
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from corefer import migrations
from corefer.core.document import Span
from corefer.errors import InputError
from corefer.formats.base import Record
from corefer.formats.files import Input
from corefer.formats.records import records_of
from corefer.hindi.additions import PLACING, place_of
from corefer.hindi.algorithm import Algorithm
from corefer.hindi.annotation import REVIEWED, Annotated, Demonstrative
from corefer.hindi.annotator import Annotator
from corefer.hindi.grammar import Grammar
from corefer.hindi.sheet import KEY, VERSION, Keys, antecedent_cell
from corefer.hindi.tags import ADDED, LETTERED, AntecedentType, Direction, Distance, Recoverability, Tag, null_or
from corefer.languages.hi.paradigm import form_of
from corefer.languages.hi.script import has_devanagari
from corefer.languages.hi.search import occurrences

log = logging.getLogger(__name__)

EDITABLE = ("letters", *ADDED, "antecedent", "case")
STRIKE = "delete"  # in place of the letters
_WORDS_OF_A_NOUN = 3  # so few are seldom a clause
_HINDI_COLUMNS = ("pattern", "marker", "antecedent")
_STRETCH = re.compile(r"…|\.\.\.")
_STRAY_ROW = "this row belongs to none of the given files; was one left out, or changed since the export?"
_LOST_LETTERS = re.compile(r"\?\?|^\?$|\ufffd|à[¤¥]")  # what a code page makes of Devanagari
_SAVE_AS_UTF_8 = (
    "the sheet was saved in an encoding that has no Devanagari. Save it as “CSV UTF-8”; or, to merge what is left of "
    f"it, also delete the columns {', '.join(_HINDI_COLUMNS)}"
)


class Correction(NamedTuple):
    record: Record
    key: str  # "" in a row that the reviewer added
    version: int
    row: migrations.SheetRow  # its cells are those of the editable columns that the sheet still has

    @property
    def strikes(self) -> bool:
        return self.row.cells.get("letters", "").lower() == STRIKE

    @property
    def confirms(self) -> bool:
        """The reviewer vouches for the row as it is."""
        return _cells(self.record, ("rule",)).get("rule", "").lower().startswith(REVIEWED)


def _cells(record: Record, names: Sequence[str]) -> dict[str, str]:
    return {name: " ".join(record.get(name).split()) for name in names if record.key(name)}


def _version_of(key: str) -> int:
    if not (parts := KEY.fullmatch(key)):
        raise InputError(f"the key {key!r} is not one that corefer wrote")
    if not 1 <= int(parts[1]) <= VERSION:
        raise InputError(f"a sheet of version {parts[1]} is unknown to this release; upgrade corefer")
    return int(parts[1])


def _correction(record: Record) -> Correction:
    if record.fault:
        raise InputError(_SAVE_AS_UTF_8 if "is not UTF-8" in record.fault else record.fault)
    cells = _cells(record, ("key", *EDITABLE))
    key = cells.pop("key").lower()
    version = _version_of(key) if key else VERSION
    if not cells:
        raise InputError(f"the sheet has none of the columns {', '.join(EDITABLE)}")
    if any(_LOST_LETTERS.search(cell := cells.get(name, "")) and not has_devanagari(cell) for name in _HINDI_COLUMNS):
        raise InputError(_SAVE_AS_UTF_8)
    if any("," in cells.get(name, "") for name in ("letters", *ADDED)):
        raise InputError("a field of a tag cannot hold a comma")
    filled = cells if key else {name: cell for name, cell in cells.items() if cell}
    return Correction(record, key, version, migrations.sheet_row(filled, version))


def _read(sheet: Path) -> list[Correction]:
    corrections = []
    for record in records_of(Input(sheet, column="key"), "csv"):
        try:
            corrections.append(_correction(record))
        except InputError as error:
            raise record.error(error) from None
    if corrections and (lacking := [name for name in EDITABLE if not corrections[0].record.key(name)]):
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


def _pointing_at_antecedent(found: Demonstrative) -> Demonstrative:
    """With the feature 4 that the place of its antecedent tells."""
    if found.antecedent is None or found.tag.antecedent_type is AntecedentType.NONE:
        return found
    side = Direction.CATAPHORIC if found.antecedent[0] > found.start else Direction.ANAPHORIC
    return replace(found, tag=replace(found.tag, direction=side))


def following_antecedent(found: Demonstrative) -> Demonstrative:
    """With the letters that its antecedent tells, or its lack of one."""
    if found.antecedent:
        return _pointing_at_antecedent(found)
    tag = replace(
        found.tag,
        recoverability=Recoverability.NON_RECOVERABLE,
        direction=Direction.NOT_APPLICABLE,
        antecedent_type=AntecedentType.NONE,
    )
    return replace(found, tag=tag)


def _contradiction(word: str, new: Demonstrative, old: Demonstrative | None) -> str:
    """One that the reviewer brought in, or ""."""
    tag, form = new.tag, form_of(word)
    if old and (old.tag.letters, old.antecedent) == (tag.letters, new.antecedent):
        return ""
    new_distance = old is None or old.tag.distance is not tag.distance
    if form and new_distance and form.proximal != (tag.distance is Distance.PROXIMAL):
        return f"feature 1 is {tag.distance.value}, but {word} is {'proximal' if form.proximal else 'distal'}"
    if (old is None or old.tag.letters != tag.letters) and tag.contradiction():
        return tag.contradiction()
    if new.antecedent is None:
        return ""
    if tag.antecedent_type is AntecedentType.NONE:
        nominal = replace(tag, recoverability=Recoverability.DIRECT, antecedent_type=AntecedentType.NOMINAL)
        letters = _pointing_at_antecedent(replace(new, tag=nominal)).tag.letters
        return f"the row has an antecedent, but its letters {tag.letters} deny one; for a noun, write {letters}"
    if (fitting := _pointing_at_antecedent(new).tag) != tag:
        side = "follows" if fitting.direction is Direction.CATAPHORIC else "precedes"
        return f"the antecedent {side} {word}, but feature 4 is {tag.direction.value}; write {fitting.letters}"
    return ""


class _Merger:
    def __init__(self, grammar: Grammar, documents: Sequence[Annotated], checks: bool) -> None:
        present = [found for annotated in documents for found in annotated.demonstratives]
        self._categories = grammar.categories | {found.tag.category for found in present if found.tag.category}
        self._cases = grammar.case_names | {found.case for found in present if found.case}
        self._annotator, self._checks = Annotator(Algorithm(grammar)), checks

    def _tag(self, old: Tag, cells: Mapping[str, str]) -> Tag:
        changes: dict[str, Any] = {name: null_or(cells[name]) for name in ("pattern", "marker") if name in cells}
        if "category" in cells:
            changes["category"] = _one_of(cells["category"], self._categories, "category", "--rules")
        letters = Tag.parse(cells.get("letters", old.letters))
        return replace(old, **changes, **{name: getattr(letters, name) for name in LETTERED})

    def _antecedent(self, text: str, found: Demonstrative, tag: Tag, correction: Correction) -> Span | None:
        unchanged = antecedent_cell(text, found)
        cell = correction.row.cells.get("antecedent", unchanged)
        if cell == unchanged:
            if tag.antecedent_type is AntecedentType.NONE and tag.antecedent_type is not found.tag.antecedent_type:
                return None
            if tag.direction is found.tag.direction or not correction.row.checked:
                return found.antecedent
        words = null_or(cell)
        is_short = words is not None and len(words.split()) <= _WORDS_OF_A_NOUN and not _STRETCH.search(words)
        if self._checks and is_short and not tag.corefers and tag.antecedent_type is not AntecedentType.NONE:
            cause = f"with the letters {tag.letters}, {words} joins no chain; for that, features 3 and 7 are D and N"
            log.warning("%s", correction.record.error(cause))
        return _located(words, text, found, tag.direction) if words else None

    def _new(self, annotated: Annotated, span: Span, correction: Correction) -> Demonstrative:
        """With the features 8 to 10 that the rules give."""
        if "letters" not in correction.row.cells:
            raise InputError("a new row needs its seven letters")
        bare = Demonstrative(*span, Tag.parse(correction.row.cells["letters"]))
        return self._annotator.complete(replace(annotated, demonstratives=[bare])).demonstratives[0]

    def _corrected(
        self, annotated: Annotated, span: Span, old: Demonstrative | None, correction: Correction
    ) -> Demonstrative:
        found, row = old or self._new(annotated, span, correction), correction.row
        tag = self._tag(found.tag, row.cells)
        antecedent = self._antecedent(annotated.text, found, tag, correction)
        case = _one_of(row.cells.get("case") or found.case, self._cases, "case", "--markers") or ""
        if old and (tag, antecedent, case) == (old.tag, old.antecedent, old.case) and not correction.confirms:
            return old
        new = replace(found, tag=tag, antecedent=antecedent, case=case, rule=REVIEWED, confidence=1.0)
        if old and row.checked and tag.letters == old.tag.letters and antecedent != old.antecedent:
            new = following_antecedent(new)
        if self._checks and (contradiction := _contradiction(annotated.word(new), new, old)):
            if row.checked:
                raise InputError(contradiction)
            log.warning("%s", correction.record.error(contradiction))
        return replace(new, noted=found.noted or row.saw_antecedent)

    def __call__(self, annotated: Annotated, corrections: Mapping[Span, Correction]) -> Annotated:
        present, struck = {found.span: found for found in annotated.demonstratives}, set(annotated.struck)
        for span, correction in corrections.items():
            if correction.strikes:
                present.pop(span, None)
                struck.add(span)
                continue
            try:
                present[span] = self._corrected(annotated, span, present.get(span), correction)
            except InputError as error:
                raise correction.record.error(error) from None
            struck.discard(span)
        return replace(annotated, demonstratives=[present[span] for span in sorted(present)], struck=sorted(struck))


def _keyed_places(documents: Sequence[Annotated], version: int) -> dict[str, tuple[int, Span]]:
    keys, places = Keys(version), dict[str, tuple[int, Span]]()
    for number, annotated in enumerate(documents):
        spans = [*(found.span for found in annotated.demonstratives), *annotated.struck]
        places |= {key: (number, span) for key, span in zip(keys.of(annotated), spans, strict=False)}
    return places


def _check_alike(first: Correction, second: Correction) -> None:
    """Two rows of one word. A row that was copied to make a new one still has the old one's key."""
    same_values = first.row.cells == second.row.cells
    if first.key and second.key:
        if not same_values or _cells(first.record, PLACING) != _cells(second.record, PLACING):
            raise InputError(f"line {first.record.line} has this key too, with other values; a new row has no key")
    elif not same_values:
        raise InputError(f"line {first.record.line} is about this word too, with other values")


def _by_place(corrections: Sequence[Correction], documents: Sequence[Annotated]) -> list[dict[Span, Correction]]:
    """For each document, the row of each word."""
    keyed: dict[str, tuple[int, Span]] = {}
    for version in {correction.version for correction in corrections}:
        keyed |= _keyed_places(documents, version)
    placed: list[dict[Span, Correction]] = [{} for _ in documents]
    for correction in corrections:
        try:
            if correction.key and correction.key not in keyed:
                raise InputError(_STRAY_ROW)
            number, span = keyed.get(correction.key) or place_of(_cells(correction.record, PLACING), documents)
            _check_alike(placed[number].setdefault(span, correction), correction)
        except InputError as error:
            raise correction.record.error(error) from None
    return placed


def merged(documents: Sequence[Annotated], sheet: Path, grammar: Grammar, *, checks: bool = True) -> list[Annotated]:
    """Rows and columns may be in any order, or deleted. Each row must belong to one of the documents.

    Without `checks`, a row may contradict itself.
    """
    return list(map(_Merger(grammar, documents, checks), documents, _by_place(_read(sheet), documents)))
