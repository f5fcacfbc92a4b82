"""Which entities of one document are one by their names, however far apart they stand."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product

from corefer.entities.digest import LocalEntity
from corefer.entities.grounds import Ground, ground_of_names, names_person_and_other
from corefer.names import Match, Name, compare
from corefer.names.variants import folded, word_keys

_SURE_GROUNDS = {
    Ground.SAME_NAME,
    Ground.SAME_SINGLE_NAME,
    Ground.ACRONYM,
    Ground.SHORT_ACRONYM,
    Ground.PART_OF_PERSON,
    Ground.NICKNAME,
}
_CLEAR_LEAD = 3  # of several who may bear a name, one must be called by it this many times as often as the next
_LATEST = 16  # groups under one key


@dataclass(eq=False)
class _Group:
    first: LocalEntity  # it has the fullest name
    places: list[int] = field(default_factory=list)
    names: set[Name] = field(default_factory=set)
    called: Counter[str] = field(default_factory=Counter)  # a spelling -> the mentions of the entities that have it
    genders: Counter[str] = field(default_factory=Counter)
    barred: set[int] = field(default_factory=set)

    def add(self, place: int, entity: LocalEntity, barred: Collection[int]) -> None:
        self.places.append(place)
        self.names.update(entity.names)
        self.called.update(dict.fromkeys(map(folded, entity.spellings), len(entity.mentions)))
        self.genders[entity.gender] += len(entity.mentions)
        self.barred.update(barred)

    def times_called(self, entity: LocalEntity) -> int:
        return max(self.called[folded(spelling)] for spelling in entity.spellings)

    def may_take(self, place: int, entity: LocalEntity) -> bool:
        if place in self.barred or entity.is_aliased or names_person_and_other(self.first, entity):
            return False
        pairs = list(product(self.names, entity.names))
        if any(compare(a, b).conflicts for a, b in pairs):
            return False
        gender = max(("masculine", "feminine"), key=self.genders.__getitem__)
        is_opposite = self.genders[gender] > 0 and {gender, entity.gender} == {"masculine", "feminine"}
        if is_opposite and not any(name.is_full or name.gender for name in self.names & {*entity.names}):
            return False
        full_pairs = [(a, b) for a, b in pairs if a.is_full and b.is_full]
        return any(_are_one(a, b) for a, b in full_pairs or pairs)


def join_by_name(entities: Sequence[LocalEntity], barred: Sequence[Collection[int]]) -> list[list[int]]:
    """Groups of places, each with its fullest name first. `barred` has, for each, the places that it may not join."""
    groups: list[_Group] = []
    under: dict[str, list[_Group]] = defaultdict(list)
    for place in sorted(range(len(entities)), key=lambda place: _fullness(entities[place]), reverse=True):
        entity = entities[place]
        keys = [] if entity.is_namesake else sorted({key for name in entity.names for key in _keys(name)})
        near = dict.fromkeys(group for key in keys for group in under[key][-_LATEST:])
        group = _bearer(entity, [group for group in near if group.may_take(place, entity)])
        if group is None:
            groups.append(group := _Group(entity))
        group.add(place, entity, barred[place])
        for key in keys:
            if group not in under[key][-_LATEST:]:
                under[key].append(group)
    return [group.places for group in groups]


def with_descriptions(
    groups: Sequence[list[int]],
    entities: Sequence[LocalEntity],
    pairs: Iterable[tuple[int, int]],
    barred: Sequence[Collection[int]],
) -> list[list[int]]:
    """A group without a name joins the one that it describes. `pairs` holds places, or -1 for none."""
    group_of = {place: group for group in map(list, groups) for place in group}
    for pair in pairs:
        if min(pair) < 0:
            continue
        description, described = sorted((group_of[place] for place in pair), key=lambda g: bool(entities[g[0]].aliases))
        is_barred = any(other in barred[place] for place in description for other in described)
        if description is not described and not (entities[description[0]].aliases or is_barred):
            described += description
            group_of |= dict.fromkeys(description, described)
    return list({id(group): group for group in group_of.values()}.values())


def _are_one(a: Name, b: Name) -> bool:
    """A text that has both *Ann Lee* and *Ann Morgan Lee*, and no link between them, may well be telling two apart."""
    adds_word = a.is_full and b.is_full and compare(a, b) is Match.SHORTENED and _spelled_out(a) != _spelled_out(b)
    return ground_of_names(a, b) in _SURE_GROUNDS and not adds_word


def _spelled_out(name: Name) -> int:
    return sum(len(word) > 1 for word in name.words)


def _bearer(entity: LocalEntity, candidates: Sequence[_Group]) -> _Group | None:
    if len(candidates) < 2:
        return next(iter(candidates), None)
    best, second, *_ = sorted(candidates, key=lambda group: group.times_called(entity), reverse=True)
    return best if best.times_called(entity) > _CLEAR_LEAD * second.times_called(entity) else None


def _fullness(entity: LocalEntity) -> tuple[bool, int, bool, int]:
    words = max((len(name.words) for name in entity.names), default=0)
    return entity.is_aliased, words, any(name.titles for name in entity.names), len(entity.mentions)


def _keys(name: Name) -> set[str]:
    return {name.whole, *name.acronyms, *word_keys(name)}
