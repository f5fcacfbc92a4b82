"""The subject with which an object may not corefer unless it is reflexive."""

from corefer.core.document import Document
from corefer.languages.language import Language

NOBODY = -1
_MAX_CLAUSES = 4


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


def _is_object(document: Document, language: Language, word: int) -> bool:
    """After a preposition too, unless the verb has another, as in *he drew the blanket to him*."""
    if document.relations[word] != "obl":
        return document.relations[word] in ("obj", "iobj")
    prepositions = [document.lower[mark] for mark in document.dependents(word, "case")]
    is_argument = not language.words.argument_prepositions.isdisjoint(prepositions)
    return is_argument and not document.dependents(document.heads[word], "obj")
