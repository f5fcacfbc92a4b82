"""Proper names, reduced to what tells them apart, and the ways in which two of them can agree."""

import unicodedata
from enum import IntEnum
from typing import NamedTuple

import regex

from corefer.languages.language import Language

_WORD = regex.compile(r"\w+(?:\+\+|#)?")
_DOTTED_LETTERS = regex.compile(r"(?<!\w)(?:\p{Lu}\.\ ?)+\p{Lu}\b\.?")
_ACCENT = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_ACRONYM = regex.compile(r"\p{Lu}{2,7}")


class Match(IntEnum):
    """From the weakest to the strongest."""

    NONE = 0
    PART = 1
    ACRONYM = 2
    SAME = 3


class Name(NamedTuple):
    """Words stand in lower case, with a space between each two."""

    words: str  # without titles, articles and company suffixes
    initials: str = ""  # the acronyms that could stand for it
    is_acronym: bool = False
    marks: str = ""  # numbers and generations, by which alike names differ: Apollo 11, John Smith Jr.


def read_name(spelling: str, language: Language, *, personal: bool) -> Name:
    lists = language.words
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", spelling)).replace("’", "'")
    for marker in sorted(lists.possessive_markers, key=len, reverse=True):
        plain = plain.removesuffix(marker)
    plain = _DOTTED_LETTERS.sub(lambda letters: regex.sub(r"[.\ ]", "", letters[0]) + " ", plain)
    every_word = _WORD.findall(plain)
    small = lists.definite | lists.conjunctions | (lists.titles if personal else lists.prepositions)
    with_suffix = [word for word in every_word if word.lower() not in small] or every_word
    words = list(with_suffix)
    while len(words) > 1 and not personal and words[-1].lower() in lists.company_suffixes:
        words.pop()
    lower = [word.casefold() for word in words]
    marks = " ".join(word for word in lower if word.isdigit() or word in lists.generations)
    if personal:
        return Name(" ".join(word for word in lower if word not in lists.generations), marks=marks)
    without_article = [word for word in every_word if word.lower() not in lists.definite]
    spelled_out = [form for form in (words, with_suffix, without_article) if len(words) > 1]
    initials = sorted({"".join(word[0] for word in form).casefold() for form in spelled_out})
    is_acronym = len(words) == 1 and bool(_ACRONYM.fullmatch(words[0]))
    return Name(" ".join(lower), " ".join(initials), is_acronym, marks)


def match(a: Name, b: Name, *, personal: bool) -> Match:
    if a.marks and b.marks and a.marks != b.marks:
        return Match.NONE
    if a.words.replace(" ", "") == b.words.replace(" ", ""):
        return Match.SAME
    if _abbreviates(a, b) or _abbreviates(b, a):
        return Match.ACRONYM
    short, long = sorted((a.words.split(), b.words.split()), key=len)
    is_part = _shortens_person(short, long) if personal else _shortens_other(short, long)
    return Match.PART if is_part else Match.NONE


def _abbreviates(acronym: Name, name: Name) -> bool:
    return acronym.is_acronym and acronym.words in name.initials.split()


def _shortens_other(short: list[str], long: list[str]) -> bool:
    """*Ford* may be *Ford Motor*, but *York* is not *New York*, nor *Leeds* *University of Leeds*."""
    return set(short) < set(long) and short[0] == long[0]


def _shortens_person(short: list[str], long: list[str]) -> bool:
    """*Smith*, *J. Smith* and *Chris Smith* may be *Christopher J. Smith*; *Jane Smith* may not."""
    if len(short) == 1:
        return short[0] in long
    remaining = iter(long[:-1])
    given_names_fit = all(any(_same_given_name(name, other) for other in remaining) for name in short[:-1])
    return (given_names_fit and short[-1] == long[-1]) or short == long[: len(short)]


def _same_given_name(a: str, b: str) -> bool:
    """One or two more letters make another name, as in *Daniel* and *Daniela*."""
    short, long = sorted((a, b), key=len)
    return long.startswith(short) and (len(short) == 1 or len(long) - len(short) not in (1, 2))
