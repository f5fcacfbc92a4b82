"""Raw text to words with exact character offsets, split as the language's treebanks split them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, compress, count, pairwise

import regex

from corefer.core.document import Document, Span
from corefer.languages.language import Language
from corefer.text.sentences import STOPS

_MAX_ENCLITICS = 2
_TOKENS_KEPT = 20_000


def _alternatives(words: Iterable[str]) -> str:
    """A pattern for any of the words, longest first, with either apostrophe."""
    ordered = sorted(words, key=lambda word: (-len(word), word))
    return "|".join(regex.escape(word).replace("'", "['’]") for word in ordered) or "(?!)"


def unspaced_characters(language: Language) -> str:
    """For a pattern's character class."""
    return "".join(rf"\p{{Script={script}}}" for script in sorted(language.words.unspaced_scripts))


def _unspaced_pronouns(language: Language) -> list[str]:
    """With the words that only seem to hold one: 他们 is one word, and so is 其他."""
    if not language.words.unspaced_scripts:
        return []
    letters = regex.compile(f"[{unspaced_characters(language)}]+")
    pronouns = [form for form in language.pronouns if letters.fullmatch(form)]
    return [*pronouns, *(word for word in language.words.unsplit if any(form in word for form in pronouns))]


def token_pattern(language: Language) -> regex.Pattern[str]:
    """Its one group is the token. Every part is possessive or bounded, so that matching takes linear time."""
    lists = language.words
    letter = rf"[\w--[_{unspaced_characters(language)}]]"
    word = rf"(?!\p{{Cf}}){letter}++(?:_{letter}++)*+"
    # A word of one letter, such as "I", more often ends a sentence than stands for a name.
    no_initials = [form.upper() for form, pronoun in language.pronouns.items() if len(form) == pronoun.person == 1]
    lone_clitics = [clitic for clitic in lists.clitics if clitic.startswith("'")]
    return regex.compile(
        rf"""(?=\S) (  # so that a space does not try every alternative
          [A-Za-z]++(?=[\ ,\n]) | ,  # most words, tried first for speed
        | \x1b\[[\d;]{{0,32}}+m(*SKIP)(*FAIL)  # a terminal's colour code
        | (?:https?://|www\.)[^\s<>"“”()\[\]]{{1,2000}}(?<![.,;:!?'’*])
        | [\w.+-]{{1,64}}+@[\w-]{{1,64}}+(?:\.[\w-]{{1,64}}+){{1,8}}
        | (?:\p{{Latin}}\.){{2,8}}+(?!\w)
        | [A-Z][A-Za-z]{{0,20}}+(?:\+\+?+|\#)(?=[\s,.;:!?)'’]|$)  # C#, Disney+
        | (?<![^\s(])\.[A-Z]{{2,8}}+\b  # .NET
        | (?:{_alternatives(lists.abbreviations)})\.
        | (?!(?:{_alternatives(no_initials)})\.)\p{{Lu}}\.(?=\ ?(?:\r?\n\ {{0,80}})?\p{{Lu}})
        | \d++(?:[.,:/]\d++)++
        | (?i:{_alternatives(form for form in lists.unsplit if not form.isalpha())})(?![\w'’])
        | (?i:{_alternatives(lists.elisions)})
        | (?i:(?:{_alternatives(lists.bound_prefixes)})-(?=\w))?
          {word}(?:(?:['’]|(?<=\p{{Lu}})&(?=\p{{Lu}})|\.(?=(?:com|org|net)\b)){word})*+
        | (?i:{_alternatives(lone_clitics)})\b
        | \.{{2,}}+ | -{{2,}}+ | [!?]{{2,}}+ | `` | '' | [*=_\#~`]{{2,}}+
        | {_alternatives(_unspaced_pronouns(language))}
        | (?![\s\p{{Cc}}\p{{Cf}}])\X
        )""",
        regex.VERBOSE | regex.VERSION1,
    )


