"""Checks on what a caller hands in: spans, speakers, words and turns."""

import operator
from collections.abc import Iterable, Sequence
from itertools import accumulate

from corefer.core.document import Document, Span
from corefer.core.messages import read_message
from corefer.errors import InputError

Turn = tuple[int, int, str]
MAX_CHARACTERS = 20_000_000


def check_length(length: int) -> None:
    if length > MAX_CHARACTERS:
        raise InputError(f"the text is over the limit of {MAX_CHARACTERS:,} characters; split it")


def checked_span(span: object, length: int, what: str) -> Span:
    try:
        start, end = map(operator.index, span)  # type: ignore[call-overload]
    except (TypeError, ValueError):
        raise InputError(f"{what}: {span!r} is not a pair of whole numbers [start, end]") from None
    if not 0 <= start <= end <= length:
        raise InputError(f"{what}: [{start}, {end}] does not lie within 0 to {length}")
    return start, end


def checked_turns(speakers: Sequence[Turn], length: int) -> list[Turn]:
    turns = []
    for turn in speakers if isinstance(speakers, Sequence) else [speakers]:
        if not isinstance(turn, Sequence) or len(turn) != 3 or not isinstance(turn[2], str):
            raise InputError(f"speakers: {turn!r} is not [start, end, name]")
        turns.append((*checked_span(turn[:2], length, "speakers"), turn[2]))
    return turns


def words_document(sentences: Sequence[Sequence[str]], speakers: Sequence[Sequence[str]] | None = None) -> Document:
    def rows_of_strings(rows: object) -> bool:
        return isinstance(rows, list | tuple) and all(
            isinstance(row, list | tuple) and all(isinstance(item, str) for item in row) for row in rows
        )

    if not rows_of_strings(sentences):
        raise InputError("sentences must be a list of lists of strings")
    lengths = [len(sentence) for sentence in sentences]
    if speakers and not (rows_of_strings(speakers) and [len(row) for row in speakers] == lengths):
        raise InputError("speakers must be lists of strings with the shape of sentences: one name for each word")
    names = ["" if name in ("-", "_") else name for row in speakers or () for name in row]
    starts = sorted(set(accumulate(lengths, initial=0)))[:-1]
    return Document(
        [word for row in sentences for word in row], sentence_starts=starts, speakers=names if any(names) else ()
    )


def joined_turns(turns: Iterable[object]) -> tuple[str, list[Turn]]:
    texts, spans, start = [], [], 0
    for number, turn in enumerate(turns, 1):
        speaker, text = read_message(turn, f"turn {number}")
        texts.append(text)
        spans.append((start, start + len(text), speaker))
        start += len(text) + 1
    return "\n".join(texts), spans
