"""Declension: a noun's direct and oblique forms, in the singular and the plural.

The functions that make a form keep the spelling of the word that they are given.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from corefer.languages.facts import Forms, Gender, Number
from corefer.languages.hi.lexicon import lexicon
from corefer.languages.hi.script import normal

_PLURAL_ENDINGS = ("ों", "ओं", "ें", "एं", "यां")
_SIGNS_AND_LETTERS = {"ा": "े", "आ": "ए"}


class Noun(NamedTuple):
    """What a word form says of itself. A value that it leaves open is ""."""

    singular: str  # the direct singular
    number: Number = ""
    gender: Gender = ""
    declines: bool | None = None  # a masculine in -आ that becomes -ए; None where that is not known


def ends_in_a(word: str) -> bool:
    return word.endswith(tuple(_SIGNS_AND_LETTERS))


def ends_in_e(word: str) -> bool:
    return word.endswith(tuple(_SIGNS_AND_LETTERS.values()))


def with_e(word: str) -> str:
    """लड़का becomes लड़के, कौआ कौए, and नया नए."""
    return word[:-2] + "ए" if word.endswith("या") else word[:-1] + _SIGNS_AND_LETTERS[word[-1]]


def with_a(word: str) -> str:
    """The reverse of `with_e`."""
    if word.endswith("े"):
        return word[:-1] + "ा"
    return word[:-1] + ("आ" if word[-2:-1] in ("ु", "ौ") else "या")


def _shortened(word: str) -> str:
    """A final long ई or ऊ is short before an ending."""
    return word[:-1] + {"ी": "ि", "ई": "इ", "ू": "ु", "ऊ": "उ"}.get(word[-1], word[-1])


def oblique_plural(singular: str, declines: bool) -> str:
    if declines:
        return singular[:-1] + ("ओं" if singular.endswith("आ") else "ों")
    if singular.endswith("िया"):
        return singular[:-1] + "ों"
    if singular.endswith(("ी", "ई", "ि")):
        return _shortened(singular) + "यों"
    return _shortened(singular) + ("ओं" if singular.endswith(tuple("ाआुूऊ")) else "ों")


def feminine_plural(singular: str) -> str:
    if singular.endswith("िया"):
        return singular + "ँ"
    if singular.endswith(("ी", "ई", "ि")):
        return _shortened(singular) + "याँ"
    return _shortened(singular) + ("एँ" if singular.endswith(tuple("ाआुूऊ")) else "ें")


@cache
def _known() -> Forms:
    words = lexicon()
    lists = (words.people, words.animals, words.bodies, words.places, words.times, words.feminine, words.masculine)
    return frozenset().union(*lists)


def _singular_of_plural(word: str) -> tuple[str, bool | None]:
    """The singular, and whether it declines: बच्चों may come from बच्च or बच्चा, unless the lexicon knows."""
    ending = next(ending for ending in _PLURAL_ENDINGS if normal(word).endswith(ending))
    if normal(word).endswith(("ियों", "ियां", "इयों", "इयां")):
        stem = word[: -len("ियों")]
        options = [stem + "ई"] if word[len(stem)] == "इ" else [stem + "ी", stem + "ि", stem + "िया"]
    else:
        stem = word[: -len(ending)]
        options = [stem, stem + ("आ" if ending == "ओं" else "ा"), stem[:-1] + "ू"]
    known = next((option for option in options if normal(option) in _known()), None)
    if known:
        return known, normal(known) in lexicon().declining
    return options[0], None if options[0] == stem and ending == "ों" else False


def _gender(singular: str) -> Gender:
    words, key = lexicon(), normal(singular)
    if key in words.feminine or key in words.feminine_names:
        return "feminine"
    return "masculine" if key in words.masculine or key in words.masculine_names else ""


@lru_cache(maxsize=2**14)
def read_noun(word: str, oblique: bool) -> Noun:
    """A common noun, which is `oblique` if a postposition follows it."""
    key, words = normal(word), lexicon()
    if key in words.plurals:
        return Noun(word, "plural", declines=False)
    if key.endswith(_PLURAL_ENDINGS) and len(key) > len("यां") and key not in _known():
        singular, declines = _singular_of_plural(word)
        direct = not key.endswith(("ों", "ओं"))
        return Noun(singular, "plural", "feminine" if direct else _gender(singular), False if direct else declines)
    if ends_in_e(word) and len(word) > 2:
        declines = True if normal(with_a(word)) in words.declining else None
        return Noun(with_a(word), "singular" if oblique else "plural", "masculine", declines)
    gender = _gender(word)
    if not ends_in_a(word):
        # Most masculine nouns look alike in both numbers until a postposition follows.
        return Noun(word, "singular" if oblique or gender == "feminine" else "", gender, False)
    if key in words.declining:
        return Noun(word, "singular", gender, True)
    if key in words.unchanging:
        return Noun(word, "singular" if oblique else "", gender, False)
    return Noun(word, "singular", gender, False if oblique or gender == "feminine" else None)
