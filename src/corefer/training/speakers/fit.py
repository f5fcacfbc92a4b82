"""Fitting the head for speakers, and writing its graph."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from corefer.encoders.graphs import traced
from corefer.training.speakers.lessons import Lesson, Script
from corefer.training.speakers.network import SpeakerNetwork

EPOCHS = 6
_SHARES_HIDDEN = (0.1, 0.7)  # each lesson hides a share of the tags in this range
_RATE, _DECAY = 3e-3, 0.05
_LESSONS_IN_A_STEP = 4
_UTTERANCES_IN_A_STEP = 60  # about so many are weighed; a constant keeps a short text from counting as a long one


def _tensors(lesson: Lesson) -> dict[str, Tensor]:
    return {name: torch.as_tensor(values) for name, values in lesson.inputs.items()}


def _loss(network: SpeakerNetwork, lesson: Lesson) -> Tensor:
    taught = torch.as_tensor(lesson.weight > 0)
    scores, right = network.scores(_tensors(lesson))[taught], torch.as_tensor(lesson.right)[taught]
    surprise = scores.logsumexp(1) - scores.masked_fill(~right, -torch.inf).logsumexp(1)
    return surprise @ torch.as_tensor(lesson.weight)[taught] / _UTTERANCES_IN_A_STEP


def fit(scripts: Sequence[Script], epochs: int = EPOCHS, seed: int = 0) -> SpeakerNetwork:
    """Each pass hides other tags."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    sample = scripts[0].lesson(0, rng).inputs
    network = SpeakerNetwork(sample["features"].shape[2])
    order = np.concatenate([rng.permutation(len(scripts)) for _ in range(epochs)])
    steps = np.array_split(order, max(len(order) // _LESSONS_IN_A_STEP, 1))
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=len(steps), pct_start=0.1)
    for step in steps:
        optimiser.zero_grad()
        for place in step.tolist():
            _loss(network, scripts[place].lesson(rng.uniform(*_SHARES_HIDDEN), rng)).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    return network.eval()


def accuracy(network: SpeakerNetwork, lessons: Sequence[Lesson]) -> float:
    """In percent, of the utterances that have something to teach."""
    hits = []
    with torch.no_grad():
        for lesson in lessons:
            chosen = network(_tensors(lesson)).argmax(1).numpy()
            hits += lesson.right[np.arange(len(chosen)), chosen][lesson.weight > 0].tolist()
    return 100 * float(np.mean(hits))


def graph_of(network: SpeakerNetwork, sample: Lesson) -> bytes:
    inputs = _tensors(sample)
    return traced(network, inputs, dict.fromkeys(inputs, (0,)), ["probabilities"]).SerializeToString()
