"""`corefer hindi review`."""

from corefer.cli.hindi import options
from corefer.cli.hindi.annotate import annotate
from corefer.cli.options import Encoding, Files


def review(
    files: Files,
    from_format: options.From = None,
    output: options.Output = None,
    model: options.Model = "hi",
    markers: options.Markers = None,
    patterns: options.Patterns = None,
    rules: options.Rules = None,
    encoding: Encoding = None,
) -> None:
    """Export a concordance for a spreadsheet, lowest confidence first. The same as annotate --to csv."""
    annotate(
        files, from_format, "csv", output, model, markers=markers, patterns=patterns, rules=rules, encoding=encoding
    )
