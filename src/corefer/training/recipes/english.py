"""The English networks: `en-large`, and `en` and `en-fast`, which it teaches."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import torch

from corefer.analysis.neural.description import MEMBER, read_description
from corefer.encoders.export import describe_encoder
from corefer.encoders.spec import EncoderSpec
from corefer.languages.language import load_language
from corefer.linking.settings import Settings
from corefer.model import locate
from corefer.training.neural.cache import NarrowedEncoder
from corefer.training.neural.examples import MAIN_SCHEME
from corefer.training.neural.export import load_exported
from corefer.training.neural.finish import finish
from corefer.training.neural.fit import Schedule
from corefer.training.neural.moving import moved_onto
from corefer.training.neural.pretrained import Trainable, over_frozen, over_token_vectors
from corefer.training.neural.silver import Teacher
from corefer.training.neural.views import View
from corefer.training.recipes import corpora, english_texts
from corefer.training.recipes.job import Job, Shares, frequent_labels

ENCODER = "FacebookAI/roberta-base"
TOKEN_VECTORS = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_DEPTHS = (0.25, 0.4, 0.66)  # of the layers that `en` reads: 3, 5 and 8 of 12
NETWORKS = 2
SCHEMES = (MAIN_SCHEME, "gum", "litbank", "tne", "gap", "craft", MEMBER)
CUES = (
    "mention_distance", "sentence_distance", "word_distance", "string_match", "head_inclusion", "word_overlap",
    "acronym", "nesting", "same_voice", "turn_distance", "quoted", "paradigms", "repeats_between", "gender_signs",
    "earlier_uses", "names", "opening",
)  # fmt: skip
SIEVES = (
    "Expletive", "Span", "Agreement", "Syntax", "SpeakerAliasProFalse", "Pronouns", "ContrastingModifiers",
    "ConflictingNames", "PersonAndPlace", "OwnPredicate", "OwnAddressee", "TwoSpeakers", "SpeakerAliasPro",
    "SpeakerAliasNE", "SameNE", "QuotedSpeaker", "QuotedAddressee", "AssistantAddressee", "SelfIntroduction",
    "NarratorCalled", "OwnFirm", "ProNonpro", "DistantProInTalk", "DistantNP", "DistantNE",
)  # fmt: skip
SETTINGS = Settings(sieves=SIEVES, unlink_weight=0.5)

FIRST = Schedule(1_400_000, step_words=600)
SECOND = Schedule(1_400_000, rate=7e-4, step_words=700)
DEFAULT = Schedule(1_200_000, rate=6e-4, step_words=700, seed=NETWORKS)
FAST = Schedule(10_000_000, rate=2e-3, step_words=1400, muon=True)
FIRST_SHARES: Shares = {
    "gum": (0.15, 0.22), "gum varied": (0.15, 0.2), "short": (0.02, 0.03), "there": (0.002, 0.004),
    "gap": (0.1, 0.13), "books": (0.15, 0.13), "tne": (0.19, 0.14), "ewt": (0.16, 0.05), "craft": (0.03, 0.02),
    "gicoref": (0.03, 0.03), "meantime": (0.01, 0.01), "winogrande": (0.005, 0.025), "couples": (0.001, 0.003),
}  # fmt: skip
TAUGHT_SHARES: Shares = {
    "gum": (0.07, 0.17), "gum varied": (0.07, 0.15), "short": (0.01, 0.02), "gap": (0.1, 0.11), "books": (0.12, 0.07),
    "tne": (0.18, 0.1), "ewt": (0.09, 0.05), "craft": (0.025, 0.015), "gicoref": (0.03, 0.025),
    "meantime": (0.01, 0.01), "winogrande": (0.015, 0.015), "couples": (0.002, 0.003), "talk": (0.07, 0.05),
    "prose": (0.055, 0.04), "short prose": (0.03, 0.035), "rivals": (0.045, 0.035), "novels": (0.025, 0.015),
    "alone": (0.01, 0.02), "turns": (0.012, 0.02), "places": (0.005, 0.008), "namesakes": (0.006, 0.01),
}  # fmt: skip
FAST_SHARES: Shares = {
    **TAUGHT_SHARES,
    "gum": (0.05, 0.12), "gum varied": (0.04, 0.1), "gap": (0.07, 0.09), "books": (0.08, 0.05), "tne": (0.16, 0.1),
    "ewt": (0.06, 0.04), "gicoref": (0.02, 0.015), "talk": (0.1, 0.08), "prose": (0.16, 0.13),
    "short prose": (0.06, 0.07), "rivals": (0.13, 0.14), "novels": (0.05, 0.03), "couples": (0.004, 0.005),
}  # fmt: skip


def encoder_specs() -> tuple[EncoderSpec, EncoderSpec]:
    """Those of `en-large` and `en`."""
    return describe_encoder(ENCODER), describe_encoder(ENCODER, DEFAULT_DEPTHS)


class English:
    """`en-large` and `en` share one cached pass of the encoder. `en-fast` reads none, and so needs no cache."""

    def __init__(self, job: Job) -> None:
        self._job, self._language = job, load_language("en")
        large, default = encoder_specs()
        self._encoder = job.cached(replace(large, state_layers=sorted({*large.state_layers, *default.state_layers})))
        self._large, self._default = NarrowedEncoder(self._encoder, large), NarrowedEncoder(self._encoder, default)
        self._names = english_texts.english_names(job.data)

    @cached_property
    def _labelled(self) -> dict[str, list[View]]:
        views = english_texts.labelled_views(self._job.data, self._names, self._job.scale)
        self._job.read_ahead(self._encoder, views)
        return views

    def _taught_by(self, teacher: str | Path) -> dict[str, list[View]]:
        job = self._job
        views = self._labelled | english_texts.unlabelled_views(job.data, self._names, job.scale)
        job.read_ahead(self._encoder, views)
        return self._completed(views, Teacher.load(teacher, self._large))

    def _completed(self, views: dict[str, list[View]], teacher: Teacher) -> dict[str, list[View]]:
        """The teacher marks what a corpus leaves out, and is overruled wherever the corpus knows better."""
        partial = {name: corpus for name, corpus in views.items() if name not in english_texts.COMPLETE}
        views = views | self._job.labelled(teacher, partial)
        return views | english_texts.derived_views(views, self._names, self._job.scale)

    def _finish(self, models: Sequence[Trainable]) -> float:
        job = self._job
        dev, further = job.corpus("ontogum/dev.conllu.gz"), english_texts.held_out(job.data, job.scale)
        return finish(models, self._language, dev, SETTINGS, job.output, further)

    def large(self) -> float:
        """Most corpora mark only some mentions, so for a second round the model itself marks the rest."""
        job, first = self._job, self._job.work / "en-large-first"
        labels = frequent_labels([*corpora.gum(job.data, self._language), *corpora.ewt(job.data, self._language)])
        torch.manual_seed(FIRST.seed)
        models = [over_frozen(self._large, labels, CUES, SCHEMES, self._labelled["gum"]) for _ in range(NETWORKS)]
        job.train(models, self._labelled, FIRST_SHARES, FIRST)
        finish(models, self._language, job.corpus("ontogum/dev.conllu.gz"), SETTINGS, first)
        views = self._taught_by(first)
        job.read_ahead(self._encoder, views)
        job.train(models, views, TAUGHT_SHARES, SECOND)
        return self._finish(models)

    def default(self, teacher: str | Path) -> float:
        """It starts from its teacher's heads."""
        views = self._taught_by(teacher)
        self._job.read_ahead(self._encoder, views)
        torch.manual_seed(DEFAULT.seed)
        heads = load_exported(locate(teacher), self._large)
        models = [moved_onto(model, self._default, views["gum"]) for model in heads]
        self._job.train(models, views, TAUGHT_SHARES, DEFAULT)
        return self._finish(models)

    def fast(self, teacher: str | Path) -> float:
        texts = english_texts.student_views(self._job.data, self._names, self._job.scale)
        views = self._completed(texts, Teacher.load(teacher))
        torch.manual_seed(FAST.seed)
        labels = read_description(locate(teacher)).labels
        models = [over_token_vectors(TOKEN_VECTORS, labels, CUES, (MAIN_SCHEME, "gum", MEMBER))]
        self._job.train(models, views, FAST_SHARES, FAST, self._names)
        return self._finish(models)
