"""The words of a mention that make a name: no appositive, bracket, relative clause or possessive marker."""

from itertools import pairwise

import regex

from corefer.core.document import Document
from corefer.mentions.attributes import Kind, SemanticClass
from corefer.mentions.table import Mentions
from corefer.names.finding import nickname_marks
from corefer.rewriting.bounds import FULL_NAME, apposed_words, name_words
from corefer.text.heads import FLAT
from corefer.text.prose import is_spaced

_MAX_NAME_WORDS = 12
_MAX_OF_WORDS = 5
_NAMING_TAGS = ("NOUN", "PROPN", "X", "SYM")
_EDGE_TAGS = ("PUNCT", "CCONJ", "SCONJ")
_ARGUMENTS = ("nsubj", "obj", "obl")
# Markup, brackets, quotation marks, dashes and addresses.
_UNPRINTABLE = regex.compile(r"""[()\[\]{}<>;:—–"“”«»*`|=\\~]|--|''|^[_#]|_$|^www\.""")


def core_words(m: Mentions, index: int) -> range | None:
    """None for a mention that has no such words that are fit to print."""
    document = m.document
    counted = document.words[m.head[index]][:1].isdigit()
    if m.is_pronoun[index] or not (document.tags[m.root[index]] in _NAMING_TAGS or counted):
        return None
    if document.lower[m.head[index]] in m.language.words.quantifiers and not m.is_name[index]:
        return None
    proper = m.is_name[index] and not m.coordination[index]
    core = name_words(m, index) if proper else _noun_core(m, index)
    either = m.coordination[index] and any(document.lower[word] in m.language.words.disjunctions for word in core)
    words = None if either else _printable(m, core)
    return range(words.start, words.stop + 1) if words and proper and _owns_its_marker(m, index, words.stop) else words


def _owns_its_marker(m: Mentions, index: int, marker: int) -> bool:
    """The *'s* of *Macy's will close* is part of the firm's name."""
    document, known = m.document, m.language.words
    if known.possessive_markers.isdisjoint(document.lower[marker : marker + 1]) or m.is_person[index]:
        return False
    if m.semantic_class[index] == SemanticClass.ORGANIZATION and document.lower[marker - 1] in known.possessive_names:
        return True
    owns_nothing = m.relation[index].startswith(_ARGUMENTS) and document.tags[marker] == "PART"
    return owns_nothing and not _is_ever_bare(document, marker - 1)


def _is_ever_bare(document: Document, word: int) -> bool:
    name, marker = document.words[word : word + 2]
    return any(first == name and second != marker for first, second in pairwise(document.words))


def apposed_name(m: Mentions, index: int) -> range | None:
    """*Pierre Curie*, in *her husband, Pierre Curie,*, *the physicist Pierre Curie* and *Patient (Pierre Curie)*."""
    document, end, known = m.document, int(m.end[index]), m.language.words
    is_role = any(m.text[index].casefold() in roles for roles in (known.roles, known.speaker_roles))
    if not (m.kind[index] == Kind.NOMINAL or is_role) or m.coordination[index]:
        return None
    for word in _appositives(m, index):
        name = apposed_words(m, index, word)
        proper = document.tags[word] == "PROPN" and document.words[word].istitle()
        before, after = document.words[end : name.start], slice(name.stop, name.stop + 1)
        set_off = before == [","] and document.tags[after] == ["PUNCT"]
        bracketed = before == ["("] and document.words[after] == [")"]
        same_person = bracketed and m.is_person[index] and m.is_person[m.root == word].any()
        belongs = name.stop <= end or name.start <= end <= word or set_off or same_person
        is_full = m.is_person[index] and len(name) >= FULL_NAME  # *of Leeds* may follow it
        beyond = document.dependents(word, "conj") if is_full else document.dependents(word, "conj", "nmod")
        if proper and belongs and all(part < name.stop for part in beyond):
            return _printable(m, name)
    return None


def _appositives(m: Mentions, index: int) -> list[int]:
    """In *one of the authors, Li Wei,* the tree may hang the name on the plural, which it cannot name."""
    document, root = m.document, int(m.root[index])
    is_one_of = document.tags[root] == "NUM" and m.is_person[index]
    nouns = [root, *(document.dependents(root, "nmod") if is_one_of else ())]
    return [word for noun in nouns for word in document.dependents(noun, "appos")]


