"""The learned head, run by onnxruntime: how likely each way to complete a question is."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corefer.analysis.attention import CENTRE, SPREAD, Bytes
from corefer.core.document import Floats
from corefer.core.runtime import Runtime
from corefer.languages.en.follow_ups import JOINERS
from corefer.standalone.features import Features
from corefer.standalone.reading import Reading

BUNDLED = Path(__file__).parent / "bundled"
GRAPH = "head.onnx"
REPLACE, INSERT, FRAME = range(3)  # the kinds of edit
KEEP, UNFOUND = range(2)  # the columns of a choice that come before the candidates
# The form after the joiners: the words go inside the anchor's phrase, as its noun or as a modifier of that.
INSIDE = len(JOINERS)
OUTPUTS = ("edits", "forms", "anchors", "due", "whole")
_BARRED = -1e4


class Scores(NamedTuple):
    """Probabilities. Q counts the question's words, C the candidates and W all words."""

    replace: Floats  # Q × (2 + C): each word is kept, stands for something that was not found, or for a candidate
    insert: Floats  # Q × C, which sum to at most 1: the candidate follows the word
    frame: Floats  # Q × C, likewise: an earlier question is asked again, with the word's phrase in this place
    fragment_start: Floats  # Q
    forms: Floats  # Q × C × (each joiner, then `INSIDE`), as logits
    due: Floats  # W: a rewrite would bring this word in
    dependent: float  # the question needs its history


def compressed(states: Floats) -> Floats:
    """A few of the encoder's dimensions are far larger than the rest."""
    return np.arcsinh(2 * states)


def centred(attention: Bytes) -> Floats:
    return np.divide(np.subtract(attention, CENTRE, dtype=np.float32), SPREAD, dtype=np.float32)


def graph_inputs(states: Floats, attention: Bytes, features: Features) -> dict[str, np.ndarray]:
    """For a batch of one. A first, empty candidate keeps every dimension above zero."""

    def padded(array: np.ndarray, axis: int = 0) -> np.ndarray:
        empty = np.zeros((*array.shape[:axis], 1, *array.shape[axis + 1 :]), array.dtype)
        return np.concatenate([empty, array], axis)

    members = padded(features.members).astype(np.float32)
    edges = padded(features.edges)
    inputs = {
        "states": states,
        "words": np.hstack([features.words, centred(features.salience)]),
        "candidates": padded(features.candidates).astype(np.float32),
        "members": members / np.maximum(members.sum(1, keepdims=True), 1),
        "edges": edges,
        "asked": np.arange(len(states) - len(attention), len(states)),
        "pairs": np.concatenate([padded(features.pairs, 1), centred(attention[:, edges[:, 0]])], axis=2),
        "absent": np.zeros(len(states), np.float32),
    }
    return {name: array[None] for name, array in inputs.items()}


def _softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def _sigmoid(logits: Floats) -> Floats:
    return (1 + np.tanh(logits / 2)) / 2


def scores_of(out: Mapping[str, Floats], features: Features) -> Scores:
    """`out` holds the graph's outputs for one turn."""
    edits = np.where(features.allowed, out["edits"][:, 1:], _BARRED)
    shape = edits.shape[:2]
    no_insertion, unfound, no_frame, dependent = out["whole"]
    insert = _softmax(np.append(edits[..., INSERT], [no_insertion, unfound]))[:-2].reshape(shape)
    frame = _softmax(np.append(edits[..., FRAME], no_frame))[:-1].reshape(shape)
    return Scores(
        replace=_softmax(np.hstack([out["anchors"][:, :2], edits[..., REPLACE]])),
        insert=insert,
        frame=frame,
        fragment_start=_softmax(out["anchors"][:, 2]),
        forms=out["forms"][:, 1:],
        due=_sigmoid(out["due"]),
        dependent=float(_sigmoid(dependent)),
    )


class Head:
    def __init__(self, runtime: Runtime, folder: Path = BUNDLED) -> None:
        self._session = runtime.on_cpu().session(folder / GRAPH)

    def __call__(self, reading: Reading, features: Features) -> Scores:
        outputs = self._session.run(OUTPUTS, graph_inputs(compressed(reading.states), reading.attention, features))
        return scores_of({name: batch[0] for name, batch in zip(OUTPUTS, outputs, strict=True)}, features)
