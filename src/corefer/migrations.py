"""Every migration. Each runs at load, on plain values, so that the rest of the program knows today's format alone."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from hashlib import sha256
from typing import Any

Stored = dict[str, Any]

# A model's folder

MODEL_FORMAT = 3
_RENAMED_SIEVES = {"pronounagreement": "Agreement", "relatives": "ConflictingNames"}


def model_settings(stored: Stored, version: int) -> Stored:
    """The keys of a `model.json` of any format up to `MODEL_FORMAT`."""
    if version < 2:
        stored = stored | {"language": "language.toml"}
    if version < 3:
        stored = {key: value for key, value in stored.items() if key not in ("second_pass", "bare_subject")}
        if isinstance(stored.get("sieves"), list):
            stored["sieves"] = list(dict.fromkeys(map(sieve_name, stored["sieves"])))
    return stored


def sieve_name(name: str) -> str:
    return _RENAMED_SIEVES.get(name.lower(), name)


# A language file

_COPIES_OF_ENGLISH = ("8453cda12ae79660", "b15c036b470fd584")  # how their SHA-256 begins
_FIRST_LISTS = """
    abbreviations bound_prefixes clitics fused field_labels definite indefinite demonstrative proximal quantifiers
    possessive_markers conjunctions disjunctions prepositions relativisers units outside_mentions titles masculine
    feminine speech_verbs argument_prepositions object_or_possessive number_from_tags agreement""".split()
_MISSPELT = 0.8  # how alike two keys must be for one to pass for a slip of the other


def is_copy_of_english(source: str) -> bool:
    """Release 0.1.0 copied its English file into every English model. Such a copy stands for today's."""
    return sha256(source.encode()).hexdigest().startswith(_COPIES_OF_ENGLISH)


def language_file(data: Stored, keys: Mapping[str, Collection[str]], bundled_lists: Stored, *, trained: bool) -> Stored:
    """From format 1, which allowed any key and lacked the later lists. Those come from the bundled language.

    `keys` has today's, for the file and for each of its parts. A likely slip stays, for the reader to refuse, unless
    a model was `trained` with the file as it is.
    """

    def known(table: Any, part: str) -> Any:
        if not isinstance(table, dict):
            return table
        slips = {key for key in table if not trained and get_close_matches(key.lower(), keys[part], 1, _MISSPELT)}
        return {key: value for key, value in table.items() if key in keys[part] or key in slips}

    def paradigm(entry: Any) -> Any:
        is_unchecked = trained and isinstance(entry, dict) and entry.get("person", 3) not in (1, 2, 3)
        return known(entry | {"person": 3} if is_unchecked else entry, "pronouns")

    data = known(data, "file")
    data |= {part: known(data.get(part, {}), part) for part in ("words", "tables")}
    if isinstance(data.get("pronouns"), list):
        data["pronouns"] = list(map(paradigm, data["pronouns"]))
    if isinstance(words := data["words"], dict):
        words |= {key: forms for key, forms in bundled_lists.items() if key not in _FIRST_LISTS and not words.get(key)}
        if trained and isinstance(words.get("agreement"), str):
            words["agreement"] = " ".join(name for name in words["agreement"].split() if name in keys["agreement"])
    return data
