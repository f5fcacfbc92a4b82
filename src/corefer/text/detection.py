"""The language of a text, by py3langid, which works offline.

That takes most of a second and 75 MB to load, so it is asked only where a text's own words leave a doubt.
"""

import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import regex

from corefer.core.document import Span
from corefer.languages.language import FOLDER, UNDETERMINED, Language, bundled_languages, language_for

_WORD = regex.compile(r"[\p{L}\p{M}]+")
_NO_PROSE = regex.compile(r"(?<!\S)\S*?[\w.][/@_=][\w/]\S*")  # addresses and code
_CAPITALISED = regex.compile(r"\b\p{Lu}\w*")
_PARAGRAPH = regex.compile(r"[^\r\n]++(?:\r?\n[^\r\n]++)*+")
_SENTENCE = regex.compile(r"[^.!?।。]+")
_LATIN = regex.compile(r"\p{Latin}")
_SAMPLE = 4000  # characters that are enough to tell, names or no names
_FEWEST_WORDS = 4
_TELLING_LENGTH = 10  # so many words in lower case, with next to none of a language's own, raise a doubt
_STRAY = 0.05  # the share of a foreign text's words that may look like a language's own
_MIXED = 0.1  # a text with this share of a language is read as that
_SURE = 0.5  # the least probability of a detected language
_LIKELY = 0.2
_RULED_OUT = 0.01  # the greatest probability of a model's own language in a text that it refuses


class Detected(NamedTuple):
    code: str
    name: str


def detect_language(text: str) -> Detected | None:
    """The main language, if that is sure. Names mislead, so the answer must be the same without them."""
    probabilities = _probabilities(text)
    code = next(iter(probabilities))
    if probabilities[code] < _SURE:
        return None
    if len(text) <= _SAMPLE and next(iter(_probabilities(_CAPITALISED.sub("", text)))) != code:
        return None
    return Detected(code, _language_names()[code])


def language_of(text: str) -> Language:
    """For a model that reads many. Where detection is unsure, the language whose function words the text uses most."""
    sample, english = text[:_SAMPLE], language_for("en")
    words = Counter(word.lower() for word in _WORD.findall(sample))
    if not words:
        return language_for(UNDETERMINED)
    if _is_framed_by(english, sample) and not _has_foreign_words(sample, english):
        return english
    if detected := detect_language(text):
        return language_for(detected.code)
    votes = {code: sum(words[word] for word in _function_words(code)) for code in bundled_languages()}
    guessed = next((code for code, probability in _probabilities(text).items() if probability > _LIKELY), None)
    best = max(votes, key=lambda code: (votes[code] + (code == guessed), code == "en"))
    return language_for(best if votes[best] or best == guessed else UNDETERMINED)


class Foreign(NamedTuple):
    """What a model of one language cannot read in a text."""

    language: Detected | None = None  # of the whole text
    passages: tuple[Span, ...] = ()  # the paragraphs in other languages, if the text is mixed


def foreign_parts(text: str, language: Language) -> Foreign:
    if (other := _other_language(text, language)) and _share_of(language, text) < _MIXED:
        return Foreign(other)
    paragraphs = _PARAGRAPH.finditer(text)
    return Foreign(passages=tuple(match.span() for match in paragraphs if _other_language(match[0], language)))


def foreign_turns(text: str, turns: Sequence[Span], language: Language) -> Foreign | None:
    """Each turn is judged alone, so that one in another language silences no other. None if none is in `language`."""
    if not any(language_of(text[start:end]).code == language.code for start, end in turns):
        return None
    passages = []
    for start, end in turns:
        foreign = foreign_parts(text[start:end], language)
        passages += [(start, end)] if foreign.language else [(start + a, start + b) for a, b in foreign.passages]
    return Foreign(passages=tuple(passages))


def _other_language(text: str, language: Language) -> Detected | None:
    """None for a few words, and where the language's own words frame a foreign phrase."""
    if _is_framed_by(language, text[:_SAMPLE]):
        return None
    prose = _NO_PROSE.sub("", text[:_SAMPLE])
    words = _WORD.findall(prose)
    if len(words) < _FEWEST_WORDS and _LATIN.search(prose):
        return None
    is_long = sum(not word[0].isupper() for word in words) >= _TELLING_LENGTH
    own = sum(word.lower() in _function_words(language.code) for word in words)
    lacks_own_words = is_long and own < _STRAY * len(words)
    if not (lacks_own_words or _has_foreign_words(prose, language)):
        return None
    return detect_language(prose) if _probabilities(prose)[language.code] < _RULED_OUT else None


def _is_framed_by(language: Language, text: str) -> bool:
    words = _WORD.findall(text.lower())
    own = [word for word in words if word in _telling_words(language.code)]
    return len(set(own)) > 1 and len(own) >= _MIXED * len(words)


def _has_foreign_words(text: str, language: Language) -> bool:
    """More than the language's own: words in another script, with accents, or common in another language."""
    words = set(_WORD.findall(text))
    lower = set(map(str.lower, words))
    other_script = {word for word in words if len(word) > 1 and not word.isascii() and not _LATIN.search(word)}
    accented = {word for word in words if word.islower() and not word.isascii()}
    foreign = other_script | accented | _foreign_words(language.code) & lower
    return len(foreign) > max(len(_telling_words(language.code) & lower), not other_script)


def _share_of(language: Language, text: str) -> float:
    return sum(len(sentence) for sentence in _SENTENCE.findall(text) if _is_framed_by(language, sentence)) / len(text)


@cache
def _function_words(code: str) -> frozenset[str]:
    language = language_for(code)
    lists = language.words
    return lists.definite.union(language.pronouns, lists.indefinite, lists.prepositions, lists.conjunctions)


@cache
def _others_words(code: str) -> frozenset[str]:
    return frozenset().union(*(_function_words(other) for other in bundled_languages() if other != code))


@cache
def _telling_words(code: str) -> frozenset[str]:
    """Common words of a language that no other bundled language lists."""
    lists = language_for(code).words
    return (_function_words(code) - lists.prepositions | lists.speech_verbs | lists.common) - _others_words(code)


@cache
def _foreign_words(code: str) -> frozenset[str]:
    return _others_words(code) - _function_words(code) - language_for(code).words.common


def _probabilities(text: str) -> dict[str, float]:
    """The likeliest first."""
    ranked = {code: value for code, value in _identifier().rank(text[:_SAMPLE]) if code in _language_names()}
    total = sum(ranked.values()) or 1.0
    return {code: value / total for code, value in ranked.items()}


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@cache
def _language_names() -> Mapping[str, str]:
    return tomllib.loads((FOLDER / "detected.toml").read_text(encoding="utf-8"))
