"""Which of a text's personal names belong to one character, and which to two."""

from collections import defaultdict
from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass, field
from itertools import product

from corefer.names.comparison import Match, compare
from corefer.names.parts import Name
from corefer.names.variants import word_keys

_CLEAR_LEAD = 3  # of several who may bear a name, one must be named this many times as often as the next
_TOGETHER = 0.04  # the share of the rarer one's sentences that name the other too, above which they are two people
_CHANCE = 2  # so many such sentences tell nothing: *Miss Lee, or Ann as we called her*
_HABIT = 5  # uses that make a title someone's usual one
RECURS = 5  # uses of someone's names that make them a main character
_NARRATORS_HABIT = 15  # sentences of narration
_FEW = 3  # uses or pairs, below which nothing is concluded from them
_DOUBTED, _LINKED = 0.03, 0.3  # a classifier's mean probability for the pairs of two names that share no word
_LATEST = 32  # characters under one word

Passage = tuple[int, int]  # a sentence, and the quotation within it or 0


@dataclass(eq=False)
class Called:
    """One way in which a text calls someone."""

    name: Name
    gender: str  # by its title, or by the pronouns that follow it; "" if unknown
    mentions: list[int]
    passages: set[Passage]
    scored: dict["Called", list[float]] = field(default_factory=dict)  # the probabilities of its pairs with another

    @property
    def narrated(self) -> int:
        """The sentences in which the narration uses it."""
        return sum(not quotation for _, quotation in self.passages)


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
    def is_main(self) -> bool:
        """The text names them often, or goes out of its way to give their nickname."""
        return self.uses >= RECURS or any(name.nickname for name in self.names)

    @property
    def gender(self) -> str:
        """A title tells it best, and else the name that is used most."""
        known = [called for called in self.called if called.gender]
        return max(known, key=lambda c: (bool(c.name.gender), len(c.mentions))).gender if known else ""


def cast_of(all_called: Collection[Called]) -> list[Character]:
    """A short name joins the one character that clearly bears it, and else stands alone. The main ones come first."""
    cast: list[Character] = []
    under: dict[str, list[Character]] = defaultdict(list)
    familiar = {one.name.whole for one in all_called if not one.name.has_surname and len(one.mentions) >= RECURS}

    def place(called: Called, may_wait: bool) -> bool:
        keys = sorted(word_keys(called.name))
        near = dict.fromkeys(character for key in keys for character in under[key][-_LATEST:])
        bearers = _bearers([character for character in near if _may_bear(character, called)], called, familiar)
        lacks_leave = not bearers and any(_is_nickname(character, called.name) for character in near)
        if may_wait and (len(bearers) > 1 or lacks_leave):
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

    run_together = _run_together(all_called)
    cast += map(Character, run_together)
    ordered = _most_telling_first([called for called in all_called if called not in run_together])
    waiting = [called for called in ordered if not place(called, True)]
    for called in waiting:  # the other names may have given one of its bearers the lead, or the classifier's leave
        place(called, False)
    return sorted(cast, key=lambda character: (not character.is_main, -character.uses))


def may_be_one(a: Character, b: Character) -> bool:
    """Whether the text leaves it open: *Mr. Lee* and each of two brothers, or *Clark Kent* and *Superman*."""
    matches = {compare(x, y) for x, y in product(a.names, b.names)}
    is_related = any(match is not Match.UNRELATED and not match.conflicts for match in matches)
    scores = _scores(a, b)
    is_linked = sum(scores) > _LINKED * len(scores)
    return (is_linked or is_related) and not (_are_two(a, b) or _are_doubted(a, b))


def _sure_surnames(all_called: Collection[Called]) -> set[str]:
    """Those that often stand alone after a title."""
    names = (one.name for one in all_called if len(one.mentions) >= _HABIT)
    return {name.surname for name in names if name.words == (name.surname,)}


def _run_together(all_called: Collection[Called]) -> list[Called]:
    """The *Lee Shaw* of *to Dr. Lee Shaw said nothing* is rare, and opens with the surname of someone else."""
    surnames = _sure_surnames(all_called)
    rare = (one for one in all_called if one.name.is_full and len(one.mentions) < _FEW)
    return [one for one in rare if one.name.words[0] in surnames and not one.name.usual_gender]


