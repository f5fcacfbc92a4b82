"""CoNLL-U, with the coreference of CorefUD 1.x."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, compress, groupby, islice, repeat
from operator import itemgetter, not_
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corefer.core.document import Document, Marked, Source, Span
from corefer.errors import InputError, located
from corefer.formats import files, text
from corefer.formats.base import Format, Record, Takes, parsed_record
from corefer.formats.brackets import Bracket, BracketReader, cell, chunks
from corefer.formats.files import Input
from corefer.formats.spans import distinct_mentions
from corefer.text.heads import root_of
from corefer.text.prose import is_spaced

COLUMNS = 10
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(COLUMNS)
Attributes = tuple[tuple[str, str], ...]
DEFAULT_FIELDS = ("eid", "etype", "head", "other")
ID_FIELDS = ("eid", "GRP")
COMMENT = re.compile(r"#\s*(newdoc|newpar|speaker|global\.Entity)(?:\s+id)?\s*(?:=\s*(.*))?$", re.IGNORECASE)
_LINES_PER_BATCH = 4096
_ID_AND_FORM = re.compile(r"\n([^\t]*)\t([^\t]*)")
_COREFERENCE_KEYS = ("Entity=", "SplitAnte=", "Bridge=")
_RANGE_OR_ZERO = re.compile(r"([0-9]{1,9})([-.])([0-9]{1,9})")
_CHUNK = re.compile(r"\(([^()]+)(\)?)|([^()]+)\)")
_PART = re.compile(r"(.+)\[(\d+)/(\d+)\]")


def columns(line: str) -> list[str]:
    cells = line.split("\t")
    return cells if len(cells) == COLUMNS else line.split(None, COLUMNS - 1)


class _Block(NamedTuple):
    """The lines of one document."""

    lines: list[str]
    first_line: int
    fields: tuple[str, ...]  # of an Entity, as the last header named them
    name: str


def _blocks(batches: Iterable[list[str]], source: str) -> Iterator[_Block]:
    fields: tuple[str, ...] = DEFAULT_FIELDS
    block: list[str] = []
    stem = name = Path(source).name.split(".")[0]  # for documents that have no id
    first, place, size, opened = 1, 0, 0, False

    def add(lines: list[str]) -> None:
        nonlocal size
        block.extend(map(str.strip, lines))
        if (size := size + len(lines) + sum(map(len, lines))) > files.MAX_RECORD_BYTES:
            raise located(source, first, files.over_the_limit("document") + "; divide it with '# newdoc'")

    def holds_document() -> bool:
        return opened or any(line and line[0] != "#" for line in block)

    for batch in batches:
        added = 0
        for row, key, value in _comments(batch):
            if key == "global.entity":
                fields = tuple(value.split("-"))
            elif key == "newdoc":
                add(batch[added:row])
                if holds_document():
                    yield _Block(block, first, fields, name)
                    block, first, place, size = [], first + len(block), place + 1, 0
                name = value or (f"{stem}_{place}" if place else stem)
                added, opened = row, True
        add(batch[added:])
    if holds_document():
        yield _Block(block, first, fields, name)


def _comments(lines: list[str]) -> Iterator[tuple[int, str, str]]:
    """The row, key and value of each comment that means something here."""
    for row in [row for row, line in enumerate(lines) if "#" in line]:
        if comment := COMMENT.match(lines[row].strip()):
            yield row, comment[1].lower(), comment[2] or ""


def read(lines: Iterable[tuple[int, str]], source: str) -> Iterator[Document]:
    unread = (line for _, line in lines)
    batches = iter(lambda: list(islice(unread, _LINES_PER_BATCH)), [])
    return (_Parser(block, source).parse() for block in _blocks(batches, source))


def records(file: Input) -> Iterator[Record]:
    for block in _blocks(file.batches(), file.label):
        parser = _Parser(block, file.label)
        yield parsed_record(
            file, "conllu", block.lines, block.first_line, parser.marks if file.marks_only else parser.parse
        )


def checked_heads(
    parents: Sequence[str], starts: Sequence[int], source: str, line_of: Callable[[int], int]
) -> list[int]:
    """A document's HEAD column as word indexes. A word without a value is a root."""
    values = {
        parent: 0 if parent == "_" else int(parent) if parent.isdecimal() and len(parent) < 9 else -1
        for parent in set(parents)
    }
    numbers, lengths = np.fromiter(map(values.get, parents), np.int64, len(parents)), np.diff([*starts, len(parents)])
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


@lru_cache(maxsize=2**14)
def _chunks_of(value: str) -> list[tuple[str, str, str]] | None:
    """Each bracket of an Entity: what it opens with and whether it closes at once, or else what it closes."""
    return None if _CHUNK.sub("", value) else _CHUNK.findall(value)


