"""CSV, as spreadsheets save it: with any usual delimiter, and perhaps a title above the header."""

import csv
import io
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from corefer.errors import located
from corefer.formats import files
from corefer.formats.base import Format, Output, Record, Row, Takes, as_string
from corefer.formats.files import Input, write_parts
from corefer.formats.formulas import as_text, from_text
from corefer.formats.header import ROWS_SEARCHED, Header, header_of, header_place
from corefer.formats.jsonl import to_json


class Lines:
    """A file's lines, of which those that a row took too many can be given back."""

    def __init__(self, file: Input) -> None:
        self.label = file.label
        self.taken: list[tuple[int, str]] = []
        self._unread = iter(file)
        self._given_back: deque[tuple[int, str]] = deque()

    def __iter__(self) -> Iterator[str]:
        """The lines from here on, which `taken` then lists."""
        self.taken, size = [], 0
        while line := self._given_back.popleft() if self._given_back else next(self._unread, None):
            self.taken.append(line)
            if (size := size + len(line[1])) > files.MAX_RECORD_BYTES:
                raise csv.Error(files.over_the_limit("row"))
            yield line[1]

    def keep(self, count: int) -> None:
        self._given_back.extendleft(reversed(self.taken[count:]))
        del self.taken[count:]

    def row(self, **dialect: Any) -> list[str] | None:
        """None at the end of the file."""
        return next(csv.reader(self, strict=True, **dialect), None)


NextRow = Callable[[], list[str] | None]


def quoted_rows(lines: Lines, header: Header) -> NextRow:
    return partial(lines.row, delimiter=header.delimiter, skipinitialspace=header.spaced)


def _read_header(file: Input, lines: Lines, usual_delimiter: str) -> Header:
    head = list(islice(lines, ROWS_SEARCHED))
    row, delimiter = header_place(file, head, usual_delimiter)
    lines.keep(row)
    try:
        cells = lines.row(delimiter=delimiter, skipinitialspace=True) or []
    except csv.Error as error:
        raise located(file.label, row + 1, f"not valid CSV: {error}") from error
    header = header_of(cells, head[row], delimiter, file.column)
    names = _all_names(header)
    if repeated := [name for name in names if names.count(name) > 1]:
        raise located(file.label, row + 1, f"two columns are called {repeated[0]!r}")
    return header


def _all_names(header: Header) -> list[str]:
    return [name or f"column {place}" for place, name in enumerate(header.names, 1)]


def _columns(header: Header) -> list[str]:
    """A column with no name counts if a named one follows it, as a data frame's index does."""
    width = max(place for place, name in enumerate(header.names, 1) if name)
    return _all_names(header)[:width]


def records(
    file: Input, usual_delimiter: str = ",", rows: Callable[[Lines, Header], NextRow] = quoted_rows
) -> Iterator[Record]:
    csv.field_size_limit(files.MAX_RECORD_BYTES)
    lines = Lines(file)
    header = _read_header(file, lines, usual_delimiter)
    file.columns = _columns(header)
    names, next_row, width = _all_names(header), rows(lines, header), len(header.names)
    doubtful_until = 0  # lines that a badly quoted row ran over are either rows of their own, or its remains
    while True:
        try:
            if (cells := next_row()) is None:
                return
            fault = ""
        except csv.Error as error:
            cells, fault = [], f"not valid CSV: {error}"
            doubtful_until = max(doubtful_until, lines.taken[-1][0])
            lines.keep(1)
        number, raw = lines.taken[0][0], "".join(line for _, line in lines.taken)
        is_empty_text = width == 1 and raw.strip() == '""'
        if not (fault or is_empty_text or any(cell.strip() for cell in cells)):
            continue
        if not fault and (any(cells[width:]) or (number <= doubtful_until and len(cells) < width)):
            fault = f"the row has {len(cells)} cells, but the header has {width}; is a quotation mark missing?"
        if fault := file.flaw(raw) or fault:
            yield Record(file.label, number, "csv", {"raw": cells or raw}, fault=fault)
            continue
        filled = {name: from_text(cell) for name, cell in zip(names, cells, strict=False) if cell}
        fields = dict.fromkeys(file.columns, "") | filled
        yield Record(file.label, number, "csv", fields)


def _spelled(value: Any) -> str:
    if value is None:
        return ""
    return to_json(value) if isinstance(value, list | tuple | dict) else as_string(value)


def csv_row(cells: Iterable[Any], delimiter: str = ",") -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerow(as_text(_spelled(cell)) for cell in cells)
    return buffer.getvalue()


def write(rows: Iterable[Row], output: Output, delimiter: str = ",") -> None:
    """With a BOM, by which spreadsheets know UTF-8."""
    names: list[str] = []
    for row in rows:
        if not names:
            names = list(row.fields)
            write_parts(output.stream, [files.BOM + csv_row(names, delimiter)])
        if new := [name for name in row.fields if name not in names]:
            cause = f"the field {new[0]!r} is not among the table's columns, which the first record set"
            output.refuse(row, f"{cause}; write JSON Lines")
        else:
            write_parts(output.stream, [csv_row(map(row.fields.get, names), delimiter)])
    if not names:
        write_parts(output.stream, [files.BOM + csv_row(output.columns(), delimiter)])


FORMAT = Format(name="csv", endings=(".csv",), read=records, takes=Takes.ROWS, write=write)
