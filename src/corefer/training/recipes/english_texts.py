"""The texts that the English models learn from. A frozen encoder reads each once, so they are fixed and budgeted."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from corefer.languages.language import load_language
from corefer.training.neural.augment import Names, read_names
from corefer.training.neural.examples import Example
from corefer.training.neural.finish import HeldOut
from corefer.training.neural.views import View, fixed_views, opening, within
from corefer.training.recipes import corpora, probes
from corefer.training.recipes.derived import as_dialogues, derived, excerpts, places, stands_alone
from corefer.training.recipes.dialogue import dialogues
from corefer.training.recipes.prose import novels, prose, rivals, short_prose

COMPLETE = ("gum", "gum varied", "short", "there")  # the others mark only some mentions, or none
_ALL = 10**7
_ALL_NEWS = 650_000  # words
_STUDENT_SCALE = 8  # times the usual unlabelled words
_DERIVED_WORDS = {"alone": 25_000, "turns": 20_000, "places": 8_000, "namesakes": 10_000}
_SOURCES_OF_DERIVED = ("gum", "gap", "tne", "prose", "rivals")


class _Budget(NamedTuple):
    examples: Iterable[Example]
    words: float
    varied: bool = False  # with other names, genders and job titles
    copy: int = 0


def english_names(data: Path) -> Names:
    language = load_language("en")
    return read_names(data / "gender/counts.tsv.gz", corpora.gum(data, language), language)


def _views(budgets: dict[str, _Budget], names: Names | None, scale: float) -> dict[str, list[View]]:
    language = load_language("en")
    return {
        name: fixed_views(within(one.examples, scale * one.words), language, names if one.varied else None, one.copy)
        for name, one in budgets.items()
    }


def labelled_views(data: Path, names: Names, scale: float) -> dict[str, list[View]]:
    language = load_language("en")
    gum = list(corpora.gum(data, language))
    books = chain(corpora.litbank(data, language), corpora.fantasy(data, language))
    budgets = {
        "gum": _Budget(gum, 150_000),
        "gum varied": _Budget(gum, 150_000, varied=True, copy=1),
        "short": _Budget(excerpts(gum), 60_000, varied=True),
        "there": _Budget(places(gum), 8_000, varied=True),
        "gap": _Budget(corpora.gap(data, language), 180_000, varied=True),
        "books": _Budget(books, 210_000, varied=True),
        "tne": _Budget(corpora.tne(data, language), 260_000, varied=True),
        "ewt": _Budget((opening(document, 400) for document in corpora.ewt(data, language)), 110_000),
        "craft": _Budget((opening(article, 700) for article in corpora.craft(data, language)), 40_000),
        "gicoref": _Budget(corpora.gicoref(data, language), 45_000),
        "meantime": _Budget(corpora.meantime(data, language), 15_000),
        "winogrande": _Budget(probes.winogrande(data, language, names), 45_000, varied=True),
        "couples": _Budget(probes.couples(data, language, names), 12_000),
    }
    return _views(budgets, names, scale)


def unlabelled_views(data: Path, names: Names, scale: float) -> dict[str, list[View]]:
    language = load_language("en")
    budgets = {
        "talk": _Budget(dialogues(data, language, scale * 90_000), _ALL),
        "prose": _Budget(prose(data, language, scale * 70_000), _ALL),
        "short prose": _Budget(short_prose(data, language, scale * 70_000), _ALL),
        "rivals": _Budget(rivals(data, language, names, scale * 70_000), _ALL),
        "novels": _Budget(novels(data, language, scale * 30_000), _ALL),
    }
    return _views(budgets, None, 1)


def student_views(data: Path, names: Names, scale: float) -> dict[str, list[View]]:
    """A network without an encoder has to learn the language too, so it gets all the news and far more text.

    The news is as it stands, since training varies it anew on each pass.
    """
    news = _views({"tne": _Budget(corpora.tne(data, load_language("en")), _ALL_NEWS)}, None, scale)
    return labelled_views(data, names, scale) | news | unlabelled_views(data, names, _STUDENT_SCALE * scale)


def derived_views(views: Mapping[str, Sequence[View]], names: Names, scale: float) -> dict[str, list[View]]:
    """Kinds of text that can only be made from complete labels, a teacher's among them."""
    sources = [view.example for name in _SOURCES_OF_DERIVED for view in views[name]]
    made = derived(sources, load_language("en"), names)
    return _views({name: _Budget(made[name], words) for name, words in _DERIVED_WORDS.items()}, None, scale)


def held_out(data: Path, scale: float) -> list[HeldOut]:
    """For the confidence, beside OntoGUM dev: its excerpts, those as dialogues, and stories."""
    language = load_language("en")
    short = [one for one in excerpts(list(corpora.gum(data, language, "dev")), 15) if stands_alone(one, language)]
    books = chain(corpora.litbank(data, language, "dev"), corpora.fantasy(data, language, "dev"))
    budgets = [
        (short, 12_000),
        (as_dialogues(short, language), 6_000),
        ((opening(book, 600) for book in books), 12_000),
    ]
    return [HeldOut(one.as_key(), one.complete) for some, words in budgets for one in within(some, scale * words)]
