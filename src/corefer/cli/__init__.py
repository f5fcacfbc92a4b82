"""The `corefer` command. Only this package prints and exits."""

import gc
import os
import signal
import sys
from typing import Annotated

import typer

import corefer
from corefer.cli import evaluate, explain, hindi, resolve, score
from corefer.cli import train as bench
from corefer.cli.terminal import warn
from corefer.errors import CoreferError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    resolve.resolve,
    resolve.convert,
    score.score,
    evaluate.evaluate,
    explain.explain,
    bench.train,
    bench.reproduce,
):
    app.command(no_args_is_help=True)(command)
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


def main() -> None:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    gc.set_threshold(100_000, 50, 50)  # corpora are millions of small objects, and hardly any cycles
    try:
        try:
            app(prog_name="corefer")
        finally:
            sys.stdout.flush()
    except CoreferError as error:
        warn(str(error), "error")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except MemoryError:
        warn("out of memory", "error")
        sys.exit(1)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            warn(f"{error.filename or 'output'}: {error.strerror or error}", "error")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # else Python flushes it again, and complains
        sys.exit(1)
