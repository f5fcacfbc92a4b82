"""Tab-separated values. A file is either plain, where `"` is text, or quoted as CSV is."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from csv import QUOTE_MINIMAL, QUOTE_NONE, reader
from csv import Error as BadQuoting
from functools import partial
from itertools import islice

from corefer.formats import csv
from corefer.formats.base import Format, Takes
from corefer.formats.header import Header

_OPENS_QUOTE = re.compile(r'(?:^|\t)"')
_NEEDS_QUOTES = re.compile(r'["\t\r\n]')
_CHARACTERS_WEIGHED = 2**20
_log = logging.getLogger(__name__)


def _split(line: str) -> list[str]:
    return line.rstrip("\r\n").split("\t")


def _are_rows(lines: Sequence[str], width: int) -> bool:
    """Whether lines that would be one quoted row are rather rows of their own: all whole, or numbered alike."""
    first, *others = (_split(line) for line in lines if line.strip())
    numbered = [row for row in others if len(row) == width and re.search(r"\d", row[0]) and re.search(r"\d", first[0])]
    return all(len(row) == width for row in (first, *others)) or (len(first) > 1 and bool(numbered))


def _sign(cells: Sequence[str], lines: Sequence[str], width: int) -> int | None:
    """The quoting that a row speaks for, if any. `cells` are what its `lines` give when they are read as quoted."""
    raw = "".join(lines)
    if '"' not in raw:
        return None
    if any('"' in cell and '"' + cell.replace('"', '""') + '"' not in raw for cell in cells):
        return QUOTE_NONE  # a writer that quotes would have quoted that cell
    if any('"' in cell for cell in cells):
        return QUOTE_MINIMAL
    if not any(map(_NEEDS_QUOTES.search, cells)):
        return None
    return QUOTE_MINIMAL if len(cells) == width and not _are_rows(lines, width) else QUOTE_NONE


def _signs(sample: Sequence[str], width: int) -> Counter[int | None]:
    signs, start = Counter[int | None](), 0
    while start < len(sample):
        rows = reader((sample[line] for line in range(start, len(sample))), delimiter="\t", strict=True)
        try:
            sign = _sign(next(rows), sample[start : start + rows.line_num], width)
        except BadQuoting:
            sign = QUOTE_NONE
        signs[sign] += 1
        start += rows.line_num if sign == QUOTE_MINIMAL else 1
    return signs


class _Rows:
    """The two dialects agree until a cell opens with a quotation mark. The lines from there on settle it for good."""

    def __init__(self, lines: csv.Lines, width: int) -> None:
        self._lines, self._width = lines, width
        self._quoting: int | None = None

    def __call__(self) -> list[str] | None:
        if self._quoting is None:
            line = "".join(islice(self._lines, 1))
            self._lines.keep(0)
            if _OPENS_QUOTE.search(line):
                self._quoting = self._weighed()
        return self._lines.row(delimiter="\t", quoting=QUOTE_NONE if self._quoting is None else self._quoting)

    def _weighed(self) -> int:
        sample, size = [], 0
        for line in self._lines:
            sample.append(line)
            if (size := size + len(line)) > _CHARACTERS_WEIGHED and len(sample) > 1000:
                break
        first, last = self._lines.taken[0][0], self._lines.taken[-1][0]
        self._lines.keep(0)
        signs = _signs(sample, self._width)
        if signs[QUOTE_MINIMAL] > signs[QUOTE_NONE]:
            return QUOTE_MINIMAL
        if signs[QUOTE_MINIMAL] or (self._width == 1 and sample[0].count('"') % 2):
            place = f"{self._lines.label}, lines {first} to {last}"
            _log.warning("%s: quotation marks are read as text; if they enclose cells, give --from csv", place)
        return QUOTE_NONE


def _rows(lines: csv.Lines, header: Header) -> csv.NextRow:
    if header.quoted or header.delimiter != "\t":
        return csv.quoted_rows(lines, header)
    return _Rows(lines, len(header.names))


FORMAT = Format(
    name="tsv",
    endings=(".tsv",),
    read=partial(csv.records, usual_delimiter="\t", rows=_rows),
    takes=Takes.ROWS,
    write=partial(csv.write, delimiter="\t"),
)
