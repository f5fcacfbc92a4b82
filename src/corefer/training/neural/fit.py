"""The training loop."""

import logging
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from operator import call
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from corefer.analysis.neural.windows import WINDOW_PIECES
from corefer.errors import InputError
from corefer.training.neural.augment import Names, vary
from corefer.training.neural.checkpoints import code_key, key_of, resume, save_checkpoint, views_key, weights_key
from corefer.training.neural.losses import Reading, weighted
from corefer.training.neural.network import seed_dropout
from corefer.training.neural.optimisers import optimisers
from corefer.training.neural.precision import in_bfloat16
from corefer.training.neural.pretrained import Trainable
from corefer.training.neural.threads import in_threads
from corefer.training.neural.views import View, short_excerpt, view

log = logging.getLogger(__name__)
_OPEN_READINGS = 4
_SHORTEST_WINDOW = 200
_REPORT_SECONDS = 120
_WORDS_PER_EXCERPT = 300


class Course(NamedTuple):
    """A corpus, and its share of the words at the start and at the end of training."""

    views: Sequence[View]
    first_share: float = 1.0
    last_share: float = 1.0
    names: Names | None = None  # for a network without a frozen encoder, which gets a new variant each time


@dataclass(frozen=True)
class Schedule:
    words: int
    rate: float = 1.2e-3
    step_words: int = 450
    muon: bool = False
    bfloat16: bool = False  # more than twice as fast on some processors, and slower on others
    device: str = "cpu"
    seed: int = 0


def _fixed(course: Course, rng: random.Random) -> Iterator[View]:
    """The same words each time, as a frozen encoder's cache needs."""
    while True:
        yield from rng.sample(list(course.views), len(course.views))


def _varied(course: Course, rng: random.Random) -> Iterator[View]:
    """Some documents give an excerpt as well, so that short texts are familiar."""
    for example, _, language in _fixed(course, rng):
        count = int(len(example.document.words) / _WORDS_PER_EXCERPT + rng.random())
        for part in (example, *(short_excerpt(example, rng) for _ in range(count))):
            yield view(vary(part, language, course.names, rng), language, rng)


class _Lessons:
    """The courses' windows, mixed by their shares. Several documents of each are open at a time."""

    def __init__(self, model: Trainable, courses: Sequence[Course], rng: random.Random) -> None:
        self._model, self._courses, self._rng = model, courses, rng
        self._streams = [(_fixed if model.encoder else _varied)(course, rng) for course in courses]
        self._open: dict[tuple[int, int], Reading] = {}
        self._owed = [0.0] * len(courses)
        self._noise = np.random.default_rng(rng.getrandbits(32))

    def _reading(self, view: View) -> Reading:
        limit = self._model.network.sizes.window
        if not self._model.encoder:
            limit = self._rng.choice([WINDOW_PIECES, self._rng.randint(_SHORTEST_WINDOW, WINDOW_PIECES)])
        return Reading(view, self._model, list(self._model.windower(view.shown, limit)), self._noise)

    def step(self, progress: float) -> tuple[dict[str, torch.Tensor], int]:
        source = self._owed.index(max(self._owed))
        slot = source, self._rng.randrange(_OPEN_READINGS)
        while slot not in self._open or not self._open[slot].windows:
            self._open[slot] = self._reading(next(self._streams[source]))
        losses, count = self._open[slot].step()
        shares = [course.first_share * (1 - progress) + course.last_share * progress for course in self._courses]
        self._owed = [debt + count * share / sum(shares) for debt, share in zip(self._owed, shares, strict=True)]
        self._owed[source] -= count
        return losses, count


def _fit(model: Trainable, courses: Sequence[Course], schedule: Schedule, checkpoint: Path) -> None:
    done = resume(model.network, checkpoint)
    if done >= schedule.words:
        log.info("These weights are trained already, and come from %s", checkpoint)
        return
    with in_bfloat16(model.network) if schedule.bfloat16 else nullcontext():
        _steps(model, courses, schedule, checkpoint, done)


def _steps(model: Trainable, courses: Sequence[Course], schedule: Schedule, checkpoint: Path, done: int) -> None:
    network = model.network.to(schedule.device).train()
    rng = random.Random(f"{schedule.seed} {done}")
    seed_dropout(network, rng.getrandbits(32))
    movers, lessons = optimisers(network, schedule.muon), _Lessons(model, courses, rng)
    warmup = min(150, schedule.words / schedule.step_words / 10)
    totals: Counter[str] = Counter()
    reported, steps = time.monotonic(), 0
    while (progress := done / schedule.words) < 1:
        step_end = done + schedule.step_words
        while done < step_end:
            losses, count = lessons.step(progress)
            if losses:
                (weighted(losses) / schedule.step_words).backward()
            done += count
            totals.update({name: loss.item() for name, loss in losses.items()} | {"words": count})
        steps += 1
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        for optimiser in movers:
            for group in optimiser.param_groups:
                group["lr"] = schedule.rate * min(steps / warmup, 1, (1 - progress) / 0.7)
            optimiser.step()
        network.zero_grad()
        if time.monotonic() - reported > _REPORT_SECONDS:
            reported, seen = time.monotonic(), totals.pop("words")
            means = " ".join(f"{name} {total / seen:.3f}" for name, total in sorted(totals.items()))
            log.info("%d of %d words; loss per word: %s", done, schedule.words, means)
            totals.clear()
            save_checkpoint(network, checkpoint, done)
    save_checkpoint(network, checkpoint, done)


def _check_device(device: str) -> None:
    available = {"cpu": True, "cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if not available.get(device):
        choices = ", ".join(name for name, found in available.items() if found)
        raise InputError(f"torch finds no device {device!r} here, only: {choices}")


def train(
    models: Sequence[Trainable], courses: Sequence[Course], schedule: Schedule, folder: Path, workers: int = 1
) -> None:
    """Trains each model on its own, in its own order of the data, so the number of `workers` changes no weight.

    `folder` gets the checkpoints, and a run that was cut short goes on from them.
    """
    _check_device(schedule.device)
    folder.mkdir(parents=True, exist_ok=True)
    data = key_of((views_key(course.views), course.first_share, course.last_share, course.names) for course in courses)
    tasks, checkpoints = [], []
    for number, model in enumerate(models):
        own = replace(schedule, seed=schedule.seed + number)
        key = key_of([code_key("training/neural"), own, data, model.description, weights_key(model.network)])
        checkpoints.append(folder / f"{key}.safetensors")
        tasks.append(partial(_fit, model, courses, own, checkpoints[-1]))
    list(in_threads(call, tasks, workers if schedule.device == "cpu" else 1))
    for model, checkpoint in zip(models, checkpoints, strict=True):
        resume(model.network.cpu().eval(), checkpoint)
