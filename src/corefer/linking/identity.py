"""A model's one confidence: the probability that two mentions of a chain are one entity.

One bad link renames a whole chain, so this looks at all that joins the two. It is a logistic model over the signals
below, with weights for each kind of mention. It gives the confidence of an edit, and of a mention's own link.
"""

import json
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from corefer.core.document import Floats, Ints, Mask
from corefer.errors import ModelError
from corefer.linking.decoders import connect
from corefer.linking.evidence import MUST_LINK, Linked
from corefer.linking.paths import NO_PATH, Links, Paths, paths
from corefer.mentions.attributes import Kind, SemanticClass
from corefer.mentions.binding import NOBODY, local_subject

# Of a mention: a third-person pronoun; a common noun whose source is a name; the rest.
KINDS = ("pronoun", "description", "other")
_PRONOUN, _DESCRIPTION, _OTHER = range(len(KINDS))
Weights = Mapping[str, Mapping[str, float]]  # kind -> signal -> weight
_DECISIVE_SHARE = 4.0  # log-odds, beyond which a lack of rivals says no more
_MAX_ODDS = -NO_PATH
_GOOD_FIT = 1.0  # log-odds; a source that fits its chain better still cannot make up for a weak path to it
_SIEVE_BONUS = 1.0  # log-odds, for a pair that a sieve links


@cache
def default_weights() -> Weights:
    """For a model that has none of its own, and the start of every fit."""
    return json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))


def weights_of(kind: str, own: Weights) -> Mapping[str, float]:
    """A description that has no weights of its own counts among the rest."""
    key = "other" if kind == "description" and kind not in own else kind
    return own.get(key) or default_weights()[key]


