"""`hi`: a network like that of `en-fast`, which `multi` teaches on Hindi prose."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from corefer.analysis.neural.description import MEMBER, read_description
from corefer.languages.language import language_for
from corefer.linking.settings import Settings
from corefer.model import locate
from corefer.training.neural.examples import MAIN_SCHEME
from corefer.training.neural.finish import finish
from corefer.training.neural.fit import Schedule
from corefer.training.neural.pretrained import over_table
from corefer.training.neural.silver import Teacher
from corefer.training.neural.views import View
from corefer.training.recipes import hindi_texts as texts
from corefer.training.recipes import multilingual, multilingual_texts
from corefer.training.recipes.hindi_names import Renamer
from corefer.training.recipes.hindi_news import stitched_reports, without_stubs
from corefer.training.recipes.hindi_tokens import token_vectors
from corefer.training.recipes.job import Job, Shares

SIEVES = (
    "Span", "HindiNumber", "HindiHonorific", "HindiElder", "HindiPronounNumber", "HindiGender", "HindiThing",
    "HindiCase", "HindiNamesakes", "HindiReflexive", "HindiReported", "HindiReportedWe", "HindiGeneralNoun",
    "HindiSpeaker", "ProNonpro", "DistantProInTalk", "DistantNP", "DistantNE",
)  # fmt: skip
SETTINGS = Settings(sieves=SIEVES, decoder="allowed-link", unlink_weight=0.3)
SCHEDULE = Schedule(3_400_000, rate=2e-3, step_words=1200, muon=True)
SHARES: Shares = {
    "reports": (0.42, 0.5), "stories": (0.2, 0.2), "wikipedia": (0.09, 0.09), "short": (0.05, 0.08),
    "items": (0.03, 0.04), "hindi trees": (0.13, 0.07), "hindi names": (0.08, 0.02),
}  # fmt: skip
_WORDS = {"reports": 450_000, "stories": 80_000, "wikipedia": 35_000, "short": 50_000, "items": 30_000}  # at most
_STITCHINGS = 3
_RENAMINGS = 4
_HELD_OUT_STEP = 12  # every so many texts serve the decoder's boundary and the confidence


class _Sources(NamedTuple):
    stories: Sequence[str]
    articles: Sequence[str]
    items: Sequence[str]


def _sources(data: Path) -> tuple[_Sources, _Sources]:
    """Those to learn from, and those that are held out."""
    stories, articles = texts.prose_texts(data / texts.STORIES), texts.prose_texts(data / texts.WIKIPEDIA)
    whole = stories, articles, without_stubs(texts.hiner_items(data / texts.NEWS))
    taught = ([text for number, text in enumerate(found) if number % _HELD_OUT_STEP] for found in whole)
    held_out = (found[::_HELD_OUT_STEP] for found in whole)
    return _Sources(*taught), _Sources(*held_out)


def _unlabelled(sources: _Sources, scale: float) -> dict[str, list[View]]:
    stories, articles = texts.passages_of(sources.stories), texts.passages_of(sources.articles)
    found = {
        "reports": [report for seed in range(_STITCHINGS) for report in stitched_reports(sources.items, seed)],
        "stories": stories,
        "wikipedia": articles,
        "short": [text for passage in (*stories, *articles) for text in texts.short_texts(passage)],
        "items": list(filter(texts.stands_alone, sources.items)),
    }
    return {name: list(map(texts.raw_view, texts.first_words(found[name], scale * _WORDS[name]))) for name in found}


def build(job: Job, teacher_name: str | Path) -> float:
    """Returns the CoNLL F1 against the teacher, on the texts that were held out."""
    hindi, description = language_for("hi"), read_description(locate(teacher_name))
    assert description.encoder, "the student takes its token vectors from the teacher's frozen encoder"
    teacher = Teacher.load(teacher_name)
    teacher = teacher._replace(analyser=teacher.analyser.for_language(hindi))
    taught, held_out = (job.labelled(teacher, _unlabelled(part, job.scale)) for part in _sources(job.data))

    renamer = Renamer(view for corpus in taught.values() for view in corpus)
    views = {name: renamer.variants(corpus, _RENAMINGS) for name, corpus in taught.items()}
    views |= multilingual_texts.hindi_corpora(job.data, job.scale, name_words=200_000)
    torch.manual_seed(SCHEDULE.seed)
    tokenizer, table = token_vectors(description.encoder.name)
    models = [over_table(tokenizer, table, description.labels, multilingual.CUES, (MAIN_SCHEME, MEMBER))]
    job.train(models, views, SHARES, SCHEDULE)
    dev = [view.example.as_key() for corpus in held_out.values() for view in corpus]
    return finish(models, hindi, dev, SETTINGS, job.output)
