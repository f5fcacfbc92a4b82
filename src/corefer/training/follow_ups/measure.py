"""How many of the words that a human rewrite takes from the history a system's rewrite brings in."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from corefer.languages.en.follow_ups import FUNCTION_WORDS
from corefer.training.follow_ups.turns import Turn


class Measure(NamedTuple):
    """In percent, over all turns together."""

    f1: float
    precision: float
    recall: float


def content_words(text: str) -> set[str]:
    words = re.findall(r"[^\W_]{2,}", text.lower())
    return {word.removesuffix("s") for word in words if word not in FUNCTION_WORDS}


def due_words(turn: Turn) -> set[str]:
    history = content_words(" ".join(message.text for message in turn.messages[:-1]))
    return content_words(turn.rewrite) & history - content_words(turn.question)


def measure(turns: Sequence[Turn], rewrites: Sequence[str]) -> Measure:
    right = added = due = 0
    for turn, rewrite in zip(turns, rewrites, strict=True):
        wanted, brought = due_words(turn), content_words(rewrite) - content_words(turn.question)
        right, added, due = right + len(wanted & brought), added + len(brought), due + len(wanted)
    return Measure(200 * right / max(added + due, 1), 100 * right / max(added, 1), 100 * right / max(due, 1))
