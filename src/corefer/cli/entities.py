"""`corefer entities`."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from corefer.cli import options
from corefer.cli.terminal import warn

if TYPE_CHECKING:
    from corefer.cli.runner import Answers
    from corefer.entities.merging import Collection
    from corefer.formats.base import Output, Record

To = Annotated[
    str | None, typer.Option(help="jsonl, json, csv, tsv or parquet. By default the ending of --output, or jsonl.")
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
    from corefer.formats.base import Row
    from corefer.formats.table import FORMATS
    from corefer.jobs.digesting import Digesting
    from corefer.jobs.workers import Workers

    workers = Workers(jobs, ray, ray_address)
    run = Run(Inputs(files, from_format, column=text_column, encoding=encoding), workers, output, rejects)
    form = output_format(to, output, _OUTPUT_FORMATS, default="jsonl")
    threads = threads or (1 if workers.elsewhere else None)
    spec = options.model_spec(model, plugins=plugin, threads=threads, device=device)

    def write(answers: "Answers", target: "Output") -> None:
        merged = _collection(answers, ids_of_one_type=form == "parquet").merged(singletons)
        FORMATS[form].write((Row(entity.to_dict()) for entity in merged), target._replace(columns=lambda: _COLUMNS))

    task = Digesting(spec, column=text_column, aliases=options.alias_groups(alias), markup=markup, language=language)
    run.go(task, write)


def _collection(answers: "Answers", ids_of_one_type: bool) -> "Collection":
    from corefer.entities.digest import Digest
    from corefer.entities.merging import Collection

    ids, digests = [], []
    for record, answer in answers:
        ids.append(_id_of(record))
        digests.append(Digest.from_json(answer["digest"]))
    if ids_of_one_type and not all(isinstance(name, int) for name in ids):
        ids = [str(name) for name in ids]
    if repeated := [name for name, count in Counter(ids).items() if count > 1]:
        warn(f"several records have the id {repeated[0]!r}, so the output cannot tell their mentions apart")
    return Collection(ids, digests)


def _id_of(record: "Record") -> str | int:
    """A number stays a number, so that it can be joined to the input."""
    own = record.get("id")
    if own is None or own == "":
        return record.name
    return own if type(own) is int else str(own)
