"""On what ground two entities of different documents may be one, and when they cannot be."""

from collections.abc import Collection
from enum import Enum
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from corefer.entities.digest import Likeness, LocalEntity
from corefer.names import Match, Name, compare
from corefer.names.parts import ORGANIZATION


class Ground(Enum):
    """Its wording, the cosine that two documents must exceed for it to count, and the words that they must share."""

    ALIAS = "the same alias group", -2.0, 0
    SAME_NAME = "the same name", -1.0, 0
    ACRONYM = "one name is an acronym of the other", -0.05, 0
    SHORT_ACRONYM = "one name is an acronym of the other, in related documents", 0.05, 0
    PART_OF_PERSON = "one name is a part of the other, in related documents", 0.1, 0
    NICKNAME = "one name is a nickname for the other, in related documents", 0.15, 0
    SAME_SINGLE_NAME = "the same first name or surname, in related documents", 0.15, 0
    PART_OF_NAME = "one name is the start or the end of the other, in related documents", 0.2, 0
    SPELLING = "two spellings of a name, in closely related documents", 0.3, 5
    SAME_NOUN = "the same noun, in closely related documents", 0.45, 5
    LINKED = "a document uses both names for it", 0.0, 0

    def __init__(self, wording: str, least_cosine: float, least_shared: int) -> None:
        self.wording, self.least_cosine, self.least_shared = wording, least_cosine, least_shared


_BY_STRENGTH = {ground: place for place, ground in enumerate(Ground)}
_OTHER_TYPE = 0.15  # added to the least cosine where the types differ, since a type may be wrong
_OTHER_TYPE_SHARED = 3  # the words that must then be shared, since in short texts the name alone gives that cosine
_RICH_CONTEXT = 30  # words; two such documents about one person share more than that person's name
_SAME_NOUNS = 0.3  # lets the entities that are described most alike choose first
_SALIENCE = 0.05  # lets the entities that their documents mention more than once choose first
_NEAR_TYPES = {"organization", "place"}  # a country, a hospital or a school is either
_TELLING_LETTERS = 3  # of an acronym


def ground_of(a: LocalEntity, b: LocalEntity) -> Ground | None:
    if a.is_aliased and b.is_aliased and a.name == b.name:
        return Ground.ALIAS
    if a.is_namesake or b.is_namesake or (_are_opposite(a, b) and not _share_full_name(a.names, b.names)):
        return None
    if not (a.names and b.names):
        return None if set(a.nouns).isdisjoint(b.nouns) else Ground.SAME_NOUN
    grounds = [ground for x, y in product(a.names, b.names) if (ground := ground_of_names(x, y))]
    return min(grounds, key=_BY_STRENGTH.__getitem__, default=None)


@lru_cache(maxsize=50_000)
def ground_of_names(a: Name, b: Name) -> Ground | None:
    match, is_one_word = compare(a, b), not (a.is_full and b.is_full)
    if (a.is_generic or b.is_generic) and not (a.usual_gender or b.usual_gender):  # King may be Martin King
        return Ground.SAME_NOUN if a.whole == b.whole else None  # many a country has a Senate
    if match is Match.SAME:
        return Ground.SAME_SINGLE_NAME if is_one_word and (a.is_personal or b.is_personal) else Ground.SAME_NAME
    if a.is_list or b.is_list:
        return None
    if match is Match.ACRONYM:
        return Ground.ACRONYM if min(len(a.whole), len(b.whole)) >= _TELLING_LETTERS else Ground.SHORT_ACRONYM
    if match is Match.SPELLING:
        return Ground.SPELLING
    if match is Match.GIVEN_NAME and a.role != b.role:
        return None  # Pope Francis is no other Francis
    if match in (Match.SURNAME, Match.GIVEN_NAME) and not _NEAR_TYPES.isdisjoint((a.type, b.type)):
        return None  # Ford, the firm, is not Henry Ford
    if match.agrees:
        return Ground.NICKNAME if match is Match.NICKNAME else Ground.PART_OF_PERSON
    if match is Match.END and a.type == b.type == ORGANIZATION and not is_one_word:
        return Ground.PART_OF_NAME  # Red Sox, Boston Red Sox
    # Much is called after a place: Mexico City.
    is_called_after = a.type != b.type or (a.type == "place" and is_one_word)
    return Ground.PART_OF_NAME if match in (Match.START, Match.CLASS_ADDED) and not is_called_after else None


