"""CoNLL-U, with the coreference of CorefUD 1.x."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, groupby
from pathlib import Path

import numpy as np

from corefer.core.document import Document, Marked, Source, Span
from corefer.errors import InputError, located
from corefer.formats import text
from corefer.formats.base import Format, Record, Takes
from corefer.formats.brackets import Bracket, BracketReader, cell, chunks
from corefer.formats.files import Input
from corefer.formats.spans import distinct_mentions
from corefer.text.anchors import syntactic_head

DEFAULT_FIELDS = ("eid", "etype", "head", "other")
ID_FIELDS = ("eid", "GRP")
COMMENT = re.compile(r"#\s*(newdoc|newpar|speaker|global\.Entity)(?:\s+id)?\s*(?:=\s*(.*))?$", re.IGNORECASE)
_COREFERENCE_KEYS = ("Entity=", "SplitAnte=", "Bridge=")
_ID = re.compile(r"([0-9]+)(?:([-.])([0-9]+))?")
_CHUNK = re.compile(r"\(([^()]+)(\)?)|([^()]+)\)")
_PART = re.compile(r"(.+)\[(\d+)/(\d+)\]")


def columns(line: str) -> list[str]:
    cells = line.split("\t")
    return cells if len(cells) == 10 else line.split(None, 9)


def read(lines: Iterable[tuple[int, str]], source: str) -> Iterator[Document]:
    fields: tuple[str, ...] = DEFAULT_FIELDS
    block: list[str] = []
    first, started = 1, False
    for number, line in lines:
        line = line.strip()
        if line[:1] != "#":
            started = started or bool(line)
            block.append(line)
            continue
        comment = COMMENT.match(line)
        key = comment[1].lower() if comment else ""
        if key == "newdoc" and started:
            yield _Parser(block, first, source, fields).parse()
            block, first = [], number
        elif comment and key == "global.entity":
            fields = tuple((comment[2] or "").split("-"))
        started = started or key == "newdoc"
        block.append(line)
    if started:
        yield _Parser(block, first, source, fields).parse()


def checked_heads(
    parents: Sequence[str], starts: Sequence[int], source: str, line_of: Callable[[int], int]
) -> list[int]:
    """A document's HEAD column as word indexes. A word without a value is a root."""
    values = {
        parent: 0 if parent == "_" else int(parent) if parent.isdecimal() and len(parent) < 9 else -1
        for parent in set(parents)
    }
    numbers, lengths = np.array([values[parent] for parent in parents]), np.diff([*starts, len(parents)])
    first, length = np.repeat(starts, lengths), np.repeat(lengths, lengths)
    for word in np.flatnonzero((numbers < 0) | (numbers > length)).tolist():
        raise located(source, line_of(word), f"HEAD is {parents[word]!r}, but the sentence has {length[word]} words")
    heads = np.where(numbers > 0, first + numbers - 1, -1)
    above = np.append(heads, -1)
    for _ in range(int(lengths.max()).bit_length()):
        above = above[above]
    for word in above[above >= 0].tolist():
        raise located(source, line_of(word), "the HEAD column forms a cycle")
    return heads.tolist()


