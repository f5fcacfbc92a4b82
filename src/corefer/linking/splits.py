"""Split antecedents: *Clara met Jonas … they*."""

from collections.abc import Iterator

import numpy as np

from corefer.core.document import Ints
from corefer.mentions.table import PERSON, PRONOUN, SINGULAR, Mentions

_SENTENCES_BACK = 1
_MENTIONS_BACK = 20


def split_antecedents(m: Mentions, chain: Ints) -> Iterator[tuple[int, tuple[int, int]]]:
    """For *they* or *we* with no noun in its chain: two people of one recent clause, one of them its subject."""
    has_noun = np.isin(chain, chain[m.kind != PRONOUN])
    first = np.zeros(len(m), np.bool_)
    first[np.unique(chain, return_index=True)[1]] = True
    plural = (m.kind == PRONOUN) & (m.person != 2) & (m.number != SINGULAR) & ~m.demonstrative
    single = (m.semantic_class == PERSON) & (m.number == SINGULAR) & ~m.possessive
    for anaphor in np.flatnonzero(plural & first & ~has_noun).tolist():
        recent = range(anaphor - 1, max(anaphor - _MENTIONS_BACK, -1), -1)
        people = [k for k in recent if single[k] and m.sentence[anaphor] - m.sentence[k] <= _SENTENCES_BACK]
        pairs = (
            (min(a, b), max(a, b))
            for a in people
            if m.relation[a].startswith("nsubj")
            for b in people
            if chain[a] != chain[b] and m.governor[a] == m.governor[b]
            if min(m.person[a], m.person[b]) == m.person[anaphor]
        )
        if pair := next(pairs, None):
            yield anaphor, pair
