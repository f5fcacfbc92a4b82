"""CSV and Parquet."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import IO, Any

from corefer.errors import InputError, located, require
from corefer.formats import files
from corefer.formats.records import Record

_DELIMITERS = ",;\t|"
_ROWS_BEFORE_HEADER = 20
_ROWS_PER_GROUP = 1024
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?")


def as_text(cell: str) -> str:
    """A spreadsheet runs a cell that opens with = + - or @, unless an apostrophe comes first."""
    return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell[1:]) else cell


def read_csv(lines: Iterator[tuple[int, str]], source: str, column: str) -> Iterator[Record]:
    """The header is the first row that names `column`, and it tells the delimiter."""
    csv.field_size_limit(files.MAX_RECORD_BYTES)
    head = list(islice(lines, _ROWS_BEFORE_HEADER))
    headers = (
        (row, delimiter, len(cells))
        for row, (_, line) in enumerate(head)
        for delimiter in _DELIMITERS
        if column.casefold() in (cells := [cell.strip(' "\r\n').casefold() for cell in line.split(delimiter)])
    )
    if (found := min(headers, key=lambda header: (header[0], -header[2]), default=None)) is None:
        shown = head[0][1].strip()[:80] if head else ""
        raise located(source, 1, f"no column is called {column!r}; the first row reads {shown!r}")
    skipped, delimiter, _ = found
    rows = csv.reader(
        (line for _, line in chain(head[skipped:], lines)), delimiter=delimiter, strict=True, skipinitialspace=True
    )
    number = skipped + 1
    try:
        names = [name.strip() for name in next(rows)]
        if repeated := [name for name in names if name and names.count(name) > 1]:
            raise located(source, number, f"two columns are called {repeated[0]!r}")
        number = skipped + rows.line_num + 1
        for cells in rows:
            if any(cell.strip() for cell in cells):
                cells += [""] * (len(names) - len(cells))
                fields = {
                    name or f"column {k}": cell
                    for k, (name, cell) in enumerate(zip(names, cells, strict=False), 1)
                    if name or cell
                }
                over = any(cells[len(names) :])
                fault = f"the row has {len(cells)} cells, but the header has {len(names)}; is a quotation mark missing?"
                yield Record(source, number, "csv", {"raw": cells} if over else fields, fault=fault if over else "")
            number = skipped + rows.line_num + 1
    except csv.Error as error:
        raise located(source, number, f"not valid CSV: {error}") from error


def read_parquet(path: str) -> Iterator[Record]:
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
    number = 0
    try:
        with parquet.ParquetFile(path) as file:
            for batch in file.iter_batches(_ROWS_PER_GROUP):
                for fields in batch.to_pylist():
                    yield Record(path, number := number + 1, "parquet", fields, schema=batch.schema)
    except (arrow.ArrowException, OSError) as error:
        raise InputError(f"{path}, row {number + 1}: not a readable Parquet file: {error}") from error


def _check_columns(record: Record, fields: Mapping[str, Any], names: Sequence[str]) -> None:
    if new := [name for name in fields if name not in names]:
        raise record.error(
            f"the field {new[0]!r} is not among the table's columns, which the first record set; write JSON Lines"
        )


def csv_row(cells: Iterable[Any], delimiter: str = ",") -> str:
    def shown(cell: Any) -> str:
        return (
            json.dumps(cell, ensure_ascii=False, default=str)
            if isinstance(cell, list | dict)
            else ""
            if cell is None
            else str(cell)
        )

    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerow(as_text(shown(cell)) for cell in cells)
    return buffer.getvalue()


def csv_lines(rows: Iterable[tuple[Record, dict[str, Any]]], delimiter: str) -> Iterator[str]:
    """With a BOM, by which spreadsheets know UTF-8."""
    names: list[str] = []
    for record, fields in rows:
        if not names:
            names = list(fields)
            yield "\ufeff" + csv_row(names, delimiter)
        _check_columns(record, fields, names)
        yield csv_row(map(fields.get, names), delimiter)


def write_parquet(rows: Iterator[tuple[Record, dict[str, Any]]], stream: IO[bytes]) -> None:
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
    offsets = arrow.list_(arrow.list_(arrow.list_(arrow.int64())))
    types = {"clusters": offsets, "predicted_clusters": offsets, "resolved": arrow.string()}
    group = list(islice(rows, _ROWS_PER_GROUP))
    try:
        types = {item.name: item.type for item in (group and group[0][0].schema) or ()} | types
        names = list(dict.fromkeys(name for _, fields in group for name in fields))
        schema = arrow.schema([(n, types.get(n) or arrow.array([f.get(n) for _, f in group]).type) for n in names])
        with parquet.ParquetWriter(stream, schema) as writer:
            while group:
                for record, fields in group:
                    _check_columns(record, fields, names)
                writer.write_table(arrow.Table.from_pylist([fields for _, fields in group], schema))
                group = list(islice(rows, _ROWS_PER_GROUP))
    except (arrow.ArrowException, UnicodeError, OverflowError) as error:
        raise group[0][0].error(f"the records from here on do not fit one Parquet table: {error}") from error
