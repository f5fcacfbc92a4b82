"""Quoted stretches of a document."""

from corefer.core.document import Document, Span
from corefer.text.prose import is_spaced

_CLOSER = {"“": "”", "``": "''", "«": "»", "„": "“", '"': '"', "‘": "’", "‚": "‘", "「": "」", "『": "』"}
# These also serve as an apostrophe or a pointer, so they open a quotation only where they touch a capital.
_DOUBTFUL_CLOSER = {"'": "'", "»": "«"}
_MARKS = frozenset([*_CLOSER, *_CLOSER.values(), *_DOUBTFUL_CLOSER])
MAX_QUOTE_WORDS = 400
_NONE_OPEN = -1


def quotations(document: Document) -> list[Span]:
    """Outermost quotations, marks included.

    One left open ends with its paragraph, as in a speech that runs over several; a stray mark in
    text without paragraphs is given up after `MAX_QUOTE_WORDS`.
    """
    words, paragraphs = document.words, set(document.paragraph_starts)
    marks = {index for index, word in enumerate(words) if word in _MARKS}
    found: list[Span] = []
    start = _NONE_OPEN
    closers: tuple[str, ...] = ()
    for index in sorted(marks | paragraphs - {len(words)}):
        word = words[index]
        if start != _NONE_OPEN and index in paragraphs and index - start <= MAX_QUOTE_WORDS + 1:
            found.append((start, index))
        if index in paragraphs or index - start > MAX_QUOTE_WORDS:
            start = _NONE_OPEN
        if start != _NONE_OPEN:
            if word in closers and not _plural_possessive(document, index):
                found.append((start, index + 1))
                start = _NONE_OPEN
        elif word in _CLOSER and not (word == '"' and _closes(document, index)):
            start, closers = index, (_CLOSER[word], *('"”' if word in '"“„' else ""))
        elif word in _DOUBTFUL_CLOSER and _opens(document, index):
            start, closers = index, (_DOUBTFUL_CLOSER[word],)
    if start != _NONE_OPEN and words[start] not in _DOUBTFUL_CLOSER and len(words) - start <= MAX_QUOTE_WORDS + 1:
        found.append((start, len(words)))
    return found


def _spacing(document: Document, index: int) -> tuple[bool, bool]:
    """Whether a word touches the one before it and the one after it."""
    return not is_spaced(document, index), not is_spaced(document, index + 1)


def _closes(document: Document, index: int) -> bool:
    return _spacing(document, index) == (True, False)


def _opens(document: Document, index: int) -> bool:
    touches_before, touches_after = _spacing(document, index)
    follows_a_word = touches_before and document.words[index - 1] != "("
    return touches_after and not follows_a_word and document.words[index + 1][:1].isupper()


def _plural_possessive(document: Document, index: int) -> bool:
    words = document.words
    return words[index] in "'’" and words[index - 1].endswith("s") and "".join(words[index + 1 : index + 2]).islower()
