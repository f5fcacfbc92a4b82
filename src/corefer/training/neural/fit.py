"""The training loop."""

import logging
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import torch

from corefer.analysis.neural.windows import Windower
from corefer.errors import CoreferError
from corefer.languages.language import Language
from corefer.training.neural.augment import Names, vary
from corefer.training.neural.examples import Example
from corefer.training.neural.losses import Reading, weighted
from corefer.training.neural.pretrained import Trainable, save_checkpoint

log = logging.getLogger(__name__)
_OPEN_READINGS = 4
_REPORT_SECONDS = 120


class Course(NamedTuple):
    """A corpus, and its share of the words at the start and at the end of training."""

    examples: Sequence[Example]
    first_share: float = 1.0
    last_share: float = 1.0


@dataclass(frozen=True)
class Schedule:
    words: int
    encoder_rate: float = 1.5e-4
    head_rate: float = 1.2e-3
    step_words: int = 450
    workers: int = 1  # more than one update the shared weights without locks, so runs then differ
    bfloat16: bool = False  # more than twice as fast on some processors, and slower on others
    seed: int = 0


def _varied(course: Course, language: Language, names: Names | None, rng: random.Random) -> Iterator[Example]:
    """The corpus again and again. Some documents give an excerpt as well, so that short texts are familiar."""
    while True:
        for example in rng.sample(list(course.examples), len(course.examples)):
            yield vary(example, language, names, rng)
            sentences = example.document.sentences
            for _ in range(int(len(example.document.words) / 300 + rng.random())):
                chosen = sentences[(first := rng.randrange(len(sentences))) : first + rng.randint(1, 4)]
                yield vary(example.excerpt(chosen[0][0], chosen[-1][1]), language, names, rng)


def _optimizer(model: Trainable, schedule: Schedule) -> torch.optim.Optimizer:
    # The piece vectors stay as pretrained: most words are never seen here, and must stay comparable.
    model.network.encoder.pieces.weight.requires_grad_(False)
    groups = []
    for name, parameter in model.network.named_parameters():
        pretrained = name.startswith("encoder.") and not name.startswith(("encoder.shapes", "encoder.breaks"))
        rate = schedule.encoder_rate if pretrained else schedule.head_rate
        if parameter.requires_grad:
            groups.append({"params": [parameter], "peak": rate, "weight_decay": 0.03 if parameter.ndim > 1 else 0})
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)


class Trainer:
    def __init__(
        self,
        model: Trainable,
        courses: Sequence[Course],
        language: Language,
        schedule: Schedule,
        names: Names | None = None,
        checkpoint: Path | None = None,
    ) -> None:
        self.model, self.courses, self.language = model, courses, language
        self.schedule, self.names, self.checkpoint = schedule, names, checkpoint

    def run(self, words_done: int = 0) -> None:
        done = torch.multiprocessing.Value("q", words_done)
        helpers = []
        if self.schedule.workers > 1:
            torch.set_num_threads(1)
            self.model.network.share_memory()
            context = torch.multiprocessing.get_context("fork")
            for worker in range(1, self.schedule.workers):
                helpers.append(context.Process(target=self._work, args=(worker, done), daemon=True))
                helpers[-1].start()
        self._work(0, done)
        for helper in helpers:
            helper.join()
            if helper.exitcode:
                raise CoreferError(f"a training process ended with status {helper.exitcode}")
        self.model.network.eval()
        if self.checkpoint:
            save_checkpoint(self.model, self.checkpoint, done.value)

    def _work(self, worker: int, done: Any) -> None:
        schedule, network = self.schedule, self.model.network.train()
        rng = random.Random(f"{schedule.seed} {worker} {done.value}")
        torch.manual_seed(rng.getrandbits(32))
        optimizer, windower = _optimizer(self.model, schedule), Windower(self.model.tokenizer)
        streams = [_varied(course, self.language, self.names, rng) for course in self.courses]
        readings: list[list[Reading | None]] = [[None] * _OPEN_READINGS for _ in streams]
        owed = [0.0] * len(streams)
        totals: Counter[str] = Counter()
        reported, steps = time.monotonic(), 0
        while (progress := done.value / schedule.words) < 1:
            shares = [course.first_share * (1 - progress) + course.last_share * progress for course in self.courses]
            words = 0
            while words < schedule.step_words:
                source, slot = owed.index(max(owed)), rng.randrange(_OPEN_READINGS)
                reading = readings[source][slot]
                while reading is None or not reading.windows:
                    reading = Reading(next(streams[source]), self.model, windower, self.language, rng)
                readings[source][slot] = reading
                losses, count = reading.step(schedule.bfloat16)
                if losses:
                    (weighted(losses) / schedule.step_words).backward()
                words += count
                owed = [debt + count * share / sum(shares) for debt, share in zip(owed, shares, strict=True)]
                owed[source] -= count
                totals.update({name: loss.item() for name, loss in losses.items()} | {"words": count})
            steps += 1
            warmup = min(150, schedule.words / schedule.step_words / 10)
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * min(steps / warmup, 1, (1 - progress) / 0.7)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            optimizer.step()
            optimizer.zero_grad()
            with done.get_lock():
                done.value += words
            if worker == 0 and time.monotonic() - reported > _REPORT_SECONDS:
                reported, seen = time.monotonic(), totals.pop("words")
                means = " ".join(f"{name} {total / seen:.3f}" for name, total in sorted(totals.items()))
                log.info("%d of %d words; loss per word: %s", done.value, schedule.words, means)
                totals.clear()
                if self.checkpoint:
                    save_checkpoint(self.model, self.checkpoint, done.value)
