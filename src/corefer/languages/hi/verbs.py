"""The forms of the verbs, generated from the lexicon's stems, and what a verb says of its subject."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from corefer.languages.facts import Gender, Number
from corefer.languages.hi.lexicon import lexicon
from corefer.languages.hi.script import normal

Shape = Literal["stem", "conjunctive", "infinitive", "habitual", "perfective", "subjunctive", "future", "copula"]
DO = "कर"

_VOWEL_ENDS = tuple("आाीूेो")
_FULL_VOWELS = {"े": "ए", "ी": "ई", "ो": "ओ", "ू": "ऊ"}  # a vowel's sign, and its letter after another vowel
_AGREEING: tuple[tuple[Gender, Number], ...] = (
    ("masculine", "singular"),
    ("masculine", "plural"),
    ("feminine", ""),
    ("feminine", "plural"),
)
_FUTURES = (("ेगा", "ेंगे", "ेगी", "ेंगी"), ("ूंगा", "ोगे", "ूंगी", "ोगी"))
_SUBJUNCTIVES = ("े", "ें", "ो", "ूं")
_PAST_COPULAS = ("था", "थे", "थी", "थीं")
_PRESENT_COPULAS: dict[str, Number] = {"है": "singular", "हैं": "plural", "हूं": "singular"}


class Agreement(NamedTuple):
    gender: Gender = ""
    number: Number = ""  # an honorific is plural


class VerbForm(NamedTuple):
    stem: str
    shape: Shape
    gender: Gender = ""
    number: Number = ""


def _joined(stem: str, ending: str) -> str:
    """Before an ending that begins with a vowel."""
    if not stem.endswith(_VOWEL_ENDS):
        return stem + ending
    if stem.endswith("े"):  # दे and ले lose theirs
        return stem[:-1] + ending
    if stem == "हो":
        return stem + ending[1:]
    return stem + ("या" if ending == "ा" else _FULL_VOWELS[ending[0]] + ending[1:])


def _conjugated(stem: str) -> Iterator[tuple[str, VerbForm]]:
    perfective = lexicon().perfectives.get(stem) or [_joined(stem, ending) for ending in "ाेी"]
    agreeing: list[tuple[Shape, Sequence[str]]] = [
        ("perfective", [*perfective, perfective[-1] + "ं"]),
        ("habitual", [stem + ending for ending in ("ता", "ते", "ती", "तीं")]),
        *(("future", [_joined(stem, ending) for ending in endings]) for endings in _FUTURES),
    ]
    yield stem, VerbForm(stem, "stem")
    for shape, words in agreeing:
        for word, (gender, number) in zip(words, _AGREEING, strict=True):
            yield word, VerbForm(stem, shape, gender, number)
    yield from ((stem + ending, VerbForm(stem, "infinitive")) for ending in ("ना", "ने", "नी"))
    yield from ((stem + ending, VerbForm(stem, "conjunctive")) for ending in ("कर", "के"))
    yield from ((_joined(stem, ending), VerbForm(stem, "subjunctive")) for ending in _SUBJUNCTIVES)


@cache
def verb_forms() -> dict[str, VerbForm]:
    """By normal spelling. लगा is both a stem and the perfective of लग: the shorter stem's form is kept."""
    found = {word: VerbForm("हो", "copula", number=number) for word, number in _PRESENT_COPULAS.items()}
    for word, (gender, number) in zip(_PAST_COPULAS, _AGREEING, strict=True):
        found[word] = VerbForm("हो", "copula", gender, number)
    for stem in sorted(lexicon().verbs, key=lambda stem: (len(stem), stem)):
        for word, form in _conjugated(stem):
            found.setdefault(normal(word), form)
    return found


def _by_ending(word: str) -> VerbForm | None:
    """A verb that the lexicon lacks."""
    for endings, shape in ((("ता", "ते", "ती", "तीं"), "habitual"), (("गा", "गे", "गी", "ंगी"), "future")):
        for ending, (gender, number) in zip(endings, _AGREEING, strict=True):
            if word.endswith(ending):
                return VerbForm(word.removesuffix(ending), shape, gender, number)  # type: ignore[arg-type]
    return None


def agreement(group: Sequence[str]) -> Agreement:
    """What a verb and its auxiliaries, in normal spelling, agree with. The later word counts for more."""
    gender: Gender = ""
    number: Number = ""
    for word in group:
        if form := verb_forms().get(word) or _by_ending(word):
            gender, number = form.gender or gender, form.number or number
    return Agreement(gender, number or ("singular" if gender == "feminine" else ""))
