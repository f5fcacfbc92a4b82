"""The bounded part of a chat that is read: its opening, its last messages and the question, long ones cut."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from corefer.core.document import Document
from corefer.core.messages import INSTRUCTING, Message
from corefer.languages.language import Language
from corefer.standalone.blocks import Block, Kind, Word, read_blocks
from corefer.text.lookalikes import is_identifier, verbatim_words
from corefer.text.sentences import likely_sentence_starts

RECENT_MESSAGES = 6
_OPENING_WITHIN = 4  # messages: the asker's first may follow those of the system
MOST_CHARACTERS = 8000  # of one message
# In words.
_EARLIER_QUESTION, _LAST_ANSWER, _EARLIER_ANSWER = 32, 100, 26
_LEAST_PART = 8  # of a sentence that is cut


class Role(IntEnum):
    ASKER = 0  # whoever wrote the last message
    OTHER = 1
    SYSTEM = 2


class Passage(NamedTuple):
    """What is read of one block. `start` and `end` count the excerpt's words."""

    start: int
    end: int
    message: int
    role: Role
    kind: Kind
    depth: int
    series: str
    number: int  # its place in the series, from 1; 0 outside any
    out_of: int  # the length of the series
    label: range


@dataclass(frozen=True)
class Excerpt:
    words: Sequence[Word]
    passages: Sequence[Passage]
    question: range  # its words, which are the last

    @cached_property
    def passage_of(self) -> list[Passage]:
        return [passage for passage in self.passages for _ in range(passage.start, passage.end)]

    def document(self, language: Language) -> Document:
        """Its text is the words alone, so that no label of a role can be copied."""
        starts = [passage.start for passage in self.passages]
        gaps = [" " * (word.spaced or index in starts) for index, word in enumerate(self.words)]
        spelled = [gap + word.text for gap, word in zip(gaps, self.words, strict=True)]
        ends = accumulate(map(len, spelled))
        code = frozenset(index for index, word in enumerate(self.words) if word.code)
        plain = Document(
            [word.text for word in self.words],
            text="".join(spelled),
            offsets=[(end - len(word.text), end) for word, end in zip(self.words, ends, strict=True)],
            paragraph_starts=starts,
            speakers=["user" if passage.role == Role.ASKER else "assistant" for passage in self.passage_of],
            raw=True,
            code=code,
        )
        unnamed = {index for index in code if not is_identifier(plain.words[index], language)}
        return replace(plain, verbatim=verbatim_words(plain, language) | unnamed)


def chosen_messages(messages: Sequence[Message]) -> list[int]:
    """The first, the last few that hold any text, and the asker's first and last, which tools may have pushed out."""
    last = len(messages) - 1
    nearby = range(max(last - 4 * RECENT_MESSAGES, 0), last)
    recent = [index for index in nearby if messages[index].text.strip()][-RECENT_MESSAGES:]
    opening = range(min(_OPENING_WITHIN, last))
    asked = [index for index in opening if messages[index].speaker == messages[last].speaker]
    asked_last = [index for index in nearby if messages[index].speaker == messages[last].speaker]
    return sorted({*opening[:1], *asked[:1], *asked_last[-1:], *recent})


def excerpt_of(messages: Sequence[Message], language: Language, share: float = 1.0) -> Excerpt:
    """`share` scales the number of words that are read of each earlier message."""
    last = len(messages) - 1
    history = chosen_messages(messages)
    roles = {index: _role(messages[index], messages[last]) for index in [*history, last]}
    last_answer = max((index for index in history if roles[index] == Role.OTHER), default=None)
    words: list[Word] = []
    passages: list[Passage] = []
    for index, role in roles.items():
        blocks = read_blocks(messages[index].text[:MOST_CHARACTERS], language)
        allowed = _LAST_ANSWER if index == last_answer else _EARLIER_QUESTION if role == Role.ASKER else _EARLIER_ANSWER
        whole = (_Part(Block(block.words, block.kind)) for block in blocks)
        parts = whole if index == last else _gist(blocks, round(share * allowed), role)
        for block, number, count in parts:
            start, label = len(words), block.label
            words += block.words
            label = range(start + label.start, start + label.stop)
            place = (start, len(words), index, role)
            passages.append(Passage(*place, block.kind, block.depth, block.series, number, count, label))
    asked = [passage.start for passage in passages if passage.message == last]
    return Excerpt(words, passages, range(min(asked, default=len(words)), len(words)))


def _role(message: Message, last: Message) -> Role:
    if message.speaker == last.speaker:
        return Role.ASKER
    return Role.SYSTEM if message.speaker.lower() in INSTRUCTING else Role.OTHER


class _Part(NamedTuple):
    block: Block
    number: int = 0
    out_of: int = 0


class _Stretch(NamedTuple):
    rank: tuple[int, int]  # the lowest are read first
    block: int
    words: range


def _gist(blocks: Sequence[Block], allowed: int, role: Role) -> Iterator[_Part]:
    kept: dict[int, set[int]] = {}
    for _, index, words in sorted(_stretches(blocks, role), key=lambda stretch: stretch.rank):
        new = [word for word in words if word not in kept.get(index, ())]
        if new and allowed >= min(len(new), _LEAST_PART):
            kept.setdefault(index, set()).update(new[:allowed])
            allowed -= len(new[:allowed])
    counts, numbers = Counter(block.series for block in blocks), Counter[str]()
    for index, block in enumerate(blocks):
        numbers[block.series] += 1
        if index in kept:
            cut = block._replace(words=[block.words[word] for word in sorted(kept[index])])
            yield _Part(cut, numbers[block.series], counts[block.series]) if block.series else _Part(cut)


def _stretches(blocks: Sequence[Block], role: Role) -> Iterator[_Stretch]:
    """What names a thing comes first, then the opening sentence, then the rest in order."""
    prose = [index for index, block in enumerate(blocks) if block.kind == Kind.PROSE]
    for index, block in enumerate(blocks):
        if (block.series and not block.depth) or block.kind in (Kind.CODE, Kind.HEADING):
            yield _Stretch((0, 0), index, range(block.label.stop))
        elif block.series:
            yield _Stretch((4, 0), index, range(block.label.stop))
        starts = likely_sentence_starts([word.text for word in block.words])
        for number, (start, end) in enumerate(pairwise([*starts, len(block.words)])):
            opens = number == 0 and index in prose[:1]
            closes = role == Role.ASKER and end == len(block.words) and index in prose[-1:]
            stands_out = any(word.code or word.bold for word in block.words[start:end]) and not block.series
            rank = 1 if closes else 2 if opens else 3 if stands_out else 5 + block.depth
            yield _Stretch((rank, number * (rank > 3)), index, range(start, end))
