"""JSON Lines: an object on each line."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from corefer.formats.base import Format, Output, Record, Row, Takes, as_string
from corefer.formats.files import Input, write_parts

TOO_DEEP = "the JSON is nested too deeply, or holds an endless number"


def parsed(line: str) -> tuple[dict[str, Any], str]:
    """The object on a line, or the reason why there is none."""
    try:
        value = json.loads(line)
    except json.JSONDecodeError as error:
        hint = "; for indented JSON, give --from json" if line.strip() in ("[", "{") else ""
        return {}, f"not valid JSON at column {error.pos + 1}: {error.msg}{hint}"
    except (RecursionError, ValueError):
        return {}, TOO_DEEP
    if isinstance(value, dict):
        return value, ""
    return {}, "a record must be a JSON object" + ("; for an array, give --from json" * isinstance(value, list))


def records(file: Input) -> Iterator[Record]:
    for number, line in file:
        if line.strip():
            fields, fault = ({}, flaw) if (flaw := file.flaw(line)) else parsed(line)
            yield Record(file.label, number, "jsonl", {"raw": line} if fault else fields, fault=fault)


def to_json(value: Any) -> str:
    """Of what JSON lacks, dates, decimals and bytes become strings, and NaN and the infinities null."""
    try:
        text = json.dumps(value, ensure_ascii=False, default=as_string, allow_nan=False)
    except ValueError:
        return to_json(json.loads(json.dumps(value, default=as_string), parse_constant=lambda _: None))
    for separator in "\x85\u2028\u2029":  # line breaks to str.splitlines
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text


def json_line(fields: dict[str, Any]) -> str:
    return to_json(fields) + "\n"


def write(rows: Iterable[Row], output: Output) -> None:
    write_parts(output.stream, (json_line(row.fields) for row in rows))


FORMAT = Format(
    name="jsonl",
    aliases=("e2e",),
    endings=(".jsonl", ".jsonlines", ".ndjson"),
    opening=re.compile(r'\{\s*"'),
    read=records,
    takes=Takes.ROWS,
    write=write,
)
