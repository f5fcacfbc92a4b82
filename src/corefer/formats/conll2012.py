"""Reading CoNLL-2012, in its full layout, with UD columns first, or with fewer columns."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from corefer.core.document import Document, Marked, Source
from corefer.errors import located
from corefer.formats.brackets import BracketReader
from corefer.formats.conllu import checked_heads

BEGIN = re.compile(r"#\s*begin\s+document\b\s*(.*)", re.IGNORECASE)
END = re.compile(r"#\s*end\s+document\b", re.IGNORECASE)
_NAME = re.compile(r"\((.*)\);?\s*(?:part\s+(\d+))?", re.IGNORECASE)
_CHUNK = re.compile(r"\(([^()|]+)(\)?)|([^()|]+)\)")
_FUSED = re.compile(r"\d+-\d+")
_ESCAPES = {"/.": ".", "/?": "?"}
_EMPTY = ("-", "_")


def split_row(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("\t")] if line.count("\t") > 1 else line.split()


def holds_coreference(cells: list[str], word_column: int) -> bool:
    """The last cell may be missing, which leaves a word or a parse bit in its place."""
    return len(cells) > word_column + 1 and "*" not in cells[-1] and ("(" in cells[-1] or ")" in cells[-1])


def read(lines: Iterable[tuple[int, str]], source: str) -> Iterator[Document]:
    block: list[str] = []
    first, count = 0, 0
    for number, line in lines:
        line = line.strip()
        if BEGIN.match(line):
            if block:
                raise located(source, number, f"the document that begins on line {first} has no '#end document'")
            block, first = [line], number
        elif block:
            block.append(line)
            if END.match(line):
                count += 1
                yield _document(block, first, source, count)
                block = []
        elif line and (line[0] != "#" or END.match(line)):
            raise located(source, number, "this row stands outside '#begin document' … '#end document'")
    if block:
        raise located(source, first, "this document has no '#end document'; is the file cut short?")


def _name(header: str, source: str, count: int) -> str:
    """The name in the form that e2e-coref gives its `doc_key`."""
    title = BEGIN.sub(r"\1", header).strip()
    if name := _NAME.fullmatch(title):
        return name[1] if name[2] is None else f"{name[1]}_{int(name[2])}"
    return title or f"{Path(source).name.split('.')[0]}_{count - 1}"


def _document(lines: list[str], first: int, source: str, count: int) -> Document:
    name = _name(lines[0], source, count)
    brackets = BracketReader(source, name)
    table: list[list[str]] = []
    rows: dict[float, int] = {}
    starts: list[int] = []
    opening = True
    for row, line in enumerate(lines[1:-1], 1):
        cells = split_row(line)
        if not line or line.startswith("# "):
            opening = opening or not line
            continue
        if (
            _FUSED.fullmatch(cells[0]) and len(cells) > 10 and not cells[1].isdecimal()
        ):  # the UD row of a token that the next words make up
            continue
        if opening:
            starts.append(len(table))
        opening = False
        rows[len(table)] = row
        table.append(cells)
    layout = layout_of(table)
    widths = [max(map(len, table[start:end])) for start, end in pairwise([*starts, len(table)])]
    for word, cells in enumerate(table):
        number, usual = first + rows[word], widths[bisect_right(starts, word) - 1]
        if len(cells) <= layout["words"]:
            raise located(source, number, f"the row has {len(cells)} columns and so no word (document {name!r})")
        if len(cells) < usual - 1:
            raise located(
                source, number, f"the row has {len(cells)} columns, but its sentence has {usual} (document {name!r})"
            )
        if not holds_coreference(cells, layout["words"]):
            continue
        cell = cells[-1]
        if _CHUNK.sub("", cell).strip("|"):
            raise located(source, number, f"{cell!r} is no run of brackets (document {name!r})")
        for opener, closes, closer in _CHUNK.findall(cell):
            if opener:
                brackets.open(opener, opener, word, number)
            if closes or closer:
                brackets.close(opener or closer, word, number)
    clusters: dict[str, list[Marked]] = {}
    for bracket in brackets.finish():
        clusters.setdefault(bracket.label, []).append(Marked(int(bracket.first), int(bracket.last) + 1))
    values = _columns(table, layout)
    if parents := values.pop("parents", None):
        values["heads"] = checked_heads(parents, starts, source, lambda word: first + rows[word])
    return Document(
        name=name,
        sentence_starts=starts,
        clusters=list(clusters.values()),
        cluster_ids=list(clusters),
        source=Source("conll2012", source, first, lines, rows),
        **values,
    )


def layout_of(table: list[list[str]]) -> dict[str, int]:
    """Which column holds what, told from where the word numbers stand."""
    width = max(map(len, table), default=0)
    if width >= 4 and all(cell.isdecimal() for cells in table[:20] for cell in cells[1:3]):
        full = {"words": 3, "fine_tags": 4, "parse_bits": 5, "lemmas": 6, "speakers": 9, "entity_types": 10}
        return {name: column for name, column in full.items() if column < width - 1 or name == "words"}
    if width >= 11 and table[0][0].isdecimal():
        layout = {"words": 1, "lemmas": 2, "tags": 3, "fine_tags": 4, "morphology": 5}
        return layout | {"parents": 6, "relations": 7} | ({"entity_types": 12} if width > 13 else {})
    return {"words": max(0, min(width - 2, 3))}


def _columns(table: list[list[str]], layout: dict[str, int]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, index in layout.items():
        column = [cells[index] if index < len(cells) else "_" for cells in table]
        if name == "words":
            values[name] = [_ESCAPES.get(word, word) for word in column]
        elif any(cell not in (*_EMPTY, "*") for cell in column):
            values[name] = column
    if "speakers" in values:
        values["speakers"] = ["" if speaker in _EMPTY else speaker for speaker in values["speakers"]]
    if "entity_types" in values:
        types, current = [], ""
        for cell in values["entity_types"]:
            current = cell.strip("(*)") if cell[0:1] == "(" else current
            types.append(current)
            current = "" if cell.endswith(")") else current
        values["entity_types"] = types
    return values