class WordSplitter:
    def __init__(self, language: Language) -> None:
        lists = language.words
        self._token = token_pattern(language)
        self._unsplit = lists.unsplit | lists.clitics
        self._clitics = tuple(sorted(lists.clitics, key=len, reverse=True))
        self._fused = {form.replace("|", ""): tuple(map(len, form.split("|")[:-1])) for form in lists.fused}
        self._enclitics = tuple(lists.enclitics)
        self._known_cuts = lru_cache(maxsize=_TOKENS_KEPT)(self._cuts)
        self._host = regex.compile(
            rf"(\w*?(?:{_alternatives(lists.enclitic_hosts)}))({_alternatives(lists.enclitics)}){{1,{_MAX_ENCLITICS}}}"
        )

    def __call__(self, text: str) -> Document:
        gaps_and_tokens = self._token.split(text)
        edges = list(accumulate(map(len, gaps_and_tokens)))
        spans = list(zip(edges[:-1:2], edges[1::2], strict=True))
        words, offsets = self._cut(text, gaps_and_tokens[1::2], spans)
        forms: dict[str, str] = {}
        words = list(map(forms.setdefault, words, words))  # equal words are one string, to save memory
        return Document(words, text=text, offsets=offsets, paragraph_starts=paragraph_starts(text, offsets))

    def _cut(self, text: str, tokens: list[str], spans: list[Span]) -> tuple[list[str], list[Span]]:
        """The words of the tokens, and their offsets. Few tokens hold more than one."""
        cuts = {token: places for token in set(tokens) if (places := self._known_cuts(token))}
        words: list[str] = []
        offsets: list[Span] = []
        done = 0
        for index in compress(count(), map(cuts.__contains__, tokens)):
            if self._enclitics and _looks_like_a_name(tokens, index):
                continue
            start, end = spans[index]
            parts = list(pairwise([start, *(start + place for place in cuts[tokens[index]]), end]))
            words += tokens[done:index] + _spelled(text, parts)
            offsets += spans[done:index] + parts
            done = index + 1
        return words + tokens[done:], offsets + spans[done:]

    def _cuts(self, token: str) -> Sequence[int]:
        """The places inside a token at which a new word starts."""
        form = token.lower().replace("’", "'")
        if form in self._unsplit:
            return ()
        if form in self._fused:
            return list(accumulate(self._fused[form]))
        if form.endswith(self._clitics):
            return [len(token) - next(len(clitic) for clitic in self._clitics if form.endswith(clitic))]
        if form.endswith(self._enclitics) and len(form) == len(token) and (verb := self._host.fullmatch(form)):
            return verb.starts(2)
        return ()


_splitter = lru_cache(maxsize=64)(WordSplitter)


def split_words(text: str, language: Language) -> Document:
    return _splitter(language)(text)


def _looks_like_a_name(tokens: Sequence[str], index: int) -> bool:
    """Capitalised inside a sentence: *Ugarte* only seems to end in an enclitic."""
    return index > 0 and tokens[index].istitle() and tokens[index - 1] not in STOPS | {"¿", "¡"}


def _spelled(text: str, offsets: Iterable[Span]) -> list[str]:
    return [text[start:end] for start, end in offsets]


# A blank line always ends a paragraph. A single line break may be mere wrapping, so it ends one only
# before a list item or a heading, and after a heading.
_BREAK = re.compile(
    r"\n[^\S\n]*\n|[\u2029\f]|\n(?=[^\S\n]{0,8}(?:[-*+•]|\#{1,6}|\d{1,2}[.)])\ )|^\#{1,6}\ [^\n]*\n",
    re.MULTILINE,
)


def with_line_feeds(text: str) -> str:
    """For searching: the same offsets, with a line feed for each bare CR."""
    return re.sub(r"\r(?!\n)", "\n", text)


def paragraph_starts(text: str, offsets: list[Span]) -> list[int]:
    ends = [end for _, end in offsets]
    starts = {0} | {bisect_right(ends, match.end()) for match in _BREAK.finditer(with_line_feeds(text))}
    return sorted(starts - {len(offsets)})


def joined_words(document: Document, places: Container[int]) -> Document:
    """Of a text that was just split. A word that starts at one of the places becomes part of the one before it."""
    offsets: list[Span] = []
    for start, end in document.offsets:
        offsets.append((offsets.pop()[0] if start in places else start, end))
    text = document.text
    return Document(
        _spelled(text, offsets), text=text, offsets=offsets, paragraph_starts=paragraph_starts(text, offsets)
    )


def cut_words(document: Document, edges: list[int]) -> Document:
    """Words that end at each of the sorted character offsets `edges`. One that is not as the text spells it stays."""
    text = document.text
    words: list[str] = []
    offsets: list[Span] = []
    origin: list[int] = []
    for index, (word, (start, end)) in enumerate(zip(document.words, document.offsets, strict=True)):
        inner = edges[bisect_right(edges, start) : bisect_left(edges, end)] if word == text[start:end] else []
        parts = list(pairwise([start, *inner, end]))
        words += _spelled(text, parts) if inner else [word]
        offsets += parts
        origin += [index] * len(parts)
    if len(offsets) == len(document.offsets):
        return document
    opens = [word != before for before, word in pairwise([-1, *origin])]
    return replace(
        document,
        words=words,
        offsets=offsets,
        speakers=[document.speakers[word] for word in origin] if document.speakers else (),
        spaced=[first and document.spaced[word] for first, word in zip(opens, origin, strict=True) if document.spaced],
        code=frozenset(part for part, word in enumerate(origin) if word in document.code),
        verbatim=frozenset(part for part, word in enumerate(origin) if word in document.verbatim),
        labels=frozenset(part for part, word in enumerate(origin) if word in document.labels),
        sentence_starts=[bisect_left(origin, word) for word in document.sentence_starts],
        paragraph_starts=[bisect_left(origin, word) for word in document.paragraph_starts],
    )
