"""`en` and `en-fast`: a first stage on the labelled corpora, then a second on the labels of `en-large`."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch

from corefer.analysis.neural.description import MEMBER, read_description
from corefer.languages.language import Language, load_language
from corefer.model import locate
from corefer.training.neural.augment import read_names
from corefer.training.neural.examples import Example
from corefer.training.neural.export import load_exported
from corefer.training.neural.finish import UNTUNED, finish
from corefer.training.neural.fit import Schedule, varied
from corefer.training.neural.pretrained import Trainable, from_encoder, student_of, with_scheme
from corefer.training.neural.silver import Teacher
from corefer.training.neural.views import fixed_views
from corefer.training.recipes import corpora, large
from corefer.training.recipes.job import Job, Shares, frequent_labels
from corefer.training.recipes.prose import prose_views

PROSE_WORDS = 300_000
_USER, _ASSISTANT = "user", "assistant"


class Plan(NamedTuple):
    first: Schedule
    first_shares: Shares
    second: Schedule


PLANS = {
    "en": Plan(
        Schedule(3_600_000),
        {"gum": (0.32, 0.5), "ewt": (0.14, 0.06), "litbank": (0.16, 0.16), "tne": (0.28, 0.16), "gap": (0.1, 0.12)},
        Schedule(1_500_000, encoder_rate=1e-4, head_rate=6e-4),
    ),
    "en-fast": Plan(
        Schedule(6_000_000, head_rate=2e-3),
        {"gum": (0.15, 0.35), "ewt": (0.17, 0.13), "litbank": (0.16, 0.14), "tne": (0.4, 0.26), "gap": (0.12, 0.12)},
        Schedule(4_000_000, head_rate=1.2e-3),
    ),
}
TAUGHT_SHARES: Shares = {
    "gum": (0.14, 0.32), "prose": (0.36, 0.24), "gap": (0.16, 0.14), "books": (0.1, 0.08), "tne": (0.09, 0.06),
    "ewt": (0.06, 0.06), "craft": (0.025, 0.015), "winogrande": (0.025, 0.025), "turns": (0.03, 0.04),
    "there": (0.01, 0.015), "couples": (0.003, 0.005),
}  # fmt: skip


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


def _as_turns(examples: Sequence[Example], language: Language) -> Iterator[Example]:
    """Excerpts in which nobody says *I* or *you*, as a question, an answer and a follow-up."""
    rng = random.Random(0)
    personal = {form for form, pronoun in language.pronouns.items() if pronoun.person < 3}
    for example in large.excerpts(examples):
        document = example.document
        last = len(document.sentences) - 1
        if last and personal.isdisjoint(document.lower):
            speakers = [_USER if sentence in (0, last) else _ASSISTANT for sentence in document.sentence_of]
            words = document.lower if rng.random() < 0.4 else document.words
            turns = replace(document, words=words, speakers=speakers, paragraph_starts=document.sentence_starts)
            yield replace(example, document=turns)


def taught_examples(job: Job, teacher: str | Path) -> dict[str, list[Example]]:
    """What the teacher itself learned from, whose encoding is in the cache, and unlabelled prose."""
    language = load_language("en")
    spec = read_description(locate(teacher)).encoder
    labeller = Teacher.load(teacher, spec and job.cached(spec))
    views = large.english_views(job.data, language, job.scale)
    views["prose"] = prose_views(job.data, language, job.scale * PROSE_WORDS)
    examples = {
        corpus: [one.example for one in job.labelled(labeller, views[corpus])] for corpus in (*large.PARTIAL, "prose")
    }
    examples["gum"] = list(corpora.gum(job.data, language))
    return examples | {
        "turns": list(_as_turns(examples["prose"], language)),
        "there": list(large.places([*examples["gum"], *examples["prose"], *examples["tne"]])),
    }


def second_stage(job: Job, name: str, model: Trainable, examples: Mapping[str, Sequence[Example]]) -> float:
    language = load_language("en")
    names = read_names(job.data / "gender/counts.tsv.gz", examples["gum"], language)
    model = with_scheme(model, MEMBER)
    stream = partial(varied, language=language, names=names)
    job.train(f"{name}-taught", model, examples, TAUGHT_SHARES, PLANS[name].second, stream)
    return finish(model, language, job.corpus("ontogum/dev.conllu.gz"), UNTUNED, job.output, choosing_sieves=True)
