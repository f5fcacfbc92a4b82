"""`corefer entities`."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corefer.cli import options
from corefer.cli.terminal import warn
from corefer.errors import InputError

if TYPE_CHECKING:
    from corefer.cli.runner import Answers
    from corefer.entities.merging import MergedEntity
    from corefer.entities.store import EntityStore
    from corefer.formats.base import Output, Record
    from corefer.languages.language import Language

To = Annotated[
    str | None, typer.Option(help="jsonl, json, csv, tsv or parquet. By default the ending of --output, or jsonl.")
]
Store = Annotated[
    Path | None,
    typer.Option(
        help="Add the documents to this SQLite file, whose ids last, and list the entities that they mention."
    ),
]
_OUTPUT_FORMATS = ("jsonl", "json", "csv", "tsv", "parquet")
_COLUMNS = ("id", "name", "type", "aliases", "mentions", "merges")


def entities(
    files: options.Files,
    from_format: options.From = None,
    to: To = None,
    model: options.Model = "en",
    output: options.Output = None,
    encoding: options.Encoding = None,
    markup: options.Markup = None,
    language: options.Language = None,
    alias: options.Aliases = None,
    singletons: options.Singletons = False,
    named: options.Named = False,
    types: options.Types = None,
    store: Store = None,
    text_column: options.TextColumn = "text",
    jobs: options.Jobs = None,
    rejects: options.Rejects = None,
    ray: options.Ray = False,
    ray_address: options.RayAddress = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    plugin: options.Plugins = None,
) -> None:
    """List who and what a collection of texts mentions, with one identity across them."""
    from corefer.cli.endings import output_format
    from corefer.cli.inputs import Inputs
    from corefer.cli.runner import Run
    from corefer.entities.store import EntityStore
    from corefer.formats.base import Row
    from corefer.formats.table import FORMATS
    from corefer.jobs.digesting import Digesting
    from corefer.jobs.workers import Workers
    from corefer.result.selection import Selection

    selection = Selection.of(named, types)
    if store and store.resolve() in [path.resolve() for path in (output, rejects) if path]:
        raise InputError(f"{store} is the store, and is never overwritten; choose another name")
    workers = Workers(jobs, ray, ray_address)
    run = Run(Inputs(files, from_format, column=text_column, encoding=encoding), workers, output, rejects)
    form = output_format(to, output, _OUTPUT_FORMATS, default="jsonl")
    spec = options.model_spec(model, plugins=plugin, threads=workers.threads(threads), device=device)

    own_language = spec.read()[1]

    def write(answers: "Answers", target: "Output") -> None:
        with EntityStore(store) if store else nullcontext() as opened:
            if opened:
                merged = _stored(answers, own_language, singletons, opened)
            else:
                merged = _merged(answers, own_language, singletons, ids_of_one_type=form == "parquet")
            rows = (Row(entity.to_dict()) for entity in merged if selection.keeps(entity))
            FORMATS[form].write(rows, target._replace(columns=lambda: _COLUMNS))

    task = Digesting(spec, column=text_column, aliases=options.alias_groups(alias), markup=markup, language=language)
    run.go(task, write)


def _merged(
    answers: "Answers", language: "Language", singletons: bool, ids_of_one_type: bool
) -> "Iterable[MergedEntity]":
    from corefer.entities.digest import Digest
    from corefer.entities.merging import Collection

    ids, digests = [], []
    for record, answer in answers:
        ids.append(_id_of(record))
        digests.append(Digest.from_json(answer["digest"], language))
    if ids_of_one_type and not all(isinstance(name, int) for name in ids):
        ids = [str(name) for name in ids]
    _warn_of_repeats(ids, "the output cannot tell their mentions apart")
    return Collection(ids, digests).merged(singletons)


def _stored(
    answers: "Answers", language: "Language", singletons: bool, store: "EntityStore"
) -> "Iterable[MergedEntity]":
    from corefer.entities.digest import Digest

    ids = []
    for record, answer in answers:
        ids.append(_lasting_id_of(record))
        store.add_digest(ids[-1], Digest.from_json(answer["digest"], language), language)
    _warn_of_repeats(ids, "the store keeps the last of them")
    return store.entities(ids, singletons=singletons)


def _warn_of_repeats(ids: Sequence[str | int], outcome: str) -> None:
    if repeated := [name for name, count in Counter(ids).items() if count > 1]:
        warn(f"several records have the id {repeated[0]!r}, so {outcome}")


def _lasting_id_of(record: "Record") -> str:
    """A line's number is no id: tomorrow's file of that name would replace today's documents."""
    from corefer.formats import files

    name, file = str(_id_of(record)), Path(record.source).name
    if name not in (f"{file}:{record.line}", files.STANDARD_STREAM, files.label(files.STANDARD_STREAM)):
        return name
    content = sha256(json.dumps(record.fields, default=str).encode())
    return f"{file}#{content.hexdigest()[:16]}"


def _id_of(record: "Record") -> str | int:
    """A number stays a number, so that it can be joined to the input."""
    own = record.get("id")
    if own is None or own == "":
        return record.name
    return own if type(own) is int else str(own)
