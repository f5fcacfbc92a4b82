"""A name's parts, read from its spelling."""

from collections.abc import Container, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from corefer.core.document import Document
from corefer.languages.given_names import given_names
from corefer.languages.language import Language
from corefer.names.vocabulary import Vocabulary, vocabulary, without_accents

PERSON, PLACE, ORGANIZATION = "person", "place", "organization"

_WORD = regex.compile(r"\d+(?:[.,]\d+)+|\w+(?:'\w{2,})*(?:\+\+|#)?")
_POSSESSIVE = regex.compile(r"(?<=[\w.])\ ?'[sS]\b")
_NICKNAME = regex.compile(r"""(?<=[\w.])\ ["“'‘(]\ ?(\p{Lu}\w+(?:\ \w+)?)\ ?["”')](?=\ \w)""")
_POSSESSOR = regex.compile(r".*(?:'s|s\p{Cf}?')\ (?=(\p{Lu}\w+)\ \p{Lu})")
_DIGITS = regex.compile(r"\d+(?:[.,]\d+)*")
_ROMAN = regex.compile(r"(X{0,3})(IX|IV|V?I{0,3})")
_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ACRONYM_LETTERS = range(2, 8)
_PERSONAL_WORDS = range(2, 6)


class Name(NamedTuple):
    """Every part is in lower case, without accents and full stops."""

    words: tuple[str, ...]  # what is left beside the other parts, without articles, prepositions and conjunctions
    whole: str  # all but the article and the legal form, run together
    type: str = ""  # as the caller knows it, or as a title or a legal form shows it; "" if it is unknown
    is_personal: bool = False  # a person's, if only by its given name
    titles: tuple[str, ...] = ()  # mrs, dr
    role: tuple[str, ...] = ()  # prime minister, acme ceo
    marital_title: str = ""  # one of those titles, if it tells a mother from her daughter
    nickname: str = ""  # Theodore "Buzz" Okonkwo
    suffix: str = ""  # jr
    legal_form: str = ""  # ltd
    numbers: tuple[str, ...] = ()  # Roman ones in digits
    gender: str = ""  # of its title or role
    usual_gender: str = ""  # of its given name
    has_surname: bool = False  # its last word is surely one
    is_acronym: bool = False
    acronyms: tuple[str, ...] = ()  # that could stand for it
    class_words: tuple[str, ...] = ()  # those that say what sort of thing it is: university, river
    is_institution: bool = False  # one of them is no sort of place
    eponym: tuple[str, ...] = ()  # what follows a preposition: the Leeds of University of Leeds
    is_generic: bool = False  # nothing but a role or a sort of thing: the Prime Minister, the Senate
    is_list: bool = False  # of people: Ann, Tom and Eve
    is_married: bool = False  # by its title

    @property
    def given(self) -> tuple[str, ...]:
        return self.words[:-1] if self.has_surname else ()

    @property
    def surname(self) -> str:
        return self.words[-1] if self.has_surname else ""

    @property
    def marks(self) -> frozenset[str]:
        """What tells namesakes apart: *Apollo 11*, *John Smith Jr.*"""
        return frozenset(filter(None, (*self.numbers, self.suffix)))

    @property
    def is_full(self) -> bool:
        return len(self.words) > 1