class _Parser:
    """It works on whole columns. Only comments, fused tokens, empty nodes and mentions are looked at one by one."""

    def __init__(self, block: _Block, source: str) -> None:
        self.lines, self.first_line, self.fields, self.source = block.lines, block.first_line, block.fields, source
        self.id_field = next((index for index, name in enumerate(self.fields) if name in ID_FIELDS), 0)
        self.brackets = BracketReader(source, block.name)
        self._word_rows: list[int] = []
        self.rows: dict[float, int] = {}
        self.sentence_starts: list[int] = []
        self.paragraph_starts: set[int] = set()
        self.speakers: list[str] = []
        self.zeros: dict[float, tuple[int, str]] = {}
        self.tokens: dict[int, tuple[int, list[str]]] = {}  # first word -> word count, row of a fused token
        self.splits: list[str] = []
        self._openers: dict[str, tuple[str, Attributes]] = {}

    def marks(self) -> Document:
        """The words, sentences and coreference, without the other columns."""
        return self._marks(*self._rows())

    def parse(self) -> Document:
        rows, lines = self._rows()
        document = self._marks(rows, lines)
        words = set(self._word_rows)
        cells = "\t".join(compress(lines, map(words.__contains__, rows))).split("\t") if words else []
        self._read_comments(self._word_rows)
        return self._with_columns(document, [cells[column::COLUMNS] for column in range(COLUMNS)])

    def _fault(self, row: int, cause: str) -> InputError:
        return located(self.source, self.first_line + row, cause)

    def _rows(self) -> tuple[list[int], list[str]]:
        """The rows that are no comments, and their lines, with a tab between each two columns."""
        rows = [row for row, line in enumerate(self.lines) if line and line[0] != "#"]
        lines = list(map(self.lines.__getitem__, rows))
        if set(map(str.count, lines, repeat("\t"))) != {COLUMNS - 1}:
            for index, cells in enumerate(map(columns, lines)):
                if len(cells) != COLUMNS:
                    raise self._fault(rows[index], f"a CoNLL-U row has 10 columns, this one has {len(cells)}")
                lines[index] = "\t".join([*cells[:MISC], cells[MISC].replace("\t", " ")])
        return rows, lines

    def _marks(self, rows: list[int], lines: list[str]) -> Document:
        found = _ID_AND_FORM.findall("\n".join(["", *lines]))
        identifiers = list(map(itemgetter(ID), found))
        is_word = list(map(str.isdecimal, identifiers))
        self._word_rows = words = list(compress(rows, is_word))
        self.rows = dict(enumerate(words))
        self._find_sentences(list(compress(identifiers, is_word)), words)
        others = {row: self._add_other(row, bisect_left(words, row)) for row in compress(rows, map(not_, is_word))}
        for row, line in zip(rows, lines, strict=True):
            if "Entity=" in line or "SplitAnte=" in line:
                position = others[row] if row in others else bisect_left(words, row)
                if position is not None:
                    self._read_misc(line.rpartition("\t")[2], position, row)
        clusters = self._clusters()
        index = {entity: number for number, entity in enumerate(clusters)}
        splits: dict[int, list[int]] = {}
        for member, _, group in (link.partition("<") for link in self.splits):
            if member in index and group in index:
                splits.setdefault(index[group], []).append(index[member])
        return Document(
            words=list(compress(map(itemgetter(FORM), found), is_word)),
            name=self.brackets.document,
            sentence_starts=self.sentence_starts,
            clusters=[sorted(cluster, key=_first_position) for cluster in clusters.values()],
            cluster_ids=list(clusters),
            split_antecedents=splits,
            zeros=self.zeros,
            source=Source("conllu", self.source, self.first_line, self.lines, self.rows, self.fields),
        )

    def _find_sentences(self, identifiers: list[str], words: list[int]) -> None:
        """The IDs tell the sentences apart, so that a blank line too many or too few changes nothing."""
        values = {identifier: int(identifier[:9]) for identifier in set(identifiers)}
        numbers = np.fromiter(map(values.get, identifiers), np.int64, len(identifiers))
        due = np.append(0, numbers[:-1]) + 1
        for word in np.flatnonzero((numbers != due) & (numbers != 1)).tolist():
            raise self._fault(words[word], f"word {identifiers[word]} stands where {due[word]} is due")
        self.sentence_starts = np.flatnonzero(numbers == 1).tolist()

    def _add_other(self, row: int, next_word: int) -> float | None:
        """A fused token, or an empty node, whose position is returned."""
        cells = columns(self.lines[row])
        if not (identifier := _RANGE_OR_ZERO.fullmatch(cells[ID])):
            raise self._fault(row, f"the ID column holds {cells[ID]!r}, which is no word number")
        first, second = int(identifier[1]), int(identifier[3])
        if identifier[2] == "-":
            self.tokens[next_word] = (second - first + 1, cells)
            return None
        opens_sentence = first == 0
        position = next_word - 1 + second / 1024 + (0.5 if opens_sentence else 0)
        sentence = bisect_right(self.sentence_starts, next_word if opens_sentence else next_word - 1) - 1
        self.zeros[position] = (sentence, cells[DEPS])
        self.rows[position] = row
        return position

    def _read_comments(self, words: list[int]) -> None:
        self.speakers = [""] * len(words)
        ends = [*self.sentence_starts, len(words)]
        for row, key, value in _comments(self.lines):
            next_word = bisect_left(words, row)
            if key == "newpar":
                self.paragraph_starts.add(next_word)
            elif key == "speaker" and next_word < len(words):
                end = ends[bisect_right(ends, next_word)]
                self.speakers[next_word:end] = [value] * (end - next_word)

    def _read_misc(self, misc: str, position: float, row: int) -> None:
        for item in misc.split("|"):
            key, _, value = item.partition("=")
            if key == "Entity":
                self._entity(value, position, row)
            elif key == "SplitAnte":
                self.splits += value.split(",")

    def _entity(self, value: str, position: float, row: int) -> None:
        if (found := _chunks_of(value)) is None:
            raise self._fault(row, f"Entity={value} is no run of brackets")
        line = self.first_line + row
        for opener, closes, closer in found:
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

    def _opener(self, opener: str) -> tuple[str, Attributes]:
        """The head's number, and the fields that are neither it nor the id."""
        if opener not in self._openers:
            values = dict(zip(self.fields, opener.split("-", len(self.fields) - 1), strict=False))
            head = values.pop("head", "")
            self._openers[opener] = head, tuple(item for item in values.items() if item[0] not in ID_FIELDS)
        return self._openers[opener]

    def _mention(self, parts: list[Bracket], positions: list[float]) -> Marked:
        nodes: list[float] = []
        for part in parts:
            nodes += positions[bisect_left(positions, part.first) : bisect_right(positions, part.last)]
        number, attributes = self._opener(parts[0].opener)
        head = nodes[0] if "head" in self.fields else None
        if number:
            if not (number.isdecimal() and 1 <= int(number[:9]) <= len(nodes)):
                cause = f"head {number!r} is not one of the mention's {len(nodes)} words"
                raise self._fault(self.rows[nodes[0]], cause)
            head = nodes[int(number) - 1]
        plain = len(parts) == 1 and nodes[0] not in self.zeros and nodes[-1] not in self.zeros
        start, end = math.ceil(nodes[0]), math.floor(nodes[-1]) + 1
        return Marked(start, end, head, () if plain else tuple(nodes), attributes)

    def _text(self, forms: Sequence[str], miscs: Sequence[str]) -> tuple[str, list[Span]]:
        """The running text, from the forms, SpaceAfter and the paragraph marks."""
        written, gaps = list(forms), ["" if "SpaceAfter=No" in misc else " " for misc in miscs]
        shared = []  # fused tokens that their words do not spell, as French "du" for "de le"
        for first, (count, cells) in self.tokens.items():
            if (end := min(first + count, len(forms))) > first:
                gaps[first:end] = [""] * (end - first - 1) + ["" if "SpaceAfter=No" in cells[MISC] else " "]
                if "".join(forms[first:end]) != cells[FORM]:
                    written[first:end] = [cells[FORM]] + [""] * (end - first - 1)
                    shared.append((first, end))
        for word in self.paragraph_starts - {0}:
            gaps[word - 1] = "\n\n"
        pieces = written + gaps
        pieces[::2], pieces[1::2] = written, gaps
        del pieces[-1:]
        edges = list(accumulate(map(len, pieces), initial=0))
        offsets = list(zip(edges[::2], edges[1::2], strict=False))
        for first, end in shared:
            offsets[first:end] = [offsets[first]] * (end - first)
        return "".join(pieces), offsets

    def _with_columns(self, document: Document, table: list[list[str]]) -> Document:
        known = [column if any(map("_".__ne__, column)) else [] for column in table]
        heads: list[int] = []
        if known[HEAD] and known[DEPREL]:
            starts = self.sentence_starts
            heads = checked_heads(table[HEAD], starts, self.source, lambda word: self.first_line + self.rows[word])
        text, offsets = self._text(table[FORM], table[MISC])
        return replace(
            document,
            paragraph_starts=sorted(self.paragraph_starts - {len(document.words)}),
            speakers=self.speakers if any(self.speakers) else (),
            text=text,
            offsets=offsets,
            lemmas=known[LEMMA],
            tags=known[UPOS],
            fine_tags=known[XPOS],
            morphology=known[FEATS],
            heads=heads,
            relations=known[DEPREL] if heads else (),
        )


