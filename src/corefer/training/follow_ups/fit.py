"""Fits the head to labelled readings."""

import logging
import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from corefer.analysis.attention import Bytes
from corefer.core.document import Floats
from corefer.standalone.candidates import candidates_of
from corefer.standalone.features import Features, features_of
from corefer.standalone.head import FRAME, INSERT, KEEP, OUTPUTS, REPLACE, UNFOUND, compressed, graph_inputs
from corefer.standalone.reading import Reading
from corefer.training.follow_ups.labels import UNKNOWN, Labels, labels_of
from corefer.training.follow_ups.network import Network
from corefer.training.neural.optimisers import optimisers
from corefer.training.neural.threads import in_threads

log = logging.getLogger(__name__)
_COMPONENTS, _STEPS = 384, 20  # of the states; and the steps of a byte for each standard deviation
_BATCH, _SORTED_BATCHES = 32, 100
_BARRED = -1e4
_LEAST_VARIANCE = 0.01  # a small sample leaves some components with none
_WARM_UP, _LAST_RATE = 0.08, 0.5  # shares of the steps, and of the schedule's rate
_DUE_WEIGHT = 0.3


class Schedule(NamedTuple):
    epochs: int = 2
    rate: float = 3e-3
    dropout: float = 0.2
    members: int = 2  # networks that differ only in their seed
    bfloat16: bool = False


class Projection(NamedTuple):
    """The states' principal components, which make the first layer four times cheaper to train."""

    centre: Floats
    basis: Floats

    @classmethod
    def of(cls, readings: Sequence[Reading]) -> "Projection":
        states = compressed(np.vstack([reading.states for reading in readings]))
        variances, directions = np.linalg.eigh(np.cov(states.T, dtype=np.float32))
        variances = np.maximum(variances[-_COMPONENTS:], _LEAST_VARIANCE)
        scales = variances**-0.35  # most of the way to equal variances
        scales /= np.sqrt((variances * scales**2).mean())
        return cls(states.mean(0), (directions[:, -_COMPONENTS:] * scales).astype(np.float32))

    def __call__(self, states: Floats) -> Floats:
        return (compressed(states) - self.centre) @ self.basis


class Example(NamedTuple):
    states: np.ndarray  # projected, as bytes
    attention: Bytes
    features: Features
    labels: Labels


def example_of(reading: Reading, rewrite: str, projection: Projection) -> Example:
    candidates = candidates_of(reading)
    features = features_of(reading, candidates)
    states = np.clip(np.round(projection(reading.states) * _STEPS), -127, 127).astype(np.int8)
    return Example(states, reading.attention, features, labels_of(reading, candidates, features.allowed, rewrite))


