"""The usual gender of given names, for the languages that have a list."""

import tomllib
from collections.abc import Mapping
from functools import cache

from corefer.languages.language import FOLDER, bundled_languages

FILE = "given_names.toml"


@cache
def given_names(code: str) -> Mapping[str, str]:
    """A name in lower case -> "masculine" or "feminine"."""
    path = FOLDER / code / FILE
    if code not in bundled_languages() or not path.is_file():
        return {}
    lists = tomllib.loads(path.read_text(encoding="utf-8"))
    return {name: gender for gender, names in lists.items() for name in names.split()}
