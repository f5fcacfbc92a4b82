"""The head that makes a follow-up question stand alone, over the default model's encoder and links."""

import logging
import random
from collections.abc import Sequence

import torch

from corefer.core.runtime import Runtime
from corefer.model import Model, ModelSpec
from corefer.standalone.candidates import candidates_of
from corefer.standalone.completing import Completer
from corefer.standalone.features import features_of
from corefer.standalone.head import GRAPH, Head, compressed, graph_inputs
from corefer.standalone.reading import Reading
from corefer.training.follow_ups.fit import Example, Projection, Schedule, example_of, fit
from corefer.training.follow_ups.labels import UNKNOWN, Labels
from corefer.training.follow_ups.made.mixture import Mixture
from corefer.training.follow_ups.made.sentences import parser_of
from corefer.training.follow_ups.measure import measure
from corefer.training.follow_ups.network import export
from corefer.training.follow_ups.readings import Readings
from corefer.training.follow_ups.turns import Turn, human_splits, worth_reading
from corefer.training.follow_ups.written import dialogues
from corefer.training.neural.checkpoints import code_key, key_of
from corefer.training.neural.threads import in_threads
from corefer.training.recipes.job import Job

log = logging.getLogger(__name__)
_FOR_THE_PROJECTION = 300  # turns


def build(job: Job) -> float:
    """Returns the F1 of the added words, on the dialogues that were left out for tuning."""
    splits, runtime = human_splits(job.data), Runtime(1)
    parse = parser_of(Model(ModelSpec("en-fast", runtime=runtime)))
    turns = worth_reading(splits.training) + Mixture(job.data, splits.training, parse).turns()
    turns = trained_on(turns + dialogues.training_turns(), job.scale)
    model = Model(ModelSpec("en", runtime=runtime))
    read = Readings(model, job.work / "readings")
    train(turns, read, job, Schedule(bfloat16=job.bfloat16))
    complete = Completer(read, Head(runtime, job.output), model.language)
    return measure(splits.tuning, [complete(turn.messages).resolved for turn in splits.tuning]).f1


def trained_on(turns: Sequence[Turn], share: float) -> list[Turn]:
    """Each chat once, in a shuffled order. A larger share holds a smaller one."""
    distinct = list({turn.messages: turn for turn in turns}.values())
    return random.Random(0).sample(distinct, len(distinct))[: round(share * len(distinct))]


def train(turns: Sequence[Turn], read: Readings, job: Job, schedule: Schedule) -> None:
    sample = [reading for turn in turns[:_FOR_THE_PROJECTION] if (reading := read(turn.messages))]
    projection = Projection.of(sample)

    def labelled(turn: Turn) -> Example | None:
        reading = read(turn.messages)
        example = example_of(reading, turn.rewrite, projection) if reading else None
        return example if example and is_sound(turn, example.labels) else None

    log.info("Reading %d turns", len(turns))
    examples = list(filter(None, in_threads(labelled, turns, job.workers)))
    log.info("Fitting to %d turns", len(examples))
    key = key_of([list(turns), schedule, read.key, code_key("training/follow_ups", "training/neural")])
    members = fit(examples, schedule, job.work / key, job.workers)
    job.output.mkdir(parents=True, exist_ok=True)
    centre, basis = map(torch.from_numpy, projection)
    export(members, centre, basis, _inputs(max(sample, key=lambda reading: len(reading.states))), job.output / GRAPH)


def is_sound(turn: Turn, labels: Labels) -> bool:
    """A made turn that the head cannot complete as it was meant to be comes of a wrong parse."""
    if turn.source == "made/fragment":
        return labels.fragment_start != UNKNOWN
    return labels.is_complete or turn.source == "made/unsaid" or not turn.source.startswith("made/")


def _inputs(reading: Reading) -> dict[str, torch.Tensor]:
    inputs = graph_inputs(compressed(reading.states), reading.attention, features_of(reading, candidates_of(reading)))
    return {name: torch.from_numpy(array) for name, array in inputs.items()}
