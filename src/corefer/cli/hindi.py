"""`corefer hindi`."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from corefer.cli import options
from corefer.cli.terminal import (
    check_not_input,
    harmless,
    output_stream,
    pretty,
    progress_bar,
    table,
    warn,
    write_parts,
)
from corefer.errors import InputError

if TYPE_CHECKING:
    from corefer.hindi.annotation import Annotated as Text
    from corefer.hindi.annotation import Annotator

app = typer.Typer(no_args_is_help=True, help="Annotate Hindi demonstratives, review the tags and validate them.")

From = Annotated[
    str | None, typer.Option("--from", help="emille, text, conllu or jsonl. By default, told from the file.")
]
To = Annotated[
    str | None,
    typer.Option(
        help="emille, jsonl, conllu, csv (the concordance), html or pretty. "
        "By default the ending of --output, or the input's format."
    ),
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="A file; or a folder, for one output file for each input.")
]
Window = Annotated[int, typer.Option(min=1, help="Words after the pronoun in which to search.")]
Hit = Annotated[str, typer.Option(help="best: the pattern that heads the pronoun's phrase. first: any in the window.")]
Markers = Annotated[Path | None, typer.Option(help="Your own file of case markers.")]
Patterns = Annotated[Path | None, typer.Option(help="Your own file of patterns.")]
Rules = Annotated[Path | None, typer.Option(help="Your own file of rules.")]
Encoding = Annotated[str | None, typer.Option(help="For a file that is neither UTF-8 nor UTF-16 with a BOM.")]
_SUFFIXES = {
    "emille": ".sgml",
    "jsonl": ".jsonl",
    "conllu": ".conllu",
    "csv": ".csv",
    "html": ".html",
    "pretty": ".out",
}
_MISTAKES_SHOWN = 8


def _paths(names: Iterable[str]) -> list[str]:
    """EMILLE's files have many endings, so a folder stands for all of its files."""
    paths = []
    for name in names:
        if name != "-" and not Path(name).exists():
            raise InputError(f"{name}: no such file or folder")
        inside = [str(path) for path in sorted(Path(name).glob("[!.]*")) if path.is_file()]
        if Path(name).is_dir() and not inside:
            raise InputError(f"{name}: the folder holds no file")
        paths += inside or [name]
    return paths


def _read(path: str, from_format: str | None, encoding: str | None) -> "Iterator[Text]":
    from corefer.formats.records import format_name
    from corefer.hindi.formats import INPUT_FORMATS, read
    from corefer.languages.hi.script import has_devanagari

    for text in read(path, format_name(from_format, INPUT_FORMATS) if from_format else None, encoding):
        if not has_devanagari(text.text):
            warn(f"{text.source}, line {text.line}: the text holds no Devanagari")
        yield text


def _annotator(window: int, hit: str, grammar: tuple[Path | None, ...], redo: bool = False) -> "Annotator":
    from corefer.hindi import Algorithm, Annotator, Grammar

    return Annotator(Algorithm(Grammar.read(*grammar), window, hit), redo)


def _write(texts: "Iterator[Text]", to: str | None, output: Path | None) -> None:
    from corefer.formats.records import format_name
    from corefer.hindi import emille, formats, review
    from corefer.viewer.page import page_parts

    first = list(islice(texts, 1))
    texts, on_terminal = chain(first, texts), output is None and sys.stdout.isatty()
    by_ending = next((form for form, suffix in _SUFFIXES.items() if output and output.suffix.lower() == suffix), None)
    own = first[0].format if first and first[0].format != "text" else "emille"
    form = format_name(to or by_ending or ("pretty" if on_terminal else own), [*_SUFFIXES, "text"])
    with output_stream(output, coloured=form == "pretty") as stream:
        if form in ("emille", "text"):
            for number, text in enumerate(texts):
                if number and "emille" in (text.format, first[0].format):
                    raise InputError("each EMILLE file needs an output file of its own; give --output a folder")
                stream.write(emille.write(text))
        elif form == "csv":
            write_parts(stream, review.concordance(texts))
        elif form == "html":
            write_parts(stream, page_parts(map(formats.view, texts)))
        elif form == "pretty":
            write_parts(stream, (pretty(formats.view(text), on_terminal) for text in texts))
        else:
            write_parts(stream, map(formats.to_jsonl if form == "jsonl" else formats.to_conllu, texts))


def _deliver(texts: "Iterable[Text]", paths: list[str], to: str | None, output: Path | None) -> None:
    from itertools import groupby

    if output is None or not (output.is_dir() or (len(paths) > 1 and not output.suffix)):
        check_not_input(output, paths)
        _write(iter(texts), to, output)
        return
    names = {
        path: output / (Path(path).stem + _SUFFIXES[to] if to in _SUFFIXES and to != "emille" else Path(path).name)
        for path in paths
    }
    if "-" in paths or len(set(names.values())) < len(paths):
        raise InputError(f"{output}: to fill a folder, the inputs must be files with different names")
    inputs = {Path(path).resolve() for path in paths}
    for target in names.values():
        check_not_input(target, inputs & {target.resolve()})
    output.mkdir(parents=True, exist_ok=True)
    with progress_bar("Annotating", len(paths)) as advance:
        for done, (source, group) in enumerate(groupby(texts, key=lambda text: text.source), 1):
            _write(group, to, names[source])
            advance(done)


