"""Each utterance's speaker, as far as a tag tells it."""

from typing import NamedTuple

import numpy as np

from corefer.core.document import Floats, Ints
from corefer.mentions.speech.tags import NOBODY
from corefer.mentions.speech.utterances import utterances
from corefer.mentions.table import Mentions

TAG_CONFIDENCE = 0.97  # about how often a tag's subject is the speaker in LitBank


class Attribution(NamedTuple):
    """A value for each utterance."""

    speaker: Ints  # a mention, or `NOBODY`
    confidence: Floats


def by_tags(m: Mentions) -> Attribution:
    speaker = np.array([utterance.speaker for utterance in utterances(m)], np.int64)
    return Attribution(speaker, np.where(speaker == NOBODY, 0, TAG_CONFIDENCE).astype(np.float32))
