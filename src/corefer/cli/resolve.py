"""`corefer resolve` and `corefer convert`."""

from pathlib import Path
from typing import Annotated

import typer

from corefer.cli import options
from corefer.cli.terminal import check_not_input, output_stream, warn_all, write_parts
from corefer.errors import InputError

_REWRITING, _CORPORA = "Rewriting", "Many records"
SOME_SET_ASIDE = 3  # the exit status


def resolve(
    files: options.Files,
    from_format: options.From = None,
    to: Annotated[
        str | None,
        typer.Option(
            help="pretty, text, jsonl, conllu, conll2012, html, csv or parquet. "
            "By default: the ending of --output; pretty on a terminal; "
            "else jsonl, or the input's CoNLL format."
        ),
    ] = None,
    model: options.Model = "en",
    output: options.Output = None,
    alias: Annotated[list[str] | None, typer.Option(help="Names of one entity, as 'IBM=Big Blue'.")] = None,
    noun_phrases: Annotated[
        bool, typer.Option("--noun-phrases", help="Replace noun phrases too.", rich_help_panel=_REWRITING)
    ] = False,
    first_and_second_person: Annotated[
        bool, typer.Option("--first-and-second-person", help="Replace I, we and you too.", rich_help_panel=_REWRITING)
    ] = False,
    once_per_sentence: Annotated[
        bool, typer.Option("--once-per-sentence", help="Name an entity once in a sentence.", rich_help_panel=_REWRITING)
    ] = False,
    gloss: Annotated[
        bool, typer.Option("--gloss", help="Add the name in brackets, and replace nothing.", rich_help_panel=_REWRITING)
    ] = False,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Leave less sure mentions alone.", rich_help_panel=_REWRITING)
    ] = 0.0,
    text_column: Annotated[
        str, typer.Option(help="The field or column with the text.", rich_help_panel=_CORPORA)
    ] = "text",
    jobs: Annotated[int | None, typer.Option(min=1, help="Processes to use.", rich_help_panel=_CORPORA)] = None,
    rejects: Annotated[
        Path | None,
        typer.Option(help="Set bad records aside here and go on; the exit status is then 3.", rich_help_panel=_CORPORA),
    ] = None,
    ray: Annotated[
        bool, typer.Option("--ray", help="Run on Ray Data, on a local cluster.", rich_help_panel=_CORPORA)
    ] = False,
    ray_address: Annotated[str | None, typer.Option(help="Run on this Ray cluster.", rich_help_panel=_CORPORA)] = None,
    sieves: options.Sieves = None,
    without_sieve: options.Without = None,
    decoder: options.Decoder = None,
    threads: Annotated[
        int | None, typer.Option(min=1, help="Cores for each process. By default all, or one with --jobs.")
    ] = None,
    device: Annotated[str, typer.Option(help="cpu or cuda.")] = "cpu",
    plugin: options.Plugins = None,
) -> None:
    """Find who is who in texts, and rewrite them."""
    from corefer.cli.runner import Run
    from corefer.rewriting.rewrite import Style

    options.load_plugins(plugin)
    on_ray = ray or ray_address is not None
    if plugin and (on_ray or (jobs or 1) > 1):
        raise InputError("--plugin works in one process; leave out --jobs and --ray")
    threads = threads or (1 if on_ray or (jobs or 1) > 1 else None)
    run = Run(files, from_format, to, output, text_column, rejects)
    style = Style(noun_phrases, first_and_second_person, once_per_sentence, gloss, min_confidence)
    recipe = options.recipe(model, sieves, without_sieve, decoder, threads, device)
    if run.go(recipe, style, [names.split("=") for names in alias or ()], jobs, on_ray, ray_address):
        raise typer.Exit(SOME_SET_ASIDE)


def convert(
    files: options.Files,
    from_format: options.From = None,
    to: Annotated[
        str | None, typer.Option(help="conllu, conll2012, jsonl, e2e or html. By default the ending of --output.")
    ] = None,
    output: options.Output = None,
    predicted: Annotated[bool, typer.Option("--predicted", help="Take an e2e record's predicted_clusters.")] = False,
) -> None:
    """Write an annotated corpus in another format. No model is run."""
    from corefer.formats.convert import CONVERT_FORMATS, converted
    from corefer.formats.records import INPUT_FORMATS, expand, format_name, format_of, read_records

    target = to or (output and ("html" if output.suffix.lower() == ".html" else format_of(output)))
    if not target:
        raise InputError(f"say which format to write, with --to: {', '.join(CONVERT_FORMATS)}")
    paths, lost = expand(files), list[str]()
    check_not_input(output, paths)
    form = format_name(from_format, INPUT_FORMATS) if from_format else None
    records = (record for path in paths for record in read_records(path, form))
    with output_stream(output) as stream:
        write_parts(stream, converted(records, format_name(str(target), CONVERT_FORMATS), predicted, lost))
    warn_all(lost)
