"""The encoder's input: word pieces, word shapes and breaks, in windows that end where sentences do."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from corefer.core.document import Document, Ints
from corefer.text.quotes import quotations
from corefer.text.sentences import CLOSERS, STOPS, likely_sentence_starts

WINDOW_PIECES = 384
MAX_WORD_PIECES = 8
SHAPES, BREAKS = 8, 3
_MAX_CACHED_WORDS = 200_000
_PLAIN_MARKS = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_PLAIN_QUOTES = str.maketrans("“”„«»‘’", '"""""\'\'')
# Stored heads depend on this spacing, so it is fixed here and not asked of a language.
_TOUCH_THE_WORD_BEFORE = frozenset(".,;:!?%)]}…-/'’।") | {"...", "n't", "'s", "'re", "'ve", "'ll", "'d", "'m", "-rrb-"}
_TOUCH_THE_WORD_AFTER = frozenset("([{$£#-/¿¡") | {"-lrb-"}


class Pieces(NamedTuple):
    """Those of one word."""

    ids: list[int]
    shapes: list[int]


class Window(NamedTuple):
    """The words `start` to `end`. The encoder also reads those from `context` on, which lead up to them."""

    context: int
    start: int
    end: int
    inputs: dict[str, Ints]
    first_pieces: Ints  # of each word from `context` on
    last_pieces: Ints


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
    """For the encoders that are trained here, which read each word on its own."""

    context_pieces = 48

    def __init__(self, tokenizer: Tokenizer) -> None:
        # From tokenizers 1.0 on, only a compiled tokenizer encodes.
        compiled: Callable[[], Any] = getattr(tokenizer, "compile", lambda: tokenizer)
        self._tokenizer = compiled()
        self._open, self._close = map(int, self._tokenizer.encode("").ids)
        self._unknown = self._tokenizer.token_to_id("[UNK]") or self._tokenizer.token_to_id("<unk>") or 0
        self.mask = self._tokenizer.token_to_id("[MASK]") or 0
        self._cache: dict[str, Pieces] = {}

    def is_everyday_word(self, form: str) -> bool:
        """It is one token in lower case. In a vocabulary without capitals, so are some well-known names."""
        return len(self._word(form, " ").ids) == 1

    def _ids(self, text: str) -> list[int]:
        encodable = text.encode("utf-8", "replace").decode()  # the tokenizer refuses lone surrogates
        return self._tokenizer.encode(encodable, add_special_tokens=False).ids

    def cut(self, text: str) -> list[str]:
        """The spellings of its pieces."""
        return [self._tokenizer.id_to_token(piece).lstrip("▁") for piece in self._ids(text)]

    def _word(self, word: str, space: str = "") -> Pieces:
        return self._cache.get(space + word) or self._encode(word, space)

    def _encode(self, word: str, space: str) -> Pieces:
        if len(self._cache) > _MAX_CACHED_WORDS:
            self._cache.clear()
        plain = _PLAIN_MARKS.get(word, word[:64]).translate(_PLAIN_QUOTES)
        ids = self._word_ids(plain, space) or [self._unknown]
        ids = ids[:-1][: MAX_WORD_PIECES - 1] + ids[-1:]
        pieces = Pieces(ids, [shape(word[:64])] + [1] * (len(ids) - 1))
        self._cache[space + word[:65]] = pieces
        return pieces

    def _word_ids(self, word: str, space: str) -> list[int]:
        return self._ids(word)

    def _pieces(self, document: Document, marks: Ints) -> list[Pieces]:
        return list(map(self._word, document.words))

    def __call__(self, document: Document, limit: int = WINDOW_PIECES) -> Iterator[Window]:
        if not document.words:
            return
        marks = breaks(document)
        words = self._pieces(document, marks)
        before = np.cumsum([0] + [len(word.ids) for word in words])
        all_ids = np.fromiter(chain.from_iterable([word.ids for word in words]), np.int64, before[-1])
        all_shapes = np.fromiter(chain.from_iterable([word.shapes for word in words]), np.int64, before[-1])
        cuts = marks > 0
        if not document.sentence_starts:
            cuts[likely_sentence_starts(document.words)] = True
        start = 0
        while start < len(words):
            context = int(np.searchsorted(before, before[start] - min(self.context_pieces, limit // 4)))
            end = int(np.searchsorted(before, before[context] + limit - 2, side="right")) - 1
            if end < len(words) and len(inner := np.flatnonzero(cuts[start + 1 : end + 1])):
                end = start + 1 + int(inner[-1])
            read = slice(before[context], before[end])
            ids = np.concatenate([[self._open], all_ids[read], [self._close]])
            shapes = np.concatenate([[0], all_shapes[read], [0]])
            first = np.flatnonzero(shapes > 1).astype(np.int64)
            last = (before[context + 1 : end + 1] - before[context]).astype(np.int64)
            piece_breaks = np.zeros(len(ids), np.int64)
            piece_breaks[first] = marks[context:end]
            own = slice(start - context, None)
            inputs = {"pieces": ids, "shapes": shapes, "breaks": piece_breaks, "first": first[own], "last": last[own]}
            yield Window(context, start, end, inputs, first, last)
            start = end


class ProseWindower(Windower):
    """For a frozen encoder, which expects the spaces and line breaks of the prose that it was trained on.

    They are worked out from the words, so that a corpus without spacing reads as raw text does.
    """

    context_pieces = 96

    def _word_ids(self, word: str, space: str) -> list[int]:
        ids = self._ids(space + word)
        adds_a_space = not space and len(ids) > 1 and ids[0] == self._tokenizer.token_to_id("▁")
        return ids[1:] if adds_a_space else ids

    def _pieces(self, document: Document, marks: Ints) -> list[Pieces]:
        lower, line_break = document.lower, self._ids("\n")
        spaced = np.array([word not in _TOUCH_THE_WORD_BEFORE for word in lower] + [False])
        spaced[1:] &= [word not in _TOUCH_THE_WORD_AFTER for word in lower]
        for start, end in quotations(document):
            spaced[start] = True
            spaced[start + 1] = False
            spaced[end - 1] &= lower[end - 1] not in CLOSERS
        found = []
        for index, word in enumerate(document.words):
            pieces = self._word(word, " " * bool(spaced[index]))
            if index and marks[index]:
                unstopped = lower[index - 1][-1:] not in STOPS and lower[index - 1] not in CLOSERS
                if unstopped or marks[index] == 2:
                    pieces = Pieces(line_break + pieces.ids, [0] * len(line_break) + pieces.shapes)
            found.append(pieces)
        return found
