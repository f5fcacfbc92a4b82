"""CoNLL-2012, in its full layout, with UD columns first, or with fewer columns."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from corefer.core.document import Document, Marked, Source
from corefer.errors import located
from corefer.formats import files, text
from corefer.formats.base import Format, Record, Takes, parsed_record
from corefer.formats.brackets import Bracket, BracketReader, cell, chunks
from corefer.formats.conllu import checked_heads
from corefer.formats.files import Input
from corefer.formats.spans import plain_spans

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


def _blocks(lines: Iterable[tuple[int, str]], source: str) -> Iterator[tuple[list[str], int]]:
    """Each document's lines, and the number of the first."""
    block: list[str] = []
    first = size = 0
    for number, whole in lines:
        line = whole.strip()
        comment = line.startswith("#")
        if comment and BEGIN.match(line):
            if block:
                raise located(source, number, f"the document that begins on line {first} has no '#end document'")
            # To scorer.pl, the spaces at the end belong to the document's name.
            block, first, size = [whole.lstrip().rstrip("\r\n")], number, 0
        elif block:
            if (size := size + len(whole)) > files.MAX_RECORD_BYTES:
                raise located(source, first, files.over_the_limit("document"))
            block.append(line)
            if comment and END.match(line):
                yield block, first
                block = []
        elif line and (not comment or END.match(line)):
            raise located(source, number, "this row stands outside '#begin document' … '#end document'")
    if block:
        raise located(source, first, "this document has no '#end document'; is the file cut short?")


def read(lines: Iterable[tuple[int, str]], source: str) -> Iterator[Document]:
    return (_document(block, first, source, count) for count, (block, first) in enumerate(_blocks(lines, source), 1))


def records(file: Input) -> Iterator[Record]:
    for count, (block, first) in enumerate(_blocks(file, file.label), 1):
        yield parsed_record(file, "conll2012", block, first, partial(_document, block, first, file.label, count))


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
        marks = cells[-1]
        if _CHUNK.sub("", marks).strip("|"):
            raise located(source, number, f"{marks!r} is no run of brackets (document {name!r})")
        for opener, closes, closer in _CHUNK.findall(marks):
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
        for bit in values["entity_types"]:
            current = bit.strip("(*)") if bit[0:1] == "(" else current
            types.append(current)
            current = "" if bit.endswith(")") else current
        values["entity_types"] = types
    return values


def _new_lines(document: Document) -> tuple[list[str], dict[float, int]]:
    name, part = "_".join(document.name.split()) or "document", "0"
    if (parts := name.rpartition("_"))[0] and parts[2].isdecimal() and parts[2] == str(int(parts[2])):
        name, _, part = parts
    lines: list[str] = [f"#begin document ({name}); part {part:0>3}"]
    rows: dict[float, int] = {}
    for start, end in document.sentences:
        for word in range(start, end):
            columns = (
                document.words,
                document.fine_tags,
                document.parse_bits,
                document.lemmas,
                (),
                (),
                document.speakers,
            )
            rows[word] = len(lines)
            lines.append(
                "\t".join([name, part, str(word - start), *(cell(column, word, "-") for column in columns), "*", "-"])
            )
        lines.append("")
    return [*lines, "#end document"], rows


def to_conll2012(document: Document, ordinal: int) -> str:
    source = document.source if document.source and document.source.format == "conll2012" else None
    lines, rows = (list(source.lines), source.rows) if source else _new_lines(document)
    ids = document.cluster_ids if source and document.cluster_ids else [str(n) for n in range(len(document.clusters))]
    brackets = [Bracket(start, end - 1, ids[n], ids[n]) for (start, end), n in plain_spans(document).items()]
    cells = chunks(document, brackets)
    table = {position: split_row(lines[row]) for position, row in rows.items()}
    word_column = layout_of(list(table.values()))["words"]
    marked = any(holds_coreference(columns, word_column) for columns in table.values())
    # Where a corpus leaves the cell blank, the rows without a mention are one column short.
    full = min((len(c) for c in table.values() if holds_coreference(c, word_column)), default=0)
    for position, columns in table.items():
        blank = len(columns) == word_column + 1 or (len(columns) < full if marked else columns[-1] not in ("-", "_"))
        lines[rows[position]] = "\t".join([*(columns if blank else columns[:-1]), "|".join(cells.get(position, "-"))])
    if lines[0].lower().endswith("begin document"):
        lines[0] += " "  # scorer.pl needs it, even with no name after it
    return "\n".join(lines) + "\n"


FORMAT = Format(
    name="conll2012",
    aliases=("conll", "conll-2012"),
    endings=(".conll", "_conll"),
    opening=BEGIN,
    read=records,
    takes=Takes.DOCUMENTS,
    spell=to_conll2012,
    write=text.write,
)
