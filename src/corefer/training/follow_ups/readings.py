"""The default model's readings of turns, kept on disk, so that a pass resumes and a head is fitted without it."""

import pickle
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from corefer.analysis.neural.description import PAIR_GRAPH
from corefer.core.messages import Message
from corefer.formats.files import replacing
from corefer.model import Model
from corefer.standalone.head import compressed
from corefer.standalone.reading import Reading, read_chat
from corefer.training.neural.checkpoints import code_key, key_of

_STEPS = 32  # of a byte, for each unit of the compressed states
_VALUES = np.sinh(np.arange(256).astype(np.int8) / np.float32(_STEPS)) / 2  # of each byte


class Readings:
    def __init__(self, model: Model, folder: Path) -> None:
        self._model, self._folder = model, folder
        weights = (model.folder / PAIR_GRAPH).read_bytes()
        self.key = key_of([model.fingerprint, weights, code_key("standalone")])  # all else that decides a reading
        folder.mkdir(parents=True, exist_ok=True)

    def path(self, messages: Sequence[Message]) -> Path:
        return self._folder / key_of([self.key, *map(tuple, messages)])

    def _fill(self, messages: Sequence[Message]) -> None:
        path = self.path(messages)
        if not path.exists():
            with replacing(path) as stream:
                pickle.dump(_packed(read_chat(messages, self._model)), stream)

    def __call__(self, messages: Sequence[Message]) -> Reading | None:
        self._fill(messages)
        stored = pickle.loads(self.path(messages).read_bytes())
        return stored and replace(stored, states=_VALUES[stored.states.view(np.uint8)])


def _packed(reading: Reading | None) -> Reading | None:
    if reading is None:
        return None
    levels = np.clip(np.round(compressed(reading.states) * _STEPS), -127, 127)
    return replace(reading, states=levels.astype(np.int8))
