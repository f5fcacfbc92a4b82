"""What a session keeps of its chat, so that a turn can be made to stand alone if someone asks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from corefer.core.messages import Message, read_message
from corefer.standalone.excerpt import chosen_messages
from corefer.standalone.values import Standalone

Complete = Callable[[Sequence[Message]], Standalone]


class History(NamedTuple):
    """The messages that a later question may be read with. Their number is bounded."""

    messages: tuple[Message, ...] = ()
    places: tuple[int, ...] = ()  # of each in the whole chat
    length: int = 0  # of the whole chat

    def followed_by(self, *parts: Message) -> "History":
        """They are those of one message."""
        return History((*self.messages, *parts), (*self.places, *[self.length] * len(parts)), self.length + 1)

    def trimmed(self) -> "History":
        """Whoever speaks next, no other message would be read."""
        speakers = {"", *(message.speaker for message in self.messages)}
        read = {index for speaker in speakers for index in chosen_messages([*self.messages, Message(speaker, "")])}
        kept = [index for index in sorted(read) if self.messages[index].text.strip()]
        messages, places = (self.messages[index] for index in kept), (self.places[index] for index in kept)
        return History(tuple(messages), tuple(places), self.length)

    def standalone(self, complete: Complete) -> Standalone:
        """For the last message. Each addition has its message's place in the whole chat."""
        found = complete(self.messages)
        return replace(found, added=tuple(replace(piece, message=self.places[piece.message]) for piece in found.added))

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"messages": [message._asdict() for message in self.messages]}

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> "History":
        messages = tuple(read_message(message, "a message") for message in saved["messages"])
        places, length = tuple(saved["places"]), saved["length"]
        if len(places) != len(messages) or not all(isinstance(number, int) for number in (*places, length)):
            raise ValueError("its history's places do not fit its messages")
        return cls(messages, places, length)