@app.command(no_args_is_help=True)
def annotate(
    files: options.Files,
    from_format: From = None,
    to: To = None,
    output: Output = None,
    window: Window = 5,
    hit: Hit = "best",
    markers: Markers = None,
    patterns: Patterns = None,
    rules: Rules = None,
    redo: Annotated[
        bool, typer.Option("--redo", help="Work out features 8 to 10 even where the input has them.")
    ] = False,
    corrections: Annotated[Path | None, typer.Option(help="Merge this corrected concordance.")] = None,
    encoding: Encoding = None,
) -> None:
    """Give each demonstrative its ten features. Tags that the input has are kept."""
    from corefer.hindi.review import merged

    paths, annotator = _paths(files), _annotator(window, hit, (markers, patterns, rules), redo)
    texts = (annotator(text) for path in paths for text in _read(path, from_format, encoding))
    if corrections and output and output.is_file():
        check_not_input(output, [corrections])
    # Every row must find its pronoun before anything is written.
    _deliver(list(merged(texts, corrections)) if corrections else texts, paths, to, output)


@app.command(no_args_is_help=True)
def review(
    files: options.Files, from_format: From = None, output: options.Output = None, encoding: Encoding = None
) -> None:
    """Export a concordance for a spreadsheet, least sure rows first. The same as annotate --to csv."""
    annotate(files, from_format, "csv", output, encoding=encoding)


@app.command(no_args_is_help=True)
def merge(
    files: options.Files,
    sheet: Annotated[Path, typer.Argument(help="The corrected concordance.")],
    from_format: From = None,
    to: To = None,
    output: Output = None,
    encoding: Encoding = None,
) -> None:
    """Merge a corrected concordance into the files that it was made from. The same as annotate --corrections."""
    annotate(files, from_format, to, output, corrections=sheet, encoding=encoding)


def _print_report(report: dict[str, Any], per_pronoun: bool) -> None:
    def measures(row: dict[str, Any]) -> list[Any]:
        return ["-" if row[name] is None else row[name] for name in ("precision", "recall", "f")]

    header, files = ["Precision", "Recall", "F"], report["files"]
    print("Tables III and IV: pronouns, and scores over features 8 to 10")
    rows = [[row["file"], row["pronouns"], *measures(row)] for row in files]
    rows.append(["Total, and average of the files", sum(row["pronouns"] for row in files), *measures(report)])
    rows += [[f"  aligning the {how} three fields", "", *measures(row)] for how, row in report["alignments"].items()]
    print(table(["File", "Pronouns", *header], [*rows, ["  all-null baseline", "", *measures(report["all_null"])]]))
    rows = [
        [name, *("-" if row[key] is None else row[key] for key in ("accuracy", "all_null", "kappa"))]
        for name, row in report["features"].items()
    ]
    print("\n" + table(["Feature", "Accuracy", "All null", "Kappa"], rows))
    for name, row in report["features"].items():
        mistakes = Counter(
            {(a, b): count for a, cells in row["confusion"].items() for b, count in cells.items() if a != b}
        )
        if mistakes:
            shown = ", ".join(f"{a} → {b} ×{count}" for (a, b), count in mistakes.most_common(_MISTAKES_SHOWN))
            print(harmless(f"Confused in {name} (manual → automatic): {shown}"))
    for case, meaning in (("worst", "F under 50"), ("average", "F from 50"), ("best", "F of 100")):
        alike = sorted((row for row in report["pronouns"] if row["case"] == case), key=lambda row: row["f"])
        print(f"\n{case.title()} cases ({meaning}): {len(alike)}")
        for row in alike[: None if per_pronoun else 1]:
            scores = " ".join(f"{value:.2f}" for value in measures(row))
            print(
                harmless(
                    f"  {row['file']}, pronoun {row['number']}: {scores}\n"
                    f"    manual     {row['manual']}\n    automatic  {row['automatic']}"
                )
            )


@app.command(no_args_is_help=True)
def score(
    manual: Annotated[str, typer.Argument(help="A file, or a folder of files.")],
    automatic: Annotated[str, typer.Argument(help="A file, or a folder of files with the same names.")],
    as_json: options.Json = False,
    from_format: From = None,
    align: Annotated[
        str, typer.Option(help="Of an over-length tag, compare the first or the last three fields.")
    ] = "last",
    per_pronoun: Annotated[bool, typer.Option("--per-pronoun", help="List every pronoun.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Draw the paper's Figure 1 here.")] = None,
    encoding: Encoding = None,
) -> None:
    """Validate automatic tags against manual ones."""
    from corefer.hindi import validation

    sides = [
        {Path(path).name if Path(manual).is_dir() else manual: path for path in _paths([side])}
        for side in (manual, automatic)
    ]
    if Path(manual).is_dir() != Path(automatic).is_dir():
        raise InputError("give two files or two folders")
    if unpaired := sorted(sides[0].keys() ^ sides[1].keys()):
        raise InputError(f"{unpaired[0]} is in only one of {manual} and {automatic}")
    check_not_input(plot, [*sides[0].values(), *sides[1].values()])
    files = {
        name: validation.lined_up(*(list(_read(side[name], from_format, encoding)) for side in sides))
        for name in sides[0]
    }
    report = validation.validate(files, align)
    if plot:
        validation.plot(report, plot)
    if as_json:
        print(json.dumps(report, ensure_ascii=False, indent=1))
    else:
        _print_report(report, per_pronoun)


@app.command(no_args_is_help=True)
def sweep(
    manual: options.Files,
    from_format: From = None,
    largest: Annotated[int, typer.Option(min=1, help="The largest window to try.")] = 10,
    markers: Markers = None,
    patterns: Patterns = None,
    rules: Rules = None,
    encoding: Encoding = None,
) -> None:
    """Score each window size, with first hit and best hit, against manual tags."""
    from corefer.hindi.validation import swept

    grammar = _annotator(1, "best", (markers, patterns, rules)).algorithm.grammar
    files = {path: list(_read(path, from_format, encoding)) for path in _paths(manual)}
    print(table(["Window", "F, best hit", "F, first hit"], swept(files, grammar, largest)))
