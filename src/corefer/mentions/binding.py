"""How a word stands to a subject, which decides whether the two may corefer."""

from corefer.core.document import Document
from corefer.languages.language import Language

NOBODY = -1
_MAX_CLAUSES = 4
_MAX_DEPTH = 20  # of a tree; a corpus's own may hold a cycle


def local_subject(document: Document, language: Language, word: int) -> int:
    """For an object, the subject of its verb, also where that is shared, as in *Ann came and thanked her*."""
    if not _is_object(document, language, word):
        return NOBODY
    verb = document.heads[word]
    for _ in range(_MAX_CLAUSES):
        if subjects := document.dependents(verb, "nsubj", "nsubj:pass"):
            return subjects[0]
        link, verb = document.relations[verb], document.heads[verb]
        if verb < 0:
            break
        # An adverbial clause borrows an active subject, but not a passive one: "she was given a pill to calm her".
        borrows_subject = link in ("conj", "xcomp") or (link == "advcl" and document.dependents(verb, "nsubj"))
        if not borrows_subject:
            break
        if link == "xcomp" and (controllers := document.dependents(verb, "obj", "iobj")):
            return controllers[0]
    return NOBODY


def is_in_clause(document: Document, word: int, verb: int) -> bool:
    """Anywhere below the verb, but for a further clause that is joined to it with a subject of its own."""
    for _ in range(_MAX_DEPTH):
        if word in (verb, NOBODY):
            break
        if document.relations[word] in ("conj", "parataxis") and document.dependents(word, "nsubj", "nsubj:pass"):
            return False
        word = document.heads[word]
    return word == verb


def _is_object(document: Document, language: Language, word: int) -> bool:
    """After a preposition too, unless the verb has another, as in *he drew the blanket to him*."""
    if document.relations[word] != "obl":
        return document.relations[word] in ("obj", "iobj")
    prepositions = [document.lower[mark] for mark in document.dependents(word, "case")]
    is_argument = not language.words.argument_prepositions.isdisjoint(prepositions)
    return is_argument and not document.dependents(document.heads[word], "obj")
