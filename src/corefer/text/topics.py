"""Where technical writing names its subject outside a plain noun phrase: in a heading, or as code."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection
from typing import NamedTuple

from corefer.core.document import Document, Span
from corefer.languages.language import Language

_MAX_HEADING_WORDS = 4


class Topics(NamedTuple):
    """Spans are in words."""

    headings: list[Span]  # those that may be a name, and that *it* follows at once
    code: list[Span]  # names set as code that open a statement of what they are


def topics(document: Document, language: Language, given: Collection[Span] = ()) -> Topics:
    """None of them overlaps a mention that is `given`."""
    lists, lower = language.words, document.lower
    if not lists.section_headings or not (document.outline.headings or document.code):
        return Topics([], [])
    taken = {word for span in given for word in range(*span)}
    starts, ends = ([offset[side] for offset in document.offsets] for side in (0, 1))
    spans = ((bisect_right(ends, found.start), bisect_left(starts, found.end)) for found in document.outline.headings)
    headings = [span for span in spans if _may_be_name(document, language, span) and taken.isdisjoint(range(*span))]
    names = sorted(document.code - document.verbatim - taken)
    defined = (word for word in names if not lists.defining_copulas.isdisjoint(lower[word + 1 : word + 2]))
    return Topics(headings, [(word, word + 1) for word in defined if _opens_clause(document, word)])


def is_neuter(document: Document, language: Language, word: int) -> bool:
    """*It* or *its*."""
    pronoun = language.pronouns.get(document.lower[word]) if word < len(document.words) else None
    return pronoun is not None and pronoun.gender == "neuter" and pronoun.role != "reflexive"


def _may_be_name(document: Document, language: Language, heading: Span) -> bool:
    start, end = heading
    lists, forms = language.words, document.lower[start:end]
    if not 0 < len(forms) <= _MAX_HEADING_WORDS or not is_neuter(document, language, end):
        return False
    if start in document.code:
        return len(forms) == 1 and start not in document.verbatim
    other_words = lists.section_headings | lists.prepositions | lists.conjunctions | language.pronouns.keys()
    return other_words.isdisjoint(forms) and forms[0][0].isalpha() and forms[-1][-1].isalnum()


def _opens_clause(document: Document, word: int) -> bool:
    """Unlike the code in *the default of `size` is*."""
    return not word or word in document.paragraph_starts or not document.words[word - 1][-1].isalnum()
