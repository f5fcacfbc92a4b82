"""The report of `corefer reproduce`: Markdown, and one figure."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from corefer.errors import require
from corefer.formats.files import replacing
from corefer.linking.features.registry import FEATURES
from corefer.scoring.significance import significance
from corefer.training.paper.reproduce import BEST_LINK, EFI, EFMP, FIRST_LINK, JIM, Findings, Outcome

REPORT, FIGURE = "report.md", "figure-1.png"
_CONLL_2012 = {"fernandes": 60.65, "martschat": 57.68, "bjorkelund": 57.42, "chang": 56.10, "chen": 54.52}
_CLAIMS = ((EFMP, BEST_LINK), (BEST_LINK, FIRST_LINK), (JIM, EFMP), (EFI, EFMP), (JIM, EFI))
_TEMPLATES_SHOWN = 8
_LONGEST = 10


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        return (
            ""
            if value is None
            else f"{value:.2f}"
            if isinstance(value, float)
            else f"{value:,}"
            if isinstance(value, int)
            else str(value)
        )

    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(cell, line)) + " |" for line in lines)


def _scores(findings: Findings, table: str) -> str:
    def row(outcome: Outcome) -> list[object]:
        dev = None if outcome.fitted.settings.decoder == "ilp" else outcome.fitted.dev_f1
        paper = [outcome.experiment.paper] if table != "beyond" else []
        return [
            outcome.experiment.name,
            dev,
            outcome.test.conll_f1,
            *paper,
            len(outcome.fitted.induced),
            round(outcome.seconds),
        ]

    header = ["", "Dev", "Test", *(["Paper"] if table != "beyond" else []), "Induced templates", "CPU seconds"]
    return _table(
        header, [row(outcome) for outcome in findings.outcomes.values() if table in outcome.experiment.table.split()]
    )


def _claims(findings: Findings) -> str:
    rows = []
    for better, worse in _CLAIMS:
        a, b = findings.outcomes[better], findings.outcomes[worse]
        difference = a.test.conll_f1 - b.test.conll_f1
        p = significance(a.test, b.test).t_test if len(a.test.names) > 1 else 1.0
        verdict = "no significant difference" if p >= 0.05 else "confirmed" if difference > 0 else "refuted"
        paper = (a.experiment.paper or 0) - (b.experiment.paper or 0)
        rows.append([f"{better} over {worse}", f"{paper:+.2f}", f"{difference:+.2f}", f"{p:.3f}", verdict])
    return _table(["Claim", "Paper", "Here", "p", "Verdict"], rows)


def _sieves(findings: Findings) -> str:
    total = max(findings.pairs["all"], 1)
    rows = [
        [
            name,
            verdict,
            count,
            100 * count / total,
            100 * (together if verdict == "positive" else count - together) / count if count else None,
        ]
        for name, verdict, count, together in findings.sieves
    ]
    return _table(["Sieve", "Verdict", "Pairs", "Coverage %", "Precision %"], rows)


def _templates(outcome: Outcome) -> str:
    shown = outcome.fitted.induced[:_TEMPLATES_SHOWN]
    return "\n".join(
        "1. " + "; ".join(f"{FEATURES[name].description.rstrip('.')} (`{name}`)" for name in template)
        for template in shown
    )


def _figure(findings: Findings, path: Path) -> None:
    figure = require("matplotlib.figure", "train").Figure(figsize=(6, 3), layout="constrained")
    axes, lengths = figure.subplots(), range(1, _LONGEST + 1)
    for shift, name, hatch in ((-0.2, JIM, ""), (0.2, EFI, "//")):
        sizes = Counter(min(len(template), _LONGEST) for template in findings.outcomes[name].fitted.induced)
        shares = [sizes[length] / max(sizes.total(), 1) for length in lengths]
        axes.bar(
            [length + shift for length in lengths],
            shares,
            0.4,
            hatch=hatch,
            label=f"{name.split()[-1]} ({sizes.total()})",
        )
    axes.set_xticks(lengths, [*map(str, lengths[:-1]), f"{_LONGEST}+"])
    axes.set(xlabel="Features in the template", ylabel="Share of templates")
    axes.legend()
    with replacing(path) as stream:
        figure.savefig(stream, format="png")


def _peak_memory() -> str:
    if sys.platform != "linux":
        return ""
    import resource

    return f" The whole run peaked at {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB."


def write_report(findings: Findings, folder: Path) -> Path:
    outcomes, pairs = findings.outcomes, findings.pairs
    ranking = [[name, score, None] for name, score in _CONLL_2012.items()]
    ranking += [[name, outcomes[name].experiment.paper, outcomes[name].test.conll_f1] for name in (JIM, EFMP)]
    mined, total = outcomes[JIM].fitted, max(pairs["all"], 1)
    sections = [
        "# Uryupina & Moschitti 2015, reproduced",
        f"Written by `corefer reproduce`. {findings.corpus}",
        "Scores are CoNLL F1 (the paper's MELA), with exact spans and no singletons. The paper's are by scorer v7 "
        "on the OntoNotes test set: on any other corpus, compare the differences and not the levels. Every system's "
        "decision boundary is tuned on dev. Unless its name says otherwise, a system has all features, the SVM and, "
        f"but for first-link, the sieves. CPU seconds cover training, tuning and testing, and for {JIM} the search "
        f"for its parameters.{_peak_memory()}",
        "## The claims",
        "p is from the paired t-test over the test documents.",
        _claims(findings),
        f"The paper drops about 90% of all pairs as irrelevant. Here the sieves call {pairs['irrelevant'] / total:.1%} "
        f"of {total:,} irrelevant. Since distant pairs are seldom built at all, {1 - pairs['decoded'] / total:.1%} "
        "never reach the decoder.",
        "## Table 2: baselines and EFMP",
        "The paper's smaller feature set is BART's; ours is Soon's twelve.",
        _scores(findings, "2"),
        "## Table 3: feature combinations",
        _scores(findings, "3"),
        "## Table 4: the best CoNLL-2012 systems",
        _table(["System", "Paper, on OntoNotes", "Here"], sorted(ranking, key=lambda row: -row[1])),  # type: ignore[operator]
        "## Beyond the paper",
        _scores(findings, "beyond"),
        "## Figure 1: lengths of the induced templates",
        f"![The share of JIM's and of EFI's templates that has each length]({FIGURE})",
        "## The sieves",
        "Over all pairs of the test documents; a pair counts for the first sieve that fires. Precision is the "
        "share that corefers for a positive sieve, and the share that does not for the others.",
        _sieves(findings),
        "## Decoding time",
        "CPU milliseconds for one document.",
        _table(list(findings.timings[0]), [list(row.values()) for row in findings.timings]),
        "## The best templates",
        f"JIM's, by score⁺ and score⁻ in turn. Mining took {mined.mining_seconds:.1f} s, with `{mined.jim}`.",
        _templates(outcomes[JIM]),
        "EFI's, from the root down.",
        _templates(outcomes[EFI]),
    ]
    _figure(findings, folder / FIGURE)
    with replacing(folder / REPORT) as stream:
        stream.write(("\n\n".join(sections) + "\n").encode())
    return folder / REPORT
