"""Which entities a caller wants listed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from corefer.errors import InputError
from corefer.mentions.attributes import SemanticClass

TYPES = tuple(semantic_class.label for semantic_class in SemanticClass if semantic_class)


class Described(Protocol):
    @property
    def type(self) -> str: ...
    @property
    def aliases(self) -> Sequence[str]: ...


class Selection(NamedTuple):
    named: bool = False
    types: tuple[str, ...] = ()  # empty for all

    @classmethod
    def of(cls, named: bool, types: str | Iterable[str] | None) -> "Selection":
        """Each string may hold several types, with commas between them."""
        given = [types] if isinstance(types, str) else list(types or ())
        wanted = [name for item in given for name in str(item).lower().replace(",", " ").split()]
        if unknown := [name for name in wanted if name not in TYPES]:
            raise InputError(f"type {unknown[0]!r} is not one of: {', '.join(TYPES)}")
        return cls(named, tuple(wanted))

    def keeps(self, entity: Described) -> bool:
        """*Thursday* has a capital, and is no proper name."""
        has_name = bool(entity.aliases) and entity.type != "time"
        return (has_name or not self.named) and (entity.type in self.types or not self.types)
