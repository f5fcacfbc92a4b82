"""The paper's experiments, and those that it leaves for future work."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from corefer.core.document import Document
from corefer.linking.evidence import built_pairs, decode, weigh
from corefer.linking.sieves import TABLE_1, first_to_fire, has_verdict, named_sieves
from corefer.scoring.compare import Comparison
from corefer.training.features.config import Config
from corefer.training.features.experiment import Bench, Fitted, annotated_documents
from corefer.training.tuning import Sample, measure

log = logging.getLogger(__name__)


class Experiment(NamedTuple):
    name: str
    table: str
    paper: float | None  # the paper's test score on OntoNotes, by scorer v7
    changes: dict[str, Any]
    reuses: str = ""  # decode the scores of this earlier experiment


_SOON: dict[str, Any] = {"decoder": "first-link", "all_pairs": True}
_AS_PRINTED = tuple("ProNonproAsPrinted" if name == "ProNonpro" else name for name in TABLE_1)
FIRST_LINK, BEST_LINK, EFMP, EFI, JIM = "first-link, all features, SVM", "best-link", "EFMP", "EFMP + EFI", "EFMP + JIM"
EXPERIMENTS = (
    Experiment("first-link, Soon's features, tree", "2", 49.83, _SOON | {"features": ("soon",), "learner": "tree"}),
    Experiment("first-link, Soon's features, SVM", "2", 39.17, _SOON | {"features": ("soon",)}),
    Experiment("first-link, all features, tree", "2", 49.84, _SOON | {"learner": "tree"}),
    Experiment(FIRST_LINK, "2", 40.04, _SOON),
    Experiment("EFMP, Soon's features", "2", 50.65, {"features": ("soon",)}),
    Experiment(EFMP, "2 3", 55.38, {}),
    Experiment(BEST_LINK, "2", 55.21, {"decoder": "best-link"}, EFMP),
    Experiment(EFI, "3", 57.56, {"induction": "efi"}),
    Experiment(JIM, "3", 59.14, {"induction": "jim"}),
    Experiment("EFMP + EFI on five samples", "beyond", None, {"induction": "efi", "efi_samples": 5}),
    Experiment("EFMP + JIM + EFI", "beyond", None, {"induction": "jim+efi"}),
    *(
        Experiment(f"EFMP + JIM, {name}", "beyond", None, {"induction": "jim", "measure": name})
        for name in ("dice", "all-confidence", "russel-rao")
    ),
    Experiment("EFMP, boosted trees", "beyond", None, {"learner": "boosted"}),
    Experiment("ILP", "beyond", None, {"decoder": "ilp"}, EFMP),
    Experiment("EFMP, ProNonpro as printed", "beyond", None, {"sieves": _AS_PRINTED}),
    Experiment("plain EFMP: all pairs, no sieves", "beyond", None, {"sieves": (), "all_pairs": True}),
)


class Outcome(NamedTuple):
    experiment: Experiment
    fitted: Fitted
    test: Comparison
    seconds: float


@dataclass
class Findings:
    corpus: str
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    sieves: list[tuple[str, str, int, int]] = field(default_factory=list)  # name, verdict, pairs, of which corefer
    pairs: dict[str, int] = field(default_factory=dict)
    timings: list[dict[str, float]] = field(default_factory=list)


def _count_pairs(findings: Findings, samples: Sequence[Sample], fitted: Fitted) -> None:
    """Over every pair of each document, as the paper counts."""
    sieves = named_sieves(fitted.settings.sieves)
    counts = np.zeros((len(sieves) + 1, 2), np.int64)
    for sample in samples:
        for pairs in built_pairs(sample.mentions, True):
            fired = first_to_fire(pairs, sieves, fitted.settings.distances)
            np.add.at(counts, (fired, sample.together(pairs.i, pairs.j).astype(int)), 1)
    findings.sieves = [
        (sieve.name, sieve.verdict, int(row.sum()), int(row[1])) for sieve, row in zip(sieves, counts, strict=False)
    ]
    irrelevant = has_verdict(np.arange(len(counts)), sieves, "irrelevant")
    decoded = sum(len(evidence.i) for evidence in fitted.evidence(samples))
    findings.pairs = {"all": int(counts.sum()), "irrelevant": int(counts[irrelevant].sum()), "decoded": decoded}


def _time_decoders(findings: Findings, samples: Sequence[Sample]) -> None:
    sieved, plain = (findings.outcomes[name].fitted for name in (EFMP, EXPERIMENTS[-1].name))
    runs = {
        "best-link": (sieved, "best-link"),
        "EFMP with sieves": (sieved, "efmp"),
        "plain EFMP": (plain, "efmp"),
        "ILP": (sieved, "ilp"),
    }
    by_size = sorted(samples, key=lambda sample: len(sample.mentions))
    for place in sorted({round(share * (len(by_size) - 1)) for share in (0, 0.25, 0.5, 0.75, 1)}):
        mentions = by_size[place].mentions
        row: dict[str, float] = {"mentions": len(mentions)}
        for name, (fitted, decoder) in runs.items():
            evidence, started = weigh(mentions, fitted.settings, fitted.classifier), time.process_time()
            decode(mentions, evidence, replace(fitted.settings, decoder=decoder))
            row[name] = 1000 * (time.process_time() - started)
        findings.timings.append(row)


def run_experiments(
    train: Sequence[Document], dev: Sequence[Document], test: Sequence[Document] | None, config: Config
) -> Findings:
    bench = Bench(train, dev, config)
    samples = bench.samples(annotated_documents(test, bench.language)) if test else bench.dev
    findings = Findings(
        f"Trained on {len(bench.train)} documents, tuned on {len(bench.dev)}, and tested on "
        f"{len(samples) if test else 'those same development documents'}, with "
        f"{'the trees of the corpus' if bench.settings.analyser == 'corpus' else 'the trees of the analyser'} "
        f"and mentions {'found by rules' if bench.settings.mentions == 'rules' else 'that it predicts'}. "
        f"Seed {config.seed}."
    )
    for experiment in EXPERIMENTS:
        log.info("Experiment: %s", experiment.name)
        started = time.process_time()
        if experiment.reuses:
            earlier = findings.outcomes[experiment.reuses].fitted
            fitted = bench.tuned(earlier.classifier, replace(earlier.settings, **experiment.changes))
        else:
            fitted = bench.fit(replace(config, **experiment.changes))
        comparison = measure(samples, fitted.evidence(samples), fitted.settings)
        findings.outcomes[experiment.name] = Outcome(experiment, fitted, comparison, time.process_time() - started)
        if experiment.name == JIM:  # its variants keep the parameters that dev chose
            config = replace(config, jim=(fitted.jim or config.jim[0],))
    _count_pairs(findings, samples, findings.outcomes[EFMP].fitted)
    _time_decoders(findings, samples)
    return findings