def _stacked(arrays: Sequence[np.ndarray], fill: float = 0) -> Tensor:
    stack = np.full((len(arrays), *np.max([array.shape for array in arrays], axis=0)), fill, arrays[0].dtype)
    for row, array in zip(stack, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(stack)


def batch_inputs(batch: Sequence[Example]) -> dict[str, Tensor]:
    single = [
        graph_inputs(example.states / np.float32(_STEPS), example.attention, example.features) for example in batch
    ]
    fills = {"absent": _BARRED}
    inputs = {name: _stacked([own[name][0] for own in single], fills.get(name, 0)) for name in single[0]}
    inputs["asked"] = inputs["asked"].cummax(1).values
    return inputs


def _surprise(logits: Tensor, right: Tensor) -> Tensor:
    """That any of the right ones is chosen."""
    return logits.logsumexp(-1) - logits.masked_fill(~right, _BARRED).logsumexp(-1)


def loss_of(out: Mapping[str, Tensor], batch: Sequence[Example]) -> Tensor:
    labels = [example.labels for example in batch]
    allowed = _stacked([example.features.allowed for example in batch])
    right = _stacked([own.edits for own in labels]) & allowed
    edits = out["edits"][:, :, 1:].masked_fill(~allowed, _BARRED)
    is_word = _stacked([np.ones(len(own.forms), np.bool_) for own in labels])
    starts = torch.tensor([own.fragment_start for own in labels])
    is_frame = starts != UNKNOWN

    unfound, replaced = _stacked([own.unfound for own in labels]), right[..., REPLACE]
    choices = torch.cat([out["anchors"][..., [KEEP, UNFOUND]], edits[..., REPLACE]], -1)
    chosen = torch.cat([(~replaced.any(-1) & ~unfound)[..., None], unfound[..., None], replaced], -1)
    known = is_word & ~_stacked([own.unsure for own in labels])
    replacing = (_surprise(choices, chosen) * known).sum(1)

    inserted = right[..., INSERT].flatten(1)
    lacking = torch.tensor([own.insertion_unfound for own in labels]) & ~inserted.any(1)
    chosen = torch.cat([(~inserted.any(1) & ~lacking)[:, None], lacking[:, None], inserted], 1)
    inserting = _surprise(torch.cat([out["whole"][:, :2], edits[..., INSERT].flatten(1)], 1), chosen)

    chosen = torch.cat([~is_frame[:, None], right[..., FRAME].flatten(1)], 1)
    framing = _surprise(torch.cat([out["whole"][:, 2:3], edits[..., FRAME].flatten(1)], 1), chosen)
    starting = cross_entropy(
        out["anchors"][..., 2].masked_fill(~is_word, _BARRED), starts, ignore_index=UNKNOWN, reduction="none"
    )

    forms = _stacked([own.forms for own in labels], UNKNOWN)
    turn, word, column = torch.nonzero(right.any(-1) & (forms != UNKNOWN)[..., None], as_tuple=True)
    wording = cross_entropy(out["forms"][turn, word, column + 1], forms[turn, word], reduction="none")
    wording = torch.zeros(len(batch)).index_add(0, turn, wording) / torch.bincount(turn, minlength=len(batch)).clamp(
        min=1
    )

    due = _stacked([own.due for own in labels], UNKNOWN)
    marking = (binary_cross_entropy_with_logits(out["due"], due.clamp(min=0), reduction="none") * (due >= 0)).sum(1)
    dependent = torch.tensor([float(own.dependent) for own in labels])
    depending = binary_cross_entropy_with_logits(out["whole"][:, 3], dependent, reduction="none")

    # A fragment's own words are completed only after it has been put in its frame.
    completing = (replacing + inserting + _DUE_WEIGHT * marking) * ~is_frame
    return (completing + framing + starting + wording + depending).mean()


def _batches(examples: Sequence[Example], rng: random.Random) -> Iterator[list[Example]]:
    """Of like sizes, since a batch is padded to its longest history and its longest question."""
    shuffled, batches = rng.sample(examples, len(examples)), []
    for low in range(0, len(shuffled), _BATCH * _SORTED_BATCHES):
        part = sorted(
            shuffled[low : low + _BATCH * _SORTED_BATCHES],
            key=lambda own: (min(len(own.attention) // 8, 3), len(own.states)),
        )
        batches += [part[start : start + _BATCH] for start in range(0, len(part), _BATCH)]
    yield from rng.sample(batches, len(batches))


def _thinned(states: Tensor, dropout: float, generator: torch.Generator) -> Tensor:
    """Whole dimensions are dropped for a turn, which takes far fewer random numbers than single values would."""
    is_kept = torch.rand(states[:, :1].shape, generator=generator) >= dropout
    return states * (is_kept / (1 - dropout))


def fit(examples: Sequence[Example], schedule: Schedule, checkpoints: Path, workers: int) -> list[Network]:
    """Each member goes on from its checkpoint, which is written after each epoch."""
    torch.manual_seed(0)
    sizes = {name: array.shape[-1] for name, array in batch_inputs(examples[:1]).items()}
    members = [Network(sizes) for _ in range(schedule.members)]
    checkpoints.mkdir(parents=True, exist_ok=True)

    def fitted(seed: int) -> Network:
        return _fitted(members[seed], examples, schedule, seed, checkpoints / f"{seed}.pt")

    return list(in_threads(fitted, range(schedule.members), workers))


def _fitted(network: Network, examples: Sequence[Example], schedule: Schedule, seed: int, checkpoint: Path) -> Network:
    movers, done = optimisers(network, muon=True), 0
    if checkpoint.exists():
        done, weights, states = torch.load(checkpoint)
        network.load_state_dict(weights)
        for mover, state in zip(movers, states, strict=True):
            mover.load_state_dict(state)
    for epoch in range(done, schedule.epochs):
        rng = random.Random(f"{seed} {epoch}")
        generator = torch.Generator().manual_seed(rng.getrandbits(32))
        batches, total = list(_batches(examples, rng)), 0.0
        for step, batch in enumerate(batches, 1):
            inputs = batch_inputs(batch)
            inputs["states"] = _thinned(inputs["states"], schedule.dropout, generator)
            with torch.autocast("cpu", torch.bfloat16, enabled=schedule.bfloat16):
                outputs = network(inputs)
            loss = loss_of({name: output.float() for name, output in zip(OUTPUTS, outputs, strict=True)}, batch)
            network.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            progress = (epoch + step / len(batches)) / schedule.epochs
            for mover in movers:
                for group in mover.param_groups:
                    group["lr"] = schedule.rate * min(progress / _WARM_UP, 1 - (1 - _LAST_RATE) * progress)
                with torch.autocast("cpu", torch.bfloat16, enabled=schedule.bfloat16):
                    mover.step()
            total += loss.item()
        torch.save((epoch + 1, network.state_dict(), [mover.state_dict() for mover in movers]), checkpoint)
        log.info("Member %d, epoch %d: loss %.3f", seed + 1, epoch + 1, total / len(batches))
    return network.eval()