class _Parser:
    """The lines of one document."""

    def __init__(self, lines: list[str], first_line: int, source: str, fields: tuple[str, ...]) -> None:
        self.lines, self.first_line, self.source, self.fields = lines, first_line, source, fields
        self.id_field = next((index for index, name in enumerate(fields) if name in ID_FIELDS), 0)
        self.brackets = BracketReader(source, Path(source).name.split(".")[0])
        self.table: list[list[str]] = []
        self.rows: dict[float, int] = {}
        self.sentence_starts: list[int] = []
        self.paragraph_starts: set[int] = set()
        self.speakers: list[str] = []
        self.zeros: dict[float, tuple[int, str]] = {}
        self.tokens: dict[int, tuple[int, list[str]]] = {}  # first word -> word count, row of a fused token
        self.splits: list[str] = []

    def parse(self) -> Document:
        speaker, inside = "", False
        for row, line in enumerate(self.lines):
            if not line:
                continue
            if line[0] == "#":
                if inside:
                    speaker, inside = "", False
                comment = COMMENT.match(line)
                key = comment[1].lower() if comment else ""
                if key == "newpar":
                    self.paragraph_starts.add(len(self.table))
                elif comment and key == "speaker":
                    speaker = comment[2] or ""
                elif comment and key == "newdoc" and comment[2]:
                    self.brackets.document = comment[2]
                continue
            cells = columns(line)
            if inside and not self.lines[row - 1] and self._opens_sentence(cells[0]):
                speaker = ""
            inside = True
            self._add(cells, row, speaker)
        return self._document()

    def _opens_sentence(self, identifier: str) -> bool:
        """The IDs tell the sentences apart, so that a blank line too many or too few changes nothing."""
        if not self.sentence_starts:
            return True
        begun = len(self.table) > self.sentence_starts[-1]
        return begun and (identifier in ("1", "0.1") or identifier.startswith("1-"))

    def _fault(self, row: int, cause: str) -> InputError:
        return located(self.source, self.first_line + row, cause)

    def _add(self, cells: list[str], row: int, speaker: str) -> None:
        if len(cells) != 10:
            raise self._fault(row, f"a CoNLL-U row has 10 columns, this one has {len(cells)}")
        position: float | None = len(self.table)
        if self.sentence_starts and cells[0] == str(len(self.table) - self.sentence_starts[-1] + 1):
            self.table.append(cells)
            self.speakers.append(speaker)
        elif (position := self._add_other(cells, row, speaker)) is None:
            return
        assert position is not None
        self.rows[position] = row
        if "Entity=" in cells[9] or "SplitAnte=" in cells[9]:
            for item in cells[9].split("|"):
                key, _, value = item.partition("=")
                if key == "Entity":
                    self._entity(value, position, row)
                elif key == "SplitAnte":
                    self.splits += value.split(",")

    def _add_other(self, cells: list[str], row: int, speaker: str) -> float | None:
        """Any row but the next word of the sentence. Returns its position, which a fused token lacks."""
        if not (identifier := _ID.fullmatch(cells[0])):
            raise self._fault(row, f"the ID column holds {cells[0]!r}, which is no word number")
        number, count = int(identifier[1]), len(self.table)
        if self._opens_sentence(cells[0]):
            self.sentence_starts.append(count)
        if identifier[2] == "-":
            self.tokens[count] = (int(identifier[3]) - number + 1, cells)
            return None
        if identifier[2] == ".":
            position = count - 1 + int(identifier[3]) / 1024 + (0.5 if number == 0 else 0)
            self.zeros[position] = (len(self.sentence_starts) - 1, cells[8])
            return position
        if number != (due := count - self.sentence_starts[-1] + 1):
            raise self._fault(row, f"word {number} stands where {due} is due")
        self.table.append(cells)
        self.speakers.append(speaker)
        return count

    def _entity(self, value: str, position: float, row: int) -> None:
        if _CHUNK.sub("", value):
            raise self._fault(row, f"Entity={value} is no run of brackets")
        line = self.first_line + row
        for opener, closes, closer in _CHUNK.findall(value):
            if opener:
                values = opener.split("-")
                closer = values[min(self.id_field, len(values) - 1)]
                self.brackets.open(closer, opener, position, line)
            if closes or not opener:
                self.brackets.close(closer, position, line)

    def _clusters(self) -> dict[str, list[Marked]]:
        positions = sorted(self.rows)
        clusters: dict[str, list[Marked]] = {}
        waiting: dict[tuple[str, int], list[list[Bracket]]] = {}
        for bracket in self.brackets.finish():
            entity, parts = bracket.label, [bracket]
            if part := _PART.fullmatch(entity):
                entity, number, total = part[1], int(part[2]), int(part[3])
                if number > 1:
                    if not waiting.get((entity, number)):
                        raise self._fault(self.rows[bracket.first], f"{bracket.label} follows no earlier part")
                    parts = waiting[entity, number].pop() + parts
                if number < total:
                    waiting.setdefault((entity, number + 1), []).append(parts)
                    continue
            clusters.setdefault(entity, []).append(self._mention(parts, positions))
        for (entity, number), unfinished in waiting.items():
            if unfinished:
                raise self._fault(self.rows[unfinished[0][0].first], f"part {number} of {entity} is missing")
        return clusters

    def _mention(self, parts: list[Bracket], positions: list[float]) -> Marked:
        nodes = [
            node
            for part in parts
            for node in positions[bisect_left(positions, part.first) : bisect_right(positions, part.last)]
        ]
        values = dict(zip(self.fields, parts[0].opener.split("-", len(self.fields) - 1), strict=False))
        head = nodes[0] if "head" in self.fields else None
        if number := values.pop("head", ""):
            if not (number.isdecimal() and 1 <= int(number) <= len(nodes)):
                cause = f"head {number!r} is not one of the mention's {len(nodes)} words"
                raise self._fault(self.rows[nodes[0]], cause)
            head = nodes[int(number) - 1]
        plain = len(parts) == 1 and nodes[0] not in self.zeros and nodes[-1] not in self.zeros
        attributes = tuple(item for item in values.items() if item[0] not in ID_FIELDS)
        start, end = math.ceil(nodes[0]), math.floor(nodes[-1]) + 1
        return Marked(start, end, head, () if plain else tuple(nodes), attributes)

    def _text(self, forms: Sequence[str], miscs: Sequence[str]) -> tuple[str, list[Span]]:
        """The running text, from the forms, SpaceAfter and the paragraph marks."""
        written, gaps = list(forms), ["" if "SpaceAfter=No" in misc else " " for misc in miscs]
        shared = []  # fused tokens that their words do not spell, as French "du" for "de le"
        for first, (count, cells) in self.tokens.items():
            if (end := min(first + count, len(forms))) > first:
                gaps[first:end] = [""] * (end - first - 1) + ["" if "SpaceAfter=No" in cells[9] else " "]
                if "".join(forms[first:end]) != cells[1]:
                    written[first:end] = [cells[1]] + [""] * (end - first - 1)
                    shared.append((first, end))
        for word in self.paragraph_starts - {0}:
            gaps[word - 1] = "\n\n"
        pieces = list(chain.from_iterable(zip(written, gaps, strict=True)))[:-1]
        edges = list(accumulate(map(len, pieces), initial=0))
        offsets = list(zip(edges[::2], edges[1::2], strict=False))
        for first, end in shared:
            offsets[first:end] = [offsets[first]] * (end - first)
        return "".join(pieces), offsets

    def _document(self) -> Document:
        starts = [start for start in self.sentence_starts if start < len(self.table)]
        table = list(zip(*self.table, strict=True)) or [()] * 10
        known = [list(column) if column.count("_") < len(column) else [] for column in table]
        heads: list[int] = []
        if known[6] and known[7]:
            heads = checked_heads(table[6], starts, self.source, lambda word: self.first_line + self.rows[word])
        clusters = self._clusters()
        index = {entity: number for number, entity in enumerate(clusters)}
        splits: dict[int, list[int]] = {}
        for member, _, group in (link.partition("<") for link in self.splits):
            if member in index and group in index:
                splits.setdefault(index[group], []).append(index[member])
        text, offsets = self._text(table[1], table[9])
        return Document(
            words=list(table[1]),
            name=self.brackets.document,
            sentence_starts=starts,
            paragraph_starts=sorted(self.paragraph_starts - {len(self.table)}),
            speakers=self.speakers if any(self.speakers) else (),
            text=text,
            offsets=offsets,
            lemmas=known[2],
            tags=known[3],
            fine_tags=known[4],
            morphology=known[5],
            heads=heads,
            relations=known[7] if heads else (),
            clusters=[sorted(cluster, key=lambda m: m.positions[0]) for cluster in clusters.values()],
            cluster_ids=list(clusters),
            split_antecedents=splits,
            zeros=self.zeros,
            source=Source("conllu", self.source, self.first_line, self.lines, self.rows, self.fields),
        )