def _most_telling_first(all_called: Collection[Called]) -> list[Called]:
    """Given names go before surnames, which a family shares, and a daughter's title before her mother's."""
    given = {called.name.words[0] for called in all_called if called.name.is_full} - _sure_surnames(all_called)
    surnames = {called.name.surname for called in all_called} - given

    def how_telling(called: Called) -> tuple[int, bool, bool, bool, int]:
        name = called.name
        is_given = name.words[-1] not in surnames
        is_titled_surname = bool(name.titles) and (name.is_full or not is_given)
        return len(name.words), is_given, is_titled_surname, not name.is_married, len(called.mentions)

    return sorted(all_called, key=how_telling, reverse=True)


def _are_two(a: Character, b: Character) -> bool:
    return _cannot_be_one(a, b) or _are_side_by_side(a, b) or _are_told_apart(a, b) or _are_told_apart(b, a)


def _cannot_be_one(a: Character, b: Character) -> bool:
    are_opposite = {a.gender, b.gender} == {"masculine", "feminine"}
    return are_opposite or any(_conflict(x, y) for x, y in product(a.names, b.names))


def _are_side_by_side(a: Character, b: Character) -> bool:
    """Few change a name in mid-sentence."""
    together = len(a.passages & b.passages)
    return together > max(_CHANCE, _TOGETHER * min(len(a.passages), len(b.passages)))


def _are_told_apart(elder: Character, younger: Character) -> bool:
    """A narrator who keeps saying both *Mr. Lee* and *Tom* means a father and a son, or two brothers."""
    given = {name.words[0] for name in younger.names if name.is_full}
    by_title = [one for one in elder.called if one.name.gender == "masculine" and one.name.words == (one.name.surname,)]
    by_given_name = [one for one in younger.called if one.name.words[0] in given and not one.name.titles]
    is_familiar = any(not one.name.is_full and one.narrated >= _FEW for one in by_given_name)
    return is_familiar and min(_narrated(by_title), _narrated(by_given_name)) >= _NARRATORS_HABIT


def _narrated(called: Sequence[Called]) -> int:
    return sum(one.narrated for one in called)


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
    if not _agreements(character, name) or _has_other_title(character, called) or _cannot_be_one(character, alone):
        return False
    if _is_nickname(character, name) or _may_be_relative(character, called):
        return len(_scores(character, alone)) >= _FEW and not _are_doubted(character, alone)
    return True


def _is_nickname(character: Character, name: Name) -> bool:
    """By a list alone, which has many for each name."""
    is_declared = any(name.words == (other.nickname,) for other in character.names)
    return _agreements(character, name) == {Match.NICKNAME} and not (name.is_full or is_declared)


def _bearers(candidates: Sequence[Character], called: Called, familiar: Set[str]) -> Sequence[Character]:
    """Those that are left once the text's usage is weighed. If it rules out one son, the next is no likelier."""
    alone, likeliest = Character(called), _likeliest(candidates, called.name)
    if len(likeliest) > 1:
        return likeliest
    if likeliest and not called.name.titles and Match.GIVEN_NAME in _agreements(likeliest[0], called.name):
        return likeliest  # a sentence may well go from *Ann Lee* to *Ann*
    minor = [one for one in candidates if not one.is_main and one.names[0].words[0] not in familiar]
    left = dict.fromkeys([*likeliest, *minor])
    return _likeliest([one for one in left if not _are_two(one, alone)], called.name)


def _may_be_relative(character: Character, called: Called) -> bool:
    """*Mrs. Lee*, *Lady Lee*, *Judge Lee* and a plain *Lee* are as often the parents of *Ann Lee* as she herself."""
    name = called.name
    if not any(name.words == (other.surname,) for other in character.names):
        return False
    if not (name.titles or name.role):
        return character.gender == "feminine" and not called.gender
    is_borne = any((other.titles, other.role) == (name.titles, name.role) for other in character.names)
    is_ladys = name.gender == "feminine" and bool(name.titles) and not (name.has_surname or name.marital_title)
    return (name.is_married or is_ladys or not name.gender) and not is_borne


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
    given = [one for one in exact if Match.GIVEN_NAME in _agreements(one, name) and one.uses >= _FEW]
    most = max((one.uses for one in given or exact), default=0)
    # Of two Toms, the one who is called just that may well be the one whose full name is rarer.
    rivals = [one for one in given if one.is_main and one.gender != "feminine"]  # two Anns may be one who marries
    return [one for one in given or exact if _CLEAR_LEAD * one.uses > most or one in rivals]
