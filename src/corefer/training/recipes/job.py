"""What every neural recipe is told, and the steps that they share."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import torch

from corefer.analysis.neural.description import Labels
from corefer.analysis.neural.frozen import WordEncoder
from corefer.core.document import Document
from corefer.core.runtime import Runtime
from corefer.encoders.spec import EncoderSpec
from corefer.formats.records import read_corpus
from corefer.training.neural.augment import Names
from corefer.training.neural.cache import CachedEncoder
from corefer.training.neural.examples import Example
from corefer.training.neural.fit import Course, Schedule, train
from corefer.training.neural.losses import tag_label
from corefer.training.neural.pretrained import Trainable
from corefer.training.neural.shards import labelled_once
from corefer.training.neural.silver import Teacher, labelled_by
from corefer.training.neural.views import View

log = logging.getLogger(__name__)
Shares = Mapping[str, tuple[float, float]]  # each corpus's share of the words, at the start and at the end
Views = Mapping[str, Sequence[View]]  # by corpus
_LEAST_COUNT = 10  # of a label


@dataclass(frozen=True)
class Job:
    data: Path
    output: Path
    work: Path  # checkpoints, the encoder's cache and a teacher's labels
    scale: float = 1.0
    workers: int = 1
    bfloat16: bool = False
    device: str = "cpu"

    def __post_init__(self) -> None:
        torch.set_num_threads(1)  # the workers share the cores, and no weight may depend on their number

    def corpus(self, name: str) -> list[Document]:
        return read_corpus(self.data / name)

    def cached(self, spec: EncoderSpec) -> CachedEncoder:
        """On one thread of the CPU, as users run it. Each worker reads a window of its own."""
        return CachedEncoder(WordEncoder(spec, Runtime(1)), self.work / "encoded")

    def read_ahead(self, encoder: CachedEncoder, views: Views) -> None:
        encoder.fill(((view.shown, view.language) for corpus in views.values() for view in corpus), self.workers)

    def labelled(self, teacher: Teacher, views: Views) -> dict[str, list[View]]:
        label, folder, found = partial(labelled_by, teacher), self.work / "labels", {}
        for name, corpus in views.items():
            log.info("Labelling %s: %d words", name, sum(len(view.shown.words) for view in corpus))
            found[name] = labelled_once(corpus, label, teacher.fingerprint, folder, self.workers)
        return found

    def train(
        self, models: Sequence[Trainable], views: Views, shares: Shares, schedule: Schedule, names: Names | None = None
    ) -> None:
        words = round(schedule.words * self.scale)
        schedule = replace(schedule, words=words, bfloat16=self.bfloat16, device=self.device)
        courses = [Course(views[name], *share, names) for name, share in shares.items() if views[name]]
        train(models, courses, schedule, self.work / "checkpoints", self.workers)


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
