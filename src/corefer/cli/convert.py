"""`corefer convert`."""

from typing import Annotated

import typer

from corefer.cli import options
from corefer.cli.overwriting import check_not_input
from corefer.cli.terminal import output_stream, warn_all
from corefer.formats.files import write_parts


def convert(
    files: options.Files,
    from_format: options.From = None,
    to: Annotated[
        str | None, typer.Option(help="conllu, conll2012, jsonl, e2e or html. By default the ending of --output.")
    ] = None,
    output: options.Output = None,
    predicted: Annotated[bool, typer.Option("--predicted", help="Take an e2e record's predicted_clusters.")] = False,
    encoding: options.Encoding = None,
) -> None:
    """Write an annotated corpus in another format. No model is run."""
    from corefer.cli.endings import output_format
    from corefer.cli.inputs import Inputs
    from corefer.formats.convert import CONVERT_FORMATS, converted

    form = output_format(to, output, CONVERT_FORMATS, default=None)
    inputs = Inputs(files, from_format, encoding=encoding)
    check_not_input(output, inputs.paths)
    lost: list[str] = []
    with output_stream(output) as stream:
        write_parts(stream, converted(inputs, form, predicted, lost))
    warn_all(lost)
