"""Other forms of one word of a name."""

from difflib import SequenceMatcher
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nicknames import NickNamer

_SHORTEST_SPELLING = 5  # letters; shorter words that differ by one are different words
_ALIKE = 0.75  # the share of their letters that two spellings have in common
_ENDINGS = (1, 2)  # so many letters more make another name: Daniel, Daniela


@cache
def _nicknamer() -> "NickNamer":
    from nicknames import NickNamer  # slow to import, and a text without names never asks

    return NickNamer()


@lru_cache(maxsize=20_000)
def formal_names(given: str) -> frozenset[str]:
    """The name itself, and those that it is a nickname for: *Bob* gives *Robert*."""
    return frozenset({given, *_nicknamer().canonicals_of(given)})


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
