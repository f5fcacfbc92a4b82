"""Variants of a training document: other names, job titles for names, other pronouns, no capitals."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from corefer.formats import files
from corefer.languages.language import Language
from corefer.text.heads import root_of
from corefer.training.neural.examples import Example

_PAIRS = """he:she himself:herself man:woman men:women boy:girl boys:girls father:mother fathers:mothers dad:mom
son:daughter sons:daughters brother:sister brothers:sisters husband:wife husbands:wives uncle:aunt nephew:niece
grandfather:grandmother grandpa:grandma grandson:granddaughter king:queen prince:princess gentleman:lady
gentlemen:ladies boyfriend:girlfriend mr:mrs mr.:mrs. sir:madam male:female actor:actress duke:duchess
spokesman:spokeswoman chairman:chairwoman papa:mamma"""
_OPPOSITE = {a: b for pair in _PAIRS.split() for a, b in (pair.split(":"), pair.split(":")[::-1])}
_OPPOSITE |= {"him": "her", "his": "her", "hers": "his", "ms": "mr", "ms.": "mr.", "miss": "mr.", "lord": "lady"}
_GENDERED_ENDINGS = ("man", "ess", "boy", "girl", "friend", "father", "mother", "body", "one")
_THEY = {"he": "they", "she": "they", "him": "them", "his": "their", "himself": "themselves", "herself": "themselves"}
_AFTER_THEY = {"is": "are", "was": "were", "has": "have", "does": "do", "'s": "'re"}
_PREPOSITIONS_OF_PLACE = ("in", "at", "to")
_TITLES = {"masculine": ("Mr.", "Mr"), "feminine": ("Mrs.", "Ms.", "Mrs", "Miss")}
_OTHER = {"masculine": "feminine", "feminine": "masculine"}
_AFTER_OBJECT = frozenset({"a", "an", "the", "that", "up", "out", "off", "back", "again", "so", "if", "when", "but"})


@dataclass(frozen=True)
class Names:
    given: dict[str, list[str]]
    gender_of: dict[str, str]
    family: list[str]
    ordinary: list[str]  # common nouns, since a name can be any word
    roles: list[str]


def _roles(examples: Iterable[Example], language: Language) -> list[str]:
    """Singular nouns for people, less those whose meaning holds a gender."""
    people, nouns = Counter[str](), Counter[str]()
    for example in examples:
        for head, kind in example.types.items():
            if example.document.fine_tags[head] == "NN" and (word := example.document.words[head]).islower():
                nouns[word] += 1
                people[word] += kind == "person"
    gendered = language.words.masculine | language.words.feminine | set(_OPPOSITE)
    roles = (word for word, count in people.items() if count >= max(2, 0.85 * nouns[word]) and word.isalpha())
    return sorted(word for word in roles if word not in gendered and not word.endswith(_GENDERED_ENDINGS))


def read_names(path: Path, examples: Iterable[Example], language: Language) -> Names:
    """Given and family names from Bergsma & Lin's counts, where "!" stands for the rest of a name."""
    given: dict[str, list[str]] = {"masculine": [], "feminine": []}
    family, ordinary = [], []
    for number, line in files.lines(path):
        phrase, *cells = line.split("\t")
        name = phrase.strip("! ")
        if number == 1 or not name.isalpha():
            continue
        masculine, feminine, neuter, plural = map(int, cells)
        human = masculine + feminine >= 6 * (neuter + plural)
        if "!" not in phrase:
            if neuter > max(300, masculine + feminine + plural) and 3 < len(name) < 8:
                ordinary.append(name)
        elif human and phrase.startswith("!"):
            family.append(name)
        elif human and max(masculine, feminine) > 5 * min(masculine, feminine):
            given["masculine" if masculine > feminine else "feminine"].append(name)
    gender_of = {name: gender for gender, names in given.items() for name in names}
    return Names(given, gender_of, family, ordinary, _roles(examples, language))


def _cased_like(word: str, model: str) -> str:
    return word.upper() if model.isupper() and len(model) > 1 else word.title() if model[0].isupper() else word


def _chains(example: Example) -> list[list[int]]:
    members = defaultdict(list)
    for head, entity in next(iter(example.entities.values()), {}).items():
        members[entity].append(head)
    return list(members.values())


def _new_names(example: Example, language: Language, names: Names, swap: bool, rng: random.Random) -> dict[str, str]:
    """A replacement for each word of the names of those who are called *he* or *she*."""
    document = example.document
    common = {word for word in document.words if word.islower()} | language.words.titles | set(_OPPOSITE)
    replacements: dict[str, str] = {}
    for heads in _chains(example):
        pronouns = [language.pronouns.get(document.lower[head]) for head in heads]
        gender = next((pronoun.gender for pronoun in pronouns if pronoun and pronoun.gender in _OTHER), "")
        for head, pronoun in zip(heads, pronouns, strict=True):
            for word in range(max(example.spans[head][0], head - 2), head + 1):
                form = document.lower[word]
                is_name = document.tags[word] == "PROPN" if document.tags else document.words[word].istitle()
                if pronoun or not is_name or form in common or form in replacements:
                    continue
                if (own := names.gender_of.get(form)) and (gender or example.types.get(head) in ("person", None)):
                    own = gender or own
                    replacements[form] = rng.choice(
                        names.ordinary if rng.random() < 0.15 else names.given[_OTHER[own] if swap else own]
                    )
                elif gender and word == head:
                    replacements[form] = rng.choice(names.ordinary if rng.random() < 0.15 else names.family)
    return replacements


