"""The twelve features of Soon, Ng & Lim 2001, as the family "soon". An agreement is 0 no, 1 yes, 2 unknown."""

import numpy as np

from corefer.core.document import Ints, Mask
from corefer.linking.features.registry import declare
from corefer.linking.pairs import Pairs
from corefer.mentions.table import NAME, PRONOUN


def _agreement(p: Pairs, column: str) -> Ints:
    unknown = (getattr(p.antecedent, column) == 0) | (getattr(p.anaphor, column) == 0)
    return np.where(unknown, 2, p.same(column))


def _opens_with(p: Pairs, words: str) -> Mask:
    m = p.mentions
    return np.array([m.document.lower[start] in m.language.sets[words] for start in m.start])[p.j]


def _names(p: Pairs) -> Mask:
    return (p.antecedent.kind == NAME) & (p.anaphor.kind == NAME)


for _name, _description, _function in (
    ("dist", "Distance in sentences", lambda p: np.minimum(p.distance, 10)),
    ("i_pronoun", "The antecedent is a pronoun", lambda p: p.antecedent.kind == PRONOUN),
    ("j_pronoun", "The anaphor is a pronoun", lambda p: p.anaphor.kind == PRONOUN),
    ("str_match", "Equal without determiners", lambda p: p.same("form")),
    ("def_np", "The anaphor is definite", lambda p: _opens_with(p, "definite")),
    ("dem_np", "The anaphor is demonstrative", lambda p: _opens_with(p, "demonstrative")),
    ("number", "Agreement in number", lambda p: _agreement(p, "number")),
    ("semclass", "Agreement in semantic class", lambda p: _agreement(p, "semantic_class")),
    ("gender", "Agreement in gender", lambda p: _agreement(p, "gender")),
    ("proper_name", "Both are names", _names),
    ("alias", "One name is short for the other", lambda p: _names(p) & (p.same("head_form") | (p.cue("acronym") > 0))),
    (
        "appositive",
        "The anaphor is in apposition to the antecedent",
        lambda p: p.anaphor.has_relation("appos") & (p.anaphor.governor == p.antecedent.root),
    ),
):
    declare(f"soon_{_name}", "soon", _description, _function)
