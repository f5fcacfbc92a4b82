"""Whether two names agree, conflict or leave it open, and on what ground."""

from collections.abc import Callable, Sequence
from enum import Enum, IntEnum
from functools import lru_cache

from corefer.names.parts import PERSON, PLACE, Name
from corefer.names.variants import formal_names, is_nickname, is_respelled, is_shortened


class Verdict(Enum):
    AGREE = "agree"  # one entity may well bear both, though a namesake may too
    OPEN = "open"
    CONFLICT = "conflict"


class Match(IntEnum):
    """The ground of a verdict. Stored models know these numbers."""

    SAME = 1  # Acme, Acme Inc.
    ACRONYM = 2  # WHO, World Health Organization
    SHORTENED = 3  # J. Smith, John A. Smith
    NICKNAME = 4  # Bob Hale, Robert Hale
    SURNAME = 5  # Mr. Hale, Robert Hale
    GIVEN_NAME = 6  # Robert, Robert Hale

    START = 7  # Ford, Ford Motor
    END = 8  # Tagore, Rabindranath Tagore; York, New York
    PART = 9  # Annual Report, 2019 Annual Report
    CLASS_ADDED = 10  # Harvard, Harvard University
    SPELLING = 11  # Gaddafi, Qaddafi
    ROLE = 12  # the President, President Lee
    UNRELATED = 13  # IBM, Big Blue

    OTHER_NUMBER = 14  # Apollo 11, Apollo 13
    OTHER_TITLE = 15  # Mr. Weston, Mrs. Weston
    OTHER_GENDER = 16  # Mr. Lee, Ann Lee
    OTHER_GIVEN_NAME = 17  # John Smith, Jane Smith
    OTHER_PERSON = 18  # Miss Taylor, Emma Woodhouse
    OTHER_WORD = 19  # North Korea, South Korea
    NAMED_AFTER = 20  # Leeds, University of Leeds

    @property
    def verdict(self) -> Verdict:
        if self < Match.START:
            return Verdict.AGREE
        return Verdict.OPEN if self < Match.OTHER_NUMBER else Verdict.CONFLICT

    @property
    def agrees(self) -> bool:
        return self.verdict is Verdict.AGREE

    @property
    def conflicts(self) -> bool:
        return self.verdict is Verdict.CONFLICT


AGREEMENTS = tuple(match for match in Match if match.agrees)
CONFLICTS = tuple(match for match in Match if match.conflicts)


@lru_cache(maxsize=50_000)
def compare(a: Name, b: Name) -> Match:
    """The order of the two does not matter."""
    if not (a.words and b.words):
        return Match.UNRELATED
    if a.whole == b.whole and a.numbers == b.numbers:
        return Match.SAME
    match = _compare_words(*sorted((a, b), key=_length))
    if match in (Match.UNRELATED, Match.ROLE, Match.OTHER_PERSON):
        return match
    if not (a.marks <= b.marks or b.marks <= a.marks):
        return Match.OTHER_NUMBER
    if (a.gender or b.gender) and (conflict := _compare_addresses(a, b) or _compare_addresses(b, a)):
        return conflict
    if match is Match.SAME and a.marks != b.marks:
        return Match.SHORTENED if a.is_personal or b.is_personal else Match.PART
    return match


def is_within(short: Name, full: Name) -> bool:
    """The full name has every word of the short one, and nothing against it: *Lee* and *Ann Lee*."""
    return {*short.words} <= {*full.words} and not compare(short, full).conflicts


def _length(name: Name) -> tuple[int, int, Name]:
    return len(name.words), sum(map(len, name.words)), name


def _compare_addresses(titled: Name, other: Name) -> Match | None:
    if not titled.gender:
        return None
    if other.gender and other.gender != titled.gender:
        return Match.OTHER_TITLE
    if not other.gender and other.usual_gender not in ("", titled.gender):
        return Match.OTHER_GENDER  # also Mrs. John Lee and John Lee
    statuses = {titled.marital_title, other.marital_title} - {""}
    return Match.OTHER_TITLE if len(statuses) > 1 else None  # Miss Bates and Mrs. Bates


def _compare_words(short: Name, long: Name) -> Match:
    own = [word for word in short.words if word not in long.words]
    added = [word for word in long.words if word not in short.words]
    if not (own or added) or "".join(short.words) == "".join(long.words):
        return Match.SAME
    if _abbreviates(short, long) or _abbreviates(long, short):
        return Match.ACRONYM
    if not (own and added):
        return _compare_part(short, long, added)
    if len(own) == len(short.words):
        return _compare_strangers(short, long)
    return _compare_differences(short, long, own, added)


