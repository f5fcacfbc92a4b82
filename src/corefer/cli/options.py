"""Options that several commands share."""

import runpy
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from corefer.errors import InputError

Files = Annotated[
    list[str], typer.Argument(help="Files or folders, gzipped or not; - is standard input.", show_default=False)
]
From = Annotated[
    str | None,
    typer.Option("--from", help="text, jsonl, conllu, conll2012, csv or parquet. By default, told from the file."),
]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")]
Model = Annotated[str, typer.Option(help="A bundled model's name, or a model folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Plugins = Annotated[list[Path] | None, typer.Option("--plugin", help="A Python file with your own features or sieves.")]
Sieves = Annotated[str | None, typer.Option(help="The sieves to use, with commas between them, or none.")]
Without = Annotated[list[str] | None, typer.Option("--without-sieve", help="Switch one sieve off.")]
Decoder = Annotated[str | None, typer.Option(help="efmp, best-link, first-link or ilp.")]


def load_plugins(paths: Sequence[Path] | None) -> None:
    for path in paths or ():
        if not path.is_file():
            raise InputError(f"{path}: no such plugin file")
        runpy.run_path(str(path))


def listed(names: str) -> tuple[str, ...]:
    return () if names.lower() == "none" else tuple(names.replace(",", " ").split())


def recipe(
    model: str,
    sieves: str | None = None,
    without: Sequence[str] | None = None,
    decoder: str | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> tuple[Any, ...]:
    """The arguments of `shared_resolver`. The model is checked, but not loaded."""
    from dataclasses import replace

    from corefer.core.runtime import Runtime
    from corefer.linking.sieves import named_sieves
    from corefer.model import locate, read_model

    folder = locate(model)
    settings, _ = read_model(folder)
    off = named_sieves(without or ())
    names = tuple(s.name for s in named_sieves(settings.sieves if sieves is None else listed(sieves)) if s not in off)
    changes: dict[str, Any] = {"sieves": names, "decoder": decoder or settings.decoder}
    replace(settings, **changes)
    return model if model == folder.name else folder, tuple(changes.items()), Runtime(threads, device)
