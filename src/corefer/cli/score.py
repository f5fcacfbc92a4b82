"""`corefer score`, `corefer evaluate` and `corefer explain`."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from corefer.cli import options
from corefer.cli.terminal import check_not_input, harmless, output_stream, progress_bar, table, warn_all, write_parts
from corefer.errors import InputError

if TYPE_CHECKING:
    from corefer.core.document import Document, Span
    from corefer.resolver import Resolver

Match = Annotated[str, typer.Option(help="When two mentions are the same: exact, partial or head.")]
Singletons = Annotated[bool, typer.Option(help="Count entities with one mention.")]
PerDocument = Annotated[bool, typer.Option("--per-document", help="Also give each document's scores.")]
Html = Annotated[Path | None, typer.Option(help="Write a page with the key beside the response.")]
Raw = Annotated[
    bool, typer.Option("--raw", help="Give the model the text alone, without words, sentences and speakers.")
]
_TITLES = {
    "mentions": "Mentions",
    "muc": "MUC",
    "bcub": "B³",
    "ceafm": "CEAFm",
    "ceafe": "CEAFe",
    "blanc": "BLANC",
    "lea": "LEA",
}


def _corpus(path: str, form: str | None, predicted: bool = False) -> "list[Document]":
    from corefer.formats.records import INPUT_FORMATS, format_name, read_corpus

    return read_corpus(path, format_name(form, INPUT_FORMATS) if form else None, predicted)


def _show(summary: dict[str, Any], as_json: bool) -> None:
    warn_all(summary["problems"])
    if as_json:
        print(json.dumps(summary, indent=1))
        return
    if documents := summary.get("per_document"):
        rows = [[name, *(row[metric]["f1"] for metric in _TITLES), row["conll_f1"]] for name, row in documents.items()]
        print(table(["F1", *_TITLES.values(), "CoNLL"], rows), end="\n\n")
    rows = [[title, *summary[name].values()] for name, title in _TITLES.items()]
    print(table(["", "Recall", "Precision", "F1"], [*rows, ["CoNLL F1", "", "", summary["conll_f1"]]]))
    if test := summary.get("significance"):
        print(f"\nAgainst the other response: {test['difference']:+.2f} CoNLL F1")
        print(f"p = {test['t_test']:.4f} (paired t-test), p = {test['randomisation']:.4f} (approximate randomisation)")


def _write_page(path: Path, keys: "list[Document]", responses: "list[Document]") -> None:
    from corefer.languages.language import load_language
    from corefer.scoring.compare import paired
    from corefer.scoring.errors import comparison_views
    from corefer.viewer.page import page_parts

    views = (
        view for pair in paired(keys, responses, [], True) for view in comparison_views(*pair, load_language("en"))
    )
    with output_stream(path) as stream:
        write_parts(stream, page_parts(views, side_by_side=True))


def score(
    key: str,
    response: str,
    as_json: options.Json = False,
    from_format: options.From = None,
    match: Match = "exact",
    singletons: Singletons = False,
    per_document: PerDocument = False,
    against: Annotated[
        str | None, typer.Option(help="A second response, to test the difference for significance.")
    ] = None,
    perl: Annotated[
        str | None, typer.Option(help="Score and print as scorer.pl does: muc, bcub, ceafm, ceafe, blanc or all.")
    ] = None,
    ignore_words: Annotated[
        bool, typer.Option("--ignore-words", help="Compare by position, even if the words differ.")
    ] = False,
    html: Html = None,
) -> None:
    """Score a response against a key."""
    from corefer.scoring.compare import compare
    from corefer.scoring.perl import PERL_METRICS, perl_report
    from corefer.scoring.significance import significance

    if perl and perl not in (*PERL_METRICS, "all"):
        raise InputError(f"--perl takes one of: {', '.join(PERL_METRICS)}, all")
    check_not_input(html, [key, response])
    keys, responses = _corpus(key, from_format), _corpus(response, from_format, predicted=True)
    how = (match, singletons or bool(perl), ignore_words or bool(perl))
    comparison = compare(keys, responses, *how)
    if html:
        _write_page(html, keys, responses)
    if perl:
        warn_all(comparison.problems)
        print(perl_report(comparison.counts.sum(0), perl), end="")
        return
    summary = comparison.summary(per_document)
    if against:
        other = compare(keys, _corpus(against, from_format, predicted=True), *how)
        summary |= {
            "significance": significance(comparison, other)._asdict(),
            "problems": comparison.problems + other.problems,
        }
    _show(summary, as_json)


def _responses(
    resolver: "Resolver", keys: "list[Document]", raw: bool, gold_mentions: bool = False
) -> "list[Document]":
    from corefer.evaluation import predict

    if not any(key.clusters for key in keys):
        raise InputError(f"{keys[0].where()}: the corpus marks no coreference, so there is nothing to compare with")
    responses: list[Document] = []
    with progress_bar("Resolving", len(keys)) as advance:
        for key in keys:
            responses.append(predict(resolver, key, raw, gold_mentions))
            advance(len(responses))
    return responses


def evaluate(
    corpus: str,
    model: options.Model = "en",
    as_json: options.Json = False,
    from_format: options.From = None,
    raw: Raw = False,
    gold_mentions: Annotated[bool, typer.Option("--gold-mentions", help="Give the model the key's mentions.")] = False,
    match: Match = "exact",
    singletons: Singletons = False,
    per_document: PerDocument = False,
    html: Html = None,
    sieves: options.Sieves = None,
    without_sieve: options.Without = None,
    decoder: options.Decoder = None,
    plugin: options.Plugins = None,
) -> None:
    """Run a model on an annotated corpus, and score it."""
    from corefer.resolver import shared_resolver
    from corefer.scoring.compare import compare

    options.load_plugins(plugin)
    check_not_input(html, [corpus])
    resolver, keys = (
        shared_resolver(*options.recipe(model, sieves, without_sieve, decoder)),
        _corpus(corpus, from_format),
    )
    responses = _responses(resolver, keys, raw, gold_mentions)
    if html:
        _write_page(html, keys, responses)
    _show(compare(keys, responses, match, singletons).summary(per_document), as_json)


def _wanted(mention: str) -> "Span | str":
    span = re.fullmatch(r"(\d+):(\d+)", mention)
    return (int(span[1]), int(span[2])) if span else mention


def _show_faults(resolver: "Resolver", keys: "list[Document]", raw: bool, as_json: bool, examples: int) -> None:
    from corefer.scoring.compare import paired
    from corefer.scoring.errors import KINDS, faults, spelled

    found: list[dict[str, Any]] = [
        fault._asdict()
        | {
            "document": key.name,
            "text": spelled(key, fault.span),
            "other_text": fault.other and spelled(key, fault.other),
        }
        for key, response in paired(keys, _responses(resolver, keys, raw), [])
        for fault in faults(key, response, resolver.language)
    ]
    if as_json:
        print(json.dumps(found, indent=1))
        return
    counts, anaphors = Counter((row["kind"], row["anaphor"]) for row in found), ("pronoun", "name", "nominal")
    rows = [[kind, *(counts[kind, a] for a in anaphors), sum(counts[kind, a] for a in anaphors)] for kind in KINDS]
    print(table(["Errors", *anaphors, "all"], rows))
    for kind, meaning in KINDS.items():
        print(f"\n{kind}: {meaning}")
        alike = [row for row in found if row["kind"] == kind]
        for row in alike[:: max(len(alike) // max(examples, 1), 1)][:examples]:
            other = f" ← “{row['other_text']}”" if row["other"] else ""
            print(harmless(f"  {row['document']} {row['span'][0]}:{row['span'][1]}  “{row['text']}”{other}"))


def explain(
    file: Annotated[str, typer.Argument(help="A text; or, with no mentions named, an annotated corpus.")],
    first: Annotated[str | None, typer.Argument(help="A mention: its words, or START:END in characters.")] = None,
    second: Annotated[str | None, typer.Argument(help="The other mention.")] = None,
    model: options.Model = "en",
    as_json: options.Json = False,
    from_format: options.From = None,
    document: Annotated[str | None, typer.Option(help="Which document of the file, by name.")] = None,
    raw: Raw = False,
    examples: Annotated[int, typer.Option(min=0, help="Errors to show of each kind.")] = 3,
    plugin: options.Plugins = None,
) -> None:
    """Say why two mentions are, or are not, together. Given only a key, sort the model's errors by kind."""
    from dataclasses import asdict

    from corefer.formats.records import INPUT_FORMATS, annotated, expand, format_name, read_records
    from corefer.jobs.task import request_of
    from corefer.linking.explain import explain as why
    from corefer.resolver import shared_resolver

    options.load_plugins(plugin)
    recipe = options.recipe(model)
    form = format_name(from_format, INPUT_FORMATS) if from_format else None
    records = [r for path in expand([file]) for r in read_records(path, form) if document in (None, r.name)]
    if not records:
        raise InputError(f"{file} holds no document" + (f" called {document!r}" if document else ""))
    if first is None and records[0].format != "text":
        _show_faults(shared_resolver(*recipe), [annotated(record) for record in records], raw, as_json, examples)
        return
    if first is None or second is None:
        raise InputError("name two mentions, by their words or as START:END")
    if len(records) > 1:
        raise InputError(
            f"{file} holds {len(records)} documents; choose one with --document, such as {records[0].name!r}"
        )
    try:
        request = request_of(records[0], recipe)
        explanation = why(request.linked, request.resolver.classifier, _wanted(first), _wanted(second))
    except InputError as error:
        raise records[0].error(error) from None
    print(json.dumps(asdict(explanation), indent=1) if as_json else harmless(explanation.text))
