"""`corefer hindi`."""

import typer

from corefer.cli.hindi import annotate, merge, review, score, sweep

app = typer.Typer(no_args_is_help=True, help="Annotate Hindi demonstratives, review the tags and validate them.")
for command in (annotate.annotate, review.review, merge.merge, score.score, sweep.sweep):
    app.command(no_args_is_help=True)(command)
