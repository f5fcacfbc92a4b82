"""What `corefer train` and `corefer reproduce` share."""

import logging
from pathlib import Path
from typing import Annotated

import typer

Train = Annotated[str, typer.Argument(help="An annotated corpus: a file or a folder.", show_default=False)]
Dev = Annotated[str, typer.Option(help="The corpus that thresholds are fitted on.", show_default=False)]
Folder = Annotated[Path, typer.Option("--output", "-o", help="The folder to write.", show_default=False)]
ConfigFile = Annotated[Path | None, typer.Option("--config", help="A TOML file of these options; flags override it.")]
Language = Annotated[
    str | None,
    typer.Option(help="A code such as en or fr, or a language file of your own. By default, told from the corpus."),
]
Parse = Annotated[
    str | None,
    typer.Option(help="Whose trees to use: corpus, analyser or auto. Only with the analyser's is raw text read."),
]
MaxPairs = Annotated[int | None, typer.Option(help="Learn from a sample of this many pairs; by default 200000.")]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same model.")]
Exclude = Annotated[
    list[str] | None, typer.Option(help="Leave out training documents whose names match, as 'GUM_fiction_*'.")
]


def show_progress() -> None:
    logging.getLogger("corefer").setLevel(logging.INFO)
