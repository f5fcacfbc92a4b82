"""Pronouns that are part of a title or a name, as their capital shows: *Her Majesty*, *His Last Harbour*, *Li He*."""

import regex

from corefer.core.document import Document
from corefer.mentions.table import Mentions

_EMPHASIS_MARKS = frozenset({"*", "**", "_", "__"})
_OPENS_ITALICS = regex.compile(r"(?r)(?<![*_])[*_]|<(?:i|em|cite)>", regex.IGNORECASE)


def in_titles(m: Mentions) -> frozenset[int]:
    """The words that are such pronouns."""
    if "in titles" not in m.cache:
        document, known = m.document, m.language.words
        forms = (word for word in m.head[m.is_pronoun].tolist() if document.lower[word] in known.free_pronouns)
        capitals = [word for word in forms if document.words[word][0].isupper()]
        inner = {word for word in capitals if _is_inside_sentence(document, word)}
        # A title that stood inside one sentence is known when it opens another.
        titles = {tuple(document.words[word : word + 2]) for word in inner if _is_capitalised(document, word + 1)}
        again = {word for word in capitals if tuple(document.words[word : word + 2]) in titles}
        m.cache["in titles"] = frozenset({*inner, *again, *(word for word in capitals if _opens_title(m, word))})
    return m.cache["in titles"]


def _is_capitalised(document: Document, word: int) -> bool:
    """And in the sentence of the word before it."""
    if word >= len(document.words) or document.sentence_of[word] != document.sentence_of[word - 1]:
        return False
    return document.words[word].istitle() and len(document.words[word]) > 1


def _is_inside_sentence(document: Document, word: int) -> bool:
    """Whether nothing but a title explains its capital."""
    before = word - 1 - (word > 0 and document.words[word - 1] in _EMPHASIS_MARKS)
    if before < 0 or not (document.words[before].isalpha() or document.words[before] in (",", "'s", "’s")):
        return False
    if document.words[word].isupper() and document.words[before] == document.words[before].upper():
        return False
    if document.sentence_of[before] == document.sentence_of[word]:
        return True
    # The analyser takes such a capital for the start of a sentence.
    gap = document.text[document.offsets[before][1] : document.offsets[word][0]]
    return gap.strip("*_") == " " and _is_capitalised(document, word + 1)


def _opens_title(m: Mentions, word: int) -> bool:
    """At the start of a sentence, the words after it must tell: *His Toyota* is his, and *His Holiness* is not."""
    document = m.document
    if not _is_capitalised(document, word + 1):
        return False
    in_italics = _OPENS_ITALICS.match(document.text, 0, document.offsets[word][0])
    if in_italics or document.lower[word + 1] in m.language.words.styles_of_address:
        return True
    is_possessive = m.language.pronouns[document.lower[word]].role == "possessive"
    if not is_possessive and document.lower[word] not in m.language.words.object_or_possessive:
        return True  # *He Jiankui*, *It Follows*
    phrase = range(word + 1, document.heads[word] + 1)
    has_common_word = any(document.tags[part] != "PROPN" for part in phrase)
    return has_common_word and all(_is_capitalised(document, part) for part in phrase)
