"""Parts of speech, and whether a demonstrative modifies a noun: linear models over hashed features."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from corefer.core.document import Ints
from corefer.errors import ModelError
from corefer.languages.hi.paradigm import forms

ARRAYS = "tagger.npz"
BUCKETS = 2**16
TAGS = ("NOUN", "PROPN", "ADJ", "VERB", "AUX", "ADP", "PRON", "DET", "NUM", "ADV", "PART", "CCONJ", "SCONJ", "PUNCT")
IN_PHRASE = ("NOUN", "PROPN", "ADJ", "NUM", "DET")
POSTPOSITIONS = frozenset("ने को से का के की में पर पे तक द्वारा".split())
PARTICLES = frozenset("ही भी तो".split())
_WORDS_AT_ONCE = 4096


def hashed(rows: Sequence[Sequence[str]]) -> Ints:
    return np.array(
        [[zlib.crc32(f"{k}{value}".encode(errors="replace")) % BUCKETS for k, value in enumerate(row)] for row in rows]
    )


def _at(words: Sequence[str], index: int) -> str:
    return words[index] if 0 <= index < len(words) else ""


def word_features(words: Sequence[str], index: int) -> list[str]:
    word, before, after = words[index], _at(words, index - 1), _at(words, index + 1)
    shape = (
        "digit"
        if word[0].isdigit()
        else "latin"
        if word.isascii() and word[0].isalpha()
        else "word"
        if word[0].isalpha()
        else "mark"
    )
    return [
        word, word, word[-1:], word[-2:], word[-3:], word[:2], word[:4], shape, str(min(len(word), 8)), before, after,
        before[-1:], after[-1:], _at(words, index - 2), _at(words, index + 2), f"{word} {after}", f"{before} {word}",
        f"{word[-1:]} {after}",
    ]  # fmt: skip


def function_features(words: Sequence[str], tags: Sequence[str], index: int) -> list[str]:
    """A direct form cannot modify a phrase that a postposition makes oblique, so the phrase's end tells most."""
    end = index + 1
    while _at(tags, end) in IN_PHRASE and words[end] not in forms() and end < index + 6:
        end += 1
    phrase = "noun" if {"NOUN", "PROPN"} & set(tags[index + 1 : end]) else "no noun"
    closing = "postposition" if _at(words, end) in POSTPOSITIONS else "other"
    form = forms()[words[index]]
    kind, following = f"{form.kind} {'P' if form.proximal else 'D'}", _at(tags, index + 1)
    return [
        words[index], following, _at(words, index + 1), f"{kind} {following}", f"{form.kind} {phrase} {closing}",
        f"{kind} {phrase} {closing}", f"{following} {_at(tags, index + 2)}", f"{kind} {following} {closing}",
    ]  # fmt: skip


def certain_function(words: Sequence[str], index: int) -> bool | None:
    """Whether a demonstrative is a modifier, where grammar leaves no doubt."""
    form, following = forms()[words[index]], _at(words, index + 1)
    following = _at(words, index + 2) if following in PARTICLES else following
    if (
        form.marker
        or following in POSTPOSITIONS
        or following == "लिए"
        or not following[:1].isalnum()
        and form.kind != "oblique"
    ):
        return False
    return True if form.kind == "oblique" else None


class Tagger:
    def __init__(self, tag_weights: np.ndarray, function_weights: np.ndarray) -> None:
        self.tag_weights, self.function_weights = tag_weights, function_weights

    @classmethod
    def load(cls, folder: Path) -> "Tagger":
        try:
            with np.load(folder / ARRAYS, allow_pickle=False) as arrays:
                return cls(arrays["tags"].astype(np.float32), arrays["function"].astype(np.float32))
        except (OSError, ValueError, KeyError, BadZipFile) as error:
            raise ModelError(f"{folder / ARRAYS}: missing or damaged: {error}") from error

    def save(self, folder: Path) -> None:
        np.savez_compressed(
            folder / ARRAYS, tags=self.tag_weights.astype(np.float16), function=self.function_weights.astype(np.float16)
        )

    def tags(self, words: Sequence[str]) -> list[str]:
        tags = []
        for low in range(0, len(words), _WORDS_AT_ONCE):
            rows = hashed([word_features(words, index) for index in range(low, min(low + _WORDS_AT_ONCE, len(words)))])
            tags += [TAGS[best] for best in self.tag_weights[rows].sum(1).argmax(1)]
        return tags

    def modifier(self, words: Sequence[str], tags: Sequence[str], index: int) -> float:
        """The probability that the demonstrative at `index` modifies a noun."""
        if (certain := certain_function(words, index)) is not None:
            return float(certain)
        return float(1 / (1 + np.exp(-self.function_weights[hashed([function_features(words, tags, index)])].sum())))
