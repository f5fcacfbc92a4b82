"""`corefer chunks`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from corefer.cli import options
from corefer.cli.resolve import Prefix
from corefer.rewriting.style import MIN_CONFIDENCE

if TYPE_CHECKING:
    from corefer.cli.runner import Answers
    from corefer.formats.base import Output

Size = Annotated[int, typer.Option(min=1, help="The most characters in a rewritten chunk.", show_default=False)]
Overlap = Annotated[int, typer.Option(min=0, help="The most characters, in whole sentences, that a chunk repeats.")]
To = Annotated[
    str | None,
    typer.Option(help="jsonl, json, csv, tsv, parquet or text. By default, the ending of --output, or else jsonl."),
]
PronounsOnly = Annotated[bool, typer.Option("--pronouns-only", help="Leave descriptions and short names as they are.")]
OUTPUT_FORMATS = ("jsonl", "json", "csv", "tsv", "parquet", "text")


def chunks(
    files: options.Files,
    size: Size,
    overlap: Overlap = 0,
    from_format: options.From = None,
    to: To = None,
    output: options.Output = None,
    model: options.Model = "en",
    prefix: Prefix = "",
    encoding: options.Encoding = None,
    markup: options.Markup = None,
    language: options.Language = None,
    alias: options.Aliases = None,
    pronouns_only: PronounsOnly = False,
    gloss: options.Gloss = False,
    min_confidence: options.MinConfidence = MIN_CONFIDENCE,
    text_column: options.TextColumn = "text",
    jobs: options.Jobs = None,
    rejects: options.Rejects = None,
    ray: options.Ray = False,
    ray_address: options.RayAddress = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    plugin: options.Plugins = None,
) -> None:
    """Cut documents into chunks that stand alone, ready to index."""
    from corefer.chunking import Chunker
    from corefer.cli.endings import output_format
    from corefer.cli.inputs import Inputs
    from corefer.cli.runner import Run, rows_of
    from corefer.formats.table import FORMATS
    from corefer.jobs.chunking import Chunking
    from corefer.jobs.workers import Workers

    chunker = Chunker(size, overlap, gloss=gloss, min_confidence=min_confidence, pronouns_only=pronouns_only)
    workers = Workers(jobs, ray, ray_address)
    run = Run(Inputs(files, from_format, column=text_column, encoding=encoding), workers, output, rejects)
    form = output_format(to, output, OUTPUT_FORMATS, default="jsonl")
    task = Chunking(
        options.model_spec(model, plugins=plugin, threads=workers.threads(threads), device=device),
        chunker=chunker,
        prefix=prefix,
        column=text_column,
        aliases=options.alias_groups(alias),
        markup=markup,
        language=language,
    )

    def write(answers: "Answers", target: "Output") -> None:
        items = _texts(answers, prefix) if form == "text" else rows_of(answers, task.rows, target)
        FORMATS[form].write(items, target._replace(columns=task.columns))

    run.go(task, write)


def _texts(answers: "Answers", prefix: str) -> Iterator[str]:
    """For reading: each chunk under a rule that holds its context."""
    for _, answer in answers:
        for chunk in answer["chunks"]:
            yield f"--- {chunk[prefix + 'context']}".rstrip() + f"\n{chunk[prefix + 'resolved']}\n\n"
