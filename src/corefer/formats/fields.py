"""A record's fields that hold lists or objects. Each is read or refused, and none is passed over in silence."""

import ast
import json
import re
import warnings
from typing import Any

from corefer.core.checks import Turn, checked_turns
from corefer.errors import InputError
from corefer.formats.base import Record

_OPENS_STRUCTURE = re.compile(r"\s*[\[{(]")
_BARE_OFFSETS = re.compile(r"\s*\d+\s*[-–:,; ]\s*\d+[\d\s\-–:,;]*")
_UNREADABLE = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
_LONGEST_LITERAL = 2**20  # characters; Python's parser takes a few hundred bytes for each


def decoded(value: Any) -> Any:
    """A string may spell a list or an object, as JSON or as pandas writes it. Anything else is left as it is."""
    if not (isinstance(value, str) and _OPENS_STRUCTURE.match(value)):
        return value
    try:
        return json.loads(value)
    except _UNREADABLE:
        pass
    try:
        with warnings.catch_warnings(action="ignore"):
            return json.loads(json.dumps(ast.literal_eval(value))) if len(value) <= _LONGEST_LITERAL else value
    except _UNREADABLE:
        return value


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def structured(record: Record, name: str, shape: str, kind: type = list) -> Any:
    """The field as a `kind`, or None if it is missing or empty. `shape` describes it for a message.

    A table's column of plain words or numbers only happens to have the name, and gives None too.
    """
    value = decoded(record.get(name))
    if is_blank(value) or isinstance(value, kind):
        return None if is_blank(value) else value
    if value in ([], {}):
        return None
    meant = isinstance(value, list | dict) or (
        isinstance(value, str) and bool(_OPENS_STRUCTURE.match(value) or _BARE_OFFSETS.fullmatch(value))
    )
    if record.in_table and not meant:
        return None
    raise InputError(f"{name} must be {shape}, not {str(value)[:60]!r}; if the field is your own, rename it")


def speakers_of(record: Record) -> list[Any] | None:
    """The turns of a raw text. A table's list of bare names says who took part, and not who says what."""
    turns = structured(record, "speakers", "[[start, end, name], ...]")
    return None if record.in_table and turns and all(isinstance(turn, str) for turn in turns) else turns


def marked_turns(record: Record, length: int) -> list[Turn]:
    """The turns of a corpus's raw text. A `speakers` that is no list of lists is the corpus's own, and gives none."""
    turns = decoded(record.get("speakers"))
    meant = isinstance(turns, list) and any(isinstance(turn, list) for turn in turns)
    return checked_turns(turns, length) if meant else []
