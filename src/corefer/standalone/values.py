"""What a caller gets for a follow-up question."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Addition:
    """A piece of the conversation that was brought into the question."""

    text: str  # the characters `start` to `end` of the message's text
    message: int  # an index into the messages that were given
    start: int
    end: int
    confidence: float


@dataclass(frozen=True)
class Standalone:
    resolved: str  # the last message, as a question that needs no history
    query: str  # the same for a search engine, with further likely terms
    added: tuple[Addition, ...] = ()
    unresolved: bool = False  # the question still depends on something that was not found

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"added": [asdict(addition) for addition in self.added]}