def _abbreviates(acronym: Name, name: Name) -> bool:
    return acronym.is_acronym and acronym.whole in name.acronyms


def _compare_part(short: Name, long: Name, added: Sequence[str]) -> Match:
    """Every word of the short name is in the long one."""
    if short.words == long.eponym or _is_namesake(short, long):
        return Match.NAMED_AFTER
    if long.is_personal:
        if short.is_full:
            return Match.OTHER_GIVEN_NAME if _skips_an_initial(short, long) else Match.SHORTENED
        if short.words[0] == long.words[0]:
            return Match.OTHER_PERSON if short.has_surname and long.usual_gender else Match.GIVEN_NAME
        return Match.SURNAME
    if short.class_words == short.words:
        return Match.PART
    if any(word in long.class_words for word in added):
        return Match.CLASS_ADDED
    if short.is_personal and not long.type and short.words[-1] == long.words[-1]:
        return Match.SHORTENED if short.is_full else Match.SURNAME
    if long.words[: len(short.words)] == short.words:
        return Match.START
    return Match.END if long.words[-len(short.words) :] == short.words else Match.PART


def _skips_an_initial(short: Name, long: Name) -> bool:
    """Whoever keeps a middle initial keeps the first: *Tom W. Lee* is not *Tom H. W. Lee*."""
    keeps_initial = len(short.words) > 2 and len(short.words[1]) == 1 and short.words[0] == long.words[0]
    return keeps_initial and short.words[1] != long.words[1]


def _is_namesake(short: Name, long: Name) -> bool:
    """Much is called after a person or a place: *Betty Ford Center*, *New York Times*."""
    if short.is_personal:
        may_be_surname = long.class_words == long.words[-1:] and not short.is_full  # Ann, Ann Hill
        return long.type not in ("", PERSON) or (bool(long.class_words) and not may_be_surname)
    return short.type == PLACE and not short.is_institution and (long.is_institution or long.type not in ("", PLACE))


def _compare_strangers(short: Name, long: Name) -> Match:
    """They share no word."""
    if _is_role_of(short, long) or _is_role_of(long, short):
        return Match.ROLE
    if " ".join(short.words) == long.nickname or _may_be_called(long, short):
        return Match.NICKNAME
    if is_respelled("".join(short.words), "".join(long.words)) or is_respelled(short.words[-1], long.words[-1]):
        return Match.SPELLING
    if short.numbers and _letters(short) == _letters(long):
        return Match.OTHER_NUMBER
    return Match.OTHER_PERSON if short.has_surname and long.has_surname else Match.UNRELATED


def _is_role_of(role: Name, person: Name) -> bool:
    """*The Prime Minister*, or *the President of Chad*."""
    return not role.is_personal and not {role.words[0], role.words[-1]}.isdisjoint((*person.role, *person.titles))


def _letters(name: Name) -> str:
    return "".join(filter(str.isalpha, name.whole))


def _may_be_called(person: Name, single: Name) -> bool:
    """*Robert Hale*, or *Robert*, may be called *Bob*."""
    if single.is_full or single.has_surname or single.is_acronym or single.type not in ("", PERSON):
        return False
    has_given_name = person.is_personal if person.is_full else person.type in ("", PERSON) and not person.has_surname
    return has_given_name and is_nickname(single.words[0], person.words[0])


def _compare_differences(short: Name, long: Name, own: Sequence[str], added: Sequence[str]) -> Match:
    """They share a word, and each has words that the other lacks."""

    def each_fits(fits: Callable[[str, str], bool]) -> bool:
        return all(any(fits(word, other) for other in added) for word in own)

    are_people = (short.is_personal or long.is_personal) and not (short.class_words or long.class_words)
    one_family = are_people and short.words[-1] == long.words[-1]
    if each_fits(is_shortened):
        return Match.SHORTENED
    if {short.usual_gender, long.usual_gender} == {"masculine", "feminine"}:
        return Match.OTHER_GIVEN_NAME if one_family else Match.OTHER_PERSON
    if "".join(own) == "".join(word[0] for word in added) or "".join(added) == "".join(word[0] for word in own):
        return Match.ACRONYM  # US Army, JK Rowling
    if one_family and (each_fits(_share_formal_name) or " ".join(own) == long.nickname or short.nickname in added):
        return Match.NICKNAME
    if each_fits(is_respelled):
        return Match.SPELLING
    if one_family:
        return Match.OTHER_GIVEN_NAME
    return Match.OTHER_PERSON if short.is_personal and long.is_personal else Match.OTHER_WORD


def _share_formal_name(a: str, b: str) -> bool:
    return is_shortened(a, b) or not formal_names(a).isdisjoint(formal_names(b))
