"""The probability that two mentions of a chain are one entity, which is how sure a name is.

One bad link renames a whole chain, so this looks at all that joins the two. It is a logistic model over the
signals below, with one set of weights for third-person pronouns and one for other mentions.
"""

import json
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from corefer.core.document import Floats, Ints, Mask
from corefer.errors import ModelError
from corefer.linking.decoders import connect
from corefer.linking.evidence import MUST_LINK, Linked
from corefer.linking.paths import NO_PATH, Links, Paths, paths
from corefer.linking.sieves import UNDECIDED
from corefer.mentions.attributes import Gender, SemanticClass
from corefer.rewriting.edits import Located
from corefer.rewriting.naming import Group
from corefer.rewriting.rewriter import Rewriter

PRONOUN, OTHER = "pronoun", "other"  # the keys of `Settings.naming`
_MAX_ODDS = -NO_PATH


def rewriter_of(linked: Linked, describe: Callable[[int], Located] | None = None) -> Rewriter:
    groups = [Group(split.anaphor, split.antecedents, split.confidence) for split in linked.splits]
    return Rewriter(linked.mentions, linked.chains, Identity(linked), groups, describe)


@cache
def default_weights() -> dict[str, dict[str, float]]:
    """For a model that has none of its own. Its calibration puts its odds on the scale that these expect."""
    return json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))


