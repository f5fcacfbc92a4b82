"""A text with its demonstratives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from corefer.core.document import Span
from corefer.formats.base import Record
from corefer.hindi.tags import Tag, split_tag

REVIEWED = "review"  # in place of a rule's name


@dataclass(frozen=True)
class Demonstrative:
    """`text[start:end]`, with its tag. `case` and `rule` are empty where the input gave a tag that no rule would."""

    start: int
    end: int
    tag: Tag
    case: str = ""
    rule: str = ""
    confidence: float = 1.0
    antecedent: Span | None = None
    line: int = field(default=0, repr=False, compare=False)
    # The antecedent and the confidence are not what the model `hi` would give anew, so every format must store them.
    noted: bool = field(default=False, repr=False, compare=False)
    # What an over-length tag, as the paper's program writes them, holds after its pronoun.
    overflow: tuple[str | None, ...] = field(default=(), repr=False, compare=False)
    extra: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)  # a JSON record's other keys

    @property
    def span(self) -> Span:
        return self.start, self.end


def tagged(tag: str, start: int, end: int, line: int = 0) -> Demonstrative:
    """A word with the tag that a file gives it."""
    letters, rest = split_tag(tag)
    pronoun, added = rest[:1], rest[1:]
    overflow = tuple(added) if len(added) > 3 else ()
    return Demonstrative(start, end, Tag(*letters, *pronoun, *added[-3:]), line=line, overflow=overflow)


@dataclass(frozen=True)
class Annotated:
    record: Record  # that it was read from
    text: str
    demonstratives: Sequence[Demonstrative] = ()
    struck: Sequence[Span] = ()  # words that a reviewer found to be no demonstratives

    @classmethod
    def of_text(cls, text: str, name: str = "text") -> "Annotated":
        return cls(Record(name, 1, "text", {"id": name, "text": text}), text)

    def word(self, found: Demonstrative) -> str:
        return " ".join(self.text[found.start : found.end].split())