def _first_position(mention: Marked) -> float:
    return mention.nodes[0] if mention.nodes else mention.start


def _new_row(document: Document, word: int, sentence_start: int, form: str, space_after: bool) -> str:
    tags = (document.lemmas, document.tags, document.fine_tags, document.morphology)
    head = str(max(document.heads[word] - sentence_start + 1, 0)) if document.heads else "_"
    syntax = (head, cell(document.relations, word, "_"), "_")
    misc = "_" if space_after else "SpaceAfter=No"
    return "\t".join(
        [str(word - sentence_start + 1), form, *(cell(column, word, "_") for column in tags), *syntax, misc]
    )


def _new_lines(document: Document) -> tuple[list[str], dict[float, int]]:
    lines: list[str] = [f"# newdoc id = {' '.join(document.name.split())}"]
    rows: dict[float, int] = {}
    paragraphs = set(document.paragraph_starts)
    spaced = [is_spaced(document, word + 1) for word in range(len(document.words))]
    forms = [" ".join(word.split()) or "_" for word in document.words]
    name = "_".join(document.name.split()).replace("/", "_")  # to udapi, a slash opens the name of a zone
    for number, (start, end) in enumerate(document.sentences, 1):
        lines += ["# newpar"] * (start in paragraphs)
        lines.append(f"# sent_id = {name}-{number}")
        if document.speakers and document.speakers[start]:
            lines.append(f"# speaker = {' '.join(document.speakers[start].split())}")
        lines.append("# text = " + "".join(forms[word] + " " * spaced[word] for word in range(start, end)).strip())
        for word in range(start, end):
            rows[word] = len(lines)
            lines.append(_new_row(document, word, start, forms[word], spaced[word] or word + 1 in paragraphs))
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
            head = root_of(document, mention.start, mention.end) if document.heads and not mention.nodes else nodes[0]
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


