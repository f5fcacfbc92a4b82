"""An entity as it is stored: plain values, with no tie to a result or a model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from corefer.entities.digest import LocalEntity


@dataclass(frozen=True, slots=True)
class Entity:
    id: int
    name: str
    type: str  # "" if it is not known
    aliases: tuple[str, ...]  # each proper name by which it is called

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "name": self.name, "type": self.type, "aliases": list(self.aliases)}


def summed_up(parts: Sequence[tuple[LocalEntity, int]]) -> tuple[str, str, tuple[str, ...]]:
    """The name, the type and the aliases of an entity. Each part comes with the number of documents that have it.

    A proper name goes before a description, a full one before a single word, and then the one most documents use.
    """
    uses, types = Counter[str](), Counter[str]()
    for part, documents in parts:
        uses[part.name] += documents
        types[part.type] += documents if part.type else 0

    def merit(part: LocalEntity) -> tuple[bool, bool, int]:
        is_full = " " in part.name and any(name.is_full for name in part.names)
        return bool(part.names), is_full, uses[part.name]

    name = max((part for part, _ in parts), key=merit).name
    return name, types.most_common(1)[0][0], tuple(dict.fromkeys(alias for part, _ in parts for alias in part.aliases))
