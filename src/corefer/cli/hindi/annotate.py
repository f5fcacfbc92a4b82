"""`corefer hindi annotate`."""

from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from corefer.cli.hindi import options
from corefer.cli.options import Encoding, Files
from corefer.cli.overwriting import check_not_input


def annotate(
    files: Files,
    from_format: options.From = None,
    to: options.To = None,
    output: options.Output = None,
    model: options.Model = "hi",
    window: options.Window = 5,
    hit: options.Hit = "best",
    markers: options.Markers = None,
    patterns: options.Patterns = None,
    rules: options.Rules = None,
    redo: Annotated[
        bool, typer.Option("--redo", help="Work out features 8 to 10 even where the input has them.")
    ] = False,
    corrections: Annotated[Path | None, typer.Option(help="Merge this corrected concordance.")] = None,
    encoding: Encoding = None,
) -> None:
    """Give each demonstrative its ten features. Tags that the input has are kept."""
    from corefer import hindi
    from corefer.cli.hindi import inputs, outputs
    from corefer.formats import emille
    from corefer.hindi.corrections import merged

    grammar = hindi.Grammar.read(markers, patterns, rules)
    annotator = hindi.Annotator(hindi.Algorithm(grammar, window, hit), redo, model)
    to, sources = outputs.asked_format(to), inputs.listed(files, output)
    contents: list[Iterable[hindi.Annotated]] = [source.texts(from_format, encoding) for source in sources]

    def work(text: hindi.Annotated, form: str) -> hindi.Annotated:
        if corrections:
            return text
        stores_tags_alone = text.record.format == form == emille.NAME and model == hindi.DEFAULT_MODEL
        return annotator.complete(text) if stores_tags_alone else annotator(text)

    if corrections:  # every row must find its pronoun before anything is written
        annotated = [list(map(annotator, content)) for content in contents]
        corrected = iter(merged(list(chain(*annotated)), corrections, grammar))
        contents = [list(islice(corrected, len(content))) for content in annotated]
    if output and outputs.is_folder(output, files):
        outputs.write_folder(sources, contents, work, to, Path(output), grammar)
    else:
        target = Path(output) if output else None
        check_not_input(target, [*(source.path for source in sources), *([corrections] if corrections else [])])
        outputs.write_file(chain(*contents), work, to, target, grammar)
