"""What the stages know about a language. The facts are data: `CODE/language.toml`, or a user's own file."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import tomli

from corefer.errors import InputError

FOLDER = Path(__file__).parent


class Pronoun(NamedTuple):
    """`group` numbers the paradigm, from 1: *he*, *him* and *his* share one. "" is an unknown value."""

    group: int
    person: int
    number: str
    gender: str
    role: str  # plain, possessive, independent (*hers*), reflexive or demonstrative


@dataclass(frozen=True)
class Language:
    source: str  # the TOML text, which a model stores
    code: str
    pronouns: Mapping[str, Pronoun]
    words: Mapping[str, Sequence[str]]  # named word lists; one that the file lacks is empty
    tables: Mapping[str, Mapping[str, str]]

    @cached_property
    def sets(self) -> Mapping[str, frozenset[str]]:
        lowered = {name: frozenset(word.lower() for word in words) for name, words in self.words.items()}
        return defaultdict(frozenset, lowered)


def parse_language(source: str, origin: str) -> Language:
    try:
        data = tomli.loads(source)
        pronouns: dict[str, Pronoun] = {}
        for group, entry in enumerate(data.get("pronouns", []), 1):
            for role in ("plain", "possessive", "independent", "reflexive", "demonstrative"):
                values = Pronoun(group, entry["person"], entry.get("number", ""), entry.get("gender", ""), role)
                for form in entry.get(role, "").split():
                    pronouns.setdefault(form, values)
        words = defaultdict(list, {name: forms.split() for name, forms in data.get("words", {}).items()})
        return Language(source, data["code"], pronouns, words, defaultdict(dict, data.get("tables", {})))
    except KeyError as error:
        raise InputError(f"{origin}: the key {error} is missing") from error
    except (tomli.TOMLDecodeError, AttributeError, TypeError) as error:
        raise InputError(f"{origin}: not a language file: {error}") from error


@cache
def load_language(name: str) -> Language:
    """A bundled language by its code, or a TOML file by its path."""
    for path in (FOLDER / name / "language.toml", Path(name)):
        if path.is_file():
            return parse_language(path.read_text(encoding="utf-8-sig"), str(path))
    bundled = ", ".join(sorted(path.parent.name for path in FOLDER.glob("*/language.toml")))
    raise InputError(f"language {name!r} is neither a TOML file nor one of: {bundled}")
