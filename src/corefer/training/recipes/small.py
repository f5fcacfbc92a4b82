"""`en` and `en-fast`: a first stage on the labelled corpora, then a second on the labels of `en-large`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch

from corefer.analysis.neural.description import MEMBER
from corefer.languages.language import load_language
from corefer.model import locate
from corefer.training.neural.augment import read_names
from corefer.training.neural.examples import Example
from corefer.training.neural.export import load_exported
from corefer.training.neural.finish import UNTUNED, finish
from corefer.training.neural.fit import Schedule, varied
from corefer.training.neural.pretrained import (
    Trainable,
    averaging,
    from_encoder,
    student_of,
    with_cues,
    with_hard_pointers,
    with_scheme,
)
from corefer.training.neural.silver import Teacher
from corefer.training.neural.views import View, fixed_views
from corefer.training.recipes import corpora, large
from corefer.training.recipes.derived import namesakes, places, self_contained
from corefer.training.recipes.job import Job, Shares, frequent_labels
from corefer.training.recipes.prose import prose, rivals
from corefer.training.recipes.talk import ANSWERS, is_faithful, talk

PROSE_WORDS, RIVALS_WORDS, TALK_WORDS, ANSWERS_WORDS = 680_000, 320_000, 50_000, 35_000
FURTHER_CUES = ("gender_signs", "earlier_uses")
_COMPLETED = ("gap", "books", "tne", "ewt", "couples")  # of the teacher's own corpora
_KEPT = 0.35  # the share of the weights from before a round; the mix beats both ends on dev
_STRANGERS = 0.4  # among namesakes
_FAST_LEAST_LINKED = -3.5  # fewer candidates: as accurate on dev, and a twelfth faster


class Plan(NamedTuple):
    first: Schedule
    first_shares: Shares
    second: Schedule
    last: Schedule


PLANS = {
    "en": Plan(
        Schedule(3_600_000),
        {"gum": (0.32, 0.5), "ewt": (0.14, 0.06), "litbank": (0.16, 0.16), "tne": (0.28, 0.16), "gap": (0.1, 0.12)},
        Schedule(2_000_000, encoder_rate=1.2e-4, head_rate=6e-4, step_words=600),
        Schedule(350_000, encoder_rate=5e-5, head_rate=3e-4, step_words=600),
    ),
    "en-fast": Plan(
        Schedule(6_000_000, head_rate=2e-3),
        {"gum": (0.15, 0.35), "ewt": (0.17, 0.13), "litbank": (0.16, 0.14), "tne": (0.4, 0.26), "gap": (0.12, 0.12)},
        Schedule(4_000_000, head_rate=1.4e-3, step_words=800),
        Schedule(500_000, head_rate=5e-4, step_words=800),
    ),
}
TAUGHT_SHARES: Shares = {
    "gum": (0.08, 0.3), "prose": (0.38, 0.21), "rivals": (0.2, 0.12), "gap": (0.09, 0.11), "books": (0.06, 0.05),
    "tne": (0.06, 0.05), "ewt": (0.04, 0.035), "talk": (0.03, 0.04), "short": (0.025, 0.04),
    "turns": (0.01, 0.015), "namesakes": (0.015, 0.02), "there": (0.005, 0.008), "couples": (0.002, 0.003),
}  # fmt: skip
LAST_SHARES: Shares = {corpus: (last, last) for corpus, (_, last) in TAUGHT_SHARES.items()} | {"answers": (0.14, 0.14)}


def first_stage(job: Job, name: str, encoder: str, teacher: str) -> Trainable:
    """`en` starts from `encoder`. `en-fast` starts from the piece vectors of `teacher`, which completes its corpora."""
    language, plan = load_language("en"), PLANS[name]
    examples = {corpus: list(read(job.data, language)) for corpus, read in corpora.READERS.items()}
    names = read_names(job.data / "gender/counts.tsv.gz", examples["gum"], language)
    torch.manual_seed(plan.first.seed)
    if name == "en":
        model = from_encoder(encoder, frequent_labels([*examples["gum"], *examples["ewt"]]))
    else:
        model, labeller = student_of(load_exported(locate(teacher))), Teacher.load(teacher)
        for corpus in examples.keys() - {"gum"}:
            examples[corpus] = [one.example for one in job.labelled(labeller, fixed_views(examples[corpus], language))]
    job.train(name, model, examples, plan.first_shares, plan.first, partial(varied, language=language, names=names))
    return model


def texts_to_label(job: Job) -> dict[str, list[View]]:
    """Corpora that mark only some mentions, unlabelled prose, and made-up talk."""
    language = load_language("en")
    names = read_names(job.data / "gender/counts.tsv.gz", corpora.gum(job.data, language), language)
    known = large.english_views(job.data, language, job.scale)
    return {corpus: known[corpus] for corpus in _COMPLETED} | {
        "prose": fixed_views(prose(job.data, language, job.scale * PROSE_WORDS), language),
        "rivals": fixed_views(rivals(job.data, language, names, job.scale * RIVALS_WORDS), language),
        "talk": list(talk(job.data, language, names, job.scale * TALK_WORDS)),
        "answers": list(talk(job.data, language, names, job.scale * ANSWERS_WORDS, ANSWERS)),
    }


def taught_examples(job: Job, teacher: str | Path) -> dict[str, list[Example]]:
    labeller, texts = Teacher.load(teacher), texts_to_label(job)
    examples = {corpus: [one.example for one in job.labelled(labeller, views)] for corpus, views in texts.items()}
    answers = zip(texts["answers"], examples["answers"], strict=True)
    examples["answers"] = [labelled for drawn, labelled in answers if is_faithful(drawn.example, labelled)]
    return examples | {"gum": list(corpora.gum(job.data, load_language("en")))}


def second_stage(job: Job, name: str, model: Trainable, examples: Mapping[str, Sequence[Example]]) -> float:
    language = load_language("en")
    names = read_names(job.data / "gender/counts.tsv.gz", examples["gum"], language)
    sources = [example for corpus in ("gum", "prose", "rivals", "gap") for example in examples[corpus]]
    examples = {
        **examples,
        **self_contained(sources, language),
        "there": list(places(sources)),
        "namesakes": list(namesakes(sources, names, _STRANGERS)),
    }
    model = with_cues(with_scheme(model, MEMBER), FURTHER_CUES)
    if name == "en-fast":
        model = replace(with_hard_pointers(model), least_linked=_FAST_LEAST_LINKED)
    stream = partial(varied, language=language, names=names)
    rounds = {"taught": (TAUGHT_SHARES, PLANS[name].second), "last": (LAST_SHARES, PLANS[name].last)}
    for stage, (shares, schedule) in rounds.items():
        with averaging(model, _KEPT):
            job.train(f"{name}-{stage}", model, examples, shares, schedule, stream)
    return finish(model, language, job.corpus("ontogum/dev.conllu.gz"), UNTUNED, job.output, choosing_sieves=True)
