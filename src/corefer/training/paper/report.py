"""The report of `corefer reproduce`: Markdown, and one figure."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.stats import bootstrap

from corefer.errors import require
from corefer.formats.files import replacing
from corefer.linking.features.registry import FEATURES
from corefer.scoring.compare import Comparison
from corefer.scoring.metrics import conll_f1
from corefer.scoring.significance import significance
from corefer.training.paper.coverage import with_printed_forms
from corefer.training.paper.experiments import BEYOND, CLAIMS, EFI, EFMP, JIM, PRINTED, TABLE_2, TABLE_3, Experiment
from corefer.training.paper.reproduce import Findings

REPORT, FIGURE = "report.md", "figure-1.png"
_CONLL_2012 = {"fernandes": 60.65, "martschat": 57.68, "bjorkelund": 57.42, "chang": 56.10, "chen": 54.52}
_SIGNIFICANT = 0.05
_RESAMPLES = 2_000
_TEMPLATES_SHOWN = 8
_LONGEST = 10


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    if isinstance(value, int):
        return f"{value:,}"
    return "" if value is None else str(value)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(_cell, line)) + " |" for line in lines)


def _peak_memory() -> str:
    if sys.platform != "linux":
        return ""
    import resource

    return f" The whole run peaked at {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB."


def _setting(findings: Findings) -> list[str]:
    efmp, sizes, config = findings.outcomes[EFMP.name].fitted, findings.sizes, findings.config
    trees = "the corpus" if efmp.settings.analyser == "corpus" else f"the analyser of `{config.analyser}`"
    mentions = "found by rules" if efmp.settings.mentions == "rules" else "that it predicts"
    return [
        "# Uryupina & Moschitti 2015, reproduced",
        f"Written by `corefer reproduce`. Trained on {sizes['train']} documents, tuned on {sizes['dev']}, and tested "
        f"on {sizes.get('test', 'those same development documents')}, with the trees of {trees} and mentions "
        f"{mentions}. Each model learns from a sample of up to about {config.max_pairs:,} pairs. Seed {config.seed}.",
        "Scores are CoNLL F1 (the paper's MELA), with exact spans and no singletons. The paper's are by scorer v7 "
        "on the OntoNotes test set: on any other corpus, compare the differences and not the levels. Every system's "
        "decision boundary and sieve distances are tuned on dev. Unless its name says otherwise, a system has "
        f"{len(efmp.classifier.binariser.features)} atomic features, the SVM and, but for first-link, the default "
        f"sieves. CPU seconds cover training, any search on dev, and testing.{_peak_memory()}",
    ]


def _interval(first: Comparison, second: Comparison) -> str:
    def difference(documents: np.ndarray) -> float:
        return float(conll_f1(first.counts[documents].sum(0)) - conll_f1(second.counts[documents].sum(0)))

    documents = (np.arange(len(first.names)),)
    low, high = bootstrap(
        documents, difference, n_resamples=_RESAMPLES, vectorized=False, method="percentile", random_state=0
    ).confidence_interval
    return f"{low:+.2f} to {high:+.2f}"


def _claims(scores: Mapping[str, Comparison]) -> str:
    rows = []
    for better, worse in CLAIMS:
        if better.name not in scores or worse.name not in scores:
            continue
        first, second = scores[better.name], scores[worse.name]
        difference = first.conll_f1 - second.conll_f1
        several = len(first.names) > 1
        p = significance(first, second).t_test if several else 1.0
        verdict = ("confirmed" if difference > 0 else "refuted") if p < _SIGNIFICANT else "no significant difference"
        paper = (better.paper or 0) - (worse.paper or 0)
        interval = _interval(first, second) if several else None
        claim = f"{better.name} over {worse.name}"
        rows.append([claim, f"{paper:+.2f}", f"{difference:+.2f}", interval, f"{p:.3f}", verdict])
    return _table(["Claim", "Paper", "Here", "95% interval", "p", "Verdict"], rows)


def _cross_validation(findings: Findings) -> list[str]:
    scores = findings.cross_validated
    if not scores:
        return ["Cross-validation was not run: it was switched off, or the corpus has under two documents a fold."]
    return [
        f"### By {findings.folds}-fold cross-validation over all {len(scores[EFMP.name].names)} documents",
        "For each fold, six sevenths of the other documents train and one seventh tunes, and templates are induced "
        "anew. JIM's thresholds, EFI's criterion and the SVM's cost stay those that dev chose below, though its "
        "documents are among those tested here. First-link is left out, as it scores every pair.",
        _claims(scores),
        _table(["", "CoNLL F1"], [[name, comparison.conll_f1] for name, comparison in scores.items()]),
    ]


def _scores(findings: Findings, experiments: Sequence[Experiment]) -> str:
    in_paper = all(experiment.paper for experiment in experiments)

    def row(experiment: Experiment) -> list[object]:
        _, fitted, test, seconds = findings.outcomes[experiment.name]
        dev = None if fitted.settings.decoder == "ilp" else fitted.dev_f1
        paper = [experiment.paper] if in_paper else []
        return [experiment.name, dev, test.conll_f1, *paper, len(fitted.induced), round(seconds)]

    header = ["", "Dev", "Test", *(["Paper"] if in_paper else []), "Induced templates", "CPU seconds"]
    return _table(header, map(row, experiments))


def _search(findings: Findings) -> str:
    rows = []
    for name, experiment in (("EFI", EFI), ("JIM", JIM)):
        fitted = findings.outcomes[experiment.name].fitted
        for trial in fitted.trials:
            templates = "too many" if trial.templates is None else trial.templates
            rows.append([name, trial.induction, templates, trial.dev_f1, "yes" * (trial.induction in fitted.chosen)])
    return _table(["", "Setting", "Templates", "Dev", "Chosen"], rows)


def _costs(findings: Findings) -> str:
    return ", ".join(f"{findings.outcomes[system.name].config.c:g} for {system.name}" for system in TABLE_3)


def _ranking(findings: Findings) -> str:
    rows: list[tuple[str, float, float | None]] = [(name, score, None) for name, score in _CONLL_2012.items()]
    rows += [(ours.name, ours.paper or 0, findings.outcomes[ours.name].test.conll_f1) for ours in (JIM, EFMP)]
    return _table(["System", "Paper, on OntoNotes", "Here"], sorted(rows, key=lambda row: -row[1]))


def _sieves(findings: Findings) -> list[str]:
    settings = findings.outcomes[EFMP.name].fitted.settings
    sieves = [sieve for sieve, _ in with_printed_forms(settings.sieves)]
    header = ["Sieve", "Verdict"]
    rows: list[list[object]] = [[sieve.name, sieve.verdict] for sieve in sieves]
    for part, counted in findings.coverage.items():
        header += [f"Pairs in {part}", "Precision %"]
        for row, sieve in zip(rows, sieves, strict=True):
            row += [counted.fired[sieve.name], counted.precision(sieve)]
    *_, (part, counted) = findings.coverage.items()
    dropping = [sieve.name for sieve in sieves if sieve.verdict == "irrelevant" and sieve.name in settings.sieves]
    irrelevant, total = sum(counted.fired[name] for name in dropping), max(counted.pairs, 1)
    return [
        f"The paper drops about 90% of all pairs as irrelevant. Here the sieves call {irrelevant / total:.1%} of the "
        f"{total:,} in {part} irrelevant, with `thr1` = {settings.thr1} and `thr2` = {settings.thr2}. Since distant "
        f"pairs are seldom built at all, {1 - findings.decoded_pairs / total:.1%} never reach the decoder.",
        "A pair counts for the first sieve that fires, and a printed form is measured in the place of the default "
        "one. Precision is the share that corefers for a positive sieve, and the share that does not for the others.",
        _table(header, rows),
        "EFMP, trained and tuned again with printed forms in the place of the default ones:",
        _scores(findings, (EFMP, *PRINTED)),
    ]


def _templates(findings: Findings, experiment: Experiment) -> str:
    shown = findings.outcomes[experiment.name].fitted.induced[:_TEMPLATES_SHOWN]
    return "\n".join(
        "1. " + "; ".join(f"{FEATURES[name].description.rstrip('.')} (`{name}`)" for name in template)
        for template in shown
    )


def _figure(findings: Findings, path: Path) -> None:
    figure = require("matplotlib.figure", "train").Figure(figsize=(6, 3), layout="constrained")
    axes, lengths = figure.subplots(), range(1, _LONGEST + 1)
    for name, experiment, shift, hatch in (("JIM", JIM, -0.2, ""), ("EFI", EFI, 0.2, "//")):
        templates = findings.outcomes[experiment.name].fitted.induced
        sizes = Counter(min(len(template), _LONGEST) for template in templates)
        shares = [sizes[length] / max(len(templates), 1) for length in lengths]
        places = [length + shift for length in lengths]
        axes.bar(places, shares, width=0.4, hatch=hatch, label=f"{name} ({len(templates)})")
    axes.set_xticks(lengths, [*map(str, lengths[:-1]), f"{_LONGEST}+"])
    axes.set(xlabel="Features in the template", ylabel="Share of templates")
    axes.legend()
    with replacing(path) as stream:
        figure.savefig(stream, format="png")


def write_report(findings: Findings, folder: Path) -> Path:
    sections = [
        *_setting(findings),
        "## The claims",
        "p is from the paper's test: the paired t-test on each document's score. The interval is that of the "
        "difference in the whole corpus's score, from resampling the documents.",
        *_cross_validation(findings),
        "### On the test documents",
        _claims({name: outcome.test for name, outcome in findings.outcomes.items()}),
        "## Table 2: baselines and EFMP",
        "The paper's smaller feature set is BART's; ours is Soon's twelve.",
        _scores(findings, TABLE_2),
        "## Table 3: feature combinations",
        _scores(findings, TABLE_3),
        "What dev chose from. The paper has about 2,000 templates from EFI, and 90 from JIM.",
        _search(findings),
        f"Dev then chose each system's cost for the SVM, out of two: {_costs(findings)}.",
        "## Table 4: the best CoNLL-2012 systems",
        _ranking(findings),
        "## Figure 1: lengths of the induced templates",
        f"![The share of JIM's and of EFI's templates that has each length]({FIGURE})",
        "## The sieves",
        *_sieves(findings),
        "## Beyond the paper",
        "No one threshold suits all four measures of JIM, so here each gives its best 90 templates, of at most "
        "three features.",
        _scores(findings, BEYOND),
        "## Decoding time",
        "CPU milliseconds for one document.",
        _table(list(findings.timings[0]), [list(row.values()) for row in findings.timings]),
        "## The best templates",
        "JIM's, by score⁺ and score⁻ in turn.",
        _templates(findings, JIM),
        "EFI's, from the root down.",
        _templates(findings, EFI),
    ]
    _figure(findings, folder / FIGURE)
    with replacing(folder / REPORT) as stream:
        stream.write(("\n\n".join(sections) + "\n").encode())
    return folder / REPORT
