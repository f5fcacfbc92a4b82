"""Running the experiments: on the given split, and by cross-validation over all documents."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from corefer.core.document import Document
from corefer.linking.evidence import decode, sieved_pairs, weigh
from corefer.scoring.compare import Comparison
from corefer.training.corpus import annotated_documents
from corefer.training.features.config import Config
from corefer.training.features.experiment import Bench, Fitted
from corefer.training.features.jim import JimParameters, TooMany
from corefer.training.paper.coverage import Coverage, coverage
from corefer.training.paper.experiments import CROSS_VALIDATED, EFMP, EXPERIMENTS, PLAIN, Experiment
from corefer.training.tuning import Sample, measure

log = logging.getLogger(__name__)
FOLDS = 5
_COSTS = (1, 0.3)  # times the given one
_TUNED_ON = 7  # of the documents outside a fold, one in so many is for tuning
_TIMED_QUANTILES = (0, 0.25, 0.5, 0.75, 1)  # of the documents by size


class Outcome(NamedTuple):
    config: Config  # with only what dev chose
    fitted: Fitted
    test: Comparison
    seconds: float


class Split(NamedTuple):
    train: list[Sample]
    dev: list[Sample]
    test: list[Sample]


@dataclass(frozen=True)
class Findings:
    config: Config
    sizes: dict[str, int]  # documents in train, dev, and test if there is one
    outcomes: dict[str, Outcome]
    folds: int  # 0 without cross-validation
    cross_validated: dict[str, Comparison]
    coverage: dict[str, Coverage]  # on dev, and on test if there is one
    decoded_pairs: int  # in the last of those
    timings: list[dict[str, float]]


def _as_the_paper(config: Config) -> Config:
    """Atomic features only, and JIM without caps, unless the user has asked for nothing but capped settings."""
    uncapped = tuple(parameters for parameters in config.jim if not parameters.is_capped)
    features = tuple("atomic" if name == "all" else name for name in config.features)
    return replace(config, features=features, jim=uncapped or config.jim)


def _fit(bench: Bench, config: Config) -> tuple[Config, Fitted]:
    """The model, and a configuration that gives it without a search."""
    try:
        fitted = bench.fit(config)
    except TooMany as error:
        log.warning("%s. Going on with capped templates", error)
        fitted = bench.fit(replace(config, jim=(JimParameters(),)))
    for choice in fitted.chosen:
        config = replace(config, efi=(choice,)) if isinstance(choice, str) else replace(config, jim=(choice,))
    return config, fitted


def _with_best_cost(bench: Bench, config: Config, fitted: Fitted, given: float) -> tuple[Config, Fitted]:
    costs = [given * factor for factor in _COSTS if config.learner == "svm"]
    others = [_fit(bench, replace(config, c=cost)) for cost in costs if cost != config.c]
    config, best = max([(config, fitted), *others], key=lambda trial: trial[1].dev_f1)
    return config, replace(best, trials=fitted.trials)


def _decoded_anew(bench: Bench, earlier: Fitted, experiment: Experiment) -> Fitted:
    settings = replace(earlier.settings, **experiment.changes)
    if settings.decoder == "ilp":  # too slow to tune, so it keeps EFMP's settings
        return replace(earlier, settings=settings)
    return bench.tuned(earlier.classifier, settings)


def _tested(fitted: Fitted, test: Sequence[Sample]) -> Comparison:
    return measure(test, fitted.evidence(test), fitted.settings)


def _run(bench: Bench, test: Sequence[Sample], given: Config) -> dict[str, Outcome]:
    outcomes: dict[str, Outcome] = {}
    for experiment in EXPERIMENTS:
        log.info("Experiment: %s", experiment.name)
        started = time.process_time()
        config = replace(outcomes[experiment.after].config if experiment.after else given, **experiment.changes)
        if experiment.only_decodes:
            fitted = _decoded_anew(bench, outcomes[experiment.after].fitted, experiment)
        else:
            config, fitted = _fit(bench, config)
        if experiment.tunes_cost:
            config, fitted = _with_best_cost(bench, config, fitted, given.c)
        outcomes[experiment.name] = Outcome(config, fitted, _tested(fitted, test), time.process_time() - started)
    return outcomes


def splits(samples: Sequence[Sample], folds: int) -> Iterator[Split]:
    """Documents are dealt out in the order of their names, which spreads each genre over the folds."""
    ordered = sorted(samples, key=lambda sample: sample.key.name)
    for fold in range(folds):
        others = [sample for place, sample in enumerate(ordered) if place % folds != fold]
        train = [sample for place, sample in enumerate(others) if place % _TUNED_ON]
        yield Split(train, dev=others[::_TUNED_ON], test=ordered[fold::folds])


def _cross_validate(
    whole: Bench, samples: Sequence[Sample], folds: int, outcomes: Mapping[str, Outcome]
) -> dict[str, Comparison]:
    """Each document's counts, from models that were not trained on it."""
    parts: dict[str, list[Comparison]] = {}
    for number, split in enumerate(splits(samples, folds), 1):
        log.info("Fold %d of %d", number, folds)
        bench = whole.with_split(split.train, split.dev)
        models: dict[str, Fitted] = {}
        for experiment in CROSS_VALIDATED:
            if experiment.only_decodes:
                fitted = _decoded_anew(bench, models[experiment.after], experiment)
            else:
                _, fitted = _fit(bench, outcomes[experiment.name].config)
            models[experiment.name] = fitted
            parts.setdefault(experiment.name, []).append(_tested(fitted, split.test))

    def joined(comparisons: Sequence[Comparison]) -> Comparison:
        names = [name for comparison in comparisons for name in comparison.names]
        return replace(comparisons[0], names=names, counts=np.concatenate([part.counts for part in comparisons]))

    return {name: joined(comparisons) for name, comparisons in parts.items()}


