"""Other forms of a name, and of its words."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from corefer.languages.given_names import given_names
from corefer.languages.language import Language
from corefer.names.parts import PERSON, Name
from corefer.names.vocabulary import without_accents

if TYPE_CHECKING:
    from nicknames import NickNamer

_SHORTEST_SPELLING = 5  # letters; shorter words that differ by one are different words
_ALIKE = 0.75  # the share of their letters that two spellings have in common
_ENDINGS = (1, 2)  # so many letters more make another name: Daniel, Daniela
_HABIT, _FEW = 10, 3  # uses; beside a habit, a name with few may be a slip, unless it introduces the person


@cache
def _nicknamer() -> "NickNamer":
    from nicknames import NickNamer  # slow to import, and a text without names never asks

    return NickNamer()


@lru_cache(maxsize=20_000)
def formal_names(given: str) -> frozenset[str]:
    """The name itself, and those that it is a nickname for: *Bob* gives *Robert*."""
    return frozenset({given, *_nicknamer().canonicals_of(given)})


def is_given_name(word: str, language: Language) -> bool:
    """Some list has it, in lower case, if only as a nickname."""
    if word in given_names(language.code):
        return True
    return bool(_nicknamer().canonicals_of(word) or _nicknamer().nicknames_of(word))


def is_nickname(a: str, b: str) -> bool:
    """Whether either is a nickname for the other."""
    return a in formal_names(b) or b in formal_names(a)


def is_shortened(a: str, b: str) -> bool:
    """Whether either is the other's initial or beginning: *J* and *John*, *Chris* and *Christopher*."""
    short, long = sorted((a, b), key=len)
    return long.startswith(short) and (len(short) == 1 or len(long) - len(short) not in _ENDINGS)


def is_respelled(a: str, b: str) -> bool:
    """*Gaddafi* and *Qaddafi*, *Centre* and *Center*."""
    short, long = sorted((a, b), key=len)
    if len(short) < _SHORTEST_SPELLING or len(long) - len(short) > max(_ENDINGS) or not long.isalpha():
        return False
    if long.startswith(short):
        return long == short + "s"
    return (a[:2] == b[:2] or a[-3:] == b[-3:]) and SequenceMatcher(None, a, b).ratio() > _ALIKE


def usual_names(spellings: Sequence[str]) -> list[str]:
    """Of all the times that a person is named, in order: the habitual names, most used first. None without a habit.

    A book's character is not called after a signature, or *the gallant Mr. Lee*.
    """
    uses = Counter(spellings)
    if max(uses.values(), default=0) < _HABIT:
        return []
    return [spelling for spelling, count in uses.most_common() if count >= _FEW or spelling in spellings[:_FEW]]


def folded(spelling: str) -> str:
    """For looking a name up as it is spelled: without case, accents, spaces and punctuation."""
    return "".join(filter(_is_kept, without_accents(spelling).casefold()))


def _is_kept(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN" or character in "+#"


def offered_keys(name: Name) -> set[str]:
    """For an index of names. Two names that may agree are found where one seeks a key that the other offers.

    Short forms have keys of their own, so that the many who share one do not crowd out those called by it.
    """
    return _whole_forms(name) | {f"short for {form}" for form in _short_forms(name)}


def sought_keys(name: Name) -> set[str]:
    whole = _whole_forms(name)
    return whole | _short_forms(name) | {f"short for {form}" for form in whole}


def word_keys(name: Name) -> set[str]:
    """For a looser index: its words, and what a person's first one may be short for."""
    called = {*formal_names(name.words[0]), name.nickname} - {""} if name.is_personal and name.words else set()
    return {*name.words, *called}


def _whole_forms(name: Name) -> set[str]:
    """Also without middle names, and with an initial for what may be a given name or a nickname."""
    words, numbers = name.words, "".join(name.numbers)
    without_middle = [words[0] + words[-1]] if len(words) > 2 else []
    may_be_person = name.is_full and name.type in ("", PERSON) and not name.class_words
    with_initial = [f"{given[0]}. {words[-1]}" for given in formal_names(words[0])] if may_be_person else []
    return {"".join(words) + numbers, *without_middle, *with_initial}


def _short_forms(name: Name) -> set[str]:
    """A surname, or an acronym."""
    return {*name.words[1:][-1:]} if name.is_personal else {*name.acronyms}
