"""Automatic tags against manual ones: the paper's measure, and measures that matching nulls do not flatter."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from corefer.errors import InputError, located, require
from corefer.formats.files import replacing
from corefer.hindi.algorithm import HITS, Algorithm
from corefer.hindi.annotation import REVIEWED, Annotated, Demonstrative
from corefer.hindi.annotator import Annotator
from corefer.hindi.grammar import Grammar
from corefer.hindi.tags import ADDED, LETTERED, NULL, AntecedentType, Tag
from corefer.languages.hi.script import WORD, normal, sound

ALIGNMENTS = ("first", "last")
_MEASURES = ("precision", "recall", "f")
Fields = Sequence[str | None]


class Pair(NamedTuple):
    pronoun: str
    manual: Demonstrative
    automatic: Demonstrative
    antecedents: tuple[str, str] = ("", "")  # the words of each side's


def cut(percent: float) -> float:
    """Two places, truncated as the paper does: two of three is 66.66."""
    return math.floor(percent * 100 + 1e-6) / 100


def _key(name: str, value: str | None) -> str:
    return NULL if value is None else value.lower() if name == "category" else sound(value) or value


def _added(found: Demonstrative, alignment: str) -> Fields:
    return found.overflow if found.overflow and alignment == "first" else [getattr(found.tag, name) for name in ADDED]


def pronoun_score(manual: Fields, automatic: Fields) -> tuple[float, float, float]:
    """Precision, recall and F in percent over the fields after the pronoun, compared in order."""
    matches = sum(_key(name, a) == _key(name, b) for name, a, b in zip(ADDED, manual, automatic, strict=False))
    return 100 * matches / len(automatic), 100 * matches / len(manual), 200 * matches / (len(manual) + len(automatic))


class _Tagged(NamedTuple):
    word: str
    found: Demonstrative
    source: str
    antecedent: str

    def error(self, cause: str) -> InputError:
        return located(self.source, self.found.line, cause)


def _tagged(texts: Sequence[Annotated]) -> list[_Tagged]:
    return [
        _Tagged(text.word(found), found, text.record.source, text.text[slice(*found.antecedent or (0, 0))])
        for text in texts
        for found in text.demonstratives
    ]


class Shared(NamedTuple):
    """Both sides, without the words that a reviewer added to the manual one or struck out of it."""

    manual: list[Annotated]
    automatic: list[Annotated]
    missed: int
    false: int


def shared(manual: Sequence[Annotated], automatic: Sequence[Annotated]) -> Shared:
    found_there = {(text.text, found.start) for text in automatic for found in text.demonstratives}
    texts = {text.text for text in automatic}
    reviewed = ((text.text, found.start) for text in manual for found in text.demonstratives if found.rule == REVIEWED)
    missed = {place for place in reviewed if place[0] in texts} - found_there
    false = {(text.text, start) for text in manual for start, _ in text.struck} & found_there

    def rest(text: Annotated, left_out: set[tuple[str, int]]) -> Annotated:
        kept = [found for found in text.demonstratives if (text.text, found.start) not in left_out]
        return replace(text, demonstratives=kept)

    sides = [rest(text, missed) for text in manual], [rest(text, false) for text in automatic]
    return Shared(*sides, missed=len(missed), false=len(false))


def lined_up(manual: Sequence[Annotated], automatic: Sequence[Annotated]) -> list[Pair]:
    sides = _tagged(manual), _tagged(automatic)
    for number, (first, second) in enumerate(zip(*sides, strict=False), 1):
        if sound(first.word) != sound(second.word):
            elsewhere = f"in {first.source}, line {first.found.line}, it is {first.word}"
            raise second.error(f"pronoun {number} is {second.word}, but {elsewhere}")
        for side in (first, second):
            if side.found.tag.pronoun is None:
                raise side.error(f"the tag {side.found.tag} lacks features 8 to 10, so there is nothing to compare")
    shorter, longer = sorted(sides, key=len)
    for extra in longer[len(shorter) :]:
        raise extra.error(
            f"pronoun {len(shorter) + 1}, {extra.word}, has no partner: the other file has {len(shorter)}"
        )
    return [Pair(a.word, a.found, b.found, (a.antecedent, b.antecedent)) for a, b in zip(*sides, strict=True)]


def _means(rows: Sequence[Sequence[float]]) -> list[float]:
    return [fmean(column) for column in zip(*rows, strict=True)]


def _named(values: Sequence[float]) -> dict[str, float]:
    return dict(zip(_MEASURES, map(cut, values), strict=True))


def agreement(name: str, tags: Sequence[tuple[Tag, Tag]]) -> dict[str, Any]:
    """One feature's accuracy, Cohen's kappa, and confusion table (manual -> automatic -> count)."""
    spelling: dict[str, str] = {}

    def label(tag: Tag) -> str:
        value = getattr(tag, name)
        return value.value if name in LETTERED else spelling.setdefault(_key(name, value), value or NULL)

    cells = Counter((label(a), label(b)) for a, b in tags)
    manual, automatic = (Counter(pair[side] for pair in cells.elements()) for side in (0, 1))
    observed = sum(count for (a, b), count in cells.items() if a == b) / len(tags)
    chance = sum(count * automatic[value] for value, count in manual.items()) / len(tags) ** 2
    confusion: dict[str, dict[str, int]] = {}
    for (a, b), count in cells.most_common():
        confusion.setdefault(a, {})[b] = count
    return {
        "accuracy": cut(100 * observed),
        "all_null": cut(100 * manual[NULL] / len(tags)) if name in ADDED else None,
        "kappa": round((observed - chance) / (1 - chance), 3) if chance < 1 else None,
        "confusion": confusion,
    }


def _antecedent_words(antecedent: str) -> list[str]:
    return [normal(word) for word in WORD.findall(antecedent) if word[0].isalnum()]


def _kind_of_antecedent(found: Demonstrative) -> str:
    if found.antecedent is None:
        return "none"
    return "noun phrase" if found.tag.antecedent_type is AntecedentType.NOMINAL else "clause or other"


def antecedent_scores(pairs: Sequence[Pair]) -> dict[str, dict[str, float]]:
    """By the manual one's kind, how often both sides have the same words, and the same last word, which is the head.

    A manual tag that has an antecedent, but does not say which, is left out.
    """
    answers: dict[str, list[tuple[bool, bool]]] = {}
    for pair in pairs:
        manual, automatic = map(_antecedent_words, pair.antecedents)
        if manual or pair.manual.rule == REVIEWED or pair.manual.tag.antecedent_type is AntecedentType.NONE:
            for kind in ("all", _kind_of_antecedent(pair.manual)):
                answers.setdefault(kind, []).append((manual == automatic, manual[-1:] == automatic[-1:]))
    scores = {}
    for kind, rows in sorted(answers.items()):
        exact, head = (cut(100 * share) for share in _means(rows))
        scores[kind] = {"pronouns": len(rows), "exact": exact, "head": head}
    return scores


def _described(pair: Pair, score: tuple[float, float, float]) -> dict[str, Any]:
    """An over-length tag is shown whole."""
    tag, (*_, f) = pair.automatic.tag, score
    automatic = [*tag.letters, tag.pronoun, *_added(pair.automatic, "first")]
    return {
        "line": pair.automatic.line,
        "pronoun": pair.pronoun,
        "manual": str(pair.manual.tag),
        "automatic": ",".join(field or NULL for field in automatic),
        **_named(score),
        "case": "best" if f == 100 else "average" if f >= 50 else "worst",
    }


def validate(files: dict[str, list[Pair]], alignment: str = "last") -> dict[str, Any]:
    """Scores are averaged over each file's pronouns, then over the files that have any."""
    if alignment not in ALIGNMENTS:
        raise InputError(f"alignment {alignment!r} is not one of: {', '.join(ALIGNMENTS)}")
    if not any(files.values()):
        raise InputError(f"{next(iter(files))}: no tagged pronoun to score")

    def scores(pairs: Sequence[Pair], how: str) -> list[tuple[float, float, float]]:
        return [
            pronoun_score(_added(pair.manual, "last"), _added(pair.automatic, how) if how else [None] * 3)
            for pair in pairs
        ]

    def overall(how: str) -> dict[str, float]:
        return _named(_means([_means(scores(pairs, how)) for pairs in files.values() if pairs]))

    pronouns = [
        {"file": name, "number": number} | _described(pair, score)
        for name, pairs in files.items()
        for number, (pair, score) in enumerate(zip(pairs, scores(pairs, alignment), strict=True), 1)
    ]
    tags = [(pair.manual.tag, pair.automatic.tag) for pairs in files.values() for pair in pairs]
    return overall(alignment) | {
        "alignments": {how: overall(how) for how in ALIGNMENTS},
        "all_null": overall(""),
        "files": [
            {"file": name, "pronouns": len(pairs)}
            | (_named(_means(scores(pairs, alignment))) if pairs else dict.fromkeys(_MEASURES))
            for name, pairs in files.items()
        ],
        "features": {name: agreement(name, tags) for name in (*LETTERED, *ADDED)},
        "pronouns": pronouns,
    }


