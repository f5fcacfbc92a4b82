"""Where a name may be written: which words of a mention it stands for."""

from corefer.core.document import Document
from corefer.languages.address import is_polite_address
from corefer.languages.inflection import Slot, inflection_of
from corefer.mentions.table import Mentions
from corefer.rewriting.cores import core_words
from corefer.rewriting.titles import in_titles

_OPENING = frozenset("([{\"“‘'«„—–-*_#>•:¿¡") | {"``", "**", "--"}
# Replacing one of these would say that someone is themselves.
_NO_ARGUMENTS = ("compound", "appos", "vocative", "root", "xcomp", "flat")
_ADDRESS_REACH = 10  # sentences


def opens_sentence(document: Document, word: int) -> bool:
    return word == document.sentence_start(word) or document.words[word - 1] in _OPENING


def slot_of(m: Mentions, index: int) -> Slot | None:
    """None for a mention that no name can stand for."""
    return _pronoun_slot(m, index) if m.is_pro_form[index] else _phrase_slot(m, index)


def _pronoun_slot(m: Mentions, index: int) -> Slot | None:
    word = int(m.head[index])
    if m.reflexive[index] or m.demonstrative[index] or _is_either_or(m, word) or _resumes_subject(m.document, word):
        return None
    if word in in_titles(m) or _is_impersonal(m, word) or _may_be_the_listener(m, index):
        return None
    pronoun = m.language.pronouns.get(m.document.lower[word])
    independent = pronoun is not None and pronoun.role == "independent"
    return Slot(range(word, word + 1), word, possessive=bool(m.possessive[index]) or independent)


def _phrase_slot(m: Mentions, index: int) -> Slot | None:
    document, known = m.document, m.language.words
    core = core_words(m, index)
    if core is None or m.coordination[index]:
        return None
    argument = m.relation[index] not in _NO_ARGUMENTS and not document.dependents(int(m.root[index]), "cop", "appos")
    first = document.lower[m.start[index]]
    definite = m.is_name[index] or first in known.definite or first in known.demonstrative
    bare = core.start == m.start[index] and m.end[index] - core.stop <= int(m.possessive[index])
    return Slot(core, int(m.head[index])) if argument and definite and bare else None


def _is_impersonal(m: Mentions, word: int) -> bool:
    """The tree says so, or the words of its clause do."""
    return m.document.relations[word].startswith("expl") or inflection_of(m.document, m.language).is_impersonal(word)


def _may_be_the_listener(m: Mentions, index: int) -> bool:
    """Italian *lei* is also the polite "you", once its speaker has addressed someone so."""
    inflection = inflection_of(m.document, m.language)
    if m.person[index] < 3 or not inflection.may_be_polite(int(m.head[index])):
        return False
    recent = m.lately(index, _ADDRESS_REACH)
    same_speaker = (other for other in recent if (m.voice[other], m.quote[other]) == (m.voice[index], m.quote[index]))
    return any(is_polite_address(inflection, range(m.start[other], m.end[other])) for other in same_speaker)


def _is_either_or(m: Mentions, word: int) -> bool:
    """*He or she* and *s/he* stand for nobody in particular."""
    lower = m.document.lower
    for step in (-1, 1):
        joiner = lower[word + step] if 0 <= word + step < len(lower) else ""
        other = lower[word + 2 * step] if 0 <= word + 2 * step < len(lower) else ""
        if joiner == "/" or (joiner in m.language.words.disjunctions and other in m.language.pronouns):
            return True
    return False


def _resumes_subject(document: Document, word: int) -> bool:
    """As in speech: *my uncle, he never calls*. What stands before a colon is a label, and no subject."""
    others = document.dependents(document.heads[word], "dislocated", "nsubj", "nsubj:pass")
    resumed = [other for other in others if other < word and ":" not in document.words[other:word]]
    return document.relations[word].startswith("nsubj") and bool(resumed)
