"""JSON that is not in lines: an array of records or of texts, or indented objects."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from corefer.errors import InputError, located
from corefer.formats import jsonl
from corefer.formats.base import Format, Output, Record, Row, Takes
from corefer.formats.files import BOM, Input, write_parts

_BEFORE_VALUE = re.compile(r"\s*")
_BEFORE_ITEM = re.compile(r"[\s,]*")


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Each value with its offset. An array gives its items."""
    decode, end = json.JSONDecoder().raw_decode, 0

    def after(gap: re.Pattern[str], offset: int) -> int:
        return found.end() if (found := gap.match(text, offset)) else offset

    while (start := after(_BEFORE_VALUE, end)) < len(text):
        value, end = decode(text, start)
        if not isinstance(value, list):
            yield start, value
            continue
        item_end = start + 1
        for item in value:
            yield (start := after(_BEFORE_ITEM, item_end)), item
            _, item_end = decode(text, start)


def records(file: Input) -> Iterator[Record]:
    if (first := file.first_line()).startswith("{") and first.endswith("}"):  # JSON Lines is often saved as .json
        yield from jsonl.records(file)
        return
    text = file.whole().removeprefix(BOM)
    line, counted = 1, 0
    try:
        for offset, value in _values(text):
            line, counted = line + text.count("\n", counted, offset), offset
            if isinstance(value, dict | str):
                yield Record(file.label, line, "json", value if isinstance(value, dict) else {file.column: value})
            else:
                yield Record(file.label, line, "json", {"raw": value}, fault="a record must be an object or a string")
    except json.JSONDecodeError as error:
        raise located(file.label, error.lineno, f"not valid JSON at column {error.colno}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{file.label}: {jsonl.TOO_DEEP}") from None


def write(rows: Iterable[Row], output: Output) -> None:
    write_parts(output.stream, ["["])
    for number, row in enumerate(rows):
        write_parts(output.stream, [(",\n" if number else "\n") + jsonl.to_json(row.fields)])
    write_parts(output.stream, ["\n]\n"])


FORMAT = Format(
    name="json",
    endings=(".json",),
    opening=re.compile(r"""[\[{]$|\[\s*(\{\s*("|$)|\]$|".*"\s*[,\]]$)"""),
    in_folders=False,  # beside a corpus, a .json file mostly describes it
    read=records,
    takes=Takes.ROWS,
    write=write,
)