def _new_lines(document: Document) -> tuple[list[str], dict[float, int]]:
    lines: list[str] = [f"# newdoc id = {' '.join(document.name.split())}"]
    rows: dict[float, int] = {}
    offsets, paragraphs = document.with_text().offsets, set(document.paragraph_starts)
    for number, (start, end) in enumerate(document.sentences, 1):
        touching = [word + 1 < len(offsets) and offsets[word][1] == offsets[word + 1][0] for word in range(start, end)]
        forms = [" ".join(word.split()) or "_" for word in document.words[start:end]]
        lines += ["# newpar"] * (start in paragraphs)
        lines.append(f"# sent_id = {'_'.join(document.name.split())}-{number}")
        if document.speakers and document.speakers[start]:
            lines.append(f"# speaker = {' '.join(document.speakers[start].split())}")
        lines.append(
            "# text = " + "".join(form + " " * (not touch) for form, touch in zip(forms, touching, strict=True)).strip()
        )
        for word in range(start, end):
            tags = [
                cell(column, word, "_")
                for column in (document.lemmas, document.tags, document.fine_tags, document.morphology)
            ]
            head = str(max(document.heads[word] - start + 1, 0)) if document.heads else "_"
            misc = "SpaceAfter=No" if touching[word - start] else "_"
            rows[word] = len(lines)
            lines.append(
                "\t".join(
                    [
                        str(word - start + 1),
                        forms[word - start],
                        *tags,
                        head,
                        cell(document.relations, word, "_"),
                        "_",
                        misc,
                    ]
                )
            )
        lines.append("")
    return lines, rows


