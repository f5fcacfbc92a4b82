"""CSV, as spreadsheets save it: with any usual delimiter, and perhaps a title above the header."""

import csv
import io
import logging
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from corefer.errors import located
from corefer.formats import files
from corefer.formats.base import Format, Output, Record, Row, Takes
from corefer.formats.files import Input, write_parts
from corefer.formats.jsonl import to_json

_DELIMITERS = ",;\t|"
_ROWS_BEFORE_HEADER = 20
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?")
_log = logging.getLogger(__name__)


def as_text(cell: str) -> str:
    """A spreadsheet runs a cell that opens with = + - or @, unless an apostrophe comes first."""
    return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell[1:]) else cell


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

    def quoted_row(self, delimiter: str) -> list[str] | None:
        return next(csv.reader(self, delimiter=delimiter, strict=True, skipinitialspace=True), None)


class Header(NamedTuple):
    names: list[str]
    delimiter: str
    quoted: bool


Cells = Callable[[Lines, Header], list[str] | None]  # takes one row's lines; None at the end of the file


def _header(file: Input, lines: Lines, usual_delimiter: str) -> Header:
    """The header is the first row that names the text's column, and it tells the delimiter."""
    head = list(islice(lines, _ROWS_BEFORE_HEADER))
    candidates = (
        (row, -len(cells), delimiter != usual_delimiter, delimiter)
        for row, line in enumerate(head)
        for delimiter in _DELIMITERS
        if file.column.casefold() in (cells := [cell.strip(' "\r\n').casefold() for cell in line.split(delimiter)])
    )
    if (found := min(candidates, default=None)) is None:
        file.check(head[:1], 1)
        shown = head[0].strip()[:80] if head else ""
        raise located(file.label, 1, f"no column is called {file.column!r}; the first row reads {shown!r}")
    row, *_, delimiter = found
    file.check([head[row]], row + 1)
    if row and len(first := head[0].split(delimiter)) > 1 and all(cell.strip() for cell in first):
        _log.warning("%s: line %d is taken for the header, since line 1 has no %r", file.label, row + 1, file.column)
    lines.keep(row)
    try:
        names = [name.strip() for name in lines.quoted_row(delimiter) or ()]
    except csv.Error as error:
        raise located(file.label, row + 1, f"not valid CSV: {error}") from error
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise located(file.label, row + 1, f"two columns are called {repeated[0]!r}")
    return Header(names, delimiter, quoted=f'"{file.column.casefold()}"' in head[row].casefold())


def quoted_cells(lines: Lines, header: Header) -> list[str] | None:
    return lines.quoted_row(header.delimiter)


def records(file: Input, usual_delimiter: str = ",", next_cells: Cells = quoted_cells) -> Iterator[Record]:
    csv.field_size_limit(files.MAX_RECORD_BYTES)
    lines = Lines(file)
    header = _header(file, lines, usual_delimiter)
    width = len(header.names)
    doubtful_until = 0  # lines that a badly quoted row ran over are either rows of their own, or its remains
    while True:
        try:
            if (cells := next_cells(lines, header)) is None:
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
        named = enumerate(zip(header.names, cells + [""] * width, strict=False), 1)
        fields = {name or f"column {place}": cell for place, (name, cell) in named if name or cell}
        yield Record(file.label, number, "csv", fields)


def _spelled(value: Any) -> str:
    if value is None:
        return ""
    return to_json(value) if isinstance(value, list | tuple | dict) else str(value)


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


FORMAT = Format(name="csv", endings=(".csv",), read=records, takes=Takes.ROWS, write=write)
