"""The head that chooses a speaker for each utterance whose tag, if it has one, names nobody."""

from pathlib import Path

import numpy as np

from corefer.core.document import Floats, Ints, Mask
from corefer.core.runtime import Runtime
from corefer.linking.attribution.scene import Scene, Stage, is_quoted_party, shown_genders
from corefer.linking.attribution.values import TAG_CONFIDENCE, Attribution, by_tags
from corefer.linking.evidence import Evidence, decode
from corefer.linking.settings import Settings
from corefer.mentions.attributes import Gender
from corefer.mentions.speech.tags import NOBODY
from corefer.mentions.speech.utterances import utterances
from corefer.mentions.table import Mentions

SPEAKER_GRAPH = "speakers.onnx"
_LEAST_CONFIDENCE = 0.3
_LEAST_TO_MOVE = 0.5  # the confidence with which the head overrules the classifier on a tag's pronoun
_SHARES = 2  # of such tags, which are hidden in turn, so that the others still show who is talking
_OWN_CHAIN = 3  # what the classifier's choice multiplies the head's odds by
_NAMED = 10  # the same for a chain with a name; one without is mostly a piece of a character's
_CLEAR_MAJORITY = 2


def chains_without_parties(m: Mentions, evidence: Evidence, settings: Settings) -> Ints:
    """The chains without the *I* and *you* of quotations, through which two speakers easily become one."""
    party = is_quoted_party(m)
    return decode(m, evidence.select(~(party[evidence.i] | party[evidence.j])), settings).chain


class SpeakerHead:
    """It reads trees, types and chains, and no vectors, so it depends on no analyser's weights."""

    def __init__(self, folder: Path, runtime: Runtime) -> None:
        self._session = runtime.on_cpu().session(folder / SPEAKER_GRAPH)

    def __call__(self, m: Mentions, chain: Ints) -> Attribution:
        (speaker, confidence), chain = by_tags(m), chain.copy()
        by_pronoun = np.flatnonzero((speaker != NOBODY) & m.is_he_or_she[speaker])
        for share in range(min(_SHARES, len(by_pronoun))):
            hidden = by_pronoun[share::_SHARES]
            pronouns = speaker[hidden]
            speaker[hidden], confidence[hidden] = self._of_pronouns(m, chain, hidden, pronouns)
            chain[pronouns] = chain[speaker[hidden]]
        if (is_open := speaker == NOBODY).any():
            speaker[is_open], confidence[is_open] = self._of_untold(m, chain, is_open)
        return Attribution(speaker, confidence)

    def _of_untold(self, m: Mentions, chain: Ints, is_open: Mask) -> Attribution:
        spoken = [one._replace(tags=[]) if one.speaker == NOBODY else one for one in utterances(m)]
        scene = Stage(m, chain, spoken).scene()
        speaker, confidence = _likeliest(scene.nearest[is_open], self._probabilities(scene)[is_open])
        is_found = (speaker != NOBODY) & (confidence >= _LEAST_CONFIDENCE)
        return Attribution(np.where(is_found, speaker, NOBODY), np.where(is_found, confidence, 0))

    def _of_pronouns(self, m: Mentions, chain: Ints, hidden: Ints, pronouns: Ints) -> Attribution:
        """Who *he* is, in *he said*. The classifier sees a few sentences, and the head sees whose turn it is."""
        spoken = utterances(m)
        scene = Stage(m, chain, spoken, np.isin(np.arange(len(spoken)), hidden)).scene()
        characters = scene.characters[hidden]
        is_own = characters == chain[pronouns, None]
        is_other = ~is_own & (characters != NOBODY)
        gender = _genders(m, chain)[characters]
        scene.allowed[hidden] &= ~is_other | (gender == m.gender[pronouns, None]) | (gender == Gender.UNKNOWN)

        is_named = np.isin(characters, chain[m.is_name])
        is_own[:, 0] = ~is_own.any(1)  # nobody's place stands for a chain that the tag alone shows
        odds = self._probabilities(scene)[hidden] * np.where(is_own, _OWN_CHAIN, 1) * np.where(is_named, _NAMED, 1)
        probabilities = odds / odds.sum(1, keepdims=True)
        other, confidence = _likeliest(np.where(is_other, scene.nearest[hidden], NOBODY), probabilities)
        moves = (other != NOBODY) & (confidence >= _LEAST_TO_MOVE)
        staying = np.minimum((probabilities * ~is_other).sum(1), TAG_CONFIDENCE)
        return Attribution(np.where(moves, other, pronouns), np.where(moves, confidence, staying))

    def _probabilities(self, scene: Scene) -> Floats:
        return self._session.run(None, scene.inputs)[0]


def _likeliest(mentions: Ints, probabilities: Floats) -> Attribution:
    chosen = np.arange(len(mentions)), probabilities.argmax(1)
    return Attribution(mentions[chosen], np.minimum(probabilities[chosen], TAG_CONFIDENCE))


def _genders(m: Mentions, chain: Ints) -> Ints:
    """By chain: the one that most of its mentions show."""
    masculine, feminine = (np.bincount(chain[shows], minlength=len(m)) for shows in shown_genders(m))
    leads = [masculine > _CLEAR_MAJORITY * feminine, feminine > _CLEAR_MAJORITY * masculine]
    return np.select(leads, [Gender.MASCULINE, Gender.FEMININE], Gender.UNKNOWN)