@lru_cache(maxsize=20_000)
def read_name(spelling: str, language: Language, type: str = "") -> Name:
    """`type` is the entity's, where it is known."""
    known = vocabulary(language)
    plain = without_accents(spelling).replace("’", "'")
    quoted, plain = _NICKNAME.search(plain), _NICKNAME.sub("", plain)
    possessor = _POSSESSOR.match(plain) if type == PERSON else None
    if possessor and possessor[1].casefold() in given_names(language.code):  # Acme's Ann Lee
        plain = plain[possessor.end() :]
    words = _WORD.findall(_POSSESSIVE.sub("", plain))
    if len(words) > 1 and words[0].casefold() in known.articles:
        del words[0]

    with_legal_form = list(words)
    legal_form = "" if type == PERSON else _take_legal_form(words, known)
    whole = "".join(words).casefold()
    acronyms = _acronyms([words, with_legal_form], known) if type != PERSON else ()
    is_acronym = len(whole) in _ACRONYM_LETTERS and "".join(words).isupper() and len(words) in (1, len(whole))
    suffix = words.pop().casefold() if len(words) > 1 and _is_suffix(words[-1], known) else ""
    numbers, lower = _split_numbers(words)

    may_be_person = type == PERSON or not (type or legal_form or is_acronym)
    start, end = personal_part(lower, language, is_person=type == PERSON) if may_be_person else (0, len(lower))
    address, lower = lower[:start], lower[start:end]
    has_conjunction = not language.words.conjunctions.isdisjoint(lower)
    core = tuple(word for word in lower if word not in known.small_words) or tuple(lower)
    titles = tuple(word for word in address if word in known.titles)

    type = type or (ORGANIZATION if legal_form else PERSON if address or suffix else "")
    class_words = () if type == PERSON else tuple(word for word in core if word in known.class_words)
    given_gender = given_names(language.code).get(core[0], "") if core else ""
    looks_personal = bool(given_gender or quoted) and len(core) in _PERSONAL_WORDS and not (class_words or numbers)
    is_personal = type == PERSON or (not type and looks_personal)
    gender = next((known.genders[word] for word in address if word in known.genders), "")
    takes_given_name = bool(address) and (address[-1] in known.given_name_titles or given_gender == gender != "")
    return Name(
        words=core,
        whole=whole,
        type=type,
        is_personal=is_personal,
        titles=titles,
        role=tuple(word for word in address if word not in titles and word not in known.small_words),
        marital_title=next((title for title in titles if title in known.marital_titles), ""),
        nickname=quoted[1].casefold() if quoted else "",
        suffix=suffix,
        legal_form=legal_form,
        numbers=numbers,
        gender=gender,
        usual_gender=given_gender if is_personal and len(core) > 1 else "",
        has_surname=is_personal and (len(core) > 1 or (bool(titles) and not takes_given_name)),
        is_acronym=is_acronym,
        acronyms=acronyms,
        class_words=class_words,
        is_institution=not known.place_words.issuperset(class_words),
        eponym=() if is_personal else _eponym(lower, known),
        is_generic=not numbers and known.role_modifiers.issuperset(address) and _is_generic(core, known),
        is_list=is_personal and has_conjunction,
        is_married=not known.wife_titles.isdisjoint(titles),
    )


def personal_part(words: Sequence[str], language: Language, *, is_person: bool) -> tuple[int, int]:
    """Where a person's own name starts and ends among words in lower case: after titles and roles, before *of Acme*."""
    known, given = vocabulary(language), given_names(language.code)
    words = [without_accents(word).rstrip(".") for word in words]
    start = 0
    for place, word in enumerate(words[:-1]):
        if word in known.addresses:
            start = place + 1
        elif word in given:  # the King of Martin Luther King Day is no role
            break
    if start and words[start] in known.small_words:  # Secretary of State Ann Lee, but not Duke of York
        start = next((place for place in range(start + 2, len(words) - 1) if words[place] in given), 0)
    if start and not is_person and _names_no_person(words[start - 1], words[start:], known):
        return 0, len(words)
    rest = words[start:]
    end = next((place for place in range(start + 2, len(words)) if words[place] in known.prepositions), len(words))
    has_given_name = bool(rest) and rest[0] in given and known.class_words.isdisjoint(words[start:end])
    return start, end if is_person or has_given_name else len(words)


def start_of_rank(words: Sequence[str], language: Language) -> int:
    """Where the title that ends these words starts: *Vice President Lee* is not *President Lee*."""
    ranks, title = language.words.role_modifiers | language.words.titles, len(words) - 1
    before = title - 1 - (words[title - 1] == "-")
    return start_of_rank(words[: before + 1], language) if before >= 0 and words[before] in ranks else title


def is_wifes_title(title: str, given_name: str, language: Language) -> bool:
    """Without it, *Mrs. John Lee* would name her husband."""
    is_feminine_title = title in language.words.titles and title in language.words.feminine
    return is_feminine_title and given_names(language.code).get(given_name) == "masculine"


