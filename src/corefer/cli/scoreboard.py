"""What the commands that compare with a key share: their options, their table and their page."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from corefer.cli.terminal import output_stream, progress_bar, table, warn_all
from corefer.errors import InputError

if TYPE_CHECKING:
    from corefer.core.document import Document
    from corefer.model import ModelSpec
    from corefer.scoring.compare import Comparison
    from corefer.scoring.matching import Match as Matching

Match = Annotated[str, typer.Option(help="When two mentions are the same: exact, partial, head or overlap.")]
Singletons = Annotated[bool, typer.Option(help="Count entities with one mention.")]
PerDocument = Annotated[bool, typer.Option("--per-document", help="Also give each document's scores.")]
Html = Annotated[Path | None, typer.Option(help="Write a page with the key beside the response, and the errors.")]
Raw = Annotated[
    bool, typer.Option("--raw", help="Give the model the text alone, without words, sentences and speakers.")
]


def each_key(keys: "Sequence[Document]") -> "Iterator[Document]":
    """The keys that a model is about to resolve, with a progress bar."""
    if not any(key.clusters for key in keys):
        raise InputError(f"{keys[0].where()}: the corpus marks no coreference, so there is nothing to compare with")
    with progress_bar("Resolving", len(keys)) as advance:
        for done, key in enumerate(keys, 1):
            yield key
            advance(done)


def evaluated(
    spec: "ModelSpec",
    keys: "Sequence[Document]",
    match: "Matching",
    *,
    singletons: bool = False,
    raw: bool = False,
    gold_mentions: bool = False,
) -> "Comparison":
    """A model's answers to a corpus, against its key."""
    from corefer.evaluation import predict
    from corefer.resolver import Resolver
    from corefer.scoring.compare import compare

    resolver = Resolver(spec)  # not the shared one, since training may have replaced the folder
    responses = [predict(resolver, key, raw, gold_mentions) for key in each_key(keys)]
    return compare(keys, responses, match, singletons)


def show(summary: Mapping[str, Any], *, as_json: bool) -> None:
    from corefer.scoring.metrics import TITLES

    warn_all(summary["problems"])
    if as_json:
        print(json.dumps(summary, indent=1))
        return
    if documents := summary.get("per_document"):
        rows = [[name, *(row[metric]["f1"] for metric in TITLES), row["conll_f1"]] for name, row in documents.items()]
        print(table(["F1", *TITLES.values(), "CoNLL"], rows), end="\n\n")
    rows = [[title, *summary[name].values()] for name, title in TITLES.items()]
    print(table(["", "Recall", "Precision", "F1"], [*rows, ["CoNLL F1", "", "", summary["conll_f1"]]]))
    if test := summary.get("significance"):
        print(f"\nAgainst the other response: {test['difference']:+.2f} CoNLL F1")
        print(f"p = {test['t_test']:.4f} (paired t-test), p = {test['randomisation']:.4f} (approximate randomisation)")


def write_page(path: Path, comparison: "Comparison", title: str, **options: Any) -> None:
    from corefer.formats.files import write_parts
    from corefer.viewer.comparison import comparison_views, report
    from corefer.viewer.page import page_parts

    with output_stream(path) as stream:
        write_parts(stream, page_parts(comparison_views(comparison), title=title, report=report(comparison, options)))
