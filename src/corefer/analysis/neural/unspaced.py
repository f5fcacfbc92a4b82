"""Words for the scripts that are written without spaces, where splitting gives single characters.

An encoder of many languages has most common words in its vocabulary. The tagger then tells which pieces make one name.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import regex

from corefer.core.document import Document, Span
from corefer.languages.language import Language
from corefer.text.heads import FLAT
from corefer.text.words import joined_words, unspaced_characters

Pieces = Callable[[str], Sequence[str]]  # a text as the vocabulary cuts it
Tagger = Callable[[Document], Document]
_SHORTEST_STEM = 2  # characters, after a preposition: 在北京 is two words, and 在线 one
_NOUNS = ("NOUN", "PROPN")
_WORD_PARTS = ("compound", "compound:lvc", "fixed", *FLAT)


def whole_words(document: Document, language: Language, pieces: Pieces, tagger: Tagger) -> Document:
    """`document` is as `split_words` gives it."""
    runs = list(_runs(document, language))
    if not runs:
        return document
    words = (word for run in runs for word in _known_words(document.text, run, language, pieces))
    document = joined_words(document, _with_whole_verbs(_inner_places(words), document.text, language))
    tagged = tagger(document)
    loose = {word for first, stop in _loose_words(document, language) for word in range(first + 1, stop)}
    return joined_words(document, {document.offsets[word][0] for word in loose if _continues(tagged, word)})


def _loose_words(document: Document, language: Language) -> Iterator[Span]:
    """Stretches of words that touch, in an unspaced script, with no pronoun or particle among them."""
    known = language.words
    letters = regex.compile(rf"[\p{{M}}{unspaced_characters(language)}]+")
    listed = known.unsplit.union(language.pronouns, known.clitics)
    first = 0
    for word, form in enumerate([*document.words, ""]):
        is_loose = bool(letters.fullmatch(form)) and form not in listed
        if not is_loose or (word > first and document.offsets[word - 1][1] != document.offsets[word][0]):
            if word - first > 1:
                yield first, word
            first = word if is_loose else word + 1


def _runs(document: Document, language: Language) -> Iterator[Span]:
    """The characters of the loose words, with the particles, which the vocabulary may know as part of a word."""
    with_particles = replace(language, words=replace(language.words, clitics=frozenset()))
    for first, stop in _loose_words(document, with_particles):
        yield document.offsets[first][0], document.offsets[stop - 1][1]


def _known_words(text: str, run: Span, language: Language, pieces: Pieces) -> Iterator[Span]:
    """A piece that is not spelled as in the text leaves its characters as they are."""
    known, (place, stop) = language.words, run
    for piece in pieces(text[place:stop]):
        if not piece or (start := text.find(piece, place, stop)) < 0:
            continue
        place = start + len(piece)
        opens = piece[0] in known.prepositions | known.possessive_markers and len(piece) > _SHORTEST_STEM
        closes = piece[-1] in known.clitics and piece not in known.unsplit
        yield start + opens, place - closes


def _inner_places(words: Iterable[Span]) -> set[int]:
    return {place for start, end in words for place in range(start + 1, end)}


def _with_whole_verbs(inner: set[int], text: str, language: Language) -> set[int]:
    """The 国会 of 陈建国会见 gives its last character to the verb, of which only 见 would be left."""
    patterns = map(regex.escape, language.words.verbs_after_names)
    found = (match.span() for pattern in patterns for match in regex.finditer(pattern, text))
    verbs = [(start, end) for start, end in found if end not in inner]
    return inner - {start for start, _ in verbs} | _inner_places(verbs)


def _continues(tagged: Document, word: int) -> bool:
    """Whether the word goes on with a name, or with a compound of single characters."""
    tags, before = tagged.tags, word - 1
    if tags[before] == tags[word] == "PROPN" or (tagged.relations[word] in FLAT and tagged.heads[word] < word):
        return tags[word] not in ("ADP", "VERB", "AUX")
    single = len(tagged.words[before]) == len(tagged.words[word]) == 1
    bound = tagged.relations[before] in _WORD_PARTS and tagged.heads[before] > before
    return single and (bound or (tags[before] in _NOUNS and tags[word] in _NOUNS))