def adjectives_of(document: Document) -> set[str]:
    """The words that it shows to be no names, by having them in lower case as well."""
    tagged = zip(document.words, document.tags, strict=True)
    return {word for word, tag in tagged if tag in ("ADJ", "DET") and word.islower()}


def without_epithets(spelling: str, language: Language, adjectives: Container[str]) -> str:
    """A person's name without what only describes them: *Poor Ann*, *that wise little Ann*; but *the Red Queen*."""
    known, given, words = vocabulary(language), given_names(language.code), spelling.split(" ")
    has_article = words[0].casefold() in known.articles
    start = 0
    for place, word in enumerate(words[:-1]):
        bare = without_accents(word).casefold().rstrip(".")
        if place == 0 and has_article:
            continue
        opens = place == 0 and bare in adjectives and bare not in given
        if bare in known.addresses or bare in known.particles or not (word.islower() or opens):
            break
        start = place + 1
    return " ".join(words[start:])


def _names_no_person(address: str, rest: Sequence[str], known: Vocabulary) -> bool:
    """*Vice President*, *Justice Department* and *Prince Edward Island*, but not *Mr. Hall* or *Judge Hill*."""
    if address in known.titles and address in known.genders:
        return False
    if len(rest) > 1:
        return not known.class_words.isdisjoint(rest)
    is_role = rest[0] in known.addresses and address not in known.titles
    return is_role or rest[0] in known.class_words - known.place_words


def _take_legal_form(words: list[str], known: Vocabulary) -> str:
    """Take it off the end of the words. It may be spelled letter by letter: *S.p.A.*"""
    taken: list[str] = []
    while len(words) > 1:
        letters = (count for count in (3, 2) if count < len(words) and len("".join(words[-count:])) == count)
        count = next(letters, 1)
        form = "".join(words[-count:]).casefold()
        if form not in known.legal_forms:
            break
        taken.insert(0, form)
        del words[-count:]
    return " ".join(taken)


def _is_suffix(word: str, known: Vocabulary) -> bool:
    return word.casefold() in known.generations and not _ROMAN.fullmatch(word)


def _split_numbers(words: Sequence[str]) -> tuple[tuple[str, ...], list[str]]:
    """Its numbers, and its other words in lower case. A word such as *A380* is both."""
    numbers, others = [], []
    for place, word in enumerate(words):
        is_initial = len(word) == 1 and (place < len(words) - 1 or len(words[place - 1]) == 1)
        if place and not is_initial and (roman := _ROMAN.fullmatch(word)):
            numbers.append(str(10 * len(roman[1]) + _UNITS.index(roman[2])))
            continue
        numbers += _DIGITS.findall(word)
        if not _DIGITS.fullmatch(word):
            others.append(word.casefold())
    return tuple(numbers), others or [word.casefold() for word in words]


def _acronyms(spellings: Sequence[Sequence[str]], known: Vocabulary) -> tuple[str, ...]:
    """With and without the letters of small words: *DOJ*, *FBI*."""
    found = set()
    for words in spellings:
        is_shouted = all(map(str.isupper, words))
        for left_out in (known.small_words, known.articles):
            kept = (word for word in words if word.casefold() not in left_out)
            found.add("".join(word if word.isupper() and not is_shouted else word[0] for word in kept).casefold())
    return tuple(sorted(letters for letters in found if len(letters) in _ACRONYM_LETTERS and len(spellings[0]) > 1))


def _is_generic(words: Sequence[str], known: Vocabulary) -> bool:
    modifiers = (word in known.addresses or word in known.role_modifiers for word in words[:-1])
    is_role = bool(words) and words[-1] in known.addresses and all(modifiers)
    return is_role or (len(words) == 1 and words[0] in known.class_words)


def _eponym(words: Sequence[str], known: Vocabulary) -> tuple[str, ...]:
    """The *Republic of Chad* has none, since it is Chad."""
    at = next((place for place, word in enumerate(words) if place and word in known.prepositions), 0)
    if not at or words[at - 1] in known.place_words:
        return ()
    return tuple(word for word in words[at:] if word not in known.small_words)