def _opposite(example: Example, language: Language, word: int) -> str:
    document = example.document
    form = document.lower[word]
    if form == "her":
        following = "".join(document.lower[word + 1 : word + 2])
        function_word = following in language.words.prepositions | language.words.conjunctions
        guess = following[:1].isalnum() and not function_word and following not in _AFTER_OBJECT
        return "his" if (document.fine_tags[word] == "PRP$" if document.fine_tags else guess) else "him"
    return form if document.words[word] in ("miss", "Lord") else _OPPOSITE.get(form, form)


def _with_singular_they(example: Example, language: Language, rng: random.Random) -> Example:
    """One person is called *they*, unless the text has a *they* of its own, or names a second entity."""
    lower, words = example.document.lower, list(example.document.words)
    people = [heads for heads in _chains(example) if any(lower[head] in _THEY for head in heads)]
    named = [heads for heads in _chains(example) if heads in people or any(words[head].istitle() for head in heads)]
    if not people or len(named) > 1 or not {"they", "them", "their"}.isdisjoint(lower):
        return example
    for head in rng.choice(people):
        if new := _THEY.get(_opposite(example, language, head) if lower[head] == "her" else lower[head]):
            words[head] = _cased_like(new, words[head])
            if new == "they" and head + 1 < len(words):
                words[head + 1] = _AFTER_THEY.get(lower[head + 1], words[head + 1])
    return replace(example, document=replace(example.document, words=words))


def _with_roles(example: Example, language: Language, names: Names, rng: random.Random) -> Example:
    """People's names become *the* and a job title, drawn without regard to gender. Tags and trees are lost."""
    document, new = example.document, dict[int, list[str]]()
    for heads in _chains(example):
        if any(document.lower[head] in _THEY or document.lower[head] == "her" for head in heads):
            role = rng.choice(names.roles)
            for start, end in (example.spans[head] for head in heads if document.lower[head] not in language.pronouns):
                alone = not "".join(document.words[max(start - 1, 0) : start]).istitle()
                if (
                    alone
                    and all(word.istitle() for word in document.words[start:end])
                    and new.keys().isdisjoint(range(start, end))
                ):
                    new |= {word: [] for word in range(start, end)}
                    new[start] = ["The" if start in document.sentence_starts else "the"]
                    new[end - 1] = [*new[end - 1], role]
    return example.reworded([new.get(k, [word]) for k, word in enumerate(document.words)]) if new else example


def with_there(example: Example, rng: random.Random) -> Example | None:
    """*There* in place of *in Lisbon*, where the place has been named before; None if none has."""
    document = example.document
    places = [
        head
        for heads in map(sorted, _chains(example))
        for head in heads[1:]
        if example.types.get(head) == "place"
        and example.spans[head][0] > heads[0]
        and document.lower[example.spans[head][0] - 1] in _PREPOSITIONS_OF_PLACE
        and document.relations[root_of(document, *example.spans[head])] == "obl"
    ]
    if not places:
        return None
    head = rng.choice(places)
    start, end = example.spans[head]
    words = [[word] for word in document.words]
    words[start - 1 : end] = [[] for _ in range(start - 1, end)]
    words[head] = [_cased_like("there", document.words[start - 1])]
    return example.reworded(words)


def with_namesake(example: Example, names: Names, strangers: float, rng: random.Random) -> Example | None:
    """A title and the family name in place of a person's last mention; None if nobody has a full name and that.

    The share `strangers` of the titles is of the other gender, and so introduces someone else.
    """
    document = example.document
    for heads in map(sorted, _chains(example)):
        first, last = heads[0], heads[-1]
        gender = names.gender_of.get(document.lower[first - 1]) if first > example.spans[first][0] else None
        is_full_name = document.words[first].istitle() and document.words[first - 1].istitle()
        is_bare = example.spans[last] == (last, last + 1) and document.lower[last] in (
            "he",
            "she",
            document.lower[first],
        )
        if gender and is_full_name and is_bare and last > first:
            stranger = rng.random() < strangers
            words = [[word] for word in document.words]
            words[last] = [rng.choice(_TITLES[_OTHER[gender] if stranger else gender]), document.words[first]]
            entities = {
                scheme: {head: entity for head, entity in marked.items() if not (stranger and head == last)}
                for scheme, marked in example.entities.items()
            }
            return replace(example, entities=entities, choices={}, anaphors=None).reworded(words)
    return None


def vary(
    example: Example, language: Language, names: Names | None, rng: random.Random, always: bool = False
) -> Example:
    """With `always`, the names and genders are changed for certain."""
    if names and example.entities and (always or rng.random() < 0.5):
        swap, words = always or rng.random() < 0.5, list(example.document.words)
        replacements = _new_names(example, language, names, swap, rng)
        for index, form in enumerate(example.document.lower):
            new = _opposite(example, language, index) if swap else form
            new = replacements.get(form, new) if words[index][0].isupper() else new
            if new != form:
                words[index] = _cased_like(new, words[index])
        example = replace(example, document=replace(example.document, words=words))
    if names and example.entities and rng.random() < 0.12:
        example = _with_singular_they(example, language, rng)
    if names and example.entities and len(example.entities) == 1 and rng.random() < 0.15:
        example = _with_roles(example, language, names, rng)
    if rng.random() < 0.04:
        example = replace(example, document=replace(example.document, words=example.document.lower))
    return example
