"""Mention boundaries from the network's scores for each head word."""

import numpy as np

from corefer.core.document import Floats, Ints

REACH = 48  # offsets beyond this share one learned bias


def offset_classes(length: int) -> Ints:
    """For each word (row) and each word that it may point to (column), the index of their offset."""
    places = np.arange(length)
    return np.clip(places[None, :] - places[:, None], -REACH, REACH) + REACH


def best_spans(starts: Floats, ends: Floats, heads: Ints, sentence: Ints) -> tuple[Ints, Ints]:
    """The best first and last word around each head and inside its sentence, as a half-open span."""
    places = np.arange(len(sentence))
    inside = sentence[heads, None] == sentence[None, :]
    first = np.where(inside & (places <= heads[:, None]), starts[heads], -np.inf).argmax(1)
    last = np.where(inside & (places >= heads[:, None]), ends[heads], -np.inf).argmax(1)
    return first, last + 1
