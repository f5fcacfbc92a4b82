"""Which of a chat's entities a name that returns belongs to."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from corefer.entities.entity import Entity
from corefer.languages.language import Language
from corefer.names import Match, Name, compare, read_name
from corefer.names.variants import offered_keys, sought_keys
from corefer.result import Cluster

_LATEST = 8  # entities under one key


class NameIndex:
    def __init__(self, language: Language, entities: Iterable[Entity]) -> None:
        self._language = language
        self._names: dict[int, list[Name]] = {}
        self._under: dict[str, list[int]] = defaultdict(list)
        for entity in entities:
            self.add(entity)

    def add(self, entity: Entity) -> None:
        """Or bring it up to date."""
        self._names[entity.id] = self._read(entity)
        for key in {key for name in self._names[entity.id] for key in offered_keys(name)}:
            self._under[key] = sorted({*self._under[key], entity.id})[-_LATEST:]

    def bearer(self, cluster: Cluster, present: Collection[int | None]) -> int | None:
        """The latest entity of the same name, or else the only one whose name agrees.

        That one may not be `present` in the turns that the model read, or the model would have linked the two.
        """
        name = max(self._read(cluster), key=lambda name: (len(name.words), len(name.whole)), default=None)
        if name is None:
            return None
        candidates = {entity for key in sought_keys(name) for entity in self._under.get(key, ())}
        matches = {entity: [compare(name, other) for other in self._names[entity]] for entity in sorted(candidates)}
        possible = {entity: found for entity, found in matches.items() if not any(match.conflicts for match in found)}
        if same := [entity for entity, found in possible.items() if Match.SAME in found]:
            return same[-1]
        agreeing = [entity for entity, found in possible.items() if any(match.agrees for match in found)]
        return agreeing[0] if len(agreeing) == 1 and agreeing[0] not in present else None

    def _read(self, entity: Entity | Cluster) -> list[Name]:
        """Without the type, which a few short turns often get wrong."""
        names = (read_name(alias, self._language) for alias in entity.aliases)
        return [name for name in names if name.words]