class Identity:
    def __init__(self, linked: Linked) -> None:
        self._linked, self._m = linked, linked.mentions
        self._chain = linked.partition.chain

    def __call__(self, mentions: Ints, sources: Ints) -> Floats:
        signals, odds = self.signals(mentions, sources), np.zeros(len(mentions))
        for kind, rows in self.kinds(mentions).items():
            weights = self._linked.settings.naming.get(kind) or default_weights()[kind]
            if unknown := weights.keys() - signals.keys():
                raise ModelError(f"the model's naming has the unknown signal {min(unknown)!r}; upgrade corefer")
            odds[rows] = sum(weight * signals[name][rows] for name, weight in weights.items())
        return np.where(self.is_given(mentions, sources), 1, 1 / (1 + np.exp(-odds)))

    def kinds(self, mentions: Ints) -> dict[str, Mask]:
        pronoun = self._m.is_pronoun[mentions] & (self._m.person[mentions] == 3)
        return {PRONOUN: pronoun, OTHER: ~pronoun}

    def is_given(self, mentions: Ints, sources: Ints) -> Mask:
        """The caller's constraints alone join the two."""
        return self._given[mentions] == self._given[sources]

    def signals(self, mentions: Ints, sources: Ints) -> dict[str, np.ndarray]:
        m, path = self._m, self._paths(mentions, sources)
        scored = ~np.isnan(path.direct)
        pronoun, he_or_she = m.is_pronoun[mentions], m.is_he_or_she[mentions]
        neuter = pronoun & (m.gender[mentions] == Gender.NEUTER)
        several = pronoun & ~m.is_singular[mentions] & (m.person[mentions] == 3)
        collective = m.semantic_class[sources] == SemanticClass.ORGANIZATION
        return {
            "constant": np.ones(len(mentions)),
            "scored": scored,
            "direct": np.where(scored, path.direct, 0),
            "weakest_link": path.weakest,
            "path_product": _log_odds(path.product),
            "chain_probability": _log_odds(path.drawn),
            "best_link": self._best_link[mentions],
            "best_rival": self._best_rival[mentions],
            "mean_link": self._mean_link[mentions],
            "source_mean_link": self._mean_link[sources],
            "sentence_distance": np.log1p(np.abs(m.sentence[mentions] - m.sentence[sources])),
            "source_follows": sources > mentions,
            "source_is_name": m.is_name[sources],
            "source_is_subject": m.has_relation("nsubj", "nsubj:pass")[sources],
            "source_is_modifier": m.has_relation("compound", "amod", "appos", "root")[sources],
            "source_is_coordination": m.coordination[sources],
            "is_name": m.is_name[mentions],
            "is_speaker": m.person[mentions] < 3,
            "is_possessive": pronoun & m.possessive[mentions],
            "it": neuter,
            "he_or_she_for_person": he_or_she & m.is_person[sources],
            "wrong_animacy": np.where(m.is_person[sources], neuter, he_or_she),
            "wrong_number": np.where(m.is_plural[sources], m.is_singular[mentions], several & ~collective),
            "same_head": m.head_form[mentions] == m.head_form[sources],
        }

    def _paths(self, mentions: Ints, sources: Ints) -> Paths:
        found = np.empty((len(mentions), len(Paths._fields)), np.float32)
        order = np.argsort(self._chain[mentions], kind="stable")
        chains, starts = np.unique(self._chain[mentions][order], return_index=True)
        bounds = np.searchsorted(self._links.j, np.arange(len(self._m) + 1))
        for chain, rows in zip(chains.tolist(), np.split(order, starts[1:]), strict=False):
            found[rows] = paths(self._members[chain], self._links, bounds, mentions[rows], sources[rows])
        return Paths(*found.T)

    @cached_property
    def _members(self) -> dict[int, Ints]:
        return {int(self._chain[members[0]]): np.array(members) for members in self._linked.chains}

    @cached_property
    def _given(self) -> Ints:
        evidence = self._linked.evidence
        return connect(len(self._m), evidence.i, evidence.j, np.flatnonzero(evidence.fired == MUST_LINK)).chain

    @cached_property
    def _odds(self) -> Floats:
        """Each pair's calibrated log-odds."""
        evidence, settings = self._linked.evidence, self._linked.settings
        slope, intercept, bonus = settings.calibration
        decided = evidence.fired != UNDECIDED
        odds = np.clip(slope * evidence.odds + intercept + np.float32(bonus) * decided, NO_PATH, _MAX_ODDS)
        odds[decided & (evidence.scores(settings) < 0)] = NO_PATH
        odds[evidence.fired == MUST_LINK] = _MAX_ODDS
        return odds

    @cached_property
    def _inside(self) -> Mask:
        evidence = self._linked.evidence
        return self._chain[evidence.i] == self._chain[evidence.j]

    def _best(self, pairs: Mask) -> Floats:
        """For each mention, the highest odds among those of the pairs that have it as anaphor."""
        best = np.full(len(self._m), NO_PATH, np.float32)
        likely = pairs & (self._odds > NO_PATH)
        np.maximum.at(best, self._linked.evidence.j[likely], self._odds[likely])
        return best

    @cached_property
    def _best_link(self) -> Floats:
        return self._best(self._inside)

    @cached_property
    def _best_rival(self) -> Floats:
        return self._best(~self._inside)

    @cached_property
    def _mean_link(self) -> Floats:
        """How well each mention fits its chain: the mean probability of its pairs there, as log-odds."""
        links, count = self._links, len(self._m)
        sides, probabilities = np.concatenate([links.i, links.j]), np.tile(1 / (1 + np.exp(-links.odds)), 2)
        return _log_odds(np.bincount(sides, probabilities, count) / np.maximum(np.bincount(sides, minlength=count), 1))

    @cached_property
    def _links(self) -> Links:
        """An anaphor joins its chain against its best rival and against no link; its links share that by odds."""
        evidence = self._linked.evidence
        pairs = np.flatnonzero(self._inside)
        pairs = pairs[np.argsort(evidence.j[pairs], kind="stable")]
        i, j, odds = evidence.i[pairs].astype(np.int64), evidence.j[pairs].astype(np.int64), self._odds[pairs]
        own, rival = np.exp(self._best_link), np.exp(self._best_rival)
        joins = own / (1 + own + rival)
        weights = np.exp(odds)
        return Links(i, j, odds, (joins[j] * weights / np.bincount(j, weights)[j]).astype(np.float32))


def _log_odds(probabilities: np.ndarray) -> Floats:
    limit = 1 / (1 + np.exp(_MAX_ODDS))
    clipped = np.clip(probabilities, limit, 1 - limit)
    return np.log(clipped / (1 - clipped))
