"""`corefer hindi score`."""

import json
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from corefer.cli.hindi import options
from corefer.cli.options import Encoding, Json
from corefer.cli.overwriting import check_no_work_lost, check_not_input
from corefer.cli.terminal import harmless, output_stream, table
from corefer.errors import InputError

Report = dict[str, Any]
_MEASURES = ("precision", "recall", "f")
_CASES = {"worst": "F under 50", "average": "F from 50", "best": "F of 100"}
_MISTAKES_SHOWN = 8


def _cells(row: Report, keys: tuple[str, ...] = _MEASURES) -> list[Any]:
    return ["-" if row[key] is None else row[key] for key in keys]


def _print_files(report: Report) -> None:
    rows = [[row["file"], row["pronouns"], *_cells(row)] for row in report["files"]]
    rows.append(["Total, and average of the files", len(report["pronouns"]), *_cells(report)])
    rows += [[f"  aligning the {how} three fields", "", *_cells(row)] for how, row in report["alignments"].items()]
    rows.append(["  all-null baseline", "", *_cells(report["all_null"])])
    print("Tables III and IV: pronouns, and scores over features 8 to 10")
    print(table(["File", "Pronouns", "Precision", "Recall", "F"], rows))


def _print_features(features: Report) -> None:
    rows = [[name, *_cells(row, ("accuracy", "all_null", "kappa"))] for name, row in features.items()]
    print("\n" + table(["Feature", "Accuracy", "All null", "Kappa"], rows))
    for name, row in features.items():
        counts = {(a, b): count for a, cells in row["confusion"].items() for b, count in cells.items() if a != b}
        if mistakes := Counter(counts).most_common(_MISTAKES_SHOWN):
            shown = ", ".join(f"{manual} → {automatic} ×{count}" for (manual, automatic), count in mistakes)
            print(harmless(f"Confused in {name} (manual → automatic): {shown}"))


def _print_antecedents(report: Report) -> None:
    if report["antecedents"] is None:
        print("\nThe manual files mark no antecedents, so none are scored.")
    else:
        rows = [[kind, *_cells(row, ("pronouns", "exact", "head"))] for kind, row in report["antecedents"].items()]
        print("\n" + table(["Antecedent", "Pronouns", "Same words", "Same head"], rows))
    if report["missed"] or report["false"]:
        print(f"Not scored: {report['missed']} added in review, and {report['false']} struck out.")


def _print_cases(pronouns: list[Report], every: bool) -> None:
    for case, meaning in _CASES.items():
        alike = sorted((row for row in pronouns if row["case"] == case), key=lambda row: row["f"])
        print(f"\n{case.title()} cases ({meaning}): {len(alike)}")
        for row in alike if every else alike[:1]:
            scores = " ".join(f"{value:.2f}" for value in _cells(row))
            print(harmless(f"  {row['file']}, pronoun {row['number']}: {scores}"))
            print(harmless(f"    manual     {row['manual']}\n    automatic  {row['automatic']}"))


def score(
    manual: Annotated[str, typer.Argument(help="A file, or a folder of files.")],
    automatic: Annotated[str, typer.Argument(help="A file, or a folder of files with the same names.")],
    as_json: Json = False,
    from_format: options.From = None,
    align: Annotated[
        str, typer.Option(help="Of an over-length tag, compare the first or the last three fields.")
    ] = "last",
    per_pronoun: Annotated[bool, typer.Option("--per-pronoun", help="List every pronoun.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Draw the paper's Figure 1 here.")] = None,
    encoding: Encoding = None,
) -> None:
    """Validate automatic tags and antecedents against manual ones."""
    from corefer.cli.hindi.inputs import listed
    from corefer.formats.files import write_parts
    from corefer.hindi import Algorithm, Annotator, Grammar, validation

    folders = Path(manual).is_dir()
    sides = [
        {file.name.as_posix() if folders else manual: file for file in listed([side])} for side in (manual, automatic)
    ]
    if folders != Path(automatic).is_dir():
        raise InputError("give two files or two folders")
    if unpaired := sorted(sides[0].keys() ^ sides[1].keys()):
        raise InputError(f"{unpaired[0]} is in only one of {manual} and {automatic}")
    check_not_input(plot, [file.path for side in sides for file in side.values()])
    if plot:
        check_no_work_lost(plot)

    texts = {
        name: validation.shared(*(list(side[name].texts(from_format, encoding)) for side in sides)) for name in sides[0]
    }
    marks_antecedents = any(
        found.noted for both in texts.values() for text in both.manual for found in text.demonstratives
    )
    annotator = Annotator(Algorithm(Grammar.read(None, None, None)))

    def pairs(both: validation.Shared) -> list[validation.Pair]:
        if marks_antecedents:
            return validation.lined_up(
                *(list(map(annotator.with_antecedents, side)) for side in (both.manual, both.automatic))
            )
        return validation.lined_up(both.manual, both.automatic)

    files = {name: pairs(both) for name, both in texts.items()}
    report: Report = validation.validate(files, align) | {
        "antecedents": validation.antecedent_scores(list(chain(*files.values()))) if marks_antecedents else None,
        "missed": sum(both.missed for both in texts.values()),
        "false": sum(both.false for both in texts.values()),
    }
    if plot:
        validation.plot(report, plot)
    if as_json:
        with output_stream(None) as stream:
            write_parts(stream, [json.dumps(report, ensure_ascii=False, indent=1), "\n"])
    else:
        _print_files(report)
        _print_features(report["features"])
        _print_antecedents(report)
        _print_cases(report["pronouns"], per_pronoun)
