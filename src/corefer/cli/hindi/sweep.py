"""`corefer hindi sweep`."""

from typing import Annotated

import typer

from corefer.cli.hindi import options
from corefer.cli.options import Encoding, Files
from corefer.cli.terminal import table


def sweep(
    manual: Files,
    from_format: options.From = None,
    largest: Annotated[int, typer.Option(min=1, help="The largest window to try.")] = 10,
    markers: options.Markers = None,
    patterns: options.Patterns = None,
    rules: options.Rules = None,
    encoding: Encoding = None,
) -> None:
    """Score each window size, with first hit and best hit, against manual tags."""
    from corefer.cli.hindi.inputs import listed
    from corefer.hindi.grammar import Grammar
    from corefer.hindi.validation import swept

    grammar = Grammar.read(markers, patterns, rules)
    files = {file.path: list(file.texts(from_format, encoding)) for file in listed(manual)}
    print(table(["Window", "F, best hit", "F, first hit"], swept(files, grammar, largest)))
