"""A table's header: its row, below any title, and the dialect that it shows."""

import csv
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from corefer.errors import located
from corefer.formats.files import Input
from corefer.formats.formulas import from_text

ROWS_SEARCHED = 20
_DELIMITERS = ",;\t|"
_VALUE = re.compile(r"[\d.,:/-]+|.*\s.*[.!]")  # a number, a date or a sentence, which names no column


class Place(NamedTuple):
    row: int  # from 0
    delimiter: str


class Header(NamedTuple):
    names: list[str]
    delimiter: str
    quoted: bool  # though it need not be, so its writer quotes every text
    spaced: bool  # a space follows each delimiter, and is no part of the cell


def _cells(line: str, delimiter: str) -> list[str]:
    """Without the empty ones by which a spreadsheet pads a short row."""
    cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_title(above: Sequence[str], line: str, delimiter: str) -> bool:
    """Whether the lines above a row are a title or notes, and not the top of a table that the row belongs to."""
    names, rows = _cells(line, delimiter), [_cells(other, delimiter) for other in above]
    filled = [row for row in rows if row]
    if not filled:
        return True
    if "".join(above).count('"') % 2:  # the line lies within a quoted cell
        return False
    like_names = not any(map(_VALUE.fullmatch, names))
    set_apart = like_names and not rows[-1]
    if len(names) == 1:
        return set_apart or (len(filled) == 1 and len(filled[0]) == 1)

    def is_note(row: Sequence[str]) -> bool:
        is_short = len(row) <= max(len(names) / 2, 1)
        is_pair = set_apart and len(row) == 2 and bool(row[0])  # as in "Exported,2024-05-01"
        is_merged = not any(left and right for left, right in pairwise(row))  # each cell spans several columns
        heads_groups = like_names and len(names) > 2 and is_merged and sum(map(bool, row)) <= len(names) / 2
        return is_short or is_pair or heads_groups

    return all(map(is_note, filled))


def header_place(file: Input, head: Sequence[str], usual_delimiter: str) -> Place:
    """The first of a file's lines that names the text's column. The delimiter is the one that gives it most cells."""
    candidates = (
        (row, -len(cells), delimiter != usual_delimiter, delimiter)
        for row, line in enumerate(head)
        for delimiter in _DELIMITERS
        if file.column.casefold() in (cells := [cell.strip(' "\r\n').casefold() for cell in line.split(delimiter)])
    )
    first_row = next((line.strip()[:80] for line in head if line.strip()), "")
    missing = f"no column is called {file.column!r}; the first row reads {first_row!r}"
    if (found := min(candidates, default=None)) is None:
        file.check(head[:1], 1)
        raise located(file.label, 1, missing)
    row, *_, delimiter = found
    file.check([head[row]], row + 1)
    if not _is_title(head[:row], head[row], delimiter):
        remedy = f"Name the column with --text-column; or, if line {row + 1} is the header, delete the lines above it"
        raise located(file.label, 1, f"{missing}. {remedy}")
    return Place(row, delimiter)


def header_of(cells: Sequence[str], line: str, delimiter: str, column: str) -> Header:
    """`cells` are those of `line`."""
    names = [from_text(cell.strip()) for cell in cells]
    after_delimiters = [part for part in line.rstrip().split(delimiter)[1:] if part]
    spaced = delimiter != "\t" and bool(after_delimiters) and all(part[0] == " " for part in after_delimiters)
    return Header(names, delimiter, quoted=f'"{column.casefold()}"' in line.casefold(), spaced=spaced)
