"""Options that Hindi's commands share."""

from pathlib import Path
from typing import Annotated

import typer

From = Annotated[
    str | None,
    typer.Option("--from", help="emille, or a format that resolve reads. By default, told from the file."),
]
To = Annotated[
    str | None,
    typer.Option(
        help="emille, jsonl, json, conllu, csv or tsv (the concordance), html or pretty. "
        "By default the ending of --output, or the input's format."
    ),
]
# A string, since a Path would lose the final slash that asks for a folder.
Output = Annotated[
    str | None,
    typer.Option("--output", "-o", metavar="PATH", help="A file; or a folder, for one output file for each input."),
]
Model = Annotated[str, typer.Option(help="The model that finds antecedents: hi, multi, or a model folder.")]
Window = Annotated[int, typer.Option(min=1, help="Words after the pronoun in which to search.")]
Hit = Annotated[str, typer.Option(help="best: the pattern that heads the pronoun's phrase. first: any in the window.")]
Markers = Annotated[Path | None, typer.Option(help="Your own file of case markers.")]
Patterns = Annotated[Path | None, typer.Option(help="Your own file of patterns.")]
Rules = Annotated[Path | None, typer.Option(help="Your own file of rules.")]
