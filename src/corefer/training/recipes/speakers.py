"""The head for speakers. It joins the folder of a finished English model."""

import logging
from collections.abc import Iterable

import numpy as np

from corefer.errors import InputError
from corefer.formats.files import replacing
from corefer.linking.attribution.head import SPEAKER_GRAPH
from corefer.model import SETTINGS_FILE
from corefer.resolver import load
from corefer.training.recipes import quoted_texts
from corefer.training.recipes.job import Job
from corefer.training.speakers.fit import accuracy, fit, graph_of
from corefer.training.speakers.lessons import Script

log = logging.getLogger(__name__)
_QUICK_READER = "en-fast"  # the head reads no vectors, so this can prepare the many unlabelled texts
_CONVERSATIONS, _ARTICLES = 240, 100
_LABELLED_REPEATS = 2


def _scripts(model: str, passages: Iterable[quoted_texts.Passage]) -> list[Script]:
    resolver = load(model, threads=1)
    resolver.model.speaker_head = None  # an earlier head has no part in the new one
    scripts = (Script(resolver.resolve(text).linked, labelled) for text, labelled in passages)
    return [script for script in scripts if len(script.utterances) > 1]


def build(job: Job, reader: str) -> float:
    """Returns the accuracy on the utterances of LitBank dev that have no tag."""
    if not (job.output / SETTINGS_FILE).is_file():
        raise InputError(f"{job.output} must hold the model that is to get the head")
    unlabelled = [
        *quoted_texts.conversations(job.data, round(job.scale * _CONVERSATIONS)),
        *quoted_texts.news(job.data, round(job.scale * _ARTICLES)),
    ]
    log.info("Reading LitBank and %d other texts", len(unlabelled))
    labelled, dev = (_scripts(reader, quoted_texts.litbank(job.data, split)) for split in ("train", "dev"))
    network = fit(labelled * _LABELLED_REPEATS + _scripts(_QUICK_READER, unlabelled))
    lessons = [script.lesson(0, np.random.default_rng(0)) for script in dev]
    with replacing(job.output / SPEAKER_GRAPH) as stream:
        stream.write(graph_of(network, lessons[0]))
    return accuracy(network, lessons)
