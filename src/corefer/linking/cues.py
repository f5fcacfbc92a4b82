"""Pair features that need no tags or trees. The neural pair head reads these beside its vectors.

A cue takes the antecedents `i` and the anaphors `j` of many pairs, and gives a small number for each.
A neural model names the cues that it reads and depends on their values: add a cue, and change none.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from corefer.core.document import Ints, Mask
from corefer.errors import ModelError
from corefer.languages.inflection import NumberSign
from corefer.mentions.gender_signs import GenderSign
from corefer.mentions.surface import ABSENT, Surface
from corefer.names import Match, compare
from corefer.names.finding import NO_NAME

GROUPS = 10
CueFunction = Callable[[Surface, Ints, Ints], Ints | Mask]


class Cue(NamedTuple):
    name: str
    labels: Sequence[str]
    compute: CueFunction


CUES: list[Cue] = []


def _cue(*labels: str) -> Callable[[CueFunction], CueFunction]:
    def declare(function: CueFunction) -> CueFunction:
        CUES.append(Cue(function.__name__, labels, function))
        return function

    return declare


def _distance(name: str, column: Callable[[Surface], Ints], limits: list[int]) -> None:
    def compute(m: Surface, i: Ints, j: Ints) -> Ints:
        return np.searchsorted(limits, np.abs(column(m)[j] - column(m)[i]))

    CUES.append(Cue(name, [*(f"≤{limit}" for limit in limits), f">{limits[-1]}"], compute))


_distance("mention_distance", lambda m: np.arange(len(m)), [1, 2, 3, 4, 6, 9, 14, 22, 35, 50, 100])
_distance("sentence_distance", lambda m: m.sentence, [0, 1, 2, 3, 5, 8, 15])
_distance("word_distance", lambda m: m.head, [1, 2, 3, 5, 8, 12, 20, 35, 70, 150, 400])


def shared_words(m: Surface, a: Ints, b: Ints) -> Mask:
    """For each content word of `a`, whether `b` has it too."""
    own, other = m.bag[a], m.bag[b]
    shared = own == other[:, :1]
    for slot in range(1, other.shape[1]):
        shared |= own == other[:, slot : slot + 1]
    return shared & (own != ABSENT)


@_cue("none", "stem", "head", "string")
def string_match(m: Surface, i: Ints, j: Ints) -> Ints:
    return np.select([m.form[i] == m.form[j], m.head_form[i] == m.head_form[j], m.stem[i] == m.stem[j]], [3, 2, 1])


@_cue("neither", "anaphor's in antecedent", "antecedent's in anaphor", "both")
def head_inclusion(m: Surface, i: Ints, j: Ints) -> Ints:
    return (m.bag[i] == m.head_form[j, None]).any(1) + 2 * (m.bag[j] == m.head_form[i, None]).any(1)


_OWN_WORDS = ("nothing", "words", "a name or number")


@_cue("no shared word", *(f"antecedent adds {a}, anaphor {b}" for a in _OWN_WORDS for b in _OWN_WORDS))
def word_overlap(m: Surface, i: Ints, j: Ints) -> Ints:
    def own_words(a: Ints, b: Ints) -> Ints:
        own = ~shared_words(m, a, b) & (m.bag[a] != ABSENT)
        return own.any(1).astype(np.int64) + (own & m.distinctive[a]).any(1)

    values = np.zeros(len(i), np.int64)
    some = np.flatnonzero(shared_words(m, i, j).any(1))
    values[some] = 1 + 3 * own_words(i[some], j[some]) + own_words(j[some], i[some])
    return values


@_cue("no", "yes")
def acronym(m: Surface, i: Ints, j: Ints) -> Mask:
    short = m.distinctive[:, 0]
    return (m.initials[i] == m.head_form[j]) & short[j] | (m.initials[j] == m.head_form[i]) & short[i]


@_cue("apart", "nested", "adjacent", "one word between")
def nesting(m: Surface, i: Ints, j: Ints) -> Ints:
    gap = m.start[j] - m.end[i]
    return np.select([gap < 0, gap == 0, gap == 1], [1, 2, 3])


@_cue("unknown", "same", "different")
def same_voice(m: Surface, i: Ints, j: Ints) -> Ints:
    return np.select([(m.voice[i] == 0) & (m.voice[j] == 0), m.voice[i] == m.voice[j]], [0, 1], 2)


@_cue("0", "1", "2", "3 or more")
def turn_distance(m: Surface, i: Ints, j: Ints) -> Ints:
    return np.clip(m.turn[j] - m.turn[i], 0, 3)


@_cue("neither", "antecedent", "anaphor", "same quote", "next quote", "next but one", "distant quotes")
def quoted(m: Surface, i: Ints, j: Ints) -> Ints:
    a, b = m.quote[i] > 0, m.quote[j] > 0
    return np.where(a & b, 3 + np.clip(m.quote[j] - m.quote[i], 0, 3), a + 2 * b)


@_cue(*(f"paradigms {a}, {b}" for a in range(GROUPS) for b in range(GROUPS)))
def paradigms(m: Surface, i: Ints, j: Ints) -> Ints:
    return np.minimum(m.group[i], GROUPS - 1) * GROUPS + np.minimum(m.group[j], GROUPS - 1)


_PERSONS = ("no pronoun", "first person", "second person", "third person")


@_cue(*(f"{a}, {b}" for a in _PERSONS for b in _PERSONS), *(f"one paradigm, {person}" for person in _PERSONS[1:]))
def persons(m: Surface, i: Ints, j: Ints) -> Ints:
    """As `paradigms`, but with the same meaning in every language."""
    person = np.where(m.group > 0, m.person, 0)
    one_paradigm = (m.group[i] == m.group[j]) & (m.group[j] > 0)
    return np.where(one_paradigm, len(_PERSONS) ** 2 + person[j] - 1, person[i] * len(_PERSONS) + person[j])


@_cue("0", "1", "2 or more")
def repeats_between(m: Surface, i: Ints, j: Ints) -> Ints:
    """How often the antecedent's head or pronoun comes again before the anaphor."""
    low = int(j.min(initial=len(m))) - 2048
    key = np.where(m.group > 0, -m.group, m.head_form)[max(low, 0) : int(j.max(initial=0)) + 1]
    order = np.argsort(key, kind="stable")
    following = np.full(len(m) + 1, len(m))
    alike = key[order[1:]] == key[order[:-1]]
    following[order[:-1][alike] + max(low, 0)] = order[1:][alike] + max(low, 0)
    return (following[i] < j).astype(np.int64) + (following[following[i]] < j)


