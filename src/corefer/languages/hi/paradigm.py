"""The forms of the demonstratives, generated from stems and endings."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import tomli

from corefer.hindi.tags import Distance
from corefer.languages.hi.script import normal

DATA = Path(__file__).parent
_OBLIQUE = ("singular", "plural", "emphatic")


class Form(NamedTuple):
    distance: Distance
    number: str  # "" where the form serves both
    kind: str  # direct, oblique or adjectival
    marker: str  # the one that is fused into it, or ""


@cache
def forms() -> dict[str, Form]:
    """By normal spelling."""
    data = tomli.loads((DATA / "paradigm.toml").read_text(encoding="utf-8"))
    found = {}
    for name, stems in data["stems"].items():
        endings = data["endings"][name] | (data["endings"]["oblique"] if name in _OBLIQUE else {})
        for stem, features in stems.items():
            distance, _, number = features.partition(" ")
            for ending, marker in endings.items():
                found[normal(stem + ending)] = Form(
                    Distance(distance), number, "oblique" if name in _OBLIQUE else name, marker
                )
    return found
