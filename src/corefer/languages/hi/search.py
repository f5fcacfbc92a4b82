"""Finding the words that someone typed or copied, whatever their spacing and spelling."""

from corefer.core.document import Span
from corefer.languages.hi.script import WORD, normal

ELLIPSIS = "…"
_LONGEST_EXCERPT = 160  # characters
_EDGE_WORDS = 4
_NEAR = 4000  # characters that are searched before the whole text is


def excerpt(text: str, span: Span) -> str:
    """A stretch of the text on one line. Of a long one, only the first and the last words."""
    start, end = span
    if end - start <= _LONGEST_EXCERPT:
        return " ".join(text[start:end].split())
    reach = _LONGEST_EXCERPT // 2
    first, last = text[start : start + reach].split()[:_EDGE_WORDS], text[end - reach : end].split()[-_EDGE_WORDS:]
    return " ".join([*first, ELLIPSIS, *last])


def _occurrences(text: str, wanted: str, within: Span) -> list[Span]:
    keys = [normal(word).casefold() for word in WORD.findall(wanted)]
    matches = list(WORD.finditer(text, *within))
    words = [normal(match[0]).casefold() for match in matches]
    starts = (index for index, word in enumerate(words) if keys and word == keys[0])
    return [
        (matches[index].start(), matches[index + len(keys) - 1].end())
        for index in starts
        if words[index : index + len(keys)] == keys
    ]


def occurrences(text: str, wanted: str, around: int) -> list[Span]:
    """Those near a place if there are any, and else all. `first words … last words` stands for a whole stretch."""
    first, _, last = wanted.replace("...", ELLIPSIS).partition(ELLIPSIS)
    for within in ((max(around - _NEAR, 0), around + _NEAR), (0, len(text))):
        found = _occurrences(text, wanted, within)
        if not found and last:
            ends = _occurrences(text, last, within)
            stretches = (
                (start, next((e for s, e in ends if s >= end), 0)) for start, end in _occurrences(text, first, within)
            )
            found = [(start, end) for start, end in stretches if end]
        if found:
            return found
    return []