_SIGNS = [sign.name.lower().replace("_", " ") for sign in GenderSign]


@_cue(*(f"{a}, {b}" for a in _SIGNS for b in _SIGNS))
def gender_signs(m: Surface, i: Ints, j: Ints) -> Ints:
    return m.gender_sign[i] * len(_SIGNS) + m.gender_sign[j]


@_cue(*(f"{outcome}, with a {anaphor}" for anaphor in ("noun", "pronoun") for outcome in ("unknown", "same", "other")))
def gender_agreement(m: Surface, i: Ints, j: Ints) -> Ints:
    a, b = m.concord_gender[i], m.concord_gender[j]
    return np.select([(a == 0) | (b == 0), a == b], [0, 1], 2) + 3 * (m.group[j] > 0)


_NUMBER_SIGNS = [sign.name.lower() for sign in NumberSign]


@_cue(
    "no pronoun that shows its number",
    *(f"{sign}, before a {number} pronoun" for number in ("singular", "plural") for sign in _NUMBER_SIGNS),
)
def number_agreement(m: Surface, i: Ints, j: Ints) -> Ints:
    """A plural pronoun may be an honorific for one person."""
    shows_number = (m.group[j] > 0) & (m.person[j] == 3) & (m.number_sign[j] != NumberSign.NONE)
    plural = m.number_sign[j] == NumberSign.PLURAL
    return shows_number * (1 + m.number_sign[i] + len(NumberSign) * plural)


_USES = ("0", "1", "2", "3", "4 or more")


@_cue(*(f"{uses}, before a {anaphor}" for anaphor in ("noun", "pronoun") for uses in _USES))
def earlier_uses(m: Surface, i: Ints, j: Ints) -> Ints:
    """How often the antecedent's head has come before it."""
    return np.minimum(m.earlier_uses, len(_USES) - 1)[i] + len(_USES) * (m.group[j] > 0)


@_cue("not two names", *(f"{match.verdict.value}: {match.name.lower().replace('_', ' ')}" for match in Match))
def names(m: Surface, i: Ints, j: Ints) -> Ints:
    """The `Match` of two proper names."""
    values = np.zeros(len(i), np.int64)
    a, b = m.proper_name[i], m.proper_name[j]
    both = np.flatnonzero((a != NO_NAME) & (b != NO_NAME))
    count = len(m.proper_names)
    distinct, places = np.unique((np.minimum(a, b) * count + np.maximum(a, b))[both], return_inverse=True)
    matches = [compare(m.proper_names[pair // count], m.proper_names[pair % count]) for pair in distinct.tolist()]
    values[both] = np.array(matches, np.int64)[places]
    return values


_MENTIONS_BEFORE = [1, 2, 4, 8, 20]


@_cue(
    *(
        f"antecedent {place}, {count} mentions before the anaphor"
        for place in ("opens the text", "in its first sentence", "later")
        for count in (*(f"≤{limit}" for limit in _MENTIONS_BEFORE), f">{_MENTIONS_BEFORE[-1]}")
    )
)
def opening(m: Surface, i: Ints, j: Ints) -> Ints:
    """A text names its topic first, and near its start a pronoun has few things to stand for."""
    place = np.select([i == 0, m.sentence[i] == 0], [0, 1], 2)
    return place * (len(_MENTIONS_BEFORE) + 1) + np.searchsorted(_MENTIONS_BEFORE, j)


def named_cues(names: Sequence[str]) -> list[Cue]:
    known = {cue.name: cue for cue in CUES}
    if unknown := [name for name in names if name not in known]:
        raise ModelError(f"the model reads the cue {unknown[0]!r}, which is unknown to this release; upgrade corefer")
    return [known[name] for name in names]


def cue_table_size(names: Sequence[str]) -> int:
    return sum(len(cue.labels) for cue in named_cues(names))


def cue_rows(m: Surface, i: Ints, j: Ints, names: Sequence[str]) -> Ints:
    """Pairs × cues, as rows of one table that holds the values of the named cues in turn."""
    rows, offset = np.empty((len(names), len(i)), np.int64), 0
    for row, cue in zip(rows, named_cues(names), strict=True):
        row[:] = cue.compute(m, i, j)
        row += offset
        offset += len(cue.labels)
    return rows.T
