"""EMILLE's SGML, in which a demonstrative stands as `<w tag="DPDARHN">उन्होंने</w>`.

A file is one record, with `text` and `demonstratives`. What a tag cannot hold may follow its word as a note:
`<?corefer version="1" antecedent="मरांडी" distance="-24" confidence="1.0" rule="review" case="ergative"?>`.
"""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from corefer.core.document import Span
from corefer.errors import InputError, located
from corefer.formats.base import Format, Output, Record, Row, Takes
from corefer.formats.files import BOM, Input
from corefer.languages.hi.search import excerpt, occurrences

NAME = "emille"
NOTE_VERSION = "1"
HAS_TAGS = re.compile(r"<\s*w\s*tag|<cesDoc", re.IGNORECASE)
Item = dict[str, Any]  # one of `demonstratives`; one that has the key "antecedent" has a note

_ELEMENT = re.compile(r"<(?:\s*(?=w\s*tag)|(?=[A-Za-z/!?]))[^<>]*>|<\s*w\s*tag", re.IGNORECASE)
_OPENS = re.compile(r"<\s*w(?:\s|tag|>)", re.IGNORECASE)
_CLOSES = re.compile(r"</\s*w\s*>", re.IGNORECASE)
_TAG = re.compile(r"""tag\s*=\s*(?:["“”]([^"“”]*)["“”]|'([^']*)')""", re.IGNORECASE)
_BLOCK = re.compile(r"</?(?:p|s|u|head|div\d?|body|text|item|title|cesHeader)\b", re.IGNORECASE)
_HEADER = re.compile(r"<(/?)(?:ces|tei)Header\b", re.IGNORECASE)
_BODY = re.compile(r"<(?:text|body)\b", re.IGNORECASE)
_NOTE = re.compile(r"<\?corefer\s[^<>]*>")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')


class Slot(NamedTuple):
    """Where a tagged word stands in the markup."""

    tag: Span
    note: Span  # empty, just after `</w>`, if it has none
    line: int


class Markup(NamedTuple):
    """A file as it was."""

    source: str
    encoding: str
    slots: list[Slot]


class _Opened(NamedTuple):
    tag: Span | None  # None for a <w> that has other attributes only
    start: int  # in the text
    line: int


@dataclass
class _Parser:
    markup: str
    label: str
    keeps_header: bool
    pieces: list[str] = field(default_factory=list)
    length: int = 0
    line: int = 1
    opened: _Opened | None = None
    in_header: bool = False
    items: list[Item] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)

    def parse(self) -> str:
        """Gives the file without its markup. Block elements become blank lines."""
        done = len(BOM) * self.markup.startswith(BOM)
        for element in _ELEMENT.finditer(self.markup):
            self._add(self.markup[done : element.start()], "\n\n" if _BLOCK.match(element[0]) else "")
            self.line += self.markup.count("\n", done, element.start())
            self._take(element)
            self.line += element[0].count("\n")
            done = element.end()
        if self.opened:
            raise located(self.label, self.opened.line, "<w> is never closed")
        if self.in_header:
            raise located(self.label, self.line, "the header is never closed")
        self._add(self.markup[done:], "")
        return "".join(self.pieces)

    def _add(self, escaped: str, gap: str) -> None:
        if self.keeps_header or self.opened or not self.in_header:
            self.pieces.append(html.unescape(escaped) + gap)
            self.length += len(self.pieces[-1])

    def _take(self, element: re.Match[str]) -> None:
        if header := _HEADER.match(element[0]):
            self.in_header = not header[1] and not element[0].endswith("/>")
        elif _BODY.match(element[0]):
            self.in_header = False  # SGML lets an end tag be left out
        elif _OPENS.match(element[0]):
            self._open(element)
        elif _CLOSES.match(element[0]):
            self._close(element)

    def _open(self, element: re.Match[str]) -> None:
        if self.opened:
            raise located(self.label, self.opened.line, "<w> is never closed")
        tag = _TAG.search(self.markup, *element.span())
        if not tag and "tag" in element[0].lower():
            raise located(self.label, self.line, 'malformed <w>: it should read <w tag="…">')
        self.opened = _Opened(tag.span(tag.lastindex or 0) if tag else None, self.length, self.line)

    def _close(self, element: re.Match[str]) -> None:
        if not self.opened:
            raise located(self.label, self.line, "</w> closes no <w>")
        (tag, start, line), self.opened = self.opened, None
        if tag:
            note = _NOTE.match(self.markup, element.end())
            self.items.append({"start": start, "end": self.length, "tag": html.unescape(self.markup[slice(*tag)])})
            self.slots.append(Slot(tag, note.span() if note else (element.end(), element.end()), line))


