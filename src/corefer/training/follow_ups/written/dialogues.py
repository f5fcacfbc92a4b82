"""Reads the files of this folder, and varies each chat's history.

An empty line parts two chats. A line that starts with `>` is of an answer, and any other is a question. In a question,
`[words]` stand only in the rewrite, and `{these|those}` are typed one way and rewritten the other.
"""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from corefer.core.messages import Message
from corefer.training.follow_ups.made.chats import Chat, careless, said
from corefer.training.follow_ups.made.topics import Fact
from corefer.training.follow_ups.measure import due_words
from corefer.training.follow_ups.turns import Turn, lot

SOURCE = "written"
_FOR_TUNING = 15  # of each hundred chats
_CARELESS = 0.25
_COMPLETE = 0.3  # how often a question is also asked in full, and how often the subject changes in its place
_CHANGE = re.compile(r"\{([^|]*)\|([^}]*)\}|\[([^]]*)\]")
_INSTRUCTIONS = (
    "You are a helpful assistant.",
    "Answer the user's questions from the context. If you do not know, say so.",
    "You are a friendly support agent. Keep your answers short and polite.",
)


class Exchange(NamedTuple):
    typed: str
    rewrite: str
    answer: str


Dialogue = Sequence[Exchange]


def dialogue_of(text: str) -> Dialogue:
    exchanges = []
    for question, answer in re.findall(r"^([^>\n].*)\n?((?:>.*\n?)*)", text, re.MULTILINE):
        typed, rewrite = _CHANGE.sub(r"\1", question), _CHANGE.sub(r"\2\3", question)
        exchanges.append(Exchange(typed, rewrite, re.sub(r"(?m)^> ?", "", answer).strip()))
    return exchanges


def _dialogues(*, for_tuning: bool) -> list[Dialogue]:
    files = sorted(Path(__file__).parent.glob("*.txt"))
    dialogues = [dialogue_of(text) for file in files for text in file.read_text(encoding="utf-8").split("\n\n")]
    return [dialogue for dialogue in dialogues if (lot(dialogue[0].typed) < _FOR_TUNING) == for_tuning]


def _chat(history: Dialogue, last: Exchange, answered: bool = True) -> Chat:
    return Chat(said([Fact(typed, answer) for typed, _, answer in history], last.typed, answered), last.rewrite)


def _turn(chat: Chat) -> Turn:
    return Turn(f"{SOURCE}/{chat.messages[0].text}#{len(chat.messages)}", tuple(chat.messages), chat.rewrite, SOURCE)


def tuning_turns() -> list[Turn]:
    dialogues = _dialogues(for_tuning=True)
    return [_turn(_chat(own[:place], own[place])) for own in dialogues for place in range(1, len(own))]


def training_turns() -> list[Turn]:
    rng, dialogues = random.Random(0), _dialogues(for_tuning=False)
    chats = (
        chat
        for own in dialogues
        for place in range(1, len(own))
        for chat in _variants(own[:place], own[place], rng.choice(dialogues), rng)
    )
    return list(dict.fromkeys(map(_turn, chats)))


def _variants(history: Dialogue, last: Exchange, other: Dialogue, rng: random.Random) -> Iterator[Chat]:
    """`other` is a chat on another subject."""
    chat, unanswered = _chat(history, last), _chat(history, last, answered=False)
    needs_no_answer = due_words(_turn(unanswered)) == due_words(_turn(chat))
    yield chat
    is_answered = not needs_no_answer or rng.random() < 0.4

    shifted = _chat([*other[: rng.randint(1, 3)], *history], last, is_answered)
    yield careless(shifted) if rng.random() < _CARELESS else shifted

    in_full = [own._replace(typed=own.rewrite) if rng.random() < 0.3 else own for own in history]
    messages, rewrite = _chat(in_full, last, answered=not (needs_no_answer and is_answered))
    instructions = [Message("system", rng.choice(_INSTRUCTIONS))] * (rng.random() < 0.25)
    varied = Chat([*instructions, *messages], rewrite)
    yield careless(varied) if rng.random() < _CARELESS else varied

    if rng.random() < _COMPLETE:
        yield _chat(history, last._replace(typed=last.rewrite), is_answered)
    if rng.random() < _COMPLETE and other[0] != history[0]:
        yield _chat(history, other[0], is_answered)
