"""Reading CoNLL-U, with the coreference of CorefUD 1.x."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from pathlib import Path

from corefer.document import Document, Marked, Source, Span
from corefer.errors import InputError, located
from corefer.formats.brackets import Bracket, BracketReader

DEFAULT_FIELDS = ("eid", "etype", "head", "other")
ID_FIELDS = ("eid", "GRP")
COMMENT = re.compile(r"#\s*(newdoc|newpar|speaker|global\.Entity)(?:\s+id)?\s*(?:=\s*(.*))?$", re.IGNORECASE)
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
        comment = COMMENT.match(line)
        key = comment[1].lower() if comment else ""
        if key == "newdoc" and started:
            yield _Parser(block, first, source, fields).parse()
            block, first = [], number
        elif comment and key == "global.entity":
            fields = tuple((comment[2] or "").split("-"))
        started = started or key == "newdoc" or line[:1] not in ("", "#")
        block.append(line)
    if started:
        yield _Parser(block, first, source, fields).parse()


def checked_heads(parents: list[str], first: int, lines: list[int], source: str) -> list[int]:
    """One sentence's HEAD column as word indexes. A word without a value is a root."""
    heads = []
    for parent, line in zip(parents, lines, strict=True):
        if parent != "_" and not (parent.isdecimal() and int(parent) <= len(parents)):
            raise located(source, line, f"HEAD is {parent!r}, but the sentence has {len(parents)} words")
        heads.append(-1 if parent == "_" else int(parent) - 1)
    reached_from = [-1] * len(heads)
    for start in range(len(heads)):
        word = start
        while word >= 0 and reached_from[word] < 0:
            reached_from[word] = start
            word = heads[word]
        if word >= 0 and reached_from[word] == start:
            raise located(source, lines[word], "the HEAD column forms a cycle")
    return [head + first if head >= 0 else -1 for head in heads]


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
        identifier = _ID.fullmatch(cells[0])
        if not identifier:
            raise self._fault(row, f"the ID column holds {cells[0]!r}, which is no word number")
        if self._opens_sentence(cells[0]):
            self.sentence_starts.append(len(self.table))
        number, count = int(identifier[1]), len(self.table)
        if identifier[2] == "-":
            self.tokens[count] = (int(identifier[3]) - number + 1, cells)
            return
        position: float = count
        if identifier[2] == ".":
            position = count - 1 + int(identifier[3]) / 1024 + (0.5 if number == 0 else 0)
            self.zeros[position] = (len(self.sentence_starts) - 1, cells[8])
        elif number != count - self.sentence_starts[-1] + 1:
            raise self._fault(row, f"word {number} stands where {count - self.sentence_starts[-1] + 1} is due")
        else:
            self.table.append(cells)
            self.speakers.append(speaker)
        self.rows[position] = row
        if "Entity=" in cells[9] or "SplitAnte=" in cells[9]:
            for item in cells[9].split("|"):
                key, _, value = item.partition("=")
                if key == "Entity":
                    self._entity(value, position, row)
                elif key == "SplitAnte":
                    self.splits += value.split(",")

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

    def _text(self) -> tuple[str, list[Span]]:
        """The running text, from the forms, SpaceAfter and the paragraph marks."""
        pieces: list[str] = []
        offsets: list[Span] = []
        length, gap = 0, ""
        while len(offsets) < len(self.table):
            word = len(offsets)
            count, cells = self.tokens.get(word, (1, self.table[word]))
            forms = [row[1] for row in self.table[word : word + max(count, 1)]]
            gap = "\n\n" if word and word in self.paragraph_starts else gap
            pieces += [gap, cells[1]]
            start = length + len(gap)
            length = start + len(cells[1])
            for form in forms:
                offsets.append((start, start + len(form)) if "".join(forms) == cells[1] else (start, length))
                start += len(form) if "".join(forms) == cells[1] else 0
            gap = "" if "SpaceAfter=No" in cells[9] else " "
        return "".join(pieces), offsets

    def _column(self, index: int) -> list[str]:
        values = [cells[index] for cells in self.table]
        return values if any(value != "_" for value in values) else []

    def _document(self) -> Document:
        starts = [start for start in self.sentence_starts if start < len(self.table)]
        heads: list[int] = []
        if self._column(6) and self._column(7):
            for start, end in zip(starts, [*starts[1:], len(self.table)], strict=True):
                numbers = [self.first_line + self.rows[word] for word in range(start, end)]
                heads += checked_heads([row[6] for row in self.table[start:end]], start, numbers, self.source)
        clusters = self._clusters()
        index = {entity: number for number, entity in enumerate(clusters)}
        splits: dict[int, list[int]] = {}
        for member, _, group in (link.partition("<") for link in self.splits):
            if member in index and group in index:
                splits.setdefault(index[group], []).append(index[member])
        text, offsets = self._text()
        return Document(
            words=[cells[1] for cells in self.table],
            name=self.brackets.document,
            sentence_starts=starts,
            paragraph_starts=sorted(self.paragraph_starts - {len(self.table)}),
            speakers=self.speakers if any(self.speakers) else (),
            text=text,
            offsets=offsets,
            lemmas=self._column(2),
            tags=self._column(3),
            fine_tags=self._column(4),
            morphology=self._column(5),
            heads=heads,
            relations=self._column(7) if heads else (),
            clusters=[sorted(cluster, key=lambda m: m.positions[0]) for cluster in clusters.values()],
            cluster_ids=list(clusters),
            split_antecedents=splits,
            zeros=self.zeros,
            source=Source("conllu", self.source, self.first_line, self.lines, self.rows, self.fields),
        )
