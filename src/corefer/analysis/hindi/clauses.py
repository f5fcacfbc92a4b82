"""Hindi puts the verb last, so a clause is the words up to the end of a finite verb group."""

from collections.abc import Iterator
from typing import NamedTuple

from corefer.analysis.hindi.words import Words
from corefer.languages.hi.demonstratives import VERB_TAGS
from corefer.languages.hi.lexicon import lexicon
from corefer.languages.hi.verbs import verb_forms

_MAX_WORDS = 60  # for a text with no verbs


class Clause(NamedTuple):
    words: range
    verbs: range  # its main verb and auxiliaries; empty in a headline


def _is_finite(words: Words, last: int, end: int) -> bool:
    """Whether the verb group that ends with `last` ends a clause, as a participle or an infinitive does not."""
    form = verb_forms().get(words.at(last))
    if last + 1 == end or (form and form.shape in ("copula", "future")):
        return True
    if (form and form.shape in ("conjunctive", "infinitive", "stem")) or words.at(last + 1) == "-":
        return False
    return words.tags[last + 1] in ("PUNCT", "CCONJ", "SCONJ") or words.at(last + 1) in lexicon().clause_openers


def clauses(words: Words, start: int, end: int) -> Iterator[Clause]:
    """Those of one sentence."""
    first = start
    for word in range(start, end):
        ends_group = words.tags[word] in VERB_TAGS and (word + 1 == end or words.tags[word + 1] not in VERB_TAGS)
        if ends_group and _is_finite(words, word, end):
            verb = word
            while verb > first and words.tags[verb - 1] in VERB_TAGS:
                verb -= 1
            yield Clause(range(first, word + 1), range(verb, word + 1))
            first = word + 1
        elif word - first >= _MAX_WORDS and words.tags[word] in ("PUNCT", "ADP") or word - first >= 2 * _MAX_WORDS:
            yield Clause(range(first, word + 1), range(0))
            first = word + 1
    if first < end:
        yield Clause(range(first, end), range(0))
