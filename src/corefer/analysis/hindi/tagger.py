"""Parts of speech, kinds of name, and whether a demonstrative modifies a noun: linear models over hashed features."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from corefer import migrations
from corefer.core.document import Ints
from corefer.errors import ModelError
from corefer.languages.hi.lexicon import lexicon
from corefer.languages.hi.paradigm import forms
from corefer.languages.hi.verbs import verb_forms

ARRAYS = "tagger.npz"
FORMAT = migrations.TAGGER_FORMAT
TAGS = ("NOUN", "PROPN", "ADJ", "VERB", "AUX", "ADP", "PRON", "DET", "NUM", "ADV", "PART", "CCONJ", "SCONJ", "PUNCT")
NAME_TYPES = ("", "person", "organization", "place")
IN_PHRASE = ("NOUN", "PROPN", "ADJ", "NUM", "DET")
_WORDS_AT_ONCE = 4096
_LONGEST_PHRASE = 6


def hashed(rows: Sequence[Sequence[str]]) -> Ints:
    """A number for each feature of each row. It chooses a row of weights, modulo their count."""
    return np.array(
        [[zlib.crc32(f"{k}{value}".encode(errors="replace")) for k, value in enumerate(row)] for row in rows]
    )


def _at(words: Sequence[str], index: int) -> str:
    return words[index] if 0 <= index < len(words) else ""


def _shape(word: str) -> str:
    if word[0].isdigit():
        return "digit"
    if word[0].isalpha():
        return "latin" if word.isascii() else "word"
    return "mark"


@lru_cache(maxsize=2**16)
def _word_class(word: str) -> str:
    """What the lexicon knows of a word."""
    known = lexicon()
    classes = {
        "title": known.titles,
        "surname": known.surnames,
        "name": known.masculine_names | known.feminine_names,
        "person": known.people,
        "body": known.bodies,
        "postposition": known.postpositions,
        "relator": known.relators,
        "demonstrative": forms(),
    }
    found = [name for name, words in classes.items() if word in words]
    if verb := verb_forms().get(word):
        found.append(verb.shape)
    return " ".join(found) or known.tags.get(word) or ("mark" if not word[:1].isalnum() else "open")


def _spelling_features(words: Sequence[str], index: int) -> list[str]:
    word, before, after = words[index], _at(words, index - 1), _at(words, index + 1)
    return [
        word, word, word[-1:], word[-2:], word[-3:], word[:2], word[:4], _shape(word), str(min(len(word), 8)),
        before, after, before[-1:], after[-1:], _at(words, index - 2), _at(words, index + 2),
        f"{word} {after}", f"{before} {word}", f"{word[-1:]} {after}",
    ]  # fmt: skip


def word_features(words: Sequence[str], index: int) -> list[str]:
    before, own, after, later = (_word_class(_at(words, index + step)) for step in (-1, 0, 1, 2))
    word = words[index]
    from_lexicon = [
        own, before, after, f"{own}|{after}", f"{before}|{own}", f"{own}|{after}|{later}", f"{word}|{after}",
        f"{word[-2:]}|{after}", word[-4:],
    ]  # fmt: skip
    return _spelling_features(words, index) + from_lexicon


def function_features(words: Sequence[str], tags: Sequence[str], index: int) -> list[str]:
    """A direct form cannot modify a phrase that a postposition makes oblique, so the phrase's end tells most."""
    end = index + 1
    while _at(tags, end) in IN_PHRASE and words[end] not in forms() and end < index + _LONGEST_PHRASE:
        end += 1
    phrase = "noun" if {"NOUN", "PROPN"} & set(tags[index + 1 : end]) else "no noun"
    closing = "postposition" if _at(words, end) in lexicon().postpositions else "other"
    form = forms()[words[index]]
    kind, following = f"{form.kind} {'P' if form.proximal else 'D'}", _at(tags, index + 1)
    return [
        words[index], following, _at(words, index + 1), f"{kind} {following}", f"{form.kind} {phrase} {closing}",
        f"{kind} {phrase} {closing}", f"{following} {_at(tags, index + 2)}", f"{kind} {following} {closing}",
    ]  # fmt: skip


def _sums(weights: np.ndarray, features: Ints) -> np.ndarray:
    return weights[features % len(weights)].sum(1)


@dataclass(frozen=True)
class Tagger:
    """It reads words in normal spelling."""

    tag_weights: np.ndarray  # buckets × TAGS
    function_weights: np.ndarray  # buckets
    name_weights: np.ndarray  # buckets × NAME_TYPES
    features: int | None = None  # how many of the `word_features` the weights know, if not all

    @classmethod
    def load(cls, folder: Path) -> "Tagger":
        path = folder / ARRAYS
        try:
            with np.load(path, allow_pickle=False) as file:
                stored = migrations.hindi_tagger(dict(file))
            if (version := int(stored["format"])) > FORMAT:
                raise ModelError(f"{path}: format {version} is unknown to this release; upgrade corefer")
            tags, function, names = (np.asarray(stored[name], np.float32) for name in ("tags", "function", "names"))
            return cls(tags, function, names, stored.get("features"))
        except (OSError, ValueError, KeyError, BadZipFile) as error:
            raise ModelError(f"{path}: missing or damaged: {error}") from error

    def save(self, folder: Path) -> None:
        arrays = {"tags": self.tag_weights, "function": self.function_weights, "names": self.name_weights}
        halved = {name: np.asarray(weights, np.float16) for name, weights in arrays.items()}
        np.savez_compressed(folder / ARRAYS, allow_pickle=False, format=FORMAT, **halved)

    def _features(self, words: Sequence[str]) -> Iterator[Ints]:
        for low in range(0, len(words), _WORDS_AT_ONCE):
            indexes = range(low, min(low + _WORDS_AT_ONCE, len(words)))
            yield hashed([word_features(words, index)[: self.features] for index in indexes])

    def __call__(self, words: Sequence[str]) -> tuple[list[str], list[str]]:
        """Each word's tag, and the type of the name that it is part of, or ""."""
        tags, types = [], []
        for features in self._features(words):
            tags += [TAGS[best] for best in _sums(self.tag_weights, features).argmax(1)]
            types += [NAME_TYPES[best] for best in _sums(self.name_weights, features).argmax(1)]
        return tags, types

    def modifies(self, words: Sequence[str], tags: Sequence[str], index: int) -> bool:
        """For a demonstrative that may be a pronoun too."""
        return bool(_sums(self.function_weights, hashed([function_features(words, tags, index)]))[0] > 0)
