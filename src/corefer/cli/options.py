"""Options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from corefer.linking.plugins import Plugin
    from corefer.model import ModelSpec

_REWRITING, _MANY = "Rewriting", "Many records"

Files = Annotated[
    list[str], typer.Argument(help="Files or folders, gzipped or not; - is standard input.", show_default=False)
]
From = Annotated[
    str | None,
    typer.Option(
        "--from",
        help="text, html, pdf, docx, jsonl, json, conllu, conll2012, csv, tsv or parquet. "
        "By default, told from the file.",
    ),
]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")]
Model = Annotated[str, typer.Option(help="A bundled model's name, or a model folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Plugins = Annotated[list[Path] | None, typer.Option("--plugin", help="A Python file with your own features or sieves.")]
Sieves = Annotated[str | None, typer.Option(help="The sieves to use, with commas between them, or none.")]
Without = Annotated[list[str] | None, typer.Option("--without-sieve", help="Switch one sieve off.")]
Decoder = Annotated[str | None, typer.Option(help="efmp, best-link, allowed-link, first-link or ilp.")]
Encoding = Annotated[str | None, typer.Option(help="For a file that is neither UTF-8 nor UTF-16 with a BOM.")]
Markup = Annotated[
    str | None, typer.Option(help="markdown, html or plain: only prose is read. By default, told from the ending.")
]
Language = Annotated[str | None, typer.Option(help="The code of the texts' language, which is then not detected.")]
Aliases = Annotated[list[str] | None, typer.Option("--alias", help="Names of one entity, as 'IBM=Big Blue'.")]
Singletons = Annotated[bool, typer.Option("--singletons", help="Keep entities that are mentioned once.")]
Named = Annotated[bool, typer.Option("--named", help="List only the entities that have a proper name.")]
Types = Annotated[
    list[str] | None, typer.Option("--type", help="List only the entities of these types, such as person,organization.")
]
Threads = Annotated[int | None, typer.Option(min=1, help="Cores for each process. By default all, or one with --jobs.")]
Device = Annotated[str, typer.Option(help="cpu or cuda.")]

TextColumn = Annotated[str, typer.Option(help="The field or column with the text.", rich_help_panel=_MANY)]
Jobs = Annotated[int | None, typer.Option(min=1, help="Processes to use.", rich_help_panel=_MANY)]
Rejects = Annotated[
    Path | None,
    typer.Option(help="Set bad records aside here and go on; the exit status is then 3.", rich_help_panel=_MANY),
]
Ray = Annotated[bool, typer.Option("--ray", help="Run on Ray Data, on a local cluster.", rich_help_panel=_MANY)]
RayAddress = Annotated[str | None, typer.Option(help="Run on this Ray cluster.", rich_help_panel=_MANY)]

NounPhrases = Annotated[
    bool, typer.Option("--noun-phrases", help="Replace noun phrases too.", rich_help_panel=_REWRITING)
]
FirstAndSecondPerson = Annotated[
    bool, typer.Option("--first-and-second-person", help="Replace I, we and you too.", rich_help_panel=_REWRITING)
]
OncePerSentence = Annotated[
    bool, typer.Option("--once-per-sentence", help="Name an entity once in a sentence.", rich_help_panel=_REWRITING)
]
Gloss = Annotated[
    bool, typer.Option("--gloss", help="Add the name in brackets, and replace nothing.", rich_help_panel=_REWRITING)
]
MinConfidence = Annotated[
    float,
    typer.Option(
        min=0,
        max=1,
        help="Make only the edits whose name is at least this likely to be right; 0 makes all.",
        rich_help_panel=_REWRITING,
    ),
]


def load_plugins(paths: Sequence[Path] | None) -> "tuple[Plugin, ...]":
    from corefer.linking.plugins import Plugin

    plugins = tuple(map(Plugin.read, paths or ()))
    for plugin in plugins:
        plugin.run()
    return plugins


def alias_groups(aliases: Sequence[str] | None) -> list[list[str]]:
    return [names.split("=") for names in aliases or ()]


def listed(names: str) -> tuple[str, ...]:
    return () if names.lower() == "none" else tuple(names.replace(",", " ").split())


def model_spec(
    model: str,
    *,
    sieves: str | None = None,
    without: Sequence[str] | None = None,
    decoder: str | None = None,
    plugins: Sequence[Path] | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> "ModelSpec":
    """The plugins are run and the choices checked, but the model is not loaded."""
    from dataclasses import replace

    from corefer.core.runtime import Runtime
    from corefer.linking.sieves import forms_of, named_sieves
    from corefer.model import ModelSpec

    spec = ModelSpec(model, decoder=decoder, plugins=load_plugins(plugins), runtime=Runtime(threads, device))
    if sieves is not None:
        spec = replace(spec, sieves=listed(sieves))
    off = {form for sieve in named_sieves(without or ()) for form in forms_of(sieve.name)}
    kept = (sieve.name for sieve in named_sieves(spec.settings().sieves) if sieve.name not in off)
    return replace(spec, sieves=tuple(kept))
