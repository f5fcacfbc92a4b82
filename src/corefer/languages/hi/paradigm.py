"""The forms of the demonstratives, generated from stems and endings."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from corefer.languages.facts import Number
from corefer.languages.hi.script import normal

Kind = Literal["direct", "oblique", "adjectival"]
THEREFORE = "लिए"  # the ending of इसलिए, which is a conjunction and no pronoun

_OBLIQUE_SETS = ("singular", "plural", "emphatic")


class Form(NamedTuple):
    proximal: bool
    number: Number  # "" where the form serves both
    kind: Kind
    marker: str  # the case marker that is fused into it, or ""
    emphatic: bool  # ही is fused into it


@cache
def forms() -> dict[str, Form]:
    """By normal spelling."""
    data = tomllib.loads(Path(__file__).with_name("paradigm.toml").read_text(encoding="utf-8"))
    found = {}
    for name, stems in data["stems"].items():
        oblique = name in _OBLIQUE_SETS
        endings = data["endings"][name] | (data["endings"]["oblique"] if oblique else {})
        for stem, features in stems.items():
            distance, _, number = features.partition(" ")
            for ending, marker in endings.items():
                found[normal(stem + ending)] = Form(
                    proximal=distance == "P",
                    number=number,
                    kind="oblique" if oblique else name,
                    marker=marker,
                    emphatic=stem.endswith(("ी", "ीं")),
                )
    return found


def form_of(word: str) -> Form | None:
    """The demonstrative that a word is, in any spelling."""
    return forms().get(normal(word))


def pronoun_tables() -> str:
    """The end of language.toml: the last key of its `[words]`, and the `[[pronouns]]` of the third person."""
    personal = {word: form for word, form in forms().items() if form.kind != "adjectival" and form.marker != THEREFORE}
    proximal = " ".join(word for word, form in forms().items() if form.proximal)
    tables = [f'proximal = "{proximal}"\n']
    for number in ("singular", "plural", ""):
        plain = " ".join(word for word, form in personal.items() if form.number == number)
        tables.append(f'\n[[pronouns]]\nperson = 3\nnumber = "{number}"\nplain = "{plain}"\n')
    return "".join(tables)
