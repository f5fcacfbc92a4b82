"""On what ground two entities of different documents may be one, and when they cannot be."""

from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import combinations, product

from corefer.entities.digest import Likeness, LocalEntity
from corefer.entities.names import Match, Name, match


class Ground(Enum):
    """Its wording, the cosine that two documents must exceed for it to count, and the words that they must share."""

    ALIAS = "the same alias group", -2.0, 0
    SAME_NAME = "the same name", -1.0, 0
    ACRONYM = "one name is an acronym of the other", -0.05, 0
    SHORT_ACRONYM = "one name is an acronym of the other, in related documents", 0.05, 0
    PART_OF_PERSON = "one name is a part of the other, in related documents", 0.1, 0
    SAME_SINGLE_NAME = "the same first name or surname, in related documents", 0.15, 0
    PART_OF_NAME = "one name is the start of the other, in related documents", 0.2, 0
    SAME_NOUN = "the same noun, in closely related documents", 0.3, 5

    def __init__(self, wording: str, least_cosine: float, least_shared: int) -> None:
        self.wording, self.least_cosine, self.least_shared = wording, least_cosine, least_shared


_OTHER_TYPE = 0.15  # added to the least cosine where the types differ, since a type may be wrong
_OTHER_TYPE_SHARED = 3  # the words that must then be shared, since in short texts the name alone gives that cosine
_SAME_NOUNS = 0.3  # lets the entities that are described most alike choose first
_SALIENCE = 0.05  # lets the entities that their documents mention more than once choose first
_NEAR_TYPES = {"organization", "place"}  # a country, a hospital or a school is either
_TELLING_LETTERS = 3  # of an acronym


def ground_of(a: LocalEntity, b: LocalEntity) -> Ground | None:
    if _differ_in_gender(a, b):
        return None
    if a.is_aliased and b.is_aliased and a.name == b.name:
        return Ground.ALIAS
    if not (a.names and b.names):
        return None if set(a.nouns).isdisjoint(b.nouns) else Ground.SAME_NOUN
    best, shorter = _best_match(a, b)
    is_one_word = " " not in shorter
    if best == Match.SAME:
        return Ground.SAME_SINGLE_NAME if (a.is_person or b.is_person) and is_one_word else Ground.SAME_NAME
    if best == Match.ACRONYM:
        return Ground.ACRONYM if len(shorter) >= _TELLING_LETTERS else Ground.SHORT_ACRONYM
    if best == Match.PART and a.is_person and b.is_person:
        return Ground.PART_OF_PERSON
    # Much is called after a place or a person: Mexico City, New York Times, Betty Ford Center.
    is_called_after = a.type != b.type or (a.type == "place" and is_one_word)
    return Ground.PART_OF_NAME if best == Match.PART and not is_called_after else None


def score(a: LocalEntity, b: LocalEntity, ground: Ground, likeness: Likeness) -> float:
    """0 for a pair that should not merge; else the higher, the sooner."""
    other_type = _differ_in_type(a, b)
    margin = likeness.cosine - ground.least_cosine - _OTHER_TYPE * other_type
    needs_context = other_type and ground.least_cosine > 0
    if margin <= 0 or likeness.shared < max(ground.least_shared, _OTHER_TYPE_SHARED * needs_context):
        return 0.0
    salience = _SALIENCE * ((len(a.mentions) > 1) + (len(b.mentions) > 1))
    if ground != Ground.SAME_NOUN:
        return margin + salience
    shared_nouns, all_nouns = {*a.nouns} & {*b.nouns}, {*a.nouns, *b.nouns}
    return margin + salience + _SAME_NOUNS * len(shared_nouns) / len(all_nouns)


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


def _best_match(a: LocalEntity, b: LocalEntity) -> tuple[Match, str]:
    """With the shorter of the two names that match so."""
    personal = a.is_person and b.is_person
    pairs = product(_telling(a), _telling(b))
    return max((match(x, y, personal=personal), min(x.words, y.words, key=len)) for x, y in pairs)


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
