"""Where sentences seem to start."""

from collections.abc import Sequence

STOPS = frozenset(".!?…।॥。！？؟۔։።")
CLOSERS = frozenset("\"”’')]»」』）") | {"''"}


def likely_sentence_starts(words: Sequence[str]) -> list[int]:
    """Words after a full stop and its closing marks: a guess that needs no model."""
    starts, stopped = [], True
    for index, word in enumerate(words):
        if stopped and (word not in CLOSERS or not index):
            starts.append(index)
            stopped = False
        stopped = stopped or word[-1:] in STOPS and not word[:1].isalpha()
    return starts
