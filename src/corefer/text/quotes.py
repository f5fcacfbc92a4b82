"""Quoted stretches of a document."""

from corefer.core.document import Document, Span

_CLOSER = {"“": "”", "``": "''", "«": "»", "„": "“", '"': '"', "‘": "’"}
MAX_QUOTE_WORDS = 400


def quotations(document: Document) -> list[Span]:
    """Outermost quotations, marks included.

    One left open ends with its paragraph, as in a speech that runs over several; a stray mark in
    text without paragraphs is given up after `MAX_QUOTE_WORDS`.
    """
    words, paragraphs = document.words, set(document.paragraph_starts)
    found: list[Span] = []
    start = -1
    closers: tuple[str, ...] = ()
    for index, word in enumerate(words):
        if start >= 0 and (index in paragraphs or index - start > MAX_QUOTE_WORDS):
            if index in paragraphs:
                found.append((start, index))
            start = -1
        if start >= 0 and word in closers and not _plural_possessive(document, index):
            found.append((start, index + 1))
            start = -1
        elif start < 0 and word in _CLOSER and not (word == '"' and _closes(document, index)):
            start, closers = index, (_CLOSER[word], *('"”' if word in '"“' else ""))
        elif start < 0 and word == "'" and _opens(document, index):
            start, closers = index, ("'",)
    if start >= 0 and words[start] != "'":
        found.append((start, len(words)))
    return found


def _spacing(document: Document, index: int) -> tuple[bool, bool]:
    """Whether a word touches the one before it and the one after it."""
    offsets = document.offsets
    if not offsets:
        return False, False
    before = index > 0 and offsets[index - 1][1] == offsets[index][0]
    return before, index + 1 < len(offsets) and offsets[index][1] == offsets[index + 1][0]


def _closes(document: Document, index: int) -> bool:
    return _spacing(document, index) == (True, False)


def _opens(document: Document, index: int) -> bool:
    return _spacing(document, index) == (False, True) and document.words[index + 1][:1].isupper()


def _plural_possessive(document: Document, index: int) -> bool:
    words = document.words
    return words[index] in "'’" and words[index - 1].endswith("s") and "".join(words[index + 1 : index + 2]).islower()
