"""What a frozen encoder says of a window's words: their states, and the attention between them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from corefer.analysis.attention import REACH, Attention, as_bytes, pair_codes
from corefer.analysis.neural.windows import Window
from corefer.core.document import Document, Ints
from corefer.core.runtime import Runtime
from corefer.encoders.encoder import GraphEncoder, Layers
from corefer.encoders.spec import EncoderSpec
from corefer.languages.language import Language

FROZEN_WINDOW = 512  # tokens
_LONGEST_NAME = 3  # words


class Encoded(NamedTuple):
    states: np.ndarray  # the window's own words × the `state_layers` side by side
    # Among some of the targets, so that only likely mentions are paid for. Words count from the window's start.
    attention: Callable[[Ints], Attention]
    layers: Layers | None = None  # all that the encoder gave, token by token; a cache does not keep it


class Targets(NamedTuple):
    """The words whose attention can be asked for, counted from the window's context."""

    words: Ints
    name_starts: Ints  # attention to any word of a name counts for its last

    def places(self, window: Window) -> Ints:
        """Counted from the window's start."""
        return self.words + window.context - window.start


class Encoder(Protocol):
    spec: EncoderSpec
    tokenizer: Any

    def __call__(self, window: Window, targets: Targets) -> Encoded: ...


class WordEncoder:
    def __init__(self, spec: EncoderSpec, runtime: Runtime, model_folder: Path | None = None) -> None:
        self._graph = GraphEncoder(spec, runtime, model_folder)
        self.spec, self.tokenizer = spec, self._graph.tokenizer

    def __call__(self, window: Window, targets: Targets) -> Encoded:
        layers = self._graph(window.inputs["pieces"])
        first, last = window.inputs["first"], window.inputs["last"]
        states = np.concatenate([(layer[first] + layer[last]) / 2 for layer in layers.states], axis=1)
        return Encoded(states, partial(_attention, layers, window, targets), layers)


def _attention(layers: Layers, window: Window, targets: Targets, words: Ints) -> Attention:
    """From each word's first token to all the tokens of the other."""
    wanted = np.isin(targets.places(window), words)
    targets = Targets(targets.words[wanted], targets.name_starts[wanted])
    places = targets.places(window)
    distance = places[:, None] - places[None, :]
    later, earlier = np.nonzero((places[:, None] >= 0) & (distance > 0) & (distance <= REACH))
    codes = pair_codes(places[earlier], places[later])
    order = np.argsort(codes)
    source = np.concatenate([later[order], earlier[order]])
    target = np.concatenate([earlier[order], later[order]])

    first_tokens = window.first_pieces[targets.name_starts][target]
    lengths = window.last_pieces[targets.words][target] - first_tokens + 1
    cells = window.first_pieces[targets.words][source] * len(window.inputs["pieces"]) + first_tokens
    by_head = [layer.reshape(len(layer), -1) for layer in layers.attention]

    def weights_at(cells: Ints) -> np.ndarray:
        return np.concatenate([layer.take(cells, axis=1) for layer in by_head]).T

    weights = np.ascontiguousarray(weights_at(cells))
    for step in range(1, int(lengths.max(initial=0))):
        longer = np.flatnonzero(lengths > step)
        weights[longer] += weights_at(cells[longer] + step)
    back, forth = np.split(as_bytes(weights), 2)
    return Attention(codes[order], np.concatenate([back, forth], axis=1))


def targets_of(document: Document, language: Language, window: Window) -> Targets:
    """Every word that might head a mention."""
    read = slice(window.context, window.end)
    words, lower = document.words[read], document.lower[read]
    never = language.words.definite | language.words.prepositions | language.words.possessive_markers
    kept = [
        word
        for word, form in enumerate(lower)
        if form in language.pronouns or (form not in never and (form[:1].isalnum() or form == "&"))
    ]
    capital = [word[:1].isupper() and form not in language.pronouns for word, form in zip(words, lower, strict=True)]
    starts = list(range(len(words)))
    for word in range(1, len(words)):
        if capital[word] and capital[word - 1]:
            starts[word] = max(starts[word - 1], word - _LONGEST_NAME + 1)
    return Targets(np.array(kept, np.int64), np.array(starts, np.int64)[kept])
