"""`corefer resolve`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from corefer.cli import options
from corefer.cli.terminal import is_terminal, pretty, warn
from corefer.errors import InputError
from corefer.formats.files import write_parts
from corefer.rewriting.style import MIN_CONFIDENCE, Style

if TYPE_CHECKING:
    from corefer.cli.inputs import Inputs
    from corefer.cli.runner import Answers
    from corefer.formats.base import Output, Row
    from corefer.jobs.resolving import Resolving

To = Annotated[
    str | None,
    typer.Option(
        help="pretty, text, jsonl, json, conllu, conll2012, html, csv, tsv or parquet. "
        "By default: the ending of --output; pretty on a terminal; else jsonl, or the input's CoNLL format."
    ),
]
Entities = Annotated[bool, typer.Option("--entities", help="Add each record's entities, edits and quotes.")]
Prefix = Annotated[str, typer.Option(help="Put this before the names of the fields that are added.")]
_OUTPUT_FORMATS = ("pretty", "text", "jsonl", "json", "conllu", "conll2012", "html", "csv", "tsv", "parquet")


def resolve(
    files: options.Files,
    from_format: options.From = None,
    to: To = None,
    model: options.Model = "en",
    output: options.Output = None,
    encoding: options.Encoding = None,
    markup: options.Markup = None,
    language: options.Language = None,
    alias: options.Aliases = None,
    entities: Entities = False,
    singletons: options.Singletons = False,
    named: options.Named = False,
    types: options.Types = None,
    prefix: Prefix = "",
    noun_phrases: options.NounPhrases = False,
    first_and_second_person: options.FirstAndSecondPerson = False,
    once_per_sentence: options.OncePerSentence = False,
    gloss: options.Gloss = False,
    min_confidence: options.MinConfidence = MIN_CONFIDENCE,
    text_column: options.TextColumn = "text",
    jobs: options.Jobs = None,
    rejects: options.Rejects = None,
    ray: options.Ray = False,
    ray_address: options.RayAddress = None,
    sieves: options.Sieves = None,
    without_sieve: options.Without = None,
    decoder: options.Decoder = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    plugin: options.Plugins = None,
) -> None:
    """Find who is who in texts, and rewrite them."""
    from corefer.cli.endings import output_format
    from corefer.cli.inputs import Inputs
    from corefer.cli.runner import Run
    from corefer.formats.base import Takes
    from corefer.formats.table import FORMATS
    from corefer.jobs.resolving import Resolving
    from corefer.jobs.workers import Workers
    from corefer.result.selection import Selection

    inputs = Inputs(files, from_format, column=text_column, encoding=encoding)
    workers = Workers(jobs, ray, ray_address)
    run = Run(inputs, workers, output, rejects)
    form = output_format(to, output, _OUTPUT_FORMATS, _default_format(inputs, output))
    spec = options.model_spec(
        model,
        sieves=sieves,
        without=without_sieve,
        decoder=decoder,
        plugins=plugin,
        threads=workers.threads(threads),
        device=device,
    )
    style = Style(
        noun_phrases=noun_phrases,
        first_and_second_person=first_and_second_person,
        once_per_sentence=once_per_sentence,
        gloss=gloss,
        min_confidence=min_confidence,
    )
    task = Resolving(
        spec,
        column=text_column,
        aliases=options.alias_groups(alias),
        markup=markup,
        language=language,
        form="html" if form == "pretty" else form,  # both show a result's view
        style=style,
        entities=entities or named or bool(types),
        selection=Selection.of(named, types),
        singletons=singletons,
        prefix=prefix,
    )

    def write(answers: "Answers", target: "Output") -> None:
        if form == "pretty":
            write_parts(target.stream, (pretty(answer["output"], is_terminal(output)) for _, answer in answers))
        else:
            own_lines = form == "text" and (len(inputs.paths) > 1 or is_terminal(output))
            items = _rows(task, answers, target) if FORMATS[form].takes is Takes.ROWS else _outputs(answers, own_lines)
            FORMATS[form].write(items, target._replace(columns=lambda: task.columns(inputs.columns)))

    run.go(task, write, coloured=form == "pretty")


def _default_format(inputs: "Inputs", output: Path | None) -> str:
    if is_terminal(output):
        return "pretty"
    return first if (first := inputs.first_format() or "") in ("conllu", "conll2012") else "jsonl"


def _outputs(answers: "Answers", own_lines: bool) -> Iterator[Any]:
    """With `own_lines`, each text ends its line, so that the next one does not run on."""
    for _, answer in answers:
        item = answer["output"]
        yield item + "\n" if own_lines and not item.endswith("\n") else item


def _rows(task: "Resolving", answers: "Answers", target: "Output") -> "Iterator[Row]":
    from corefer.formats.base import Row

    marked, told = task.prefix + "clusters", False
    for record, answer in answers:
        try:
            fields = task.row(record, answer)
        except InputError as error:
            target.refuse(Row(record.fields, record), str(error))
            continue
        is_key = record.fields.get(marked) and task.prefix + "resolved" not in record.fields
        if is_key and marked in answer["fields"] and not told:
            warn(str(record.error(f"the model's {marked!r} take the place of the input's; --prefix keeps both")))
            told = True
        yield Row(fields, record)
