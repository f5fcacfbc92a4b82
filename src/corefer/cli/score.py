"""`corefer score`."""

from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from corefer.cli import options, scoreboard
from corefer.cli.overwriting import check_not_input
from corefer.cli.terminal import warn_all
from corefer.errors import InputError

_EVERY_DOCUMENT = "none"  # scorer.pl's word for it


class _Arguments(NamedTuple):
    key: str
    response: str
    perl: str | None = None
    document: str = _EVERY_DOCUMENT


def _arguments(words: list[str], perl: str | None) -> _Arguments:
    """KEY RESPONSE, or in scorer.pl's order: METRIC KEY RESPONSE [DOCUMENT], where --perl may give the metric."""
    from corefer.scoring.perl import PERL_METRICS

    choices = (*PERL_METRICS, "all")
    if perl is None and len(words) > 2 and words[0].lower() in choices:
        perl, *words = words
    if perl is not None and perl.lower() not in choices:
        raise InputError(f"--perl takes one of: {', '.join(choices)}")
    key, response, *rest = words
    if len(rest) > (1 if perl else 0):
        raise InputError(f"{rest[-1]!r} is one argument too many: give KEY RESPONSE, or METRIC KEY RESPONSE [DOCUMENT]")
    return _Arguments(key, response, perl and perl.lower(), *rest)


def score(
    key: str,
    response: str,
    more: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="DOCUMENT")] = None,
    as_json: options.Json = False,
    from_format: options.From = None,
    match: scoreboard.Match = "exact",
    singletons: scoreboard.Singletons = False,
    per_document: scoreboard.PerDocument = False,
    against: Annotated[
        str | None, typer.Option(help="A second response, to test the difference for significance.")
    ] = None,
    perl: Annotated[
        str | None, typer.Option(help="Score and print as scorer.pl does: muc, bcub, ceafm, ceafe, blanc or all.")
    ] = None,
    ignore_words: Annotated[
        bool, typer.Option("--ignore-words", help="Compare by position, even if the words differ.")
    ] = False,
    html: scoreboard.Html = None,
) -> None:
    """Score a response against a key. With scorer.pl's arguments, METRIC KEY RESPONSE, print what that prints."""
    from corefer.formats.records import read_corpus
    from corefer.formats.table import format_of
    from corefer.scoring.compare import Comparison, compare
    from corefer.scoring.perl import only_document, perl_report
    from corefer.scoring.significance import significance

    key, response, perl, document = _arguments([key, response, *(more or ())], perl)
    paths = list(filter(None, [key, response, against]))
    check_not_input(html, paths)
    # Exact matching of words with words needs no text and no trees.
    marks_only = match == "exact" and not html and all(format_of(path) == "conllu" for path in paths)
    keys = read_corpus(key, from_format, marks_only=marks_only)
    if document != _EVERY_DOCUMENT and not (keys := only_document(keys, document)):
        raise InputError(f"{key} holds no document called {document!r}")

    def compared(path: str) -> Comparison:
        responses = read_corpus(path, from_format, predicted=True, marks_only=marks_only)
        if document != _EVERY_DOCUMENT:
            responses = only_document(responses, document)
        return compare(keys, responses, match, singletons, ignore_words=ignore_words, perl=bool(perl))

    comparison = compared(response)
    if html:
        title = f"{Path(response).name} against {Path(key).name}"
        scoreboard.write_page(html, comparison, title, match=match, singletons=singletons or bool(perl))
    if perl:
        warn_all(comparison.problems)
        print(perl_report(comparison.counts.sum(0), perl), end="")
        return
    summary = comparison.summary(per_document)
    if against:
        other = compared(against)
        summary["significance"] = significance(comparison, other)._asdict()
        summary["problems"] = list(dict.fromkeys(comparison.problems + other.problems))
    scoreboard.show(summary, as_json=as_json)