def _split_antecedents(document: Document, ids: Sequence[str]) -> dict[float, str]:
    """The value of SplitAnte, at the first word of each entity that has two or more others as its antecedent."""
    values: dict[float, str] = {}
    for group, members in document.split_antecedents.items():
        links = [f"{ids[member]}<{ids[group]}" for member in dict.fromkeys(members) if member != group]
        if len(links) > 1 and document.clusters[group]:
            values.setdefault(document.clusters[group][0].positions[0], ",".join(links))
    return values


def _with_misc(line: str, removed: tuple[str, ...], added: list[str]) -> str:
    *others, misc = columns(line)
    items = [item for item in misc.split("|") if item != "_" and not item.startswith(removed)]
    for new in added:
        items.insert(sum(item.lower() < new.lower() for item in items), new)
    return "\t".join([*others, "|".join(items) or "_"])


def to_conllu(document: Document, ordinal: int) -> str:
    """A document from CoNLL-U keeps all but its coreference. `ordinal` keeps new entity ids unique in the file."""
    source = document.source if document.source and document.source.format == "conllu" else None
    lines, rows = (list(source.lines), source.rows) if source else _new_lines(document)
    kept = bool(source and source.entity_fields)
    fields = source.entity_fields if source and kept else DEFAULT_FIELDS
    ids = document.cluster_ids if kept else [f"d{ordinal}.e{number}" for number in range(1, len(document.clusters) + 1)]
    entities = chunks(document, _entity_brackets(document, ids, fields, sorted(rows)))
    splits = {} if kept else _split_antecedents(document, ids)
    for position, row in rows.items():
        added = ["Entity=" + "".join(entities[position])] if position in entities else []
        added += ["SplitAnte=" + splits[position]] if position in splits else []
        lines[row] = _with_misc(lines[row], ("Entity=",) if kept else _COREFERENCE_KEYS, added)
    comments = [(comment[1].lower() if (comment := COMMENT.match(line)) else "") for line in lines]
    header = f"# global.Entity = {'-'.join(fields)}"
    if "global.entity" in comments:
        lines[comments.index("global.entity")] = header
    else:
        lines.insert(comments.index("newdoc") + 1 if "newdoc" in comments else 0, header)
    if "newdoc" not in comments:
        lines.insert(0, f"# newdoc id = {document.name}")
    return "\n".join(lines).strip("\n") + "\n\n"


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
