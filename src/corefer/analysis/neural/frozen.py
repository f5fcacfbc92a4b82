"""What a model knows of its frozen encoder, and what that gives for each window. Needs no torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from tokenizers import Tokenizer

from corefer.analysis.attention import Attention
from corefer.analysis.neural.windows import Window
from corefer.core.document import Document, Ints
from corefer.core.runtime import Runtime
from corefer.errors import require
from corefer.languages.language import Language

FROZEN_WINDOW = 512  # pieces
_LONGEST_NAME = 3  # words


@dataclass(frozen=True)
class EncoderSpec:
    name: str  # on the model hub, or a folder
    fingerprint: str  # the SHA-256 of its weights
    state_layers: Sequence[int]  # whose outputs the heads read, counted from 1; no later layer is loaded
    attention_layers: Sequence[int]


class Encoded(NamedTuple):
    states: np.ndarray  # the window's own words × the `state_layers` side by side
    attention: Attention  # words count from the window's start


class Targets(NamedTuple):
    """The words whose attention is kept, counted from the window's context."""

    words: Ints
    name_starts: Ints  # attention to any word of a name counts for its last


class Encoder(Protocol):
    spec: EncoderSpec
    tokenizer: Tokenizer

    def __call__(self, window: Window, targets: Targets) -> Encoded: ...


def load_encoder(spec: EncoderSpec, runtime: Runtime) -> Encoder:
    for package in ("torch", "transformers"):
        require(package, "large")
    from corefer.analysis.neural.transformer import Transformer

    return Transformer(spec, runtime)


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