def _read_note(note: str, text: str, start: int) -> Item:
    values = {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(note)}
    if values.get("version") != NOTE_VERSION:
        raise InputError(f"a note of version {values.get('version')} is unknown to this release; upgrade corefer")
    try:
        confidence, expected = float(values.get("confidence", 1)), start + int(values.get("distance", 0))
        length = int(values.get("length", 0))
    except ValueError as error:
        raise InputError(f"a note's confidence, distance and length must be numbers: {error}") from None
    antecedent: Span | None = None
    if words := values.get("antecedent"):
        antecedent = expected, expected + length
        if expected < 0 or excerpt(text, antecedent) != words:  # someone has edited the text
            antecedent = min(occurrences(text, words, start), key=lambda span: abs(span[0] - expected), default=None)
        if antecedent is None:
            raise InputError(f"the antecedent {words!r} is not in the text")
    return {
        "case": values.get("case", ""),
        "rule": values.get("rule", ""),
        "confidence": confidence,
        "antecedent": antecedent,
    }


def _note(item: Item, text: str) -> str:
    if "antecedent" not in item:
        return ""
    values: dict[str, object] = {"version": NOTE_VERSION}
    if item["antecedent"]:
        start, end = item["antecedent"]
        values |= {"antecedent": excerpt(text, (start, end)), "distance": start - item["start"], "length": end - start}
    values |= {name: item[name] for name in ("confidence", "rule", "case") if item.get(name) not in (None, "")}
    attributes = " ".join(f'{name}="{html.escape(str(value))}"' for name, value in values.items())
    return f"<?corefer {attributes}?>"


def parse(markup: str, label: str, encoding: str = "utf-8", *, keeps_header: bool = False) -> Record:
    """The header describes the file, and is no part of its text unless `keeps_header`."""
    parser = _Parser(markup, label, keeps_header)
    text = parser.parse()
    for item, slot in zip(parser.items, parser.slots, strict=True):
        try:
            if not text[item["start"] : item["end"]].strip():
                raise InputError("<w> holds no word")
            if note := markup[slice(*slot.note)]:
                item |= _read_note(note, text, item["start"])
        except InputError as error:
            raise located(label, slot.line, str(error)) from None
    fields = {"id": label, "text": text, "demonstratives": parser.items}
    return Record(label, 1, NAME, fields, origin=Markup(markup, encoding, parser.slots))


def records(file: Input) -> Iterator[Record]:
    try:
        record = parse(file.whole(), file.label, file.encoding)
    except InputError as error:
        record = Record(file.label, 1, NAME, {"id": file.path}, fault=str(error))
    yield record


def _retagged(row: Row, record: Record) -> bytes:
    """Every byte stays, outside the tags and the notes that changed."""
    markup, pieces, done = record.origin, [], 0
    for slot, old, new in zip(markup.slots, record.fields["demonstratives"], row.fields["demonstratives"], strict=True):
        if new["tag"] != old["tag"]:
            pieces += [markup.source[done : slot.tag[0]], html.escape(new["tag"])]
            done = slot.tag[1]
        if (note := _note(new, row.fields["text"])) != _note(old, row.fields["text"]):
            pieces += [markup.source[done : slot.note[0]], note]
            done = slot.note[1]
    return "".join([*pieces, markup.source[done:]]).encode(markup.encoding, "xmlcharrefreplace")


def _marked_up(row: Row) -> bytes:
    text, pieces, done = row.fields["text"], [], 0
    for item in row.fields["demonstratives"]:
        before = html.escape(text[done : item["start"]], quote=False)
        word = html.escape(text[item["start"] : item["end"]], quote=False)
        pieces.append(f'{before}<w tag="{html.escape(item["tag"])}">{word}</w>{_note(item, text)}')
        done = item["end"]
    whole_file = row.record is None or row.record.format == "text"
    pieces.append(html.escape(text[done:], quote=False) + ("" if whole_file else "\n"))
    return "".join(pieces).encode("utf-8", "backslashreplace")


def write(rows: Iterable[Row], output: Output) -> None:
    """Each row has `text` and `demonstratives`."""
    formats: list[str] = []
    for row in rows:
        formats = [*formats[:1], row.record.format if row.record else ""]
        if len(formats) > 1 and NAME in formats:
            raise InputError("each EMILLE file needs an output file of its own; give --output a folder")
        output.stream.write(_retagged(row, row.record) if row.record and formats[-1] == NAME else _marked_up(row))


FORMAT = Format(
    name=NAME,
    endings=(".sgml", ".sgm"),
    opening=re.compile(r"<(?:!DOCTYPE\s+)?ces(?:Doc|Corpus)\b", re.IGNORECASE),
    read=records,
    takes=Takes.ROWS,
    write=write,
)
