"""EMILLE's SGML, in which a demonstrative stands as `<w tag="DPDARHN">उन्होंने</w>`.

A file is one record, with `text` and `demonstratives`. What a tag cannot hold may follow its word as a note:
`<?corefer version="1" antecedent="मरांडी" distance="-24" confidence="1.0" rule="review" case="ergative"?>`.
`<?corefer version="1" struck="2"?>` says that a reviewer found no demonstrative in the two characters before it.
"""

import html
import re
from bisect import bisect_right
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
STRUCK = "struck_out"  # a record's field, which holds spans
HAS_TAGS = re.compile(r"<\s*w\s*tag|<cesDoc|<\?corefer\s", re.IGNORECASE)
Item = dict[str, Any]  # one of `demonstratives`; one that has the key "antecedent" has a note

_ELEMENT = re.compile(r"<(?:\s*(?=w\s*tag)|(?=[A-Za-z/!?]))[^<>]*>|<\s*w\s*tag", re.IGNORECASE)
_OPENS = re.compile(r"<\s*w(?:\s|tag|>)", re.IGNORECASE)
_CLOSES = re.compile(r"</\s*w\s*>", re.IGNORECASE)
_TAG = re.compile(r"""tag\s*=\s*(?:["“”]([^"“”]*)["“”]|'([^']*)')""", re.IGNORECASE)
_BLOCK = re.compile(r"</?(?:p|s|u|head|div\d?|body|text|item|title|cesHeader)\b", re.IGNORECASE)
_HEADER = re.compile(r"<(/?)(?:ces|tei)Header\b", re.IGNORECASE)
_BODY = re.compile(r"<(?:text|body)\b", re.IGNORECASE)
_NOTE = re.compile(r"<\?corefer\s[^<>]*>")
_STRUCK_NOTE = re.compile(rf'<\?corefer version="{NOTE_VERSION}" struck="(\d{{1,6}})"\?>')
_BARE_OPENING = re.compile(r"<\s*w\s*>", re.IGNORECASE)
_CHARACTER = re.compile(r"&#?\w+;?|.", re.DOTALL)
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')


class Slot(NamedTuple):
    """Where a `<w>` stands in the markup."""

    word: Span  # in the text
    opening: Span
    closing: Span
    tag: Span | None  # None for a <w> that has other attributes only
    note: Span  # empty, just after `</w>`, if it has none
    line: int


class _Change(NamedTuple):
    """Of the markup."""

    span: Span
    new: str


class Markup(NamedTuple):
    """A file as it was."""

    source: str
    encoding: str
    slots: list[Slot]  # one for each demonstrative
    untagged: list[Slot]
    runs: list[tuple[int, int]]  # where each stretch between elements starts, in the text and in the markup
    struck: dict[Span, Span]  # each word that is struck out, and its note

    def place(self, offset: int) -> int:
        """Where a character of the text stands."""
        reached, place = self.runs[bisect_right(self.runs, offset, key=lambda run: run[0]) - 1]
        for character in _CHARACTER.finditer(self.source, place):
            reached += len(html.unescape(character[0]))
            if reached > offset:
                return character.start()
        return len(self.source)

    def span_of(self, start: int, end: int) -> Span:
        last = _CHARACTER.match(self.source, self.place(end - 1))
        return self.place(start), last.end() if last else len(self.source)


class _Opened(NamedTuple):
    element: Span
    tag: Span | None
    start: int  # in the text
    line: int


@dataclass
class _Parser:
    markup: str
    label: str
    pieces: list[str] = field(default_factory=list)
    length: int = 0
    line: int = 1
    opened: _Opened | None = None
    in_header: bool = False
    items: list[Item] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    untagged: list[Slot] = field(default_factory=list)
    runs: list[tuple[int, int]] = field(default_factory=list)
    struck: dict[Span, Span] = field(default_factory=dict)

    def parse(self) -> str:
        """Gives the file without its markup. Block elements become blank lines."""
        done = len(BOM) * self.markup.startswith(BOM)
        for element in _ELEMENT.finditer(self.markup):
            self._add(done, element.start(), "\n\n" if _BLOCK.match(element[0]) else "")
            self.line += self.markup.count("\n", done, element.start())
            self._take(element)
            self.line += element[0].count("\n")
            done = element.end()
        if self.opened:
            raise located(self.label, self.opened.line, "<w> is never closed")
        if self.in_header:
            raise located(self.label, self.line, "the header is never closed")
        self._add(done, len(self.markup), "")
        return "".join(self.pieces)

    def _add(self, start: int, end: int, gap: str) -> None:
        if self.opened or not self.in_header:
            self.runs.append((self.length, start))
            self.pieces.append(html.unescape(self.markup[start:end]) + gap)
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
        elif struck := _STRUCK_NOTE.match(element[0]):
            self.struck[self.length - int(struck[1]), self.length] = element.span()

    def _open(self, element: re.Match[str]) -> None:
        if self.opened:
            raise located(self.label, self.opened.line, "<w> is never closed")
        tag = _TAG.search(self.markup, *element.span())
        if not tag and "tag" in element[0].lower():
            raise located(self.label, self.line, 'malformed <w>: it should read <w tag="…">')
        self.opened = _Opened(element.span(), tag.span(tag.lastindex or 0) if tag else None, self.length, self.line)

    def _close(self, element: re.Match[str]) -> None:
        if not self.opened:
            raise located(self.label, self.line, "</w> closes no <w>")
        (opening, tag, start, line), self.opened = self.opened, None
        note = _NOTE.match(self.markup, element.end()) if tag else None
        note_span = note.span() if note else (element.end(), element.end())
        slot = Slot((start, self.length), opening, element.span(), tag, note_span, line)
        (self.slots if tag else self.untagged).append(slot)
        if tag:
            self.items.append({"start": start, "end": self.length, "tag": html.unescape(self.markup[slice(*tag)])})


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


