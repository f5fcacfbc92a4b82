"""One pass of the default model over an excerpt: the encoder's own output, the trees, the mentions and their links."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from corefer.analysis.attention import Bytes, as_bytes
from corefer.analysis.neural.analyser import NeuralAnalyser
from corefer.analysis.neural.frozen import Encoded, Encoder, Targets
from corefer.analysis.neural.windows import Window
from corefer.core.document import Document, Floats, Ints
from corefer.core.messages import Message
from corefer.linking.evidence import decode, weigh
from corefer.mentions.table import find_mentions
from corefer.model import Model
from corefer.standalone.excerpt import MOST_CHARACTERS, Excerpt, excerpt_of

_SHARES = (1.0, 0.6, 0.3, 0.1)  # of the history's usual words, tried until they fit one window
_LONGEST_QUESTION = 150  # words
_LAYERS = 2  # the last of those whose states the encoder gives


@dataclass(frozen=True)
class Links:
    """The resolver's mentions, and its pairs of one in the question with an earlier one."""

    spans: Ints  # mentions × (start, end, head)
    attributes: Ints  # mentions × (kind, number, gender, semantic class)
    chain: Ints
    pairs: Ints  # pairs × (earlier, later)
    odds: Floats


@dataclass(frozen=True)
class Reading:
    excerpt: Excerpt
    document: Document  # with tags and trees
    links: Links
    states: Floats  # words × width
    attention: Bytes  # the question's words × all words × (each head's weight from the first to the second, and back)


class _TooLong(Exception):
    """The excerpt needs more than one window."""


class _Watched:
    """An encoder that keeps what it gave. Each reading has its own."""

    def __init__(self, length: int) -> None:
        self._length = length

    def around(self, encoder: Encoder) -> "_Watched":
        self._encoder, self.spec = encoder, encoder.spec
        self.tokenizer: Any = encoder.tokenizer
        return self

    def __call__(self, window: Window, targets: Targets) -> Encoded:
        if window.end < self._length:
            raise _TooLong
        self.window, self.encoded = window, self._encoder(window, targets)
        return self.encoded


def read_chat(messages: Sequence[Message], model: Model) -> Reading | None:
    """`model` is the default one. None if the question has no words, or too many to be read whole."""
    if len(messages[-1].text) > MOST_CHARACTERS:
        return None
    for share in _SHARES:
        excerpt = excerpt_of(messages, model.language, share)
        if not 0 < len(excerpt.question) <= _LONGEST_QUESTION:
            break
        try:
            return _read(excerpt, model)
        except _TooLong:
            continue
    return None


def _read(excerpt: Excerpt, model: Model) -> Reading:
    assert isinstance(model.analyser, NeuralAnalyser)
    watched = _Watched(len(excerpt.words))
    analysis = model.analyser.with_encoder(watched.around)(excerpt.document(model.language))
    mentions = find_mentions(analysis, model.language)
    evidence = weigh(mentions, model.settings, model.classifier, model.sieves)
    asked = (mentions.start[evidence.j] >= excerpt.question.start) & ~evidence.ruled_out
    links = Links(
        spans=np.column_stack([mentions.start, mentions.end, mentions.head]),
        attributes=np.column_stack([mentions.kind, mentions.number, mentions.gender, mentions.semantic_class]),
        chain=decode(mentions, evidence, model.settings).chain,
        pairs=np.column_stack([evidence.i[asked], evidence.j[asked]]).astype(np.int64),
        odds=evidence.odds[asked],
    )
    layers, window = watched.encoded.layers, watched.window
    assert layers is not None
    states = watched.encoded.states[:, -_LAYERS * layers.states[0].shape[1] :]
    attention = _attention(layers.attention, window, excerpt.question)
    return Reading(excerpt, analysis.document, links, states, attention)


def _attention(layers: Sequence[Floats], window: Window, question: range) -> Bytes:
    """From each word's first token to all the tokens of the other."""
    first, end = window.first_pieces, window.last_pieces[-1] + 1
    asked = first[question.start :]
    back = [np.add.reduceat(layer[:, asked, :end], first, axis=2).transpose(1, 2, 0) for layer in layers]
    forth = [np.add.reduceat(layer[:, first, asked[0] : end], asked - asked[0], axis=2).T for layer in layers]
    return as_bytes(np.concatenate(back + forth, axis=2))
