"""The plain values of a result. None of them holds on to the result itself."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from corefer.core.document import Span


@dataclass(frozen=True, slots=True)
class Mention:
    """`text[start:end]` of the input. An attribute that is not known is ""."""

    start: int
    end: int
    text: str
    confidence: float  # the probability that the link which ties it to its cluster is right
    head: Span = field(repr=False)  # characters of the head word
    words: Span = field(repr=False)  # the same span in words, end excluded
    kind: str = field(repr=False)  # pronoun, name, nominal or event
    number: str = field(repr=False)
    gender: str = field(repr=False)
    person: int = field(repr=False)
    semantic_class: str = field(repr=False)
    speaker: str = field(repr=False)
    reason: str = field(repr=False)  # that link, in words
    index: int = field(repr=False, compare=False)  # its row in the table of mentions

    @property
    def span(self) -> Span:
        return self.start, self.end

    def to_dict(self) -> dict[str, Any]:
        return {"start": self.start, "end": self.end, "text": self.text, "confidence": self.confidence}


@dataclass(frozen=True)
class Cluster:
    """The mentions of one entity, in the order of the text."""

    name: str
    mentions: tuple[Mention, ...]
    main: Mention = field(repr=False)  # the mention that gave the name
    type: str = field(repr=False)  # a semantic class, or ""
    aliases: tuple[str, ...] = field(repr=False)  # each proper name that it goes by

    def __iter__(self) -> Iterator[Mention]:
        return iter(self.mentions)

    def __len__(self) -> int:
        return len(self.mentions)

    def to_dict(self) -> dict[str, Any]:
        mentions = [mention.to_dict() for mention in self]
        return {"name": self.name, "type": self.type, "aliases": list(self.aliases), "mentions": mentions}


@dataclass(frozen=True)
class SplitAntecedent:
    """A plural pronoun that stands for several entities, each named apart."""

    anaphor: Mention
    antecedents: tuple[Mention, ...]
    confidence: float = 1.0


@dataclass(frozen=True)
class Quote:
    """Something that is said: `text[start:end]` of the input, with its quotation marks."""

    start: int
    end: int
    text: str
    speaker: Cluster | None = field(repr=False)
    speaker_id: int | None  # its place in `Result.entities(singletons=True)`
    confidence: float  # the probability that the speaker is right; 0 with none

    @property
    def span(self) -> Span:
        return self.start, self.end

    def to_dict(self) -> dict[str, Any]:
        return {"start": self.start, "end": self.end, "speaker": self.speaker_id, "confidence": self.confidence}
