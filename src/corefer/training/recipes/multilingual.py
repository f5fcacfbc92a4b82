"""`multi`: the path of `en-large`, over an encoder of many languages."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from corefer.analysis.neural.description import MEMBER
from corefer.core.runtime import Runtime
from corefer.encoders.export import describe_encoder
from corefer.formats.files import replacing_folder
from corefer.languages.language import language_for, neutral_language
from corefer.linking.settings import Settings
from corefer.model import AUTO, write_model
from corefer.training.neural.examples import MAIN_SCHEME
from corefer.training.neural.export import export
from corefer.training.neural.finish import finish
from corefer.training.neural.fit import Schedule
from corefer.training.neural.pretrained import Trainable, over_frozen
from corefer.training.neural.shards import labelled_once
from corefer.training.neural.silver import Teacher, parsed_by
from corefer.training.neural.views import View
from corefer.training.recipes import multilingual_texts as texts
from corefer.training.recipes.hindi_grammar import CorrectedClassifier
from corefer.training.recipes.job import Job, Shares, Views, frequent_labels

ENCODER = "FacebookAI/xlm-roberta-base"
SCHEMES = (MAIN_SCHEME, "gum", "gap", MEMBER)
CUES = (
    "mention_distance", "sentence_distance", "word_distance", "string_match", "head_inclusion", "word_overlap",
    "acronym", "nesting", "same_voice", "turn_distance", "quoted", "persons", "repeats_between", "earlier_uses",
    "names", "opening", "gender_agreement", "number_agreement",
)  # fmt: skip
# Agreement differs between languages, so the classifier is left to judge it.
SIEVES = ("Span", "ProNonpro", "DistantProInTalk", "DistantNP", "DistantNE")
SETTINGS = Settings(sieves=SIEVES, unlink_weight=0.3, boundary=-0.5)
# This sieve trusts the trees, so it waits for the last round's parser.
_FOR_HINDI = ("HindiElder", "HindiThing", "HindiReported", "HindiReportedWe")  # they decide nothing elsewhere
FINAL_SETTINGS = replace(SETTINGS, sieves=("Syntax", "Span", *_FOR_HINDI, *SIEVES[1:]))

FIRST = Schedule(250_000, step_words=400)
SECOND = Schedule(400_000)
THIRD = Schedule(850_000, rate=9e-4, step_words=550)
FIRST_SHARES: Shares = {
    "gum": (0.4, 0.36), "portuguese trees": (0.22, 0.24), "german trees": (0.15, 0.17), "hindi trees": (0.2, 0.2),
    "hindi names": (0.03, 0.03),
}  # fmt: skip
SECOND_SHARES: Shares = {
    "gum": (0.17, 0.17), "gap": (0.06, 0.06), "portuguese trees": (0.04, 0.03), "german trees": (0.03, 0.02),
    "hindi trees": (0.07, 0.07), "hindi names": (0.015, 0.015), "spanish": (0.31, 0.32), "german": (0.15, 0.15),
    "french": (0.07, 0.08), "french novels": (0.07, 0.07), "short spanish": (0.015, 0.015),
}  # fmt: skip
THIRD_SHARES: Shares = {
    "gum": (0.13, 0.13), "gap": (0.04, 0.04), "portuguese trees": (0.03, 0.025), "german trees": (0.02, 0.02),
    "hindi trees": (0.045, 0.045), "hindi names": (0.01, 0.01), "spanish": (0.27, 0.27), "german": (0.14, 0.14),
    "french": (0.06, 0.06), "french novels": (0.065, 0.065), "short spanish": (0.015, 0.02), "dutch": (0.025, 0.025),
    "italian": (0.015, 0.015), "hindi stories": (0.06, 0.06), "hindi wikipedia": (0.03, 0.03),
    "hindi news": (0.045, 0.045),
}  # fmt: skip


def _saved(models: Sequence[Trainable], folder: Path) -> Path:
    with replacing_folder(folder) as fresh:
        export(models, fresh)
        write_model(fresh, SETTINGS, neutral_language(AUTO))
    return folder


def _parsed(job: Job, parser: Teacher, views: Views, complete: bool) -> dict[str, list[View]]:
    def parse(view: View) -> View:
        return parsed_by(parser.analyser.for_language(view.language), view, complete)

    key, folder = f"{parser.fingerprint} {complete}", job.work / "parses"
    return {name: labelled_once(corpus, parse, key, folder, job.workers) for name, corpus in views.items()}


def _without_trees(view: View) -> View:
    """Its heads stay, but the teacher's own tree and edges are better than the first parser's."""
    document = replace(view.example.document, heads=(), relations=())
    return view._replace(example=replace(view.example, document=document))


def _completed(job: Job, teacher: Teacher, partial: Views) -> dict[str, list[View]]:
    """The teacher marks what a corpus leaves out, and is overruled wherever the corpus knows better."""
    found: dict[str, list[View]] = {}
    for name, corpus in partial.items():
        own = teacher._replace(analyser=teacher.analyser.for_language(corpus[0].language))
        found |= job.labelled(own, {name: list(map(_without_trees, corpus))})
    return found


def _hindi_teacher(teacher: Teacher, folder: Path) -> Teacher:
    analyser = teacher.analyser.for_language(language_for("hi"))
    return teacher._replace(analyser=analyser, classifier=CorrectedClassifier(folder, Runtime(1)))


def build(job: Job) -> float:
    """Three rounds. The first learns to parse the corpora that have no trees, and the second to label the rest."""
    readers = (texts.parsed_views, texts.complete_views, texts.partial_views, texts.hindi_views)
    views, complete, partial, hindi = (read(job.data, job.scale) for read in readers)
    labels = frequent_labels([view.example for corpus in views.values() for view in corpus])
    encoder = job.cached(describe_encoder(ENCODER))
    job.read_ahead(encoder, views | complete | partial | hindi)
    torch.manual_seed(FIRST.seed)
    sample = [view for corpus in (views | complete).values() for view in corpus[:2]]
    models = [over_frozen(encoder, labels, CUES, SCHEMES, sample)]
    job.train(models, views, FIRST_SHARES, FIRST)

    parser = Teacher.load(_saved(models, job.work / "multi-first"), encoder)
    partial = _parsed(job, parser, partial, complete=False)
    views |= _parsed(job, parser, complete, complete=True) | partial
    job.train(models, views, SECOND_SHARES, SECOND)

    second = _saved(models, job.work / "multi-second")
    teacher = Teacher.load(second, encoder)
    views |= _completed(job, teacher, partial) | job.labelled(_hindi_teacher(teacher, second), hindi)
    job.train(models, views, THIRD_SHARES, THIRD)
    dev, further = texts.development_documents(job.data), texts.held_out(job.data, job.scale)
    return finish(models, neutral_language(AUTO), dev, FINAL_SETTINGS, job.output, further)
