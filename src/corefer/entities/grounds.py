"""On what ground two entities of different documents may be one, and when they cannot be."""

from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import combinations, product

from corefer.entities.digest import LocalEntity
from corefer.entities.names import Match, Name, match


class Ground(Enum):
    """Each has its wording, and the likeness that the two documents must exceed for it to count."""

    SAME_NAME = "the same name", -1.0
    SAME_SHORT_NAME = "the same single name of a person, in related documents", 0.15
    ACRONYM = "an acronym of the other's name", 0.0
    PART_OF_PERSON = "a shorter form of the other's name, in related documents", 0.1
    PART_OF_NAME = "a shorter form of the other's name, in closely related documents", 0.2
    SAME_NOUN = "the same noun, in closely related documents", 0.3

    def __init__(self, wording: str, least_likeness: float) -> None:
        self.wording, self.least_likeness = wording, least_likeness


_OTHER_TYPE = 0.25  # further likeness that a pair needs if its types differ, since a type may be wrong
_SALIENCE = 0.05  # lets the entities that their documents mention more than once choose first
_NEAR_TYPES = {"organization", "place"}  # a country, a hospital or a school is either


def ground_of(a: LocalEntity, b: LocalEntity) -> Ground | None:
    if _differ_in_gender(a, b):
        return None
    if not (a.names and b.names):
        return None if set(a.nouns).isdisjoint(b.nouns) else Ground.SAME_NOUN
    best, is_full = _best_match(a, b)
    if best == Match.SAME:
        return Ground.SAME_SHORT_NAME if (a.is_person or b.is_person) and not is_full else Ground.SAME_NAME
    if best == Match.ACRONYM:
        return Ground.ACRONYM
    if best == Match.PART:
        return Ground.PART_OF_PERSON if a.is_person and b.is_person else Ground.PART_OF_NAME
    return None


def score(a: LocalEntity, b: LocalEntity, ground: Ground, likeness: float) -> float:
    """Above 0 for a pair that should merge; the higher, the sooner."""
    margin = likeness - ground.least_likeness - _OTHER_TYPE * _differ_in_type(a, b)
    salience = _SALIENCE * ((len(a.mentions) > 1) + (len(b.mentions) > 1))
    return margin + salience if margin > 0 else margin


def named_apart(chain: Sequence[LocalEntity]) -> Iterator[tuple[int, int]]:
    """The pairs of a chain that their names keep apart, such as *John Smith* and *Jane Smith*, whatever joins them.

    Two names that differ may stay if a third entity bears both: *Barack* and *Obama*, *IBM* and *Big Blue*.
    """
    if len(chain) < 2:
        return
    bearers = [{k for k, other in enumerate(chain) if _bears_name_of(other, entity)} for entity in chain]
    for (i, a), (j, b) in combinations(enumerate(chain), 2):
        two_full_names = _has_full_personal_name(a) and _has_full_personal_name(b)
        explained = not two_full_names and not bearers[i].isdisjoint(bearers[j])
        if _differ_in_gender(a, b) or (not explained and _best_match(a, b)[0] == Match.NONE):
            yield i, j


def _best_match(a: LocalEntity, b: LocalEntity) -> tuple[Match, bool]:
    """Also whether the name that matches has several words."""
    personal = a.is_person and b.is_person
    return max((match(x, y, personal=personal), " " in x.words) for x, y in product(_telling(a), _telling(b)))


def _bears_name_of(bearer: LocalEntity, entity: LocalEntity) -> bool:
    personal = bearer.is_person and entity.is_person
    pairs = product(bearer.names, _telling(entity))
    return any(len(own.words) >= len(name.words) and match(own, name, personal=personal) for own, name in pairs)


def _has_full_personal_name(entity: LocalEntity) -> bool:
    return entity.is_person and any(" " in name.words for name in entity.names)


def _differ_in_gender(a: LocalEntity, b: LocalEntity) -> bool:
    """*Mr Lee* and *Mrs Lee*. But one wrong *he* must not part a person from her own full name."""
    opposite = a.is_person and b.is_person and {a.gender, b.gender} == {"masculine", "feminine"}
    return opposite and not any(" " in name.words and name in b.names for name in a.names)


def _telling(entity: LocalEntity) -> list[Name]:
    """Its names, less those that are a part of another: *Smith* says nothing more of *John Smith*."""
    if len(entity.names) < 2:
        return list(entity.names)
    words = [{*name.words.split(), *name.marks.split()} for name in entity.names]
    return [name for name, own in zip(entity.names, words, strict=True) if not any(own < other for other in words)]


def _differ_in_type(a: LocalEntity, b: LocalEntity) -> bool:
    return bool(a.type and b.type) and a.type != b.type and {a.type, b.type} != _NEAR_TYPES
