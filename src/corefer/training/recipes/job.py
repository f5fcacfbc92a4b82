"""What every neural recipe is told, and the steps that they share."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import torch

from corefer.analysis.neural.description import Labels
from corefer.analysis.neural.frozen import EncoderSpec, load_encoder
from corefer.core.document import Document
from corefer.core.runtime import Runtime
from corefer.formats.records import read_corpus
from corefer.training.neural.cache import CachedEncoder
from corefer.training.neural.examples import Example
from corefer.training.neural.fit import Course, Schedule, Stream, Trainer, fixed
from corefer.training.neural.losses import tag_label
from corefer.training.neural.pretrained import Trainable
from corefer.training.neural.shards import labelled_once
from corefer.training.neural.silver import Teacher, labelled_by
from corefer.training.neural.views import View

log = logging.getLogger(__name__)
Shares = Mapping[str, tuple[float, float]]  # each corpus's share of the words, at the start and at the end
_LEAST_COUNT = 10  # of a label


@dataclass(frozen=True)
class Job:
    data: Path
    output: Path
    work: Path  # checkpoints, the encoder's cache and a teacher's labels
    scale: float = 1.0
    workers: int = 1
    bfloat16: bool = False

    def corpus(self, name: str) -> list[Document]:
        return read_corpus(self.data / name)

    def cached(self, spec: EncoderSpec) -> CachedEncoder:
        """One thread, since training forks."""
        return CachedEncoder(load_encoder(spec, Runtime(1)), self.work / "encoded")

    def labelled(self, teacher: Teacher, views: Sequence[View]) -> list[View]:
        log.info("Labelling %d words", sum(len(view.shown.words) for view in views))
        return labelled_once(views, partial(labelled_by, teacher), teacher.fingerprint, self.work / "labels")

    def train(
        self,
        stage: str,
        model: Trainable,
        corpora: Mapping[str, Sequence[Any]],
        shares: Shares,
        schedule: Schedule,
        stream: Callable[[Any], Stream] = fixed,
    ) -> None:
        self.work.mkdir(parents=True, exist_ok=True)
        words = round(schedule.words * self.scale)
        schedule = replace(schedule, words=words, workers=self.workers, bfloat16=self.bfloat16)
        torch.set_num_threads(1)
        courses = [Course(stream(corpora[name]), *share) for name, share in shares.items() if corpora[name]]
        Trainer(model, courses, schedule, self.work / f"{stage}.safetensors").run()


def frequent_labels(examples: Sequence[Example]) -> Labels:
    def frequent(labels: Iterable[str]) -> list[str]:
        counts = Counter(labels)
        least = min(_LEAST_COUNT, max(counts.values()))
        return sorted(label for label, count in counts.items() if count >= least)

    treebank = [example.document for example in examples if example.document.fine_tags]
    return {
        "tag": frequent(label for document in treebank for label in map(tag_label, document.tags, document.fine_tags)),
        "relation": frequent(relation for document in treebank for relation in document.relations),
        "entity": frequent(kind for example in examples for kind in example.types.values()),
    }
