"""The commands, by name."""

from typing import Annotated

import typer

import corefer
from corefer.cli import (
    chunks,
    convert,
    entities,
    evaluate,
    explain,
    hindi,
    reproduce,
    resolve,
    score,
    serve,
    standalone,
    store,
    train,
)

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    resolve.resolve,
    chunks.chunks,
    standalone.standalone,
    entities.entities,
    convert.convert,
    score.score,
    evaluate.evaluate,
    explain.explain,
    train.train,
    reproduce.reproduce,
):
    app.command(no_args_is_help=True)(command)
app.command()(serve.serve)
app.add_typer(store.app, name="store")
app.add_typer(hindi.app, name="hindi")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"corefer {corefer.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find which words of a text refer to the same thing."""
