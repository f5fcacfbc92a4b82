"""The proper name that a text gives to a description in so many words. The key of a corpus links none of these."""

import numpy as np

from corefer.mentions.attributes import Kind, SemanticClass
from corefer.mentions.table import Mentions
from corefer.rewriting.bounds import CLASSES_WITH_NAMES
from corefer.rewriting.cores import core_words

# With one of these, a predicate denies, doubts, or says where or whose the subject is.
_QUALIFIERS = ("advmod", "aux", "aux:pass", "mark", "case", "conj", "advcl")
_OPENING_MARKS = frozenset("\"'“‘«")


def equated_name(m: Mentions, index: int) -> range | None:
    """*A firm called Acme*, *the city of Ghent*, or the subject of *my manager is Ann Lee*."""
    if m.kind[index] != Kind.NOMINAL or m.coordination[index] or not m.is_singular[index]:
        return None
    for find in (_called, _place_of, _predicate):
        if (name := find(m, index)) is not None:
            return core_words(m, name)
    return None


def _is_one_name(m: Mentions, mention: int) -> bool:
    return bool(m.is_name[mention] and not m.coordination[mention] and not m.possessive[mention])


def _name_from(m: Mentions, word: int, within: int) -> int | None:
    """The longest mention that starts at the word, if it is a name inside that other mention."""
    name = int(np.searchsorted(m.start, word))
    is_there = name < len(m) and m.start[name] == word and m.end[name] <= m.end[within]
    return name if is_there and _is_one_name(m, name) else None


def _called(m: Mentions, index: int) -> int | None:
    words, first = m.document.lower, int(m.head[index]) + 1
    first += words[first : first + 1] == [","]
    for after in (first + 1, first + 2):
        if after < m.end[index] and "|".join(words[first:after]) in m.language.words.name_participles:
            is_quoted = words[after] in _OPENING_MARKS
            found = _name_from(m, after, index)
            return _name_from(m, after + 1, index) if found is None and is_quoted else found
    return None


def _place_of(m: Mentions, index: int) -> int | None:
    """Only a word with a capital may describe it: *the Belgian city of Ghent*, but not *the second city of Spain*."""
    document, known = m.document, m.language.words
    start, head = int(m.start[index]), int(m.head[index])
    if document.lower[head] not in known.named_places or document.lower[start] not in known.definite:
        return None
    describing = range(start + 1, head)
    if not all(document.words[word].istitle() or document.lower[word] in known.compass_words for word in describing):
        return None
    if known.genitive_prepositions.isdisjoint(document.lower[head + 1 : head + 2]):
        return None
    name = _name_from(m, head + 2, index)
    return name if name is not None and m.semantic_class[name] == SemanticClass.PLACE else None


def _predicate(m: Mentions, index: int) -> int | None:
    """Both must be of one class, since *the problem is Boeing* gives the problem no name."""
    document, predicate = m.document, int(m.governor[index])
    if m.relation[index] != "nsubj" or m.semantic_class[index] not in CLASSES_WITH_NAMES:
        return None
    _, end = document.sentences[m.sentence[index]]
    is_asserted = document.relations[predicate] == "root" and document.words[end - 1] != "?"
    if not is_asserted or not document.dependents(predicate, "cop") or document.dependents(predicate, *_QUALIFIERS):
        return None
    following = range(index + 1, int(np.searchsorted(m.start, predicate, "right")))
    name = next((other for other in following if m.root[other] == predicate), None)
    if name is None or document.lower[m.start[name]] in m.language.words.indefinite:
        return None
    return name if _is_one_name(m, name) and m.semantic_class[name] == m.semantic_class[index] else None
