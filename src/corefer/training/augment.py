"""Variants of a training document: other names, the other gender, no capitals."""

import random
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from corefer.formats import files
from corefer.language import Language
from corefer.training.examples import Example

_PAIRS = """he:she himself:herself man:woman men:women boy:girl boys:girls father:mother fathers:mothers dad:mom
son:daughter sons:daughters brother:sister brothers:sisters husband:wife husbands:wives uncle:aunt nephew:niece
grandfather:grandmother grandpa:grandma grandson:granddaughter king:queen prince:princess gentleman:lady
gentlemen:ladies boyfriend:girlfriend mr:mrs mr.:mrs. sir:madam male:female actor:actress duke:duchess
spokesman:spokeswoman chairman:chairwoman papa:mamma"""
_OPPOSITE = {a: b for pair in _PAIRS.split() for a, b in (pair.split(":"), pair.split(":")[::-1])}
_OPPOSITE |= {"him": "her", "his": "her", "hers": "his", "ms": "mr", "ms.": "mr.", "miss": "mr.", "lord": "lady"}
_OTHER = {"masculine": "feminine", "feminine": "masculine"}
_AFTER_OBJECT = frozenset({"a", "an", "the", "that", "up", "out", "off", "back", "again", "so", "if", "when", "but"})


@dataclass(frozen=True)
class Names:
    given: dict[str, list[str]]
    gender_of: dict[str, str]
    family: list[str]


def read_names(path: Path) -> Names:
    """Given and family names from Bergsma & Lin's counts, where "!" stands for the rest of a name."""
    given: dict[str, list[str]] = {"masculine": [], "feminine": []}
    family = []
    for number, line in files.lines(path):
        phrase, *cells = line.split("\t")
        name = phrase.strip("! ")
        if number == 1 or "!" not in phrase or not name.isalpha():
            continue
        masculine, feminine, neuter, plural = map(int, cells)
        if masculine + feminine < 6 * (neuter + plural):
            continue
        if phrase.startswith("!"):
            family.append(name)
        elif max(masculine, feminine) > 5 * min(masculine, feminine):
            given["masculine" if masculine > feminine else "feminine"].append(name)
    return Names(given, {name: gender for gender, names in given.items() for name in names}, family)


def _cased_like(word: str, model: str) -> str:
    return word.upper() if model.isupper() and len(model) > 1 else word.title() if model[0].isupper() else word


def _new_names(example: Example, language: Language, names: Names, swap: bool, rng: random.Random) -> dict[str, str]:
    """A replacement for each word of the names of those who are called *he* or *she*."""
    document, sets = example.document, language.sets
    common = {word for word in document.words if word.islower()} | sets["titles"] | set(_OPPOSITE)
    members = defaultdict(list)
    for head, entity in next(iter(example.entities.values()), {}).items():
        members[entity].append(head)
    replacements: dict[str, str] = {}
    for heads in members.values():
        pronouns = [language.pronouns.get(document.lower[head]) for head in heads]
        gender = next((pronoun.gender for pronoun in pronouns if pronoun and pronoun.gender in _OTHER), "")
        for head, pronoun in zip(heads, pronouns, strict=True):
            for word in range(max(example.spans[head][0], head - 2), head + 1):
                form = document.lower[word]
                if pronoun or not document.words[word].istitle() or form in common or form in replacements:
                    continue
                if (own := names.gender_of.get(form)) and (gender or example.types.get(head) in ("person", None)):
                    own = gender or own
                    replacements[form] = rng.choice(names.given[_OTHER[own] if swap else own])
                elif gender and word == head:
                    replacements[form] = rng.choice(names.family)
    return replacements


def _opposite(example: Example, language: Language, word: int) -> str:
    document = example.document
    form = document.lower[word]
    if form == "her":
        following = "".join(document.lower[word + 1 : word + 2])
        function_word = any(following in language.sets[name] for name in ("prepositions", "conjunctions"))
        guess = following[:1].isalnum() and not function_word and following not in _AFTER_OBJECT
        return "his" if (document.fine_tags[word] == "PRP$" if document.fine_tags else guess) else "him"
    return form if document.words[word] in ("miss", "Lord") else _OPPOSITE.get(form, form)


def vary(example: Example, language: Language, names: Names | None, rng: random.Random) -> Example:
    document = example.document
    words = list(document.words)
    if names and example.entities and rng.random() < 0.5:
        swap = rng.random() < 0.5
        replacements = _new_names(example, language, names, swap, rng)
        for index, form in enumerate(document.lower):
            new = _opposite(example, language, index) if swap else form
            new = replacements.get(form, new) if words[index][0].isupper() else new
            if new != form:
                words[index] = _cased_like(new, words[index])
    if rng.random() < 0.04:
        words = [word.lower() for word in words]
    return replace(example, document=replace(document, words=words))
