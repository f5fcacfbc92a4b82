"""Utterances whose speaker is known, from a corpus's labels, a tag that is then hidden, or the tags around them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from corefer.core.document import Floats, Ints, Mask
from corefer.linking.attribution.head import chains_without_parties
from corefer.linking.attribution.scene import Stage
from corefer.linking.evidence import Linked
from corefer.mentions.speech.tags import NOBODY
from corefer.mentions.speech.utterances import utterances
from corefer.mentions.table import Mentions

_LABELLED_WEIGHT = 2.0  # an author leaves out a tag only where the speaker is plain, so true cases teach most
_PRONOUN_WEIGHT = 0.5  # of a tag such as *she said*, whose chain may be wrong
_FRAMED_WEIGHT = 0.5
_STRANGER_WEIGHT = 0.2  # of a speaker who is none of the candidates, which a broken chain often explains
_LONGEST_RUN = 12  # utterances between two tags


class Lesson(NamedTuple):
    inputs: dict[str, np.ndarray]
    right: Mask  # utterances × places
    weight: Floats  # of each utterance; 0 where there is nothing to learn


class Script:
    """A text as the model has read it. `labelled` is a record with `clusters` and `quotes` in characters."""

    def __init__(self, linked: Linked, labelled: Mapping[str, Any] | None = None) -> None:
        self._m = m = linked.mentions
        self._chain = chains_without_parties(m, linked.evidence, linked.settings)
        self.utterances = utterances(m)
        self._speaker = np.array([utterance.speaker for utterance in self.utterances], np.int64)
        self._is_tagged = np.array([bool(utterance.tags) for utterance in self.utterances], np.bool_)
        self._framed = self._framed_speakers()
        self._entity = _entities_of_chains(m, self._chain, labelled) if labelled else np.full(len(m), NOBODY)
        self._key = _key_speakers(m, labelled) if labelled else np.full(len(self.utterances), NOBODY)

    def _framed_speakers(self) -> Ints:
        """The chains of those who must speak between two tags, if the turns alternate and that fits both."""
        paragraphs = sorted(self._m.document.paragraph_starts)
        edges = np.searchsorted(paragraphs, [(one.start, one.end - 1) for one in self.utterances], side="right")
        found = np.full(len(self.utterances), NOBODY)
        for first, last in pairwise(np.flatnonzero(self._is_tagged).tolist()):
            speakers = self._speaker[[first, last]]
            is_run = (edges[first + 1 : last + 1, 0] == edges[first:last, 1] + 1).all()
            opener, closer = self._chain[speakers]
            fits = (opener == closer) == ((last - first) % 2 == 0)
            if NOBODY not in speakers and is_run and fits and last - first <= _LONGEST_RUN:
                found[first + 2 : last : 2] = opener
                found[list(range(last - 2, first, -2))] = closer
        return found

    def lesson(self, share_hidden: float, rng: np.random.Generator) -> Lesson:
        hidden = (self._speaker != NOBODY) & (rng.random(len(self._speaker)) < share_hidden)
        scene = Stage(self._m, self._chain, self.utterances, hidden).scene()
        is_labelled = ~self._is_tagged & (self._key != NOBODY)
        chain = np.where(hidden, self._chain[self._speaker], self._framed)
        by_key = self._entity[scene.characters] == self._key[:, None]
        right = np.where(is_labelled[:, None], by_key, scene.characters == chain[:, None]) & (
            scene.characters != NOBODY
        )
        right[:, 0] = ~right.any(1)
        kinds = [is_labelled, hidden & self._m.is_he_or_she[self._speaker], hidden, self._framed != NOBODY]
        weight = np.select(kinds, [_LABELLED_WEIGHT, _PRONOUN_WEIGHT, 1, _FRAMED_WEIGHT])
        weight = np.where(right[:, 0], np.minimum(weight, _STRANGER_WEIGHT), weight)
        return Lesson(scene.inputs, right, weight.astype(np.float32))


def _entities_of_chains(m: Mentions, chain: Ints, labelled: Mapping[str, Any]) -> Ints:
    """For each chain, the key's cluster that has most of its mentions."""
    cluster_at = {(start, end): number for number, spans in enumerate(labelled["clusters"]) for start, end in spans}
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for span, own in zip(m.characters, chain.tolist(), strict=True):
        if span in cluster_at:
            votes[own][cluster_at[span]] += 1
    entities = np.full(len(m), NOBODY)
    entities[list(votes)] = [counts.most_common(1)[0][0] for counts in votes.values()]
    return entities


def _key_speakers(m: Mentions, labelled: Mapping[str, Any]) -> Ints:
    def speaker_at(character: int) -> int:
        found = (speaker for start, end, speaker in labelled["quotes"] if start <= character < end)
        return next((speaker for speaker in found if speaker is not None), NOBODY)

    return np.array([speaker_at(m.document.offsets[one.start + 1][0]) for one in utterances(m)], np.int64)
