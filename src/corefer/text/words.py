"""Raw text to words with exact character offsets, split as the English treebanks split them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import regex

from corefer.core.document import Document, Span
from corefer.languages.language import Language

_WORD = r"[\w--[_\p{Cf}]][\w--_]*+(?:_[\w--_]++)*+"


def _alternatives(words: Iterable[str]) -> str:
    return "|".join(map(regex.escape, sorted(words, key=lambda word: (-len(word), word)))) or "(?!)"


def token_pattern(language: Language) -> regex.Pattern[str]:
    """Every part is possessive or bounded, so that matching takes linear time."""
    return regex.compile(
        rf"""
          \x1b\[[\d;]{{0,32}}+m(*SKIP)(*FAIL)  # a terminal's colour code
        | (?:https?://|www\.)[^\s<>"“”()\[\]]{{1,2000}}(?<![.,;:!?'’*])
        | [\w.+-]{{1,64}}+@[\w-]{{1,64}}+(?:\.[\w-]{{1,64}}+){{1,8}}
        | (?:\p{{Latin}}\.){{2,8}}+(?!\w)
        | (?:{_alternatives(language.words.abbreviations)})\.
        | (?!I\.)\p{{Lu}}\.(?=\ ?\p{{Lu}})
        | \d++(?:[.,:/]\d++)++
        | (?i:(?:{_alternatives(language.words.bound_prefixes)})-(?=\w))?
          {_WORD}(?:(?:['’]|(?<=\p{{Lu}})&(?=\p{{Lu}})|\.(?=(?:com|org|net)\b)){_WORD})*+
        | (?i:['’](?:s|re|ve|ll|d|m)\b)
        | \.{{2,}}+ | -{{2,}}+ | [!?]{{2,}}+ | `` | '' | [*=_\#~`]{{2,}}+
        | (?![\s\p{{Cc}}\p{{Cf}}])\X
        """,
        regex.VERBOSE | regex.VERSION1,
    )


class WordSplitter:
    def __init__(self, language: Language) -> None:
        self._token = token_pattern(language)
        self._clitics = tuple(sorted(language.words.clitics, key=len, reverse=True))
        self._fused = {form.replace("|", ""): form.index("|") for form in language.words.fused}

    def __call__(self, text: str) -> Document:
        offsets: list[Span] = []
        for match in self._token.finditer(text):
            start, end = match.span()
            form = match[0].lower().replace("’", "'")
            if form in self._fused:
                cut = start + self._fused[form]
            elif form.endswith(self._clitics) and form not in self._clitics:
                cut = end - next(len(clitic) for clitic in self._clitics if form.endswith(clitic))
            else:
                offsets.append((start, end))
                continue
            offsets += [(start, cut), (cut, end)]
        forms: dict[str, str] = {}
        words = [forms.setdefault(word := text[start:end], word) for start, end in offsets]
        return Document(words, text=text, offsets=offsets, paragraph_starts=paragraph_starts(text, offsets))


# A blank line always ends a paragraph. A single line break may be mere wrapping, so it ends one only
# before a list item or a heading, and after a heading.
_BREAK = regex.compile(
    r"\n[^\S\n]*+\n|[\u2029\f]|\n(?=[^\S\n]{0,8}(?:[-*+•]|\#{1,6}|\d{1,2}[.)])\ )|^\#{1,6}\ [^\n]*+\n",
    regex.MULTILINE,
)


def with_line_feeds(text: str) -> str:
    """For searching: the same offsets, with a line feed for each bare CR."""
    return regex.sub(r"\r(?!\n)", "\n", text)


def paragraph_starts(text: str, offsets: list[Span]) -> list[int]:
    ends = [end for _, end in offsets]
    starts = {0} | {bisect_right(ends, match.end()) for match in _BREAK.finditer(with_line_feeds(text))}
    return sorted(starts - {len(offsets)})


def cut_words(document: Document, edges: list[int]) -> Document:
    """Words that end at each of the sorted character offsets `edges`."""
    offsets: list[Span] = []
    origin = []
    for word, (start, end) in enumerate(document.offsets):
        parts = list(pairwise([start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end]))
        offsets += parts
        origin += [word] * len(parts)
    if len(offsets) == len(document.offsets):
        return document
    return replace(
        document,
        words=[document.text[start:end] for start, end in offsets],
        offsets=offsets,
        speakers=[document.speakers[word] for word in origin] if document.speakers else (),
        sentence_starts=[bisect_left(origin, word) for word in document.sentence_starts],
        paragraph_starts=[bisect_left(origin, word) for word in document.paragraph_starts],
    )
