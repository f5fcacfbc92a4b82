"""Words that look like a pronoun or a name, and are none: *IT*, *Dr. He*, the flag *-it*, a web address."""

import regex

from corefer.core.document import Document
from corefer.languages.language import Language
from corefer.text.prose import is_spaced

_ADDRESS = regex.compile(r"https?://|www\.|[\w.+-]+@\w")
_JOINERS = frozenset("-‐/\\.=")
_SIGILS = ("-", "--", "#", "@", "$", "^")  # of a flag, a tag, a handle or a variable
# What follows an author's name, with a space between the words.
_CITATION = r"et\.? al\b|(?:(?:, |& |\L<conjunctions> ){1,2}\p{Lu}\S* )*[,(] (?:19|20)\d\d[a-z]? [);]"
_CITATION_WORDS = 12
_IDENTIFIER = regex.compile(r"[@_]{0,2}\p{L}[\w.:/+-]{0,48}(?:\(\))?")


def is_identifier(code: str, language: Language) -> bool:
    """Code that can be a thing's name: `quill` or `Queue.put()`, but no expression, no flag and not `this`."""
    return bool(_IDENTIFIER.fullmatch(code)) and code.lower() not in language.pronouns


def is_name_like_a_pronoun(document: Document, language: Language, word: int) -> bool:
    return is_acronym(document, language, word) or _is_surname(document, language, word)


def _is_surname(document: Document, language: Language, word: int) -> bool:
    """*Dr. He* and *He et al.* After a title in full, as in *the Captain He spoke*, a full stop may be missing."""
    lists = language.words
    if document.lower[word] not in lists.free_pronouns or not document.words[word].istitle():
        return False
    following = " ".join(document.words[word + 1 : word + 1 + _CITATION_WORDS])
    if len(document.words[word]) > 1 and regex.match(_CITATION, following, conjunctions=lists.conjunctions):
        return True
    title = document.words[word - 1] if word else ""
    return title.lower() in lists.titles and title.removesuffix(".") in lists.abbreviations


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
    """Addresses, and the look-alikes of pronouns in a flag, a path, a compound or a symbol."""
    forms = set(document.words)
    addresses = {form for form in forms if not form.isalnum() and _ADDRESS.match(form)}
    suspects = addresses | {form for form in forms if form.lower() in language.words.free_pronouns}
    found = ((index, form) for index, form in enumerate(document.words) if form in suspects)
    return frozenset(
        index
        for index, form in found
        if form in addresses or _is_attached(document, index) or _is_symbol(document, index)
    )


def _is_symbol(document: Document, word: int) -> bool:
    """*Helium (He)*, and *He-3*."""
    before, after = document.words[max(word - 1, 0) : word], document.words[word + 1 : word + 3]
    bracketed = before == ["("] and after[:1] == [")"]
    numbered = len(after) == 2 and after[0] == "-" and after[1].isdigit() and not is_spaced(document, word + 1)
    return document.words[word].istitle() and (bracketed or numbered)


def _is_attached(document: Document, word: int) -> bool:
    words = document.words
    if not is_spaced(document, word):
        sign = words[word - 1]
        if is_spaced(document, word - 1):
            if sign in _SIGILS and words[word].islower():
                return True
        elif _joins(sign, words[word - 2], words[word]):
            return True
    touches_more = not (is_spaced(document, word + 1) or is_spaced(document, word + 2))
    return touches_more and _joins(words[word + 1], words[word], words[word + 2])


def _joins(sign: str, before: str, after: str) -> bool:
    """Before a capital, a full stop or a hyphen may only have lost its space."""
    return sign in _JOINERS and before[-1].isalnum() and after[0].islower()
