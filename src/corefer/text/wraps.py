"""Plain text as it was before it was laid out on pages: no broken words, page breaks or ligatures."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import regex

from corefer.core.document import Span
from corefer.languages.language import Language
from corefer.text.payloads import masked, value_changes
from corefer.text.prose import STAND_IN, Piece, Prose, edited

_LINE_BREAK = r"[\ \t]{0,8}+(?:\r\n?+|\n)[\ \t]{0,80}+"
_FOOTER = rf"{_LINE_BREAK}\s{{0,80}}+\d{{1,4}}+"  # a page's number, on a line of its own
_HEADER = rf"\d{{1,4}}+{_LINE_BREAK}\s{{0,80}}+"
_PAGE_BREAK = rf"(?:{_FOOTER})?[^\S\f]{{0,80}}+\f\s{{0,80}}+(?:{_HEADER})?"
_MARKER = r"(?:[-*+•]|\d{1,2}[.)])\ "
_TRACE = regex.compile(
    rf"""
      (?<=\w)(?P<hyphen>[-‐\u00ad])(?:{_PAGE_BREAK}|{_LINE_BREAK})(?=\w)
    | (?P<soft>\u00ad)
    | (?P<ligature>[ﬀ-ﬆ])
    | (?=\s)(?<=[\w,])(?P<page>{_PAGE_BREAK})(?=\w)
    | (?=\s)(?<=[^\r\n]{{30}}[\w,])(?P<wrap>{_LINE_BREAK})(?={_MARKER})
    """,
    regex.VERBOSE,
)
# Most texts have no trace, and this tells so much sooner.
_ANY_TRACE = re.compile(rf"[-‐][ \t]{{0,8}}[\r\n]|[\u00ad\fﬀ-ﬆ]|[\r\n][ \t]{{0,80}}{_MARKER}")
_ITEM = regex.compile(rf"[\r\n][\ \t]{{0,80}}+{_MARKER}")
_COMPOUND = regex.compile(r"\w++(?:[-‐]\w++)*+")
_COMPOUND_BEFORE = regex.compile(r"(?r)[\w‐-]{1,60}")
_COMPOUND_AFTER = regex.compile(r"([\w‐-]{1,60})(\s\w{1,60}-\w)?")
_CODE_NAME = re.compile(r"(?<![`\w])`([A-Za-z_@][\w.:/+-]{0,48}(?:\(\))?)`(?![`\w])", re.ASCII)
_LIST_REACH = 400  # characters within which a list has another item
_SHORTEST_PART = 4  # of a compound: a shorter one may be an ending, as in *self-ish*


def unwrapped(text: str, language: Language, payloads: Sequence[Span] = ()) -> Prose:
    """A name between backticks is read as it is in Markdown. Of the JSON in `payloads`, the values are read."""
    around = masked(text, payloads)
    changes = layout_changes(around, language)
    names = list(_CODE_NAME.finditer(around)) if "`" in around else []
    changes += [Piece(*name.span(), STAND_IN) for name in names]
    changes += [change for payload in payloads for change in value_changes(text, payload)]
    return replace(edited(text, sorted(changes)), code={name.start(): name[1] for name in names})


def layout_changes(text: str, language: Language) -> list[Piece]:
    return list(_Layout(text, language).changes()) if _ANY_TRACE.search(text) else []


class _Layout:
    def __init__(self, text: str, language: Language) -> None:
        self._text, self._lists = text, language.words

    def changes(self) -> Iterator[Piece]:
        text = self._text
        for trace in _TRACE.finditer(text):
            start, end = trace.span()
            if trace["hyphen"] and trace["hyphen"] != "\u00ad":
                yield self._mended(start, end)
            elif trace["hyphen"] or trace["soft"]:
                yield Piece(start, end, "")
            elif trace["ligature"]:
                yield Piece(start, end, unicodedata.normalize("NFKC", trace[0]))
            elif self._sentence_goes_on(start, end) if trace["page"] else self._is_no_list(start, end):
                yield Piece(start, end, " ")

    def _sentence_goes_on(self, start: int, end: int) -> bool:
        last_word = "".join(self._text[max(start - 20, 0) : start].split()[-1:])
        lists = self._lists
        unfinished = last_word.endswith(",") or last_word in lists.definite | lists.prepositions | lists.conjunctions
        return unfinished or self._text[end].islower()

    def _is_no_list(self, start: int, end: int) -> bool:
        """A dash or a number that merely wrapped to the start of a line has no fellow nearby."""
        before = _ITEM.search(self._text, max(start - _LIST_REACH, 0), start)
        opens_as_a_list = start < _LIST_REACH and regex.match(_MARKER, self._text)
        return not (before or opens_as_a_list or _ITEM.search(self._text, end, end + _LIST_REACH))

    def _mended(self, start: int, end: int) -> Piece:
        """For a hyphen and the break after it: take out both, or only the break where the word has that hyphen."""
        before = _COMPOUND_BEFORE.match(self._text, 0, start)
        after = _COMPOUND_AFTER.match(self._text, end)
        assert before and after
        if after[1] in self._lists.conjunctions and after[2]:  # as in *pre- and post-war*
            return Piece(start + 1, end, " ")
        return Piece(start + self._is_compound(before[0], after[1]), end, "")

    def _is_compound(self, before: str, after: str) -> bool:
        if len(before) == 1 or not (before[-1].isalpha() and after[0].isalpha()):  # *e-mail*, *12-year*
            return True
        if before[-1].isupper() != after[0].isupper():  # *UK-made*, *Smith-Jones*
            return True
        before, after = before.lower(), after.lower()
        if before + after in self._vocabulary:
            return False
        if f"{before}-{after}" in self._vocabulary:
            return True
        first, second = before.rpartition("-")[2], after.partition("-")[0]
        parts, linking = self._lists.compound_parts, self._lists.prepositions | self._lists.conjunctions
        if "-" in before + after and not linking.isdisjoint((first, second)):  # as in *state-of-the-art*
            return True
        return f"-{second}" in parts or (f"{first}-" in parts and len(second) >= _SHORTEST_PART)

    @cached_property
    def _vocabulary(self) -> frozenset[str]:
        return frozenset(_COMPOUND.findall(self._text.lower()))
