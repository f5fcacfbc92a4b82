"""From mentions to chains: build the pairs, sieve them, classify the rest, decode."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from corefer.core.document import Floats, Ints, Mask
from corefer.errors import InputError
from corefer.linking.attribution.values import Attribution
from corefer.linking.candidates import candidate_pairs
from corefer.linking.classifiers import Classifier
from corefer.linking.decoders import DECODERS, HONOURING_CONSTRAINTS, Decisions, Partition, easy_first
from corefer.linking.exclusions import has_verbatim, is_verbatim, label_with_third_person
from corefer.linking.pairs import Pairs
from corefer.linking.settings import Settings
from corefer.linking.sieves import UNDECIDED, Sieve, first_to_fire, has_verdict, named_sieves
from corefer.linking.splits import Members, Split, split_antecedents, weigh_members
from corefer.mentions.table import Mentions

MAX_EXHAUSTIVE_MENTIONS = 10_000
MUST_LINK, CANNOT_LINK = -2, -3  # in `Evidence.fired`


class _SieveLabel(NamedTuple):
    """What a pickle keeps of a sieve, whose function may be a user's."""

    name: str
    verdict: str
    description: str


@dataclass(frozen=True)
class Evidence:
    """Every pair that the decoder sees."""

    i: np.ndarray
    j: np.ndarray
    odds: Floats  # the classifier's; 0 where it was not asked
    fired: np.ndarray  # an index into `sieves`, UNDECIDED, MUST_LINK or CANNOT_LINK
    sieves: Sequence[Sieve]
    members: Members | None = None  # for split antecedents

    def __getstate__(self) -> dict[str, Any]:
        labels = [_SieveLabel(sieve.name, sieve.verdict, sieve.description) for sieve in self.sieves]
        return vars(self) | {"sieves": labels}

    def other(self, pair: int, mention: int) -> int:
        """The pair's other mention."""
        return int(self.j[pair] if self.i[pair] == mention else self.i[pair])

    @cached_property
    def by_sieve(self) -> Mask:
        return self.fired >= 0

    @cached_property
    def by_constraint(self) -> Mask:
        return (self.fired == MUST_LINK) | (self.fired == CANNOT_LINK)

    @cached_property
    def ruled_in(self) -> Mask:
        """A sieve or a constraint links the pair."""
        return has_verdict(self.fired, self.sieves, "positive") | (self.fired == MUST_LINK)

    @cached_property
    def ruled_out(self) -> Mask:
        return (self.fired != UNDECIDED) & ~self.ruled_in

    def decisions(self, settings: Settings) -> Decisions:
        """Constraints outrank sieves, sieves outrank later sieves, and all outrank the classifier."""
        margins = self.odds - np.float32(settings.boundary)
        margins[margins < 0] *= settings.unlink_weight
        count = len(self.sieves)
        ranks = [self.by_sieve, self.fired == MUST_LINK, self.fired == CANNOT_LINK]
        rank = np.select(ranks, [count - self.fired, count + 1, count + 2]).astype(np.int16)
        link = np.where(rank > 0, self.ruled_in, margins > 0)
        return Decisions(self.i, self.j, link, np.abs(margins) * (rank == 0), rank)

    def select(self, chosen: Mask) -> "Evidence":
        return replace(self, i=self.i[chosen], j=self.j[chosen], odds=self.odds[chosen], fired=self.fired[chosen])

    def constrained(self, constraints: Sequence[tuple[int, int, int]]) -> "Evidence":
        """With further pairs, each (mention, mention, MUST_LINK or CANNOT_LINK)."""
        if not constraints:
            return self
        a, b, fired = np.array(constraints).T
        added = _evidence(np.minimum(a, b), np.maximum(a, b), np.zeros(len(a)), fired, self.sieves)
        return replace(_joined([self, added], self.sieves), members=self.members)


def _evidence(i: ArrayLike, j: ArrayLike, odds: ArrayLike, fired: ArrayLike, sieves: Sequence[Sieve]) -> Evidence:
    """In the narrowest types, since a book has millions of pairs."""
    return Evidence(
        i=np.asarray(i, np.int32),
        j=np.asarray(j, np.int32),
        odds=np.asarray(odds, np.float32),
        fired=np.asarray(fired, np.int16),
        sieves=sieves,
    )


def _joined(parts: Sequence[Evidence], sieves: Sequence[Sieve]) -> Evidence:
    if not parts:
        return _evidence([], [], [], [], sieves)
    return Evidence(
        i=np.concatenate([part.i for part in parts]),
        j=np.concatenate([part.j for part in parts]),
        odds=np.concatenate([part.odds for part in parts]),
        fired=np.concatenate([part.fired for part in parts]),
        sieves=sieves,
    )


