"""A message as blocks of words: its paragraphs, list items, cells and headings, and the names that its code defines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise, takewhile
from typing import NamedTuple

from corefer.languages.language import Language
from corefer.text.prose import is_spaced
from corefer.text.reading import read_text
from corefer.text.words import split_words

COLUMNS = "columns"  # opens the name of the series in a table's header
_LONGEST_LABEL = 9  # words
_LABEL_ENDS = frozenset(": - – — -- ( , . ; ! ? →".split())
_MARKER = re.compile(r"([ \t]*)(?:(\d{1,3})[.)]|[-*+•])[ \t]")
_HEADING = re.compile(r"[ \t]*(#{1,6})[ \t]")
_BOLD = re.compile(r"\*\*[^*\n]{1,120}\*\*|__[^_\n]{1,120}__")
_RULE_OF_TABLE = re.compile(r"[ \t|:]*-[-| \t:]*\r?$", re.MULTILINE)
_FENCED = re.compile(r"^[ \t]*(```|~~~).*?\n(.*?)(?:^[ \t]*\1|\Z)", re.MULTILINE | re.DOTALL)
_DEFINED = re.compile(
    r"\b(?:def|class|function|func|fn|struct|interface|enum|const|(?i:table|view|procedure|index))[ \t]+"
    r"(?:(?i:if not exists)[ \t]+)?([A-Za-z_]\w{1,60})"
)
_CALLED = re.compile(r"(?<![\w.])([A-Za-z_][\w.]{1,60})\(")
_MOST_NAMES = 3  # of one block of code
_JSON = re.compile(r"""\s*(?:\[\s*)?\{\s*["']""")
_JSON_FIELD = re.compile(r"""(["'])([^"'\n]{1,60})\1\s*:\s*(?:"((?:[^"\\]|\\.)*)"|'([^'\\]*)'|([-\d.]+))""")


class Kind(IntEnum):
    PROSE = 0
    ITEM = 1  # also a table's first column and its header
    CELL = 2
    HEADING = 3
    CODE = 4


class Word(NamedTuple):
    text: str
    start: int  # characters of the message's text
    end: int
    spaced: bool = True  # a gap precedes it
    code: bool = False
    bold: bool = False


class Block(NamedTuple):
    words: Sequence[Word]
    kind: Kind = Kind.PROSE
    series: str = ""  # equal for the items of one list, the rows of one table, and so on
    depth: int = 0  # 1 inside another list

    @property
    def label(self) -> range:
        """The words by which an item is known: *Basic* in *1. Basic: $5 a month*."""
        words = self.words
        numbered = len(words) > 2 and words[0].text.isdigit() and words[1].text in (".", ")")
        first = 2 * numbered
        while first < len(words) - 1 and not (words[first].code or words[first].text[0].isalnum()):
            first += 1
        rest = words[first : first + _LONGEST_LABEL]
        if rest[0].bold:
            rest = list(takewhile(lambda word: word.bold, rest))
        ends = (place for place, word in enumerate(rest) if place and _ends_label(word))
        return range(first, first + next(ends, len(rest)))


def _ends_label(word: Word) -> bool:
    return word.text in _LABEL_ENDS and (word.spaced or word.text not in "-–")


def plain_words(text: str, language: Language, start: int = 0, end: int | None = None) -> list[Word]:
    document = split_words(text[start:end], language)
    return [
        Word(document.words[index], start + low, start + high, is_spaced(document, index))
        for index, (low, high) in enumerate(document.offsets)
    ]


def read_blocks(text: str, language: Language) -> list[Block]:
    if _JSON.match(text):
        return list(_fields(text, language))
    blocks = [*_Layout(text).blocks(_paragraphs(text, language)), *_names_in_code(text)]
    blocks.sort(key=lambda block: block.words[0].start)
    sizes = Counter(block.series for block in blocks)
    return [block if sizes[block.series] > 1 else block._replace(series="") for block in blocks]


def _paragraphs(text: str, language: Language) -> Iterator[list[Word]]:
    if re.fullmatch(r"[^\n*_`\[<#|\\&]*", text) and not _MARKER.match(text):  # no markup to parse
        words = plain_words(text, language)
        yield from [words] if words else []
        return
    document = read_text(text, language, markup="markdown", language=language.code).document
    bold = {place for match in _BOLD.finditer(text) for place in range(*match.span())}
    words = [
        Word(document.words[index], start, end, is_spaced(document, index), index in document.code, start in bold)
        for index, (start, end) in enumerate(document.offsets)
    ]
    for start, end in pairwise([*document.paragraph_starts, len(words)]):
        yield words[start:end]


class _Layout:
    """Tells each paragraph's kind and series from the line that it stands on."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._open_lists: dict[int, str] = {}  # by indent
        self._last_top = 0  # where the last item of an outer list starts
        self._table = 0  # where its header starts

    def blocks(self, paragraphs: Iterator[list[Word]]) -> Iterator[Block]:
        for words in paragraphs:
            line_start = self._text.rfind("\n", 0, words[0].start) + 1
            if "|" in self._text[line_start : words[0].start] or self._text[words[-1].end :].lstrip(" *")[:1] == "|":
                yield self._cell(words, line_start)
            elif heading := _HEADING.match(self._text, line_start):
                self._open_lists.clear()
                yield Block(words, Kind.HEADING, series=heading[1])
            elif marker := _MARKER.match(self._text, line_start):
                yield self._item(words, marker)
            else:
                yield self._prose(words, line_start)

    def _item(self, words: list[Word], marker: re.Match[str]) -> Block:
        indent, number = len(marker[1]), marker[2]
        if number is None and self._open_lists.get(indent, "").startswith("numbered"):
            indent += 1  # bullets under a numbered item often lack their indent
        self._open_lists = {level: name for level, name in self._open_lists.items() if level <= indent}
        if indent not in self._open_lists or number == "1":
            self._open_lists[indent] = f"{'numbered' if number else 'bullets'} {marker.start()}"
        depth = int(len(self._open_lists) > 1)
        series = self._open_lists[indent] + (f" under {self._last_top}" if depth else "")
        self._last_top = self._last_top if depth else marker.start()
        return Block(words, Kind.ITEM, series, depth)

    def _prose(self, words: list[Word], line_start: int) -> Block:
        if not self._text[line_start].isspace():  # a numbered list may go on after a paragraph
            self._open_lists = {level: name for level, name in self._open_lists.items() if name.startswith("numbered")}
        return Block(words, series="bold" if words[0].bold else "")

    def _cell(self, words: list[Word], line_start: int) -> Block:
        line_end = self._text.find("\n", line_start)
        is_first = "|" not in self._text[line_start : words[0].start].strip().removeprefix("|")
        if line_end > 0 and _RULE_OF_TABLE.match(self._text, line_end + 1):
            self._table = line_start
            return Block(words, Kind.CELL) if is_first else Block(words, Kind.ITEM, f"{COLUMNS} {line_start}")
        return Block(words, Kind.ITEM, f"rows {self._table}") if is_first else Block(words, Kind.CELL)


def _names_in_code(text: str) -> Iterator[Block]:
    """What a block of code defines; or, if nothing, what it calls."""
    for fence in _FENCED.finditer(text):
        found = list(_DEFINED.finditer(text, *fence.span(2))) or list(_CALLED.finditer(text, *fence.span(2)))
        firsts = {match[1]: match for match in reversed(found)}
        for match in sorted(firsts.values(), key=re.Match.start)[:_MOST_NAMES]:
            yield Block([Word(match[1], *match.span(1), code=True)], Kind.CODE)


def _fields(text: str, language: Language) -> Iterator[Block]:
    """A tool's JSON, which may have been cut short. The values of the first key that recurs are a series."""
    fields = list(_JSON_FIELD.finditer(text))
    named = Counter(field[2] for field in fields if field.lastindex != 5 and not field[2].lower().endswith("id"))
    listed = next((key for key, count in named.items() if count > 1), None)
    for field in fields:
        value = plain_words(text, language, *field.span(field.lastindex or 0))
        if value and field[2] == listed:
            yield Block(value, Kind.ITEM, listed)
        elif value:
            colon = text.index(":", field.end(2))
            key = [*plain_words(text, language, *field.span(2)), Word(":", colon, colon + 1, spaced=False)]
            yield Block(key + value, Kind.CELL)
