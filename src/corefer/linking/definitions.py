"""Each use of a defined term joins its party. These pairs are added as if two sieves had decided them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from corefer.core.document import Ints, Mask
from corefer.linking.evidence import Evidence
from corefer.linking.pairs import Pairs
from corefer.linking.sieves import Sieve
from corefer.mentions.attributes import SemanticClass
from corefer.mentions.table import Mentions
from corefer.text.definitions import Definition

_SURE_ODDS = 10.0  # in place of the classifier's, which knows no definitions
_PARTIES = (SemanticClass.PERSON, SemanticClass.ORGANIZATION)


def never(pairs: Pairs) -> Mask:
    """The two mentions alone do not tell."""
    return np.zeros(len(pairs), np.bool_)


_DEFINED_TERM = Sieve("DefinedTerm", "positive", never, "The text defines the term as a name for this party.")
_OTHER_TERM = Sieve("OtherTerm", "negative", never, "One sentence defines a term for each of them.")


def with_definitions(evidence: Evidence, m: Mentions, definitions: Sequence[Definition]) -> Evidence:
    if not definitions:
        return evidence
    rows = {span: row for row, span in enumerate(zip(m.start.tolist(), m.end.tolist(), strict=True))}
    links, firsts = set(), []
    for definition, party in zip(definitions, _parties(m, definitions), strict=True):
        members = {party, *_quoted_terms(m, definition), *map(rows.get, definition.uses)}
        chain = sorted(member for member in members if member is not None)
        links |= {(chain[0], use) for use in chain[1:]}
        firsts += [(m.document.sentence_of[definition.at[0]], first) for first in chain[:1]]
    unlinks = {(min(a, b), max(a, b)) for (here, a), (there, b) in pairwise(firsts) if here == there and a != b}
    return decided(decided(evidence, sorted(links), _DEFINED_TERM), sorted(unlinks - links), _OTHER_TERM)


def _quoted_terms(m: Mentions, definition: Definition) -> list[int]:
    """The term where it is defined, if that is a mention. Left out, it could keep the uses from their party."""
    start, end = definition.at
    rows = _starting(m, start, end)
    return rows[(m.end[rows] <= end) & (m.quote[rows] > 0)].tolist()


def decided(
    evidence: Evidence, pairs: Sequence[tuple[int, int]], sieve: Sieve, odds: Sequence[float] | None = None
) -> Evidence:
    """The pairs replace any verdict on them, and all stay in order of their anaphor."""
    if not pairs:
        return evidence
    i, j = np.array(pairs).T
    width = np.int64(max(j.max(), evidence.j.max(initial=0)) + 1)
    kept = ~np.isin(evidence.j * width + evidence.i, j * width + i)
    sure = np.full(len(i), _SURE_ODDS if sieve.verdict == "positive" else 0)
    added = {"i": i, "j": j, "odds": np.array(odds or sure), "fired": np.full(len(i), len(evidence.sieves))}
    order = np.argsort(np.concatenate([evidence.j[kept], j]), kind="stable")
    columns: dict[str, Any] = {}
    for name, values in added.items():
        old = getattr(evidence, name)
        columns[name] = np.concatenate([old[kept], values.astype(old.dtype)])[order]
    return replace(evidence, sieves=[*evidence.sieves, sieve], **columns)


def _parties(m: Mentions, definitions: Sequence[Definition]) -> Iterator[int | None]:
    document, done = m.document, 0
    for definition in definitions:
        start, end = definition.at
        if definition.party_follows:
            rows = _starting(m, end, end + 1)
            yield _first(rows[m.end[rows] == definition.company[1]] if definition.company else rows)
        else:
            sentence_start = document.sentence_start(start - 1)
            yield _party_before(m, max(sentence_start, done), start, follows_another=done > sentence_start)
        done = end


def _starting(m: Mentions, start: int, end: int) -> Ints:
    """The mentions, but for pronouns, that start at one of these words."""
    rows = m.starting_in(start, end)
    return rows[~m.is_pronoun[rows]]


def _first(rows: Ints) -> int | None:
    return int(rows[0]) if len(rows) else None


def _party_before(m: Mentions, start: int, bracket: int, follows_another: bool) -> int | None:
    """An address or a description may stand between the party and the brackets, so the nearest name may be wrong."""
    lower, lists = m.document.lower, m.language.words
    rows = _starting(m, start, bracket)
    rows = rows[(m.head[rows] < bracket) & ~m.coordination[rows]]
    openers = lists.party_openers | (lists.conjunctions if follows_another else frozenset())
    opened = [word + 1 for word in range(start, bracket) if lower[word] in openers]
    listed = rows[np.isin(m.start[rows], opened[:1])]
    names = rows[m.is_name[rows]]
    described = names[[_is_described(m, name, bracket) for name in names]] if len(names) else names
    adjacent = rows[m.end[rows] >= bracket]
    adjacent_parties = adjacent[m.is_name[adjacent] & np.isin(m.semantic_class[adjacent], _PARTIES)]
    named_parties = names[np.isin(m.semantic_class[names], _PARTIES)]
    return _first(np.concatenate([listed, described, adjacent_parties, adjacent, named_parties[::-1]]))


def _is_described(m: Mentions, name: int, bracket: int) -> bool:
    """As in *Acme, a Delaware corporation with offices in Dover*."""
    lists = m.language.words
    following = m.document.lower[m.head[name] + 1 : bracket]
    while following[:1] == [","] and lists.company_suffixes.intersection(following[1:2]):
        following = following[2:]
    return following[:1] == [","] and not lists.indefinite.isdisjoint(following[1:2])