def built_pairs(mentions: Mentions, all_pairs: bool) -> Iterator[Pairs]:
    if all_pairs and len(mentions) > MAX_EXHAUSTIVE_MENTIONS:
        raise InputError(
            f"{mentions.document.where()}: a model that builds all pairs takes at most "
            f"{MAX_EXHAUSTIVE_MENTIONS} mentions, and there are {len(mentions)}"
        )
    partner = np.where(mentions.person == 1, mentions.speaker_mention, -1)
    notes: dict[str, Any] = {}
    for i, j in candidate_pairs(mentions, exhaustive=all_pairs, partner=partner):
        yield Pairs(mentions, i, j, notes)


def sieved_pairs(
    mentions: Mentions, settings: Settings, sieves: Sequence[Sieve] | None = None
) -> Iterator[tuple[Pairs, Ints]]:
    """The pairs that are not irrelevant, with the sieve that fired on each."""
    sieves = named_sieves(settings.sieves) if sieves is None else sieves
    for pairs in built_pairs(mentions, settings.all_pairs):
        fired = first_to_fire(pairs, sieves, settings.distances)
        relevant = ~has_verdict(fired, sieves, "irrelevant") & ~label_with_third_person(pairs)
        yield pairs.select(relevant), fired[relevant]


def weigh(
    mentions: Mentions, settings: Settings, classifier: Classifier, sieves: Sequence[Sieve] | None = None
) -> Evidence:
    sieves = named_sieves(settings.sieves) if sieves is None else sieves
    blocks = []
    for pairs, fired in sieved_pairs(mentions, settings, sieves):
        # Positive pairs are scored too: they compete with the anaphor's others, and need a confidence.
        asked = ~has_verdict(fired, sieves, "negative")
        odds = np.zeros(len(pairs), np.float32)
        if asked.any():
            odds[asked] = classifier(pairs.select(asked))
        kept = ~has_verbatim(pairs)
        blocks.append(_evidence(pairs.i[kept], pairs.j[kept], odds[kept], fired[kept], sieves))
    return replace(_joined(blocks, sieves), members=weigh_members(mentions, classifier))


def decode(mentions: Mentions, evidence: Evidence, settings: Settings) -> Partition:
    """Where there are constraints, EFMP stands in for a decoder that cannot honour them."""
    unable = evidence.by_constraint.any() and settings.decoder not in HONOURING_CONSTRAINTS
    decoder = easy_first if unable else DECODERS[settings.decoder]
    return decoder(len(mentions), evidence.decisions(settings))


@dataclass(frozen=True)
class Linked:
    """A document's mentions, its chains, and all that led to them."""

    mentions: Mentions
    evidence: Evidence
    partition: Partition
    settings: Settings
    attribution: Attribution | None = None  # by a model's head for speakers

    @cached_property
    def chains(self) -> list[list[int]]:
        """Those of two or more mentions, in order of their first."""
        return self.partition.chains()

    @cached_property
    def unlinked(self) -> list[int]:
        """The mentions that are in none of `chains`, but for code and addresses."""
        chain = self.partition.chain
        return np.flatnonzero((np.bincount(chain)[chain] == 1) & ~is_verbatim(self.mentions)).tolist()

    @cached_property
    def splits(self) -> list[Split]:
        verbatim = is_verbatim(self.mentions)
        splits = split_antecedents(self.mentions, self.partition.chain, self.evidence.members)
        return [split for split in splits if not verbatim[[split.anaphor, *split.antecedents]].any()]

    @cached_property
    def supported(self) -> tuple[Ints, Ints]:
        """The mentions that have a `support`, and its other mention for each."""
        mentions = np.flatnonzero(self.support >= 0)
        pairs = self.support[mentions]
        return mentions, self.evidence.i[pairs] + self.evidence.j[pairs] - mentions

    @cached_property
    def support(self) -> Ints:
        """For each mention, the pair that best ties it to its chain, to an earlier mention if any; or -1."""
        evidence, chain = self.evidence, self.partition.chain
        decisions = evidence.decisions(self.settings)
        inside = np.flatnonzero(decisions.link & (chain[evidence.i] == chain[evidence.j]))
        inside = inside[np.lexsort((evidence.odds[inside], decisions.rank[inside]))][::-1]
        support = np.full(len(self.mentions), -1)
        for side in (evidence.i, evidence.j):
            mentions, first = np.unique(side[inside], return_index=True)
            support[mentions] = inside[first]
        return support

    def pair_score(self, classifier: Classifier, i: int, j: int) -> float:
        """The classifier's margin for any pair, built or not, in competition with the anaphor's other pairs."""
        rivals = np.union1d(self.evidence.i[self.evidence.j == j], [i]).astype(np.int64)
        odds = classifier(Pairs(self.mentions, rivals, np.full(len(rivals), j)))
        return float(odds[np.searchsorted(rivals, i)] - self.settings.boundary)
