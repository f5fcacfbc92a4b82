"""Split antecedents: *Clara met Jonas … they*."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corefer.core.document import Floats, Ints
from corefer.languages.facts import Pronoun
from corefer.linking.classifiers import Classifier
from corefer.linking.classifiers.neural import NeuralClassifier
from corefer.linking.pairs import Pairs
from corefer.mentions.table import Mentions

_MENTIONS_BACK = 20
_SENTENCES_BACK = 1  # for the rule
_RULE_CONFIDENCE = 0.5  # the rule has too few cases on dev to measure
_LEAST_MEMBER = 0.3


class Split(NamedTuple):
    """A plural pronoun, and a mention of each entity that it stands for."""

    anaphor: int
    antecedents: tuple[int, ...]
    confidence: float


class Members(NamedTuple):
    """Pairs, sorted by anaphor, with the probability that the antecedent is one of those whom the anaphor means."""

    i: Ints
    j: Ints
    probability: Floats


def may_be_group(pronoun: Pronoun | None) -> bool:
    """*They* or *we*."""
    return bool(pronoun and pronoun.person != 2 and pronoun.number != "singular" and pronoun.role != "demonstrative")


def _groups(m: Mentions) -> Ints:
    lower, pronouns = m.document.lower, m.language.pronouns
    rows = np.flatnonzero(m.is_pronoun)
    return rows[[may_be_group(pronouns.get(lower[head])) for head in m.head[rows].tolist()]]


def weigh_members(m: Mentions, classifier: Classifier) -> Members | None:
    """None for a classifier that has not learned this."""
    if not (isinstance(classifier, NeuralClassifier) and classifier.knows_members):
        return None
    j = _groups(m).repeat(_MENTIONS_BACK)
    i = j - np.tile(np.arange(_MENTIONS_BACK, 0, -1), len(j) // _MENTIONS_BACK)
    i, j = i[i >= 0], j[i >= 0]
    odds = classifier.member_odds(Pairs(m, i, j)) if len(i) else np.zeros(0, np.float32)
    return Members(i, j, 1 / (1 + np.exp(-np.clip(odds, -30, 30))))


def _by_rule(m: Mentions, chain: Ints, anaphor: int) -> Split | None:
    """Two people of one recent clause, one of them its subject."""
    recent = range(anaphor - 1, max(anaphor - _MENTIONS_BACK, -1), -1)
    people = [
        k
        for k in recent
        if m.is_person[k] and m.is_singular[k] and not m.possessive[k]
        if m.sentence[anaphor] - m.sentence[k] <= _SENTENCES_BACK
    ]
    pairs = (
        (min(a, b), max(a, b))
        for a in people
        if m.relation[a].startswith("nsubj")
        for b in people
        if chain[a] != chain[b] and m.governor[a] == m.governor[b]
        if min(m.person[a], m.person[b]) == m.person[anaphor]
    )
    pair = next(pairs, None)
    return pair and Split(anaphor, pair, _RULE_CONFIDENCE)


def _by_scores(m: Mentions, chain: Ints, anaphor: int, members: Members) -> Split | None:
    """Each entity counts by its likeliest mention. The confidence is that of this set, given not just one."""
    rows = np.arange(*np.searchsorted(members.j, [anaphor, anaphor + 1]))
    rows = rows[chain[members.i[rows]] != chain[anaphor]]
    rows = rows[np.argsort(-members.probability[rows], kind="stable")]
    rows = rows[np.unique(chain[members.i[rows]], return_index=True)[1]]
    probability = np.minimum(members.probability[rows].astype(np.float64), 1 - 1e-6)
    chosen = probability > _LEAST_MEMBER
    parts = np.sort(members.i[rows[chosen]])
    if len(parts) < 2 or m.person[parts].min() != m.person[anaphor]:
        return None
    this_set = np.where(chosen, probability, 1 - probability).prod()
    nobody = (1 - probability).prod()
    just_one = nobody * (probability / (1 - probability)).sum()
    return Split(anaphor, tuple(parts.tolist()), float(this_set / (1 - just_one)))


def split_antecedents(m: Mentions, chain: Ints, members: Members | None) -> Iterator[Split]:
    """For the first *they* or *we* of each chain that has no noun. Where the model finds none, a rule may."""
    has_noun = np.isin(chain, chain[~m.is_pronoun])
    first = np.zeros(len(m), np.bool_)
    first[np.unique(chain, return_index=True)[1]] = True
    groups = _groups(m)
    for anaphor in groups[first[groups] & ~has_noun[groups]].tolist():
        learned = None if members is None else _by_scores(m, chain, anaphor, members)
        if split := learned or _by_rule(m, chain, anaphor):
            yield split
