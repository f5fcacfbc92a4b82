"""`corefer standalone`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from corefer.cli import options
from corefer.cli.chunks import OUTPUT_FORMATS, To
from corefer.cli.resolve import Prefix

if TYPE_CHECKING:
    from corefer.cli.runner import Answers
    from corefer.formats.base import Output

From = Annotated[
    str | None, typer.Option("--from", help="jsonl, json, csv, tsv or parquet. By default, told from the file.")
]
Column = Annotated[str, typer.Option(help="The field or column with a chat's messages.")]


def standalone(
    files: options.Files,
    from_format: From = None,
    to: To = None,
    output: options.Output = None,
    prefix: Prefix = "",
    encoding: options.Encoding = None,
    messages_column: Column = "messages",
    jobs: options.Jobs = None,
    rejects: options.Rejects = None,
    ray: options.Ray = False,
    ray_address: options.RayAddress = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
) -> None:
    """Make the last question of each chat stand alone."""
    from corefer.cli.endings import output_format
    from corefer.cli.inputs import Inputs
    from corefer.cli.runner import Run, rows_of
    from corefer.core.runtime import Runtime
    from corefer.formats.table import FORMATS
    from corefer.jobs.standalone import Completing
    from corefer.jobs.workers import Workers
    from corefer.model import ModelSpec

    inputs = Inputs(files, from_format, column=messages_column, encoding=encoding)
    workers = Workers(jobs, ray, ray_address)
    run = Run(inputs, workers, output, rejects)
    form = output_format(to, output, OUTPUT_FORMATS, default="jsonl")
    task = Completing(ModelSpec(runtime=Runtime(workers.threads(threads), device)), messages_column, prefix)

    def write(answers: "Answers", target: "Output") -> None:
        items = _lines(answers, prefix) if form == "text" else rows_of(answers, task.rows, target)
        FORMATS[form].write(items, target._replace(columns=lambda: task.columns(inputs.columns)))

    run.go(task, write)


def _lines(answers: "Answers", prefix: str) -> Iterator[str]:
    """One for each chat, whatever line breaks its question has."""
    for _, answer in answers:
        yield " ".join(answer["fields"][prefix + "resolved"].split()) + "\n"
