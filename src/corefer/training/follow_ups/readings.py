"""The default model's readings of turns, kept on disk, so that a pass resumes and a head is fitted without it."""

import hashlib
import pickle
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from corefer.core.messages import Message
from corefer.model import Model
from corefer.standalone.head import compressed
from corefer.standalone.reading import Reading, read_chat

_STEPS = 32  # of a byte, for each unit of the compressed states
_VALUES = np.sinh(np.arange(256).astype(np.int8) / np.float32(_STEPS)) / 2  # of each byte


class Readings:
    def __init__(self, model: Model, folder: Path) -> None:
        self._model, self._folder = model, folder
        folder.mkdir(parents=True, exist_ok=True)

    def path(self, messages: Sequence[Message]) -> Path:
        return self._folder / hashlib.sha256(repr([tuple(message) for message in messages]).encode()).hexdigest()[:24]

    def _fill(self, messages: Sequence[Message]) -> None:
        path = self.path(messages)
        if not path.exists():
            unfinished = path.with_suffix(".part")
            unfinished.write_bytes(pickle.dumps(_packed(read_chat(messages, self._model))))
            unfinished.replace(path)

    def __call__(self, messages: Sequence[Message]) -> Reading | None:
        self._fill(messages)
        stored = pickle.loads(self.path(messages).read_bytes())
        return stored and replace(stored, states=_VALUES[stored.states.view(np.uint8)])


def _packed(reading: Reading | None) -> Reading | None:
    if reading is None:
        return None
    levels = np.clip(np.round(compressed(reading.states) * _STEPS), -127, 127)
    return replace(reading, states=levels.astype(np.int8))