def _time_decoders(samples: Sequence[Sample], sieved: Fitted, plain: Fitted) -> list[dict[str, float]]:
    runs = {
        "best-link": (sieved, "best-link"),
        "EFMP with sieves": (sieved, "efmp"),
        "plain EFMP": (plain, "efmp"),
        "ILP": (sieved, "ilp"),
    }
    by_size = sorted(samples, key=lambda sample: len(sample.mentions))
    timings = []
    for place in sorted({round(quantile * (len(by_size) - 1)) for quantile in _TIMED_QUANTILES}):
        mentions = by_size[place].mentions
        row: dict[str, float] = {"mentions": len(mentions)}
        for name, (fitted, decoder) in runs.items():
            evidence = weigh(mentions, fitted.settings, fitted.classifier)
            started = time.process_time()
            decode(mentions, evidence, replace(fitted.settings, decoder=decoder))
            row[name] = 1000 * (time.process_time() - started)
        timings.append(row)
    return timings


def run_experiments(
    train: Sequence[Document],
    dev: Sequence[Document],
    test: Sequence[Document] | None,
    config: Config,
    folds: int = FOLDS,
) -> Findings:
    """Without `test`, the scores are those on dev. A corpus with under two documents a fold is not cross-validated."""
    config = _as_the_paper(config)
    bench = Bench(train, dev, config)
    parts = {"train": bench.train, "dev": bench.dev}
    if test:
        parts["test"] = bench.samples(annotated_documents(test, bench.language))
    reported = parts.get("test", bench.dev)
    outcomes = _run(bench, reported, config)

    # A document that stands in two parts counts once, so that no fold trains on what it is tested on.
    everything = list({tuple(sample.key.words): sample for part in parts.values() for sample in part}.values())
    folds = folds if len(everything) >= 2 * folds else 0
    efmp = outcomes[EFMP.name].fitted
    return Findings(
        config=config,
        sizes={name: len(samples) for name, samples in parts.items()},
        outcomes=outcomes,
        folds=folds,
        cross_validated=_cross_validate(bench, everything, folds, outcomes),
        coverage={name: coverage(samples, efmp.settings) for name, samples in parts.items() if name != "train"},
        decoded_pairs=sum(len(pairs) for s in reported for pairs, _ in sieved_pairs(s.mentions, efmp.settings)),
        timings=_time_decoders(reported, efmp, outcomes[PLAIN.name].fitted),
    )
