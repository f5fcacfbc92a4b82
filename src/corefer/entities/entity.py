"""An entity as it is stored: plain values, with no tie to a result or a model."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Entity:
    id: int
    name: str
    type: str  # "" if it is not known
    aliases: tuple[str, ...]  # each proper name by which it is called

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "name": self.name, "type": self.type, "aliases": list(self.aliases)}
