"""Devanagari: words, and keys under which different spellings of a word are equal."""

import re
import unicodedata
from functools import lru_cache

import regex

SENTENCE_ENDS = frozenset("।॥?!|.")
WORD = regex.compile(
    r"\d++(?:[.,:]\d++)++|[\w--\p{Cf}][\w\u200c\u200d]*+(?:(?<!\w{4}|है|हैं|था|थे|थी)\.)?|(?![\s\p{Cc}\p{Cf}])\X",
    regex.VERSION1,
)
_DEVANAGARI = re.compile("[\u0900-\u097f]")
# Writers differ in nukta, joiners and chandrabindu.
SPELLINGS = {"\u093c": "", "\u200c": "", "\u200d": "", "\u0901": "\u0902"}
_VARIANTS = str.maketrans(SPELLINGS)
_GLIDES = re.compile("(?<=[िाु])(ये|यी)")
_HALF_NASALS = re.compile("न्(?=[तथदध])|म्(?=[पफबभ])|ण्(?=[टठडढ])|[ङञ]्")
_LATIN = str.maketrans(
    dict(
        zip(
            "कखगघचछजझटठडढणतथदधनपफबभमयरलवशषसह",
            "k kh g gh ch ch j jh t th d dh n t th d dh n p f b bh m y r l v sh sh s h".split(),
            strict=True,
        )
    )
    | dict(zip("अआइईउऊऋएऐओऔािीुूृेैोौं्", [*"a a i i u u ri e ai o au a i i u u ri e ai o au n".split(), ""], strict=True))
)
_ROMAN_HABITS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("w", "v"), ("z", "j"), ("ph", "f"), ("ee", "i"), ("oo", "u"), ("ai|ei", "e"), ("iye", "ie"), ("[eo]h", "h"),
        (r"[a\W_]", ""), (r"(.)\1+", r"\1"), (r"(?<=e)n$|(?<=hi)n$|(?<=o)n$", ""), ("m(?=b)", "n"),
    )
]  # fmt: skip


def has_devanagari(text: str) -> bool:
    return bool(_DEVANAGARI.search(text))


@lru_cache(maxsize=2**16)
def normal(word: str) -> str:
    """Without nukta and joiners, with anusvara for chandrabindu and half nasals, and लिए for लिये."""
    word = unicodedata.normalize("NFD", word).translate(_VARIANTS)
    return _HALF_NASALS.sub("ं", _GLIDES.sub(lambda glide: "ए" if glide[1] == "ये" else "ई", word))


def sound(word: str) -> str:
    """A loose key that a Devanagari word shares with its usual romanisations: उन्होंने, *unhonne*, *unhone*."""
    key = normal(word).translate(_LATIN).lower()
    for pattern, replacement in _ROMAN_HABITS:
        key = pattern.sub(replacement, key)
    return key