def score(a: LocalEntity, b: LocalEntity, ground: Ground, likeness: Likeness) -> float:
    """0 for a pair that should not merge; else the higher, the sooner."""
    other_type = ground is not Ground.ALIAS and _differ_in_type(a, b)
    margin = likeness.cosine - ground.least_cosine - _OTHER_TYPE * other_type
    needs_context = other_type and (ground.least_cosine > 0 or a.is_person or b.is_person)
    if margin <= 0 or likeness.shared < max(ground.least_shared, _OTHER_TYPE_SHARED * needs_context):
        return 0.0
    shares_only_name = likeness.size >= _RICH_CONTEXT and all(likeness.shared <= len(name.words) for name in a.names)
    if ground is Ground.SAME_NAME and a.is_person and shares_only_name:
        return 0.0
    salience = _SALIENCE * ((len(a.mentions) > 1) + (len(b.mentions) > 1))
    if ground is not Ground.SAME_NOUN:
        return margin + salience
    shared_nouns, all_nouns = {*a.nouns} & {*b.nouns}, {*a.nouns, *b.nouns}
    return margin + salience + _SAME_NOUNS * len(shared_nouns) / max(len(all_nouns), 1)


class Naming(NamedTuple):
    """One way in which a document names an entity."""

    names: tuple[Name, ...]
    gender: str  # of a person
    alias_group: str

    @property
    def full_names(self) -> tuple[Name, ...]:
        return tuple(name for name in self.names if name.is_full and not name.is_acronym)

    @classmethod
    def of(cls, entity: LocalEntity) -> "Naming":
        return cls(tuple(entity.names), entity.gender * entity.is_person, entity.name * entity.is_aliased)


def conflict(first: Collection[Naming], second: Collection[Naming]) -> bool:
    """Whether two whole entities have names that one cannot bear, such as *John Smith* and *Jane Smith*."""
    return any(_conflict(a, b) for a, b in product(first, second))


def named_apart(first: Collection[Naming], second: Collection[Naming]) -> bool:
    """As `conflict`, or with names that have nothing to do with each other, whatever joins them.

    Two such names may stay if a third has both: *Barack* and *Obama*.
    """
    new = [naming for naming in first if naming not in second]
    thirds = [naming for naming in (*first, *second) if naming.full_names or len(naming.names) > 1]
    for a, b in product(new, [naming for naming in second if naming not in first]):
        if _conflict(a, b):
            return True
        if a.full_names and b.full_names:
            if not _match(a._replace(names=a.full_names), b._replace(names=b.full_names)):
                return True
        elif not _match(a, b) and not any(_match(a, c) and _match(b, c) for c in thirds):
            return True
    return False


def _match(a: Naming, b: Naming) -> bool:
    return _in_one_group(a, b) or any(ground_of_names(x, y) for x, y in product(a.names, b.names))


def _conflict(a: Naming, b: Naming) -> bool:
    if _in_one_group(a, b) or _share_full_name(a.names, b.names):
        return False  # one wrong *he* must not part a person from her own full name
    opposite = {a.gender, b.gender} == {"masculine", "feminine"}
    return opposite or any(compare(x, y).conflicts for x, y in product(a.names, b.names))


def _in_one_group(a: Naming, b: Naming) -> bool:
    return a.alias_group == b.alias_group != ""


def _are_opposite(a: LocalEntity, b: LocalEntity) -> bool:
    return a.is_person and b.is_person and {a.gender, b.gender} == {"masculine", "feminine"}


def _share_full_name(first: Collection[Name], second: Collection[Name]) -> bool:
    return any(x.is_full and compare(x, y) is Match.SAME for x, y in product(first, second))


def names_person_and_other(a: LocalEntity, b: LocalEntity) -> bool:
    """One word may name a person, and a place or a firm as well: *Jordan*."""
    is_other = not _NEAR_TYPES.isdisjoint((a.type, b.type))
    return is_other and (a.is_person or b.is_person) and not _share_full_name(a.names, b.names)


def _differ_in_type(a: LocalEntity, b: LocalEntity) -> bool:
    return bool(a.type and b.type) and a.type != b.type and {a.type, b.type} != _NEAR_TYPES
