"""`en-large`. The encoder reads each copy of a document once, so the copies are fixed, and budgeted in words."""

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

import torch

from corefer.analysis.neural.description import FIRST_CUES, MEMBER
from corefer.analysis.neural.transformer import describe_encoder
from corefer.languages.language import Language, load_language
from corefer.training.neural.augment import read_names
from corefer.training.neural.examples import MAIN_SCHEME
from corefer.training.neural.finish import UNTUNED, finish
from corefer.training.neural.fit import Schedule
from corefer.training.neural.pretrained import Trainable, over_frozen
from corefer.training.neural.silver import Teacher
from corefer.training.neural.views import View, fixed_views, opening, within
from corefer.training.recipes import corpora, probes
from corefer.training.recipes.derived import derived, excerpts, places
from corefer.training.recipes.job import Job, Shares, frequent_labels

ENCODER = "FacebookAI/roberta-base"
SCHEMES = (MAIN_SCHEME, "gum", "litbank", "tne", "gap", "craft", MEMBER)
PARTIAL = ("gap", "books", "tne", "ewt", "craft", "winogrande", "couples")  # these mark only some mentions, or none
FIRST, SECOND = Schedule(1_900_000), Schedule(900_000, head_rate=5e-4)
THIRD, _DERIVED_WORDS, _DERIVED_SHARE = Schedule(200_000, head_rate=3e-4), 9_000, (0.1, 0.07)
SHARES: Shares = {
    "gum": (0.33, 0.44), "short": (0.06, 0.08), "there": (0.007, 0.012), "gap": (0.13, 0.12), "books": (0.13, 0.13),
    "tne": (0.12, 0.1), "ewt": (0.15, 0.06), "craft": (0.04, 0.03), "winogrande": (0.02, 0.02),
    "couples": (0.003, 0.004),
}  # fmt: skip


def english_views(data: Path, language: Language, scale: float) -> dict[str, list[View]]:
    gum = list(corpora.gum(data, language))
    litbank = list(corpora.litbank(data, language))
    names = read_names(data / "gender/counts.tsv.gz", gum, language)
    books = chain((opening(book, 1000) for book in litbank), corpora.fantasy(data, language))
    articles = (opening(article, 550) for article in corpora.craft(data, language))
    budgets = {
        "gum": (gum, 150_000, None),
        "short": (excerpts(gum), 50_000, names),
        "there": (places(gum), 8_000, names),
        "gap": (corpora.gap(data, language), 150_000, names),
        "books": (books, 120_000, names),
        "tne": (corpora.tne(data, language), 100_000, names),
        "ewt": ((opening(document, 400) for document in corpora.ewt(data, language)), 70_000, None),
        "craft": (articles, 30_000, None),
        "winogrande": (probes.winogrande(data, language, names), 35_000, names),
        "couples": (probes.couples(data, language, names), 12_000, None),
    }
    return {
        name: fixed_views(within(examples, scale * words), language, varied)
        for name, (examples, words, varied) in budgets.items()
    }


def first_round(job: Job, views: Mapping[str, Sequence[View]]) -> Trainable:
    language = load_language("en")
    labels = frequent_labels([*corpora.gum(job.data, language), *corpora.ewt(job.data, language)])
    torch.manual_seed(FIRST.seed)
    model = over_frozen(job.cached(describe_encoder(ENCODER)), labels, FIRST_CUES, SCHEMES, views["gum"])
    job.train("en-large", model, views, SHARES, FIRST)
    return model


def third_round(job: Job, model: Trainable, views: Mapping[str, Sequence[View]]) -> None:
    """A short one, with dialogues and other texts that can only be made from complete labels."""
    language = load_language("en")
    names = read_names(job.data / "gender/counts.tsv.gz", [view.example for view in views["gum"]], language)
    sources = [view.example for name in ("gum", "gap", "tne") for view in views[name]]
    more = {
        name: fixed_views(within(examples, job.scale * _DERIVED_WORDS), language)
        for name, examples in derived(sources, language, names, strangers=0.5).items()
    }
    shares = {name: (last, last) for name, (_, last) in SHARES.items()} | dict.fromkeys(more, _DERIVED_SHARE)
    job.train("en-large-derived", model, {**views, **more}, shares, THIRD)


def build(job: Job) -> float:
    """Most corpora mark only some mentions, so for a second round the model itself marks the rest."""
    language, dev = load_language("en"), job.corpus("ontogum/dev.conllu.gz")
    views = english_views(job.data, language, job.scale)
    model = first_round(job, views)
    finish(model, language, dev, UNTUNED, job.work / "en-large-first")
    teacher = Teacher.load(job.work / "en-large-first", model.encoder)
    views |= {name: job.labelled(teacher, views[name]) for name in PARTIAL}
    job.train("en-large-completed", model, views, SHARES, SECOND)
    third_round(job, model, views)
    return finish(model, language, dev, UNTUNED, job.output, choosing_sieves=True)
