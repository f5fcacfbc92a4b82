"""Which of a text's personal names belong to one character, and which to two."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import product

from corefer.names.comparison import Match, compare
from corefer.names.parts import Name
from corefer.names.variants import word_keys

_CLEAR_LEAD = 3  # of several who may bear a name, one must be named this many times as often as the next
_TOGETHER = 0.04  # the share of the rarer one's sentences that name the other too, above which they are two people
_CHANCE = 2  # so many such sentences tell nothing: *Miss Lee, or Ann as we called her*
_HABIT = 5  # uses that make a title someone's usual one
_FEW = 3  # uses or pairs, below which nothing is concluded from them
_DOUBTED, _LINKED = 0.03, 0.3  # a classifier's mean probability for the pairs of two names that share no word
_LATEST = 32  # characters under one word

Passage = tuple[int, int]  # a sentence, and the quotation within it


@dataclass(eq=False)
class Called:
    """One way in which a text calls someone."""

    name: Name
    gender: str  # by its title, or by the pronouns that follow it; "" if unknown
    mentions: list[int]
    passages: set[Passage]
    scored: dict["Called", list[float]] = field(default_factory=dict)  # the probabilities of its pairs with another


class Character:
    def __init__(self, first: Called) -> None:
        self.called, self.passages, self.uses = [first], set(first.passages), len(first.mentions)

    def add(self, called: Called) -> None:
        self.called.append(called)
        self.passages |= called.passages
        self.uses += len(called.mentions)

    @property
    def names(self) -> list[Name]:
        return [called.name for called in self.called]

    @property
    def gender(self) -> str:
        """A title tells it best, and else the name that is used most."""
        known = [called for called in self.called if called.gender]
        return max(known, key=lambda c: (bool(c.name.gender), len(c.mentions))).gender if known else ""


def cast_of(all_called: Collection[Called]) -> list[Character]:
    """A short name joins the one character that clearly bears it, and else stands alone. The most named come first."""
    cast: list[Character] = []
    under: dict[str, list[Character]] = defaultdict(list)

    def place(called: Called, may_wait: bool) -> bool:
        keys = sorted(word_keys(called.name))
        near = dict.fromkeys(character for key in keys for character in under[key][-_LATEST:])
        bearers = _likeliest([character for character in near if _may_bear(character, called)], called.name)
        if len(bearers) > 1 and may_wait:
            return False
        if len(bearers) == 1:
            (character,) = bearers
            character.add(called)
        else:
            cast.append(character := Character(called))
        for key in keys:
            if character not in under[key][-_LATEST:]:
                under[key].append(character)
        return True

    waiting = [called for called in _most_telling_first(all_called) if not place(called, True)]
    for called in waiting:  # the other names may have given one of its bearers the lead
        place(called, False)
    return sorted(cast, key=lambda character: -character.uses)


def may_be_one(a: Character, b: Character) -> bool:
    """Whether the text leaves it open: *Mr. Lee* and each of two brothers, or *Clark Kent* and *Superman*."""
    matches = {compare(x, y) for x, y in product(a.names, b.names)}
    is_related = any(match is not Match.UNRELATED and not match.conflicts for match in matches)
    scores = _scores(a, b)
    is_linked = sum(scores) > _LINKED * len(scores)
    return (is_linked or is_related) and not (_are_two(a, b) or _are_doubted(a, b))


def _most_telling_first(all_called: Collection[Called]) -> list[Called]:
    """Given names go before surnames, which a family shares, and a daughter's title before her mother's."""
    surnames = {called.name.surname for called in all_called}

    def how_telling(called: Called) -> tuple[int, bool, bool, bool, int]:
        name = called.name
        is_given = name.words[-1] not in surnames
        return len(name.words), is_given, bool(name.titles), not name.is_married, len(called.mentions)

    return sorted(all_called, key=how_telling, reverse=True)


def _are_two(a: Character, b: Character) -> bool:
    """By their genders, their names, or their standing side by side: few change a name in mid-sentence."""
    if {a.gender, b.gender} == {"masculine", "feminine"}:
        return True
    together = len(a.passages & b.passages)
    if together > max(_CHANCE, _TOGETHER * min(len(a.passages), len(b.passages))):
        return True
    return any(_conflict(x, y) for x, y in product(a.names, b.names))


def _conflict(a: Name, b: Name) -> bool:
    """*Miss Daisy* and *Miss Miller* may be one woman, if the first is no surname."""
    match = compare(a, b)
    return match.conflicts and (a.is_full or b.is_full or match is not Match.OTHER_PERSON)


def _scores(a: Character, b: Character) -> list[float]:
    """Of names that share no word. A classifier likes any two that do."""
    strangers = ((x, y) for x, y in product(a.called, b.called) if set(x.name.words).isdisjoint(y.name.words))
    return [score for x, y in strangers for score in x.scored.get(y, ())]


def _are_doubted(a: Character, b: Character) -> bool:
    scores = _scores(a, b)
    return len(scores) >= _FEW and sum(scores) < _DOUBTED * len(scores)


def _may_bear(character: Character, called: Called) -> bool:
    name, alone = called.name, Character(called)
    matches = _agreements(character, name)
    if not matches or _has_other_title(character, called) or _are_two(character, alone):
        return False
    is_nickname = matches == {Match.NICKNAME} and not name.is_full
    if is_nickname or _may_be_relative(character, called):
        return len(_scores(character, alone)) >= _FEW and not _are_doubted(character, alone)
    return True


def _may_be_relative(character: Character, called: Called) -> bool:
    """*Mrs. Lee*, *Judge Lee* and a plain *Lee* are as often the parents of *Ann Lee* as she herself."""
    name = called.name
    if not any(name.words == (other.surname,) for other in character.names):
        return False
    if not (name.titles or name.role):
        return character.gender == "feminine" and not called.gender
    is_borne = any((other.titles, other.role) == (name.titles, name.role) for other in character.names)
    return (name.is_married or not name.gender) and not is_borne


def _agreements(character: Character, name: Name) -> set[Match]:
    matches = ((compare(name, other), other) for other in character.names)
    return {match for match, other in matches if match.agrees and _is_own_part(name, other, match)}


def _is_own_part(name: Name, other: Name, match: Match) -> bool:
    """*Ann Lee Shaw* is neither *Lee* nor *Ann Lee*, and *Mrs. Tom Lee* is not *Tom*."""
    if name.words[-1] == other.words[-1]:
        return True
    is_husbands = {other.gender, other.usual_gender} == {"masculine", "feminine"}
    return not (name.is_full or match is Match.SURNAME or is_husbands)


def _has_other_title(character: Character, called: Called) -> bool:
    """*Dr. Lee* and *Mr. Lee*, if the text keeps to both."""

    def is_habit(one: Called) -> bool:
        return bool(one.name.titles) and one.name.has_surname and len(one.mentions) >= _HABIT

    usual = [other.name.titles for other in character.called if is_habit(other)]
    return is_habit(called) and bool(usual) and called.name.titles not in usual


def _likeliest(candidates: Sequence[Character], name: Name) -> Sequence[Character]:
    """Several if none has a clear lead. A word without a title is a given name sooner than a surname or a nickname."""
    exact = [one for one in candidates if _agreements(one, name) != {Match.NICKNAME}] or candidates
    given = [one for one in exact if Match.GIVEN_NAME in _agreements(one, name) and one.uses >= _FEW] or exact
    most = max((one.uses for one in given), default=0)
    return [one for one in given if _CLEAR_LEAD * one.uses > most]
