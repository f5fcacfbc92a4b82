"""The head that chooses a speaker for each utterance without a tag."""

from pathlib import Path

import numpy as np

from corefer.core.document import Ints
from corefer.core.runtime import Runtime
from corefer.linking.attribution.scene import Stage, is_quoted_party
from corefer.linking.attribution.values import TAG_CONFIDENCE, Attribution, by_tags
from corefer.linking.evidence import Evidence, decode
from corefer.linking.settings import Settings
from corefer.mentions.speech.tags import NOBODY
from corefer.mentions.speech.utterances import utterances
from corefer.mentions.table import Mentions

SPEAKER_GRAPH = "speakers.onnx"
_LEAST_CONFIDENCE = 0.3


def chains_without_parties(m: Mentions, evidence: Evidence, settings: Settings) -> Ints:
    """The chains without the *I* and *you* of quotations, through which two speakers easily become one."""
    party = is_quoted_party(m)
    return decode(m, evidence.select(~(party[evidence.i] | party[evidence.j])), settings).chain


class SpeakerHead:
    """It reads trees, types and chains, and no vectors, so it depends on no analyser's weights."""

    def __init__(self, folder: Path, runtime: Runtime) -> None:
        self._session = runtime.on_cpu().session(folder / SPEAKER_GRAPH)

    def __call__(self, m: Mentions, chain: Ints) -> Attribution:
        spoken, tagged = utterances(m), by_tags(m)
        is_open = np.array([not utterance.tags for utterance in spoken], np.bool_)
        if not is_open.any():
            return tagged
        scene = Stage(m, chain, spoken).scene()
        probabilities = self._session.run(None, scene.inputs)[0]
        chosen = np.arange(len(spoken)), probabilities.argmax(1)
        speaker = np.where(probabilities[chosen] >= _LEAST_CONFIDENCE, scene.nearest[chosen], NOBODY)
        confidence = np.where(speaker == NOBODY, 0, np.minimum(probabilities[chosen], TAG_CONFIDENCE))
        return Attribution(np.where(is_open, speaker, tagged.speaker), np.where(is_open, confidence, tagged.confidence))
