"""The markers, patterns and rules that a linguist can edit, read from their TOML files."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from corefer.errors import InputError
from corefer.formats import files
from corefer.languages.hi.lexicon import ANNOTATION_FOLDER
from corefer.languages.hi.script import normal

T = TypeVar("T")
FROM_PATTERN = "pattern"  # as a rule's category: the name of the pattern's group
UNMARKED = "nominative"
_WORD_CONDITIONS = ("pronoun", "pattern", "noun", "followed")
_CONDITIONS = (*_WORD_CONDITIONS, "marker", "function", "proximal", "number")


class Case(NamedTuple):
    name: str
    marker: str
    when: frozenset[str]
    in_tag: bool


class Markers(NamedTuple):
    cases: Mapping[tuple[str, ...], list[Case]]  # by the marker's words
    particles: frozenset[str]
    connectives: frozenset[str]


class Rule(NamedTuple):
    name: str
    conditions: Mapping[str, frozenset[Any]]  # each holds if the demonstrative has one of these values
    category: str | None
    confidence: float


def _words(value: str | list[str]) -> frozenset[str]:
    return frozenset(normal(word) for word in (value.split() if isinstance(value, str) else value))


def _markers(data: dict[str, Any]) -> Markers:
    cases: dict[tuple[str, ...], list[Case]] = {}
    for entry in data["case"]:
        for marker in entry["markers"]:
            case = Case(entry["name"], marker, _words(entry.get("when", "")), entry.get("in_tag", True))
            cases.setdefault(tuple(normal(marker).split()), []).append(case)
    return Markers(cases, _words(data.get("particles", "")), _words(data.get("connectives", "")))


def _patterns(data: dict[str, Any]) -> dict[str, str]:
    return {word: group for group, words in reversed(data.items()) for word in _words(words)}


def _condition(key: str, value: Any) -> frozenset[Any]:
    if key in _WORD_CONDITIONS or isinstance(value, list):
        return _words(value)
    return _words([value]) if key == "marker" else frozenset([value])


def _rules(data: dict[str, Any]) -> list[Rule]:
    rules = []
    for entry in data["rule"]:
        if unknown := set(entry) - {*_CONDITIONS, "name", "category", "confidence"}:
            raise ValueError(
                f"the rule {entry.get('name')!r} has {min(unknown)!r}, which is not one of: {', '.join(_CONDITIONS)}"
            )
        conditions = {key: _condition(key, value) for key, value in entry.items() if key in _CONDITIONS}
        rules.append(Rule(entry["name"], conditions, entry.get("category"), float(entry.get("confidence", 0.5))))
    return rules


def _read(path: Path | None, name: str, build: Callable[[dict[str, Any]], T]) -> T:
    path = path or ANNOTATION_FOLDER / f"{name}.toml"
    text = "".join(line for _, line in files.lines(path))
    try:
        return build(tomllib.loads(text))
    except KeyError as error:
        raise InputError(f"{path}: the key {error} is missing") from error
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: not a file of {name}: {error}") from error


@dataclass(frozen=True)
class Grammar:
    markers: Markers
    patterns: Mapping[str, str]  # word -> its group
    rules: list[Rule]

    @classmethod
    def read(cls, markers: Path | None = None, patterns: Path | None = None, rules: Path | None = None) -> "Grammar":
        return cls(
            _read(markers, "markers", _markers), _read(patterns, "patterns", _patterns), _read(rules, "rules", _rules)
        )

    @property
    def categories(self) -> frozenset[str]:
        """All that the rules can give."""
        named = {rule.category for rule in self.rules if rule.category}
        return frozenset(named - {FROM_PATTERN}).union(self.patterns.values() if FROM_PATTERN in named else ())

    @property
    def case_names(self) -> frozenset[str]:
        return frozenset({UNMARKED, *(case.name for cases in self.markers.cases.values() for case in cases)})