class Identity:
    def __init__(self, linked: Linked) -> None:
        self._linked, self._m = linked, linked.mentions
        self._chain = linked.partition.chain
        self._pro_forms = linked.mentions.is_pro_form

    def __call__(self, mentions: Ints, sources: Ints) -> Floats:
        signals, kinds, odds = self.signals(mentions, sources), self.kinds(mentions, sources), np.zeros(len(mentions))
        for number, kind in enumerate(KINDS):
            weights = weights_of(kind, self._linked.settings.confidence)
            if unknown := weights.keys() - signals.keys():
                raise ModelError(f"the model's confidence has the unknown signal {min(unknown)!r}; upgrade corefer")
            rows = kinds == number
            odds[rows] = sum(weight * signals[name][rows] for name, weight in weights.items())
        return np.where(self.is_given(mentions, sources), 1, 1 / (1 + np.exp(-odds)))

    @cached_property
    def of_links(self) -> Floats:
        """For each mention, the confidence of its support; 1 for one that has none."""
        confidences = np.ones(len(self._m), np.float32)
        mentions, others = self._linked.supported
        confidences[mentions] = self(mentions, others)
        return confidences

    def kinds(self, mentions: Ints, sources: Ints) -> Ints:
        """Places in `KINDS`."""
        m = self._m
        is_pronoun = self._pro_forms[mentions] & (m.person[mentions] == 3)
        is_description = (m.kind[mentions] == Kind.NOMINAL) & m.is_name[sources]
        return np.where(is_pronoun, _PRONOUN, np.where(is_description, _DESCRIPTION, _OTHER))

    def is_given(self, mentions: Ints, sources: Ints) -> Mask:
        """The caller's constraints alone join the two."""
        return self.given_chain[mentions] == self.given_chain[sources]

    def signals(self, mentions: Ints, sources: Ints) -> dict[str, np.ndarray]:
        m, path = self._m, self._paths(mentions, sources)
        scored = ~np.isnan(path.direct)
        pronoun, he_or_she = m.is_pronoun[mentions], m.is_he_or_she[mentions]
        several = pronoun & ~m.is_singular[mentions] & (m.person[mentions] == 3)
        collective = m.semantic_class[sources] == SemanticClass.ORGANIZATION
        linked_odds = np.clip(m.linked_odds[mentions], -_MAX_ODDS, _MAX_ODDS)
        return {
            "constant": np.ones(len(mentions)),
            "scored": scored,
            "direct": np.where(scored, path.direct, 0),
            "weakest_link": path.weakest,
            "path_product": _log_odds(path.product),
            "chain_share": self._chain_share[mentions],
            "source_mean_link": np.minimum(self._mean_link[sources], _GOOD_FIT),
            "he_or_she_for_person": he_or_she & m.is_person[sources],
            "wrong_number": np.where(m.is_plural[sources], m.is_singular[mentions], several & ~collective),
            "owner_is_subject": self._subject_over_owned[mentions] == m.root[sources],
            "is_name": m.is_name[mentions],
            "is_speaker": m.person[mentions] < 3,
            "linked_odds": np.where(self._pro_forms[mentions], 0, linked_odds),  # for a pronoun, its pairs say more
            "same_head": m.head_form[mentions] == m.head_form[sources],
        }

    def _paths(self, mentions: Ints, sources: Ints) -> Paths:
        found = np.empty((len(mentions), len(Paths._fields)), np.float32)
        order = np.argsort(self._chain[mentions], kind="stable")
        chains, starts = np.unique(self._chain[mentions][order], return_index=True)
        for chain, rows in zip(chains.tolist(), np.split(order, starts[1:]), strict=False):
            found[rows] = paths(self._members[chain], self._links, mentions[rows], sources[rows])
        return Paths(*found.T)

    @cached_property
    def _subject_over_owned(self) -> Ints:
        """For a possessive pronoun on an object, the word that is its verb's subject: *Acme cut its forecast*."""
        m, subjects = self._m, np.full(len(self._m), NOBODY)
        owners = np.flatnonzero(m.is_pronoun & m.possessive & (m.governor >= 0))
        subjects[owners] = [local_subject(m.document, m.language, owned) for owned in m.governor[owners].tolist()]
        return subjects

    @cached_property
    def _members(self) -> dict[int, Ints]:
        return {int(self._chain[members[0]]): np.array(members) for members in self._linked.chains}

    @cached_property
    def given_chain(self) -> Ints:
        """Each mention's chain, by the caller's constraints alone."""
        evidence = self._linked.evidence
        return connect(len(self._m), evidence.i, evidence.j, np.flatnonzero(evidence.fired == MUST_LINK)).chain

    @cached_property
    def _links(self) -> Links:
        evidence = self._linked.evidence
        pairs = np.flatnonzero(self._chain[evidence.i] == self._chain[evidence.j])
        pairs = pairs[np.argsort(evidence.j[pairs], kind="stable")]
        odds = np.clip(evidence.odds[pairs] + _SIEVE_BONUS * evidence.ruled_in[pairs], NO_PATH, _MAX_ODDS)
        odds[evidence.ruled_out[pairs]] = NO_PATH
        odds[evidence.fired[pairs] == MUST_LINK] = _MAX_ODDS
        i, j = evidence.i[pairs].astype(np.int64), evidence.j[pairs].astype(np.int64)
        return Links(i, j, odds.astype(np.float32), np.searchsorted(j, np.arange(len(self._m) + 1)).tolist())

    @cached_property
    def _chain_share(self) -> Floats:
        """How much of each anaphor's odds its own chain has, against the other chains', as log-odds."""
        evidence, count = self._linked.evidence, len(self._m)
        allowed = ~evidence.ruled_out
        i, j = evidence.i[allowed], evidence.j[allowed]
        weights = np.exp(np.clip(evidence.odds[allowed], NO_PATH, _MAX_ODDS), dtype=np.float64)
        own, total = np.bincount(j, weights * (self._chain[i] == self._chain[j]), count), np.bincount(j, weights, count)
        return np.clip(_log_odds(own / np.where(total > 0, total, 1)), -_DECISIVE_SHARE, _DECISIVE_SHARE)

    @cached_property
    def _mean_link(self) -> Floats:
        """How well each mention fits its chain: the mean probability of its pairs there, as log-odds."""
        links, count = self._links, len(self._m)
        sides, probabilities = np.concatenate([links.i, links.j]), np.tile(1 / (1 + np.exp(-links.odds)), 2)
        return _log_odds(np.bincount(sides, probabilities, count) / np.maximum(np.bincount(sides, minlength=count), 1))


def _log_odds(probabilities: np.ndarray) -> Floats:
    limit = 1 / (1 + np.exp(_MAX_ODDS))
    clipped = np.clip(probabilities, limit, 1 - limit)
    return np.log(clipped / (1 - clipped))