def swept(files: dict[str, list[Annotated]], grammar: Grammar, largest: int) -> list[tuple[float, ...]]:
    """Rows of a window size and the F of each kind of hit, with features 1 to 7 as the files give them."""

    def f(window: int, hit: str) -> float:
        annotator = Annotator(Algorithm(grammar, window, hit), redo=True)
        return validate(
            {name: lined_up(texts, [annotator.complete(text) for text in texts]) for name, texts in files.items()}
        )["f"]

    return [(window, *(f(window, hit) for hit in HITS)) for window in range(1, largest + 1)]


def plot(report: dict[str, Any], path: Path) -> None:
    """The paper's Figure 1."""
    figure = require("matplotlib.figure", "train").Figure(figsize=(8, 4), layout="constrained")
    axes, places = figure.subplots(), range(1, len(report["files"]) + 1)
    for name, marker in zip(_MEASURES, "os^", strict=True):
        axes.plot(
            places,
            [math.nan if row[name] is None else row[name] for row in report["files"]],
            marker=marker,
            label=name.title(),
        )
    axes.axhline(report["all_null"]["f"], color="grey", linestyle=":", label="All null")
    axes.set(xlabel="File", ylabel="Percent, over features 8–10", ylim=(0, 103))
    axes.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
    axes.legend()
    if (kind := path.suffix[1:].lower() or "png") not in figure.canvas.get_supported_filetypes():
        raise InputError(f"{path}: a plot's name ends in .png, .svg or .pdf")
    with replacing(path) as stream:
        figure.savefig(stream, format=kind)
