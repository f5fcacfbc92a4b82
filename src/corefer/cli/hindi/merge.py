"""`corefer hindi merge`."""

from pathlib import Path
from typing import Annotated

import typer

from corefer.cli.hindi import options
from corefer.cli.hindi.annotate import annotate
from corefer.cli.options import Encoding, Files


def merge(
    files: Files,
    sheet: Annotated[Path, typer.Argument(help="The corrected concordance.")],
    from_format: options.From = None,
    to: options.To = None,
    output: options.Output = None,
    model: options.Model = "hi",
    markers: options.Markers = None,
    patterns: options.Patterns = None,
    rules: options.Rules = None,
    encoding: Encoding = None,
) -> None:
    """Merge a corrected concordance into the files that it was made from. The same as annotate --corrections."""
    annotate(
        files,
        from_format,
        to,
        output,
        model,
        markers=markers,
        patterns=patterns,
        rules=rules,
        corrections=sheet,
        encoding=encoding,
    )
