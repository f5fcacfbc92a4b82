"""Tab-separated values, which come in two kinds: plain, where `"` is text, and quoted as CSV is."""

import logging
import re
from csv import Error as BadQuoting
from functools import partial

from corefer.formats import csv
from corefer.formats.base import Format, Takes

_HOLDS_DOUBLED_QUOTE = re.compile(r'"[^"]*(?:""[^"]*)+"')
_log = logging.getLogger(__name__)


def _split(line: str) -> list[str]:
    return line.rstrip("\r\n").split("\t")


def _is_own_row(cells: list[str], opening: list[str], header: csv.Header) -> bool:
    """A whole row, numbered as the line that opened the quotation is, and so no part of a quoted cell."""
    return len(cells) == len(header.names) and all(re.search(r"\d", row[0]) for row in (cells, opening))


def _cells(lines: csv.Lines, header: csv.Header) -> list[str] | None:
    """A quotation mark is text, unless the row shows that a writer added it to protect a cell."""
    if header.delimiter != "\t":
        return csv.quoted_cells(lines, header)
    try:
        quoted = lines.quoted_row("\t")
    except BadQuoting:
        quoted = None
    if not lines.taken:
        return None
    plain = [_split(line) for _, line in lines.taken if line.strip()] or [[]]
    if quoted is not None:
        rows_as_they_stand = all(len(cells) == len(header.names) for cells in plain)
        rows_as_they_stand |= len(plain[0]) > 1 and any(_is_own_row(cells, plain[0], header) for cells in plain[1:])
        if header.quoted or any(map(_HOLDS_DOUBLED_QUOTE.fullmatch, plain[0])):
            return quoted
        if not rows_as_they_stand and len(quoted) == len(header.names) and len(quoted) != sum(map(len, plain)):
            return quoted
        if len(lines.taken) > 1 and len(header.names) == 1:
            place = f"{lines.label}, lines {lines.taken[0][0]} to {lines.taken[-1][0]}"
            _log.warning("%s: each line is read as a row; if they are one quoted cell, give --from csv", place)
    lines.keep(1)
    return plain[0]


FORMAT = Format(
    name="tsv",
    endings=(".tsv",),
    read=partial(csv.records, usual_delimiter="\t", next_cells=_cells),
    takes=Takes.ROWS,
    write=partial(csv.write, delimiter="\t"),
)
