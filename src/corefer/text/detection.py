"""The language of a text, by CLD2, which works offline."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import pycld2
import regex

from corefer.core.document import Span
from corefer.languages.language import UNDETERMINED, Language, bundled_languages, language_for

_UNKNOWN = "un"
_UNREADABLE = regex.compile(r"[[\p{Cc}\p{Cs}\p{Cn}]--\n]", regex.VERSION1)  # CLD2 refuses these
_WORD = regex.compile(r"\w+")
_CAPITALISED = regex.compile(r"\b\p{Lu}\w*")
_PARAGRAPH = regex.compile(r"[^\r\n]++(?:\r?\n[^\r\n]++)*+")
_SAMPLE = 4000  # characters that are enough to tell, names or no names
_LATIN = regex.compile(r"\p{Latin}")
_FEWEST_WORDS = 4
_MIXED = 10  # a text with this percentage of a language is read as that
_WHOLE = 95  # CLD2's percentage for a text in one language


class Detected(NamedTuple):
    code: str
    name: str


def detect_language(text: str) -> Detected | None:
    """The main language, if that is sure. Names mislead CLD2, so it must say the same without them."""
    found = _languages(text)
    if not found:
        return None
    main = next(iter(found))
    if len(text) > _SAMPLE:
        return main
    _, _, guesses = pycld2.detect(_readable(_CAPITALISED.sub("", text)), isPlainText=True, bestEffort=True)
    name, code, *_ = guesses[0]
    return main if _detected(code, name) == main else None


def language_of(text: str) -> Language:
    """For a model that reads many. Where CLD2 is unsure, the language whose function words the text uses most."""
    if detected := detect_language(text):
        return language_for(detected.code)
    words = Counter(word.lower() for word in _WORD.findall(text[:_SAMPLE]))
    votes = {code: sum(words[word] for word in _function_words(language_for(code))) for code in bundled_languages()}
    guessed = {language.code for language in _languages(text)}
    best = max(votes, key=lambda code: (votes[code] + (code in guessed), code == "en"))
    return language_for(best if votes[best] or best in guessed else UNDETERMINED)


class Foreign(NamedTuple):
    """What a model of one language cannot read in a text."""

    language: Detected | None = None  # of the whole text
    passages: tuple[Span, ...] = ()  # the paragraphs in other languages, if the text is mixed


def foreign_parts(text: str, language: Language) -> Foreign:
    shares = {found.code: share for found, share in _languages(text).items()}
    if shares.get(language.code, 0) >= _WHOLE and len(shares) == 1:
        return Foreign()
    if shares.get(language.code, 0) < _MIXED and (other := _other_language(text, language)):
        return Foreign(other)
    paragraphs = _PARAGRAPH.finditer(text)
    return Foreign(passages=tuple(match.span() for match in paragraphs if _other_language(match[0], language)))


def foreign_turns(text: str, turns: Sequence[Span], language: Language) -> Foreign | None:
    """Each turn is judged alone, so that one in another language silences no other. None if none is in `language`."""
    if not any((found := detect_language(text[start:end])) and found.code == language.code for start, end in turns):
        return None
    passages = []
    for start, end in turns:
        foreign = foreign_parts(text[start:end], language)
        passages += [(start, end)] if foreign.language else [(start + a, start + b) for a, b in foreign.passages]
    return Foreign(passages=tuple(passages))


def _other_language(text: str, language: Language) -> Detected | None:
    """None for a few words, and where the language's own words frame a foreign phrase."""
    words = [word.lower() for word in _WORD.findall(text[:_SAMPLE])]
    if len(words) < _FEWEST_WORDS and _LATIN.search(text):
        return None
    own = [word for word in words if word in _telling_words(language.code)]
    if len(set(own)) > 1 and 100 * len(own) >= _MIXED * len(words):
        return None
    detected = detect_language(text)
    return detected if detected and detected.code != language.code else None


@cache
def _telling_words(code: str) -> frozenset[str]:
    """Common words of a language that no other bundled language lists."""
    language = language_for(code)
    common = _function_words(language) - language.words.prepositions | language.words.speech_verbs
    others = (_function_words(language_for(other)) for other in bundled_languages() if other != code)
    return common.difference(*others)


def _languages(text: str) -> dict[Detected, int]:
    """Up to three, with their percentages, largest first."""
    _, _, found = pycld2.detect(_readable(text), isPlainText=True)
    return {_detected(code, name): share for name, code, share, _ in found if code != _UNKNOWN}


def _detected(code: str, name: str) -> Detected:
    """CLD2 takes informal English for Scots."""
    return Detected("en", "English") if code == "sco" else Detected(code, name.title())


def _readable(text: str) -> str:
    return text if text.isprintable() else _UNREADABLE.sub(" ", text)


def _function_words(language: Language) -> frozenset[str]:
    lists = language.words
    return lists.definite.union(language.pronouns, lists.indefinite, lists.prepositions, lists.conjunctions)
