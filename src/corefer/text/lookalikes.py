"""Words that look like a pronoun or a name, and are none: *IT*, the flag *-it*, a web address."""

import regex

from corefer.core.document import Document
from corefer.languages.language import Language
from corefer.text.prose import is_spaced

_ADDRESS = regex.compile(r"https?://|www\.|[\w.+-]+@\w")
_JOINERS = frozenset("-‐/\\.=")
_FLAGS = ("-", "--")


def is_acronym(document: Document, language: Language, word: int) -> bool:
    """*IT* or *US*, unless the words around it are in capitals too and no article precedes it."""
    lists, words = language.words, document.words
    if document.lower[word] not in lists.acronyms or not words[word].isupper():
        return False
    if word and document.lower[word - 1] in lists.definite:
        return True
    around = (*words[max(word - 2, 0) : word], *words[word + 1 : word + 3])
    return any(neighbour != neighbour.upper() for neighbour in around)


def verbatim_words(document: Document, language: Language) -> frozenset[int]:
    """Addresses, and the look-alikes of pronouns in a flag, a path or a compound."""
    forms = set(document.words)
    addresses = {form for form in forms if not form.isalnum() and _ADDRESS.match(form)}
    suspects = addresses | {form for form in forms if form.lower() in language.words.free_pronouns}
    found = ((index, form) for index, form in enumerate(document.words) if form in suspects)
    return frozenset(index for index, form in found if form in addresses or _is_attached(document, index))


def _is_attached(document: Document, word: int) -> bool:
    words = document.words
    if not is_spaced(document, word):
        sign = words[word - 1]
        if is_spaced(document, word - 1):
            if sign in _FLAGS and words[word].islower():
                return True
        elif _joins(sign, words[word - 2], words[word]):
            return True
    touches_more = not (is_spaced(document, word + 1) or is_spaced(document, word + 2))
    return touches_more and _joins(words[word + 1], words[word], words[word + 2])


def _joins(sign: str, before: str, after: str) -> bool:
    """Before a capital, a full stop or a hyphen may only have lost its space."""
    return sign in _JOINERS and before[-1].isalnum() and after[0].islower()