def clause_words(document: Document, verb: int) -> range:
    """A verb with its subject and its object, as far as that is short: what an event is called."""
    subjects = document.dependents(verb, "nsubj", "nsubj:pass", "aux", "aux:pass")
    complements = document.dependents(verb, "obj", "xcomp", "obl", "compound:prt")[:1]
    first = min([verb, *subjects, *(word for subject in subjects for word in document.children.get(subject, ()))])
    last = max([verb, *complements, *(word for noun in complements for word in document.dependents(noun, *FLAT))])
    for words in (range(first, last + 1), range(verb, last + 1), range(first, verb + 1)):
        if len(words) <= _MAX_NAME_WORDS:
            return words
    return range(verb, verb + 1)


def _printable(m: Mentions, words: range) -> range | None:
    document, known = m.document, m.language.words
    start, end = words.start, words.stop

    def is_loose(word: int) -> bool:
        """A mark, a conjunction or a possessive marker, which cannot begin or end a name."""
        is_mark = not any(map(str.isalnum, document.words[word]))
        return is_mark or document.tags[word] in _EDGE_TAGS or document.lower[word] in known.possessive_markers

    while start < end and is_loose(start) and document.words[start] not in "$€£":
        start += 1
    while start < end and is_loose(end - 1):
        if document.words[end - 1] in ("+", "++", "%"):
            break
        end -= 1
    while 0 < start < end and _is_inner_dot(document, start - 1):
        start -= 2
    while start < end and _is_inner_dot(document, end):
        end += 2
    if 0 < start < end and _is_sign(document, start - 1):
        start -= 1
    marks = nickname_marks(document, start, end)
    unquoted = [word for word in range(start, end) if word not in marks and not _is_sign(document, word)]
    marked = any(word in document.verbatim or _UNPRINTABLE.search(document.words[word]) for word in unquoted)
    hesitates = any(document.tags[word] == "INTJ" and document.words[word].islower() for word in range(start, end))
    return range(start, end) if 0 < end - start <= _MAX_NAME_WORDS and not marked and not hesitates else None


def _is_inner_dot(document: Document, word: int) -> bool:
    """That of *Node.js* or *redis.conf*, which are three words each."""
    if word < 1 or word + 1 >= len(document.words) or document.words[word] != ".":
        return False
    is_tight = not (is_spaced(document, word) or is_spaced(document, word + 1))
    return is_tight and document.words[word - 1][-1].isalnum() and document.words[word + 1].islower()


def _is_sign(document: Document, word: int) -> bool:
    """That of *@ann*, or of *order #4471*."""
    sign, following = document.words[word], "".join(document.words[word + 1 : word + 2])
    fits = bool(following) if sign == "@" else sign == "#" and following.isdigit()
    return fits and not is_spaced(document, word + 1)


def _noun_core(m: Mentions, index: int) -> range:
    document = m.document
    start, end, last = int(m.start[index]), int(m.end[index]), int(m.head[index])
    if start < last and document.tags[start : start + 2] == ["ADV", "DET"]:  # just any charity
        start += 1
    if m.coordination[index]:
        parts = [word for word in document.dependents(int(m.root[index]), "conj") if word < end]
        if not parts:
            return range(start, end)
        last = max([last, *parts, *(word for part in parts for word in document.dependents(part, *FLAT))])
        while last + 1 < end and document.tags[last + 1] == "PROPN":  # the last part is a role and a name
            last += 1
    elif last + 2 < end and document.lower[last + 1] in m.language.words.genitive_prepositions:
        for noun in document.dependents(last, "nmod")[:1]:
            noun = max([noun, *document.dependents(noun, *FLAT)])
            whole = document.tags[noun] != "PRON" or noun + 1 == end
            if whole and last < noun < end and noun - last <= _MAX_OF_WORDS:
                last = noun
    while last + 1 < end and (
        document.words[last + 1].isdigit() or document.relations[last + 1] in (*FLAT, "goeswith")
    ):
        last += 1
    return range(start, min(last + 1, end))