def _entity_brackets(
    document: Document, ids: Sequence[str], fields: Sequence[str], positions: list[float]
) -> list[Bracket]:
    brackets = []
    for number, mention in distinct_mentions(document):
        nodes = (
            mention.nodes or positions[bisect_left(positions, mention.start) : bisect_right(positions, mention.end - 1)]
        )
        head = mention.head
        if head is None:
            head = (
                syntactic_head(document, mention.start, mention.end)
                if document.heads and not mention.nodes
                else nodes[0]
            )
        runs = [
            list(run)
            for _, run in groupby(enumerate(nodes), key=lambda item: bisect_left(positions, item[1]) - item[0])
        ]
        for part, run in enumerate(runs, 1):
            label = ids[number] + (f"[{part}/{len(runs)}]" if len(runs) > 1 else "")
            values = dict(mention.attributes) | dict.fromkeys(ID_FIELDS, label) | {"head": str(nodes.index(head) + 1)}
            opener = "-".join(values.get(name, "") for name in fields).rstrip("-")
            brackets.append(Bracket(run[0][1], run[-1][1], label, opener))
    return brackets


def to_conllu(document: Document, ordinal: int) -> str:
    """`ordinal` keeps new entity ids unique across the documents of a file."""
    source = document.source if document.source and document.source.format == "conllu" else None
    lines, rows = (list(source.lines), source.rows) if source else _new_lines(document)
    kept = bool(source and source.entity_fields)
    fields = source.entity_fields if source and kept else DEFAULT_FIELDS
    ids = document.cluster_ids if kept else [f"d{ordinal}.e{number}" for number in range(1, len(document.clusters) + 1)]
    brackets = _entity_brackets(document, ids, fields, sorted(rows))
    cells = chunks(document, brackets)
    for position, row in rows.items():
        row_cells = columns(lines[row])
        misc = [
            item
            for item in row_cells[9].split("|")
            if item != "_" and not item.startswith("Entity=" if kept else _COREFERENCE_KEYS)
        ]
        if position in cells:
            misc.insert(sum(item.lower() < "entity" for item in misc), "Entity=" + "".join(cells[position]))
        lines[row] = "\t".join([*row_cells[:9], "|".join(misc) or "_"])
    comments = [(comment[1].lower() if (comment := COMMENT.match(line)) else "") for line in lines]
    header = f"# global.Entity = {'-'.join(fields)}"
    if "global.entity" in comments:
        lines[comments.index("global.entity")] = header
    else:
        lines.insert(comments.index("newdoc") + 1 if "newdoc" in comments else 0, header)
    if "newdoc" not in comments:
        lines.insert(0, f"# newdoc id = {document.name}")
    return "\n".join(lines).strip("\n") + "\n\n"


def records(file: Input) -> Iterator[Record]:
    for document in read(file, file.label):
        assert document.source is not None
        file.check(document.source.lines, document.source.first_line)
        yield Record(file.label, document.source.first_line, "conllu", document=document)


FORMAT = Format(
    name="conllu",
    aliases=("conll-u", "corefud"),
    endings=(".conllu",),
    opening=re.compile(r"#\s*(newdoc|newpar\b|sent_id|global\.|text\s*=)|1(-\d+)?(\t[^\t]*){9}", re.IGNORECASE),
    read=records,
    takes=Takes.DOCUMENTS,
    spell=to_conllu,
    write=text.write,
)
