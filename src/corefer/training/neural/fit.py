"""The training loop."""

import logging
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import torch

from corefer.analysis.neural.windows import WINDOW_PIECES
from corefer.errors import CoreferError
from corefer.languages.language import Language
from corefer.training.neural.augment import Names, vary
from corefer.training.neural.examples import Example
from corefer.training.neural.losses import Reading, weighted
from corefer.training.neural.pretrained import Trainable, resume, save_checkpoint
from corefer.training.neural.views import View, short_excerpt, view

log = logging.getLogger(__name__)
_OPEN_READINGS = 4
_SHORTEST_WINDOW = 200
_REPORT_SECONDS = 120
_WORDS_PER_EXCERPT = 300


Stream = Callable[[random.Random], Iterator[View]]  # a corpus again and again


class Course(NamedTuple):
    """A corpus, and its share of the words at the start and at the end of training."""

    stream: Stream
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


def varied(examples: Sequence[Example], language: Language, names: Names | None = None) -> Stream:
    """A new variant each time. Some documents give an excerpt as well, so that short texts are familiar."""

    def stream(rng: random.Random) -> Iterator[View]:
        while True:
            for example in rng.sample(list(examples), len(examples)):
                count = int(len(example.document.words) / _WORDS_PER_EXCERPT + rng.random())
                for part in (example, *(short_excerpt(example, rng) for _ in range(count))):
                    yield view(vary(part, language, names, rng), language, rng)

    return stream


def fixed(views: Sequence[View]) -> Stream:
    """The same words each time, as a frozen encoder's cache needs."""

    def stream(rng: random.Random) -> Iterator[View]:
        while True:
            yield from rng.sample(list(views), len(views))

    return stream


def _optimizer(model: Trainable, schedule: Schedule) -> torch.optim.Optimizer:
    groups = []
    for name, parameter in model.network.named_parameters():
        # The piece vectors stay as pretrained: most words are never seen here, and must stay comparable.
        parameter.requires_grad_(name != "encoder.pieces.weight")
        pretrained = name.startswith(("encoder.layers.", "encoder.positions.", "encoder.norm."))
        rate = schedule.encoder_rate if pretrained else schedule.head_rate
        if parameter.requires_grad:
            groups.append({"params": [parameter], "peak": rate, "weight_decay": 0.03 if parameter.ndim > 1 else 0})
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)


class Trainer:
    def __init__(
        self, model: Trainable, courses: Sequence[Course], schedule: Schedule, checkpoint: Path | None = None
    ) -> None:
        self.model, self.courses, self.schedule, self.checkpoint = model, courses, schedule, checkpoint

    def run(self) -> None:
        """Goes on from the checkpoint, if there is one."""
        done = torch.multiprocessing.Value("q", resume(self.model, self.checkpoint) if self.checkpoint else 0)
        helpers = []
        if self.schedule.workers > 1 and "fork" in torch.multiprocessing.get_all_start_methods():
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

    def _reading(self, view: View, rng: random.Random) -> Reading:
        limit = self.model.network.sizes.window
        if not self.model.encoder:
            limit = rng.choice([WINDOW_PIECES, rng.randint(_SHORTEST_WINDOW, WINDOW_PIECES)])
        return Reading(view, self.model, list(self.model.windower(view.shown, limit)))

    def _work(self, worker: int, done: Any) -> None:
        schedule, network = self.schedule, self.model.network.train()
        rng = random.Random(f"{schedule.seed} {worker} {done.value}")
        torch.manual_seed(rng.getrandbits(32))
        optimizer = _optimizer(self.model, schedule)
        streams = [course.stream(rng) for course in self.courses]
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
                    reading = self._reading(next(streams[source]), rng)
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
