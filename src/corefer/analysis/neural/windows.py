"""The encoder's input: word pieces, word shapes and breaks, in windows that end where sentences do."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from corefer.core.document import Document, Ints
from corefer.text.sentences import likely_sentence_starts

WINDOW_PIECES = 384
CONTEXT_PIECES = 48
MAX_WORD_PIECES = 8
SHAPES, BREAKS = 8, 3
_MAX_CACHED_WORDS = 200_000
_PLAIN_MARKS = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_PLAIN_QUOTES = str.maketrans("“”„«»‘’", '"""""\'\'')


class Window(NamedTuple):
    """The words `start` to `end`. The encoder also reads those from `context` on, which lead up to them."""

    context: int
    start: int
    end: int
    inputs: dict[str, Ints]


def shape(word: str) -> int:
    """What an uncased encoder cannot see. 0 is for the special pieces, 1 for a word's later pieces."""
    if word.islower():
        return 2
    if word.isupper() and len(word) > 1:
        return 3
    if word[:1].isupper():
        return 4
    if any(character.isdigit() for character in word[:20]):
        return 5
    return 6 if word[:1].isalpha() else 7


def breaks(document: Document) -> Ints:
    """1 at each word that is known to open a sentence, 2 where the speaker changes as well."""
    marks = np.zeros(len(document.words), np.int64)
    marks[[0, *document.sentence_starts, *document.paragraph_starts]] = 1
    speakers = document.speakers
    marks[[word for word in range(1, len(speakers)) if speakers[word] != speakers[word - 1]]] = 2
    return marks


class Windower:
    def __init__(self, tokenizer: Tokenizer) -> None:
        # From tokenizers 1.0 on, only a compiled tokenizer encodes.
        compiled: Callable[[], Any] = getattr(tokenizer, "compile", lambda: tokenizer)
        self._tokenizer = compiled()
        self._open, self._close = map(int, self._tokenizer.encode("").ids)
        self._unknown, self.mask = (self._tokenizer.token_to_id(name) or 0 for name in ("[UNK]", "[MASK]"))
        self._cache: dict[str, tuple[list[int], list[int]]] = {}

    def _encode(self, word: str) -> tuple[list[int], list[int]]:
        if len(self._cache) > _MAX_CACHED_WORDS:
            self._cache.clear()
        plain = _PLAIN_MARKS.get(word, word[:64]).translate(_PLAIN_QUOTES)
        plain = plain.encode("utf-8", "replace").decode()  # the tokenizer refuses lone surrogates
        ids = self._tokenizer.encode(plain, add_special_tokens=False).ids or [self._unknown]
        ids = ids[:-1][: MAX_WORD_PIECES - 1] + ids[-1:]
        self._cache[word[:65]] = encoded = (ids, [shape(word[:64])] + [1] * (len(ids) - 1))
        return encoded

    def __call__(self, document: Document, limit: int = WINDOW_PIECES) -> Iterator[Window]:
        if not document.words:
            return
        encoded = [self._cache.get(word) or self._encode(word) for word in document.words]
        before = np.cumsum([0] + [len(ids) for ids, _ in encoded])
        marks = breaks(document)
        cuts = marks > 0
        if not document.sentence_starts:
            cuts[likely_sentence_starts(document.words)] = True
        start = 0
        while start < len(encoded):
            context = int(np.searchsorted(before, before[start] - CONTEXT_PIECES))
            end = int(np.searchsorted(before, before[context] + limit - 2, side="right")) - 1
            if end < len(encoded) and len(inner := np.flatnonzero(cuts[start + 1 : end + 1])):
                end = start + 1 + int(inner[-1])
            first = before[context:end] - before[context] + 1
            pieces = [self._open, *(piece for ids, _ in encoded[context:end] for piece in ids), self._close]
            piece_breaks = np.zeros(len(pieces), np.int64)
            piece_breaks[first] = marks[context:end]
            inputs = {
                "pieces": np.array(pieces),
                "shapes": np.array([0, *(value for _, shapes in encoded[context:end] for value in shapes), 0]),
                "breaks": piece_breaks,
                "first": first[start - context :],
                "last": before[start + 1 : end + 1] - before[context],
            }
            yield Window(context, start, end, {name: value.astype(np.int64) for name, value in inputs.items()})
            start = end
