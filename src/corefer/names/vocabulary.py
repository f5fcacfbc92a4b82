"""A language's word lists, in the form in which the words of a name are looked up: without accents and full stops."""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

import regex

from corefer.languages.facts import Forms
from corefer.languages.language import Language, international_words

_ACCENT = regex.compile(r"(?<=\p{Latin})\p{Mn}+")


class Vocabulary(NamedTuple):
    articles: Forms
    prepositions: Forms
    particles: Forms  # what may stand in lower case between the words of a name
    small_words: Forms
    titles: Forms
    addresses: Forms  # titles and roles
    role_modifiers: Forms
    given_name_titles: Forms
    marital_titles: Forms
    wife_titles: Forms
    genders: Mapping[str, str]  # of addresses
    generations: Forms
    legal_forms: Forms
    class_words: Forms
    place_words: Forms


def without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))


def _bare(*lists: Iterable[str]) -> Forms:
    return Forms(without_accents(form).rstrip(".") for forms in lists for form in forms)


@lru_cache(maxsize=64)
def vocabulary(language: Language) -> Vocabulary:
    own, shared = language.words, international_words()
    particles = _bare(own.name_particles, shared.name_particles)
    return Vocabulary(
        articles=own.definite,
        prepositions=own.prepositions - shared.name_particles,
        particles=particles,
        small_words=_bare(own.definite, own.conjunctions, own.prepositions, own.name_particles),
        titles=_bare(own.titles),
        addresses=_bare(own.titles, own.roles),
        role_modifiers=_bare(own.role_modifiers),
        given_name_titles=_bare(own.given_name_titles),
        marital_titles=own.marital_titles,
        wife_titles=own.wife_titles,
        genders=dict.fromkeys(_bare(own.masculine), "masculine") | dict.fromkeys(_bare(own.feminine), "feminine"),
        generations=_bare(own.generations),
        legal_forms=_bare(own.company_suffixes, shared.company_suffixes),
        class_words=own.place_words | own.institution_words,
        place_words=own.place_words,
    )
