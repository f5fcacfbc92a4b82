"""The subject with which an object may not corefer unless it is reflexive."""

from corefer.core.document import Document
from corefer.languages.language import Language

_MAX_CLAUSES = 4


def local_subject(document: Document, language: Language, word: int) -> int:
    """For an object, the subject of its verb, also where that is shared, as in *Ann came and thanked her*; or -1."""
    relation, verb = document.relations[word], document.heads[word]
    marks = (document.lower[mark] for mark in document.dependents(word, "case"))
    if relation not in ("obj", "iobj") and not (
        relation == "obl" and not language.words.argument_prepositions.isdisjoint(marks)
    ):
        return -1
    if relation == "obl" and document.dependents(verb, "obj"):  # "he drew the blanket to him"
        return -1
    for _ in range(_MAX_CLAUSES):
        if subjects := document.dependents(verb, "nsubj", "nsubj:pass"):
            return subjects[0]
        link, verb = document.relations[verb], document.heads[verb]
        # An adverbial clause borrows an active subject, but not a passive one: "she was given a pill to calm her".
        if verb < 0 or not (link in ("conj", "xcomp") or (link == "advcl" and document.dependents(verb, "nsubj"))):
            break
        if link == "xcomp" and (controllers := document.dependents(verb, "obj", "iobj")):
            return controllers[0]
    return -1
