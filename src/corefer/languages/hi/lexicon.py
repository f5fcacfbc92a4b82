"""The word lists of lexicon.toml, in normal spelling."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from corefer.languages.facts import Forms, Pronoun
from corefer.languages.hi.script import normal
from corefer.languages.language import load_language

FOLDER = Path(__file__).parent
ANNOTATION_FOLDER = FOLDER / "annotation"
Marker = tuple[str, ...]

# Groups of annotation/patterns.toml. "In this way" or "for this reason" takes up no noun; "this matter" may.
_CLAUSAL_GROUPS = ("manner", "reason", "purpose", "time", "fact", "circumstance")
_HAPPENING_GROUPS = ("act", "event", "topic")


@dataclass(frozen=True)
class Lexicon:
    """lexicon.toml explains the lists that it holds."""

    perfectives: Mapping[str, list[str]]
    fused: Mapping[str, str]
    clause_markers: frozenset[Marker]
    proximal_clause_markers: frozenset[Marker]
    clausal_nouns: Forms  # after a demonstrative, they take up a clause
    general_happenings: Forms  # such as "matter" and "incident"
    pronouns: Mapping[str, Pronoun]
    titles: Forms
    relatives: Forms
    speech_verbs: Forms

    postpositions: Forms
    genitives: Forms
    relators: Forms
    particles: Forms
    qualifiers: Forms
    datives: Forms
    and_words: Forms
    totals: Forms
    clause_openers: Forms
    copulas: Forms
    opinion_nouns: Forms
    verbs_of_mind: Forms
    verdicts: Forms
    states_of_people: Forms
    verbs_of_things: Forms
    relative_adverbs: Forms
    plural_quantifiers: Forms
    plurals: Forms
    times: Forms
    calendar: Forms
    phrase_ends: Forms
    honorifics: Forms
    surnames: Forms
    masculine_names: Forms
    feminine_names: Forms
    elders: Forms
    respected: Forms  # the elders among them
    children: Forms
    people: Forms  # the respected and the children among them
    animals: Forms
    bodies: Forms
    places: Forms
    feminine: Forms
    masculine: Forms
    declining: Forms
    unchanging: Forms
    unchanging_adjectives: Forms
    verbs: Forms


def _toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _normal(words: Iterable[str]) -> Forms:
    return frozenset(map(normal, words))


def _markers(markers: Iterable[str]) -> frozenset[Marker]:
    return frozenset(tuple(normal(marker).split()) for marker in markers)


@cache
def lexicon() -> Lexicon:
    data, language = _toml(FOLDER / "lexicon.toml"), load_language("hi")
    lists = {name: _normal(words.split()) for name, words in data["words"].items()}
    lists["respected"] |= lists["elders"]
    lists["people"] |= lists["respected"] | lists["children"]
    lists["feminine"] |= _normal(language.words.feminine)
    lists["masculine"] |= _normal(language.words.masculine) | lists["declining"] | lists["unchanging"]

    patterns = _toml(ANNOTATION_FOLDER / "patterns.toml")
    general = _normal(word for group in _HAPPENING_GROUPS for word in patterns[group].split())
    relative_groups = {language.pronouns[word].group for word in language.words.relativisers}
    return Lexicon(
        perfectives={stem: normal(words).split() for stem, words in data["perfectives"].items()},
        fused=data["fused"],
        clause_markers=_markers(data["clause_markers"]["any"]),
        proximal_clause_markers=_markers(data["clause_markers"]["proximal"]),
        clausal_nouns=_normal(word for group in _CLAUSAL_GROUPS for word in patterns[group].split()),
        general_happenings=general,
        pronouns=language.pronouns,
        titles=_normal(language.words.titles),
        relatives=_normal(word for word, pronoun in language.pronouns.items() if pronoun.group in relative_groups),
        speech_verbs=_normal(language.words.speech_verbs),
        **lists,
    )
