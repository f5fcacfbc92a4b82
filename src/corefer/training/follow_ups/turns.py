"""Questions with their histories and human rewrites, split by dialogue."""

import random
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from corefer.core.messages import Message
from corefer.training.recipes.corpora import json_lines

_TUNING, _REPORTING = range(10), range(10, 32)  # of each hundred dialogues
_LEAST_TELLING = 9  # words that two dialogues must share to be one
_PERSONAL = re.compile(r"\b(?:he|she|his|her|him)\b", re.IGNORECASE)
# Of CANARD's train, whose turns mostly put a name for "he" or "she".
_WITH_PERSONS, _WITH_OTHERS, _UNCHANGED = 800, 5000, 850
_OF_GECOR = 500


class Turn(NamedTuple):
    id: str
    messages: tuple[Message, ...]  # the last is the question
    rewrite: str
    source: str
    grounded: bool = True  # the rewrite's words can be found in the messages

    @property
    def question(self) -> str:
        return self.messages[-1].text

    @property
    def dialogue(self) -> str:
        """CANARD has up to two on each text."""
        return re.sub(r"(_\d)?#.*", "", self.id)


class Splits(NamedTuple):
    training: list[Turn]
    tuning: list[Turn]
    reporting: list[Turn]


def read_turns(data: Path, name: str) -> list[Turn]:
    """`name` is such as `canard/dev`."""
    turns = []
    for record in json_lines(data / f"{name}.jsonl.gz"):
        messages = tuple(Message(message["role"], message["content"]) for message in record["messages"])
        turns.append(Turn(record["id"], messages, record["rewrite"], name, record["grounded"]))
    return turns


def lot(name: str) -> int:
    """From 0 to 99, and the same in every run."""
    return zlib.crc32(name.encode()) % 100


def human_splits(data: Path) -> Splits:
    """Only the dialogues that have answers are left out."""
    answered = read_turns(data, "canard/dev") + read_turns(data, "qrecc/train")
    tuning = [turn for turn in answered if lot(turn.dialogue) in _TUNING]
    reporting = [turn for turn in answered if lot(turn.dialogue) in _REPORTING]
    others = answered + read_turns(data, "canard/train") + read_turns(data, "gecor/train")
    return Splits(_apart_from(tuning + reporting, others), tuning, reporting)


def _apart_from(left_out: Sequence[Turn], turns: Sequence[Turn]) -> list[Turn]:
    """CANARD and QReCC both draw on QuAC, so one dialogue can stand in both."""
    known = {pair for turn in left_out for pair in _successive_questions(turn)}
    barred = {turn.dialogue for turn in left_out}
    barred |= {turn.dialogue for turn in turns if not known.isdisjoint(_successive_questions(turn))}
    return [turn for turn in turns if turn.dialogue not in barred]


def _successive_questions(turn: Turn) -> Iterator[str]:
    asked = [re.findall(r"\w+", message.text.lower()) for message in turn.messages if message.speaker == "user"]
    return (" ".join(first + second) for first, second in pairwise(asked) if len(first + second) >= _LEAST_TELLING)


def worth_reading(turns: Sequence[Turn]) -> list[Turn]:
    """All that have answers, and a sample of the corpora that repeat themselves."""
    rng = random.Random(0)
    followed = [turn for turn in turns if len(turn.messages) > 1]
    unanswered = [turn for turn in followed if turn.source == "canard/train" and turn.grounded]
    changed = [turn for turn in unanswered if turn.rewrite != turn.question]
    samples = [
        ([turn for turn in changed if _PERSONAL.search(turn.question)], _WITH_PERSONS),
        ([turn for turn in changed if not _PERSONAL.search(turn.question)], _WITH_OTHERS),
        ([turn for turn in unanswered if turn.rewrite == turn.question], _UNCHANGED),
        ([turn for turn in followed if turn.source == "gecor/train" and turn.grounded], _OF_GECOR),
    ]
    chosen = [turn for turn in followed if turn.source in ("canard/dev", "qrecc/train")]
    return chosen + [turn for pool, count in samples for turn in rng.sample(pool, min(count, len(pool)))]
