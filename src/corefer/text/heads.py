"""The head word of a mention, which no other mention shares.

It is the root, by which the mention hangs in the tree, with two changes: a name is headed by its last word,
and a coordination by its conjunction, so that it differs from its first part.
"""

from corefer.core.document import Document
from corefer.languages.language import Language

_NEVER_HEADS = ("PUNCT", "DET", "ADP", "PART")
FLAT = ("flat", "flat:name", "name")


def root_of(document: Document, start: int, end: int) -> int:
    outward = [word for word in range(start, end) if not start <= document.heads[word] < end]
    return next((word for word in outward if not document.tags or document.tags[word] not in _NEVER_HEADS), outward[0])


def head_in_tree(document: Document, start: int, end: int) -> int:
    root = root_of(document, start, end)
    conjuncts = [word for word in document.dependents(root, "conj") if root < word < end]
    joiners = [word for part in (root, *conjuncts) for word in document.dependents(part, "cc") if root < word < end]
    if conjuncts and (joiners := joiners or document.dependents(conjuncts[0], "punct")[:1]):
        return min(max(joiners), end - 1)
    return max([root, *(word for word in document.dependents(root, *FLAT) if word < end)])


def head_by_words(document: Document, language: Language, start: int, end: int) -> int:
    """Without a tree: the last word before anything that opens a modifier, or a conjunction there."""
    lower, lists = document.lower, language.words
    head = start
    for word in range(start + 1, end):
        form = lower[word]
        if form in lists.conjunctions and word + 1 < end and lower[word - 1] != "-":
            return word
        if form in lists.prepositions or form in lists.relativisers or form in (",", "(", "--", "—", ";", ":"):
            if lower[word - 1] != "-" and lower[head] not in lists.definite | lists.indefinite:
                break
        elif form[:1].isalnum():
            head = word
    return head


def head_of(document: Document, language: Language, start: int, end: int) -> int:
    return head_in_tree(document, start, end) if document.heads else head_by_words(document, language, start, end)