def parse(markup: str, label: str, encoding: str = "utf-8") -> Record:
    """The header describes the file, and is no part of its text."""
    parser = _Parser(markup, label)
    text = parser.parse()
    for item, slot in zip(parser.items, parser.slots, strict=True):
        try:
            if not text[item["start"] : item["end"]].strip():
                raise InputError("<w> holds no word")
            if note := markup[slice(*slot.note)]:
                item |= _read_note(note, text, item["start"])
        except InputError as error:
            raise located(label, slot.line, str(error)) from None
    fields: dict[str, Any] = {"id": label, "text": text, "demonstratives": parser.items}
    if parser.struck:
        fields[STRUCK] = [list(word) for word in parser.struck]
    origin = Markup(markup, encoding, parser.slots, parser.untagged, parser.runs, parser.struck)
    return Record(label, 1, NAME, fields, origin=origin)


def records(file: Input) -> Iterator[Record]:
    try:
        record = parse(file.whole(), file.label, file.encoding)
    except InputError as error:
        record = Record(file.label, 1, NAME, {"id": file.path}, fault=str(error))
    yield record


def _struck_note(word: Span) -> str:
    return f'<?corefer version="{NOTE_VERSION}" struck="{word[1] - word[0]}"?>'


def _inserted(place: int, new: str) -> _Change:
    return _Change((place, place), new)


def _new_tag(markup: Markup, item: Item, text: str) -> list[_Change]:
    """A word that is in a `<w>` already gets the attribute alone."""
    attribute, note = f' tag="{html.escape(item["tag"])}"', _note(item, text)
    for slot in markup.untagged:
        if slot.word[0] < item["end"] and item["start"] < slot.word[1]:
            return [_inserted(slot.opening[1] - 1, attribute), _Change(slot.note, note)]
    start, end = markup.span_of(item["start"], item["end"])
    return [_inserted(start, f"<w{attribute}>"), _inserted(end, f"</w>{note}")]


def _without_tag(markup: Markup, slot: Slot) -> list[_Change]:
    """A `<w>` with other attributes stays."""
    opening = re.sub(rf"\s*{_TAG.pattern}", "", markup.source[slice(*slot.opening)], flags=re.IGNORECASE)
    if _BARE_OPENING.fullmatch(opening):
        return [_Change(slot.opening, ""), _Change(slot.closing, ""), _Change(slot.note, "")]
    return [_Change(slot.opening, opening), _Change(slot.note, "")]


def _changes(markup: Markup, old_items: list[Item], row: Row) -> Iterator[_Change]:
    text, new_items = row.fields["text"], {item["start"]: item for item in row.fields["demonstratives"]}
    struck = {(start, end) for start, end in row.fields.get(STRUCK, ())}
    yield from (_Change(note, "") for word, note in markup.struck.items() if word not in struck)
    yield from (_inserted(markup.span_of(*word)[1], _struck_note(word)) for word in struck - markup.struck.keys())
    for slot, old in zip(markup.slots, old_items, strict=True):
        if (new := new_items.pop(old["start"], None)) is None:
            yield from _without_tag(markup, slot)
            continue
        if slot.tag and new["tag"] != old["tag"]:
            yield _Change(slot.tag, html.escape(new["tag"]))
        if (note := _note(new, text)) != _note(old, text):
            yield _Change(slot.note, note)
    for item in new_items.values():
        yield from _new_tag(markup, item, text)


def _changed(markup: Markup, changes: Iterable[_Change]) -> str:
    """Every character stays, outside the changes."""
    pieces, done = [], 0
    for (start, end), new in sorted(changes, key=lambda change: change.span):
        pieces += [markup.source[done:start], new]
        done = end
    return "".join([*pieces, markup.source[done:]])


def _retagged(row: Row, record: Record) -> bytes:
    changes = _changes(record.origin, record.fields["demonstratives"], row)
    return _changed(record.origin, changes).encode(record.origin.encoding, "xmlcharrefreplace")


def _marked_up(row: Row) -> bytes:
    text, pieces, done = row.fields["text"], [], 0
    around = {(start, end): ("", _struck_note((start, end))) for start, end in row.fields.get(STRUCK, ())}
    for item in row.fields["demonstratives"]:
        around[item["start"], item["end"]] = f'<w tag="{html.escape(item["tag"])}">', f"</w>{_note(item, text)}"
    for (start, end), (opening, closing) in sorted(around.items()):
        before, word = html.escape(text[done:start], quote=False), html.escape(text[start:end], quote=False)
        pieces += [before, opening, word, closing]
        done = end
    whole_file = row.record is None or row.record.format == "text"
    pieces.append(html.escape(text[done:], quote=False) + ("" if whole_file else "\n"))
    return "".join(pieces).encode("utf-8", "backslashreplace")


def write(rows: Iterable[Row], output: Output) -> None:
    """Each row has `text` and `demonstratives`, and perhaps `STRUCK`."""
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
