"""`corefer evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from corefer.cli import options, scoreboard
from corefer.cli.overwriting import check_not_input


def evaluate(
    corpus: str,
    model: options.Model = "en",
    as_json: options.Json = False,
    from_format: options.From = None,
    raw: scoreboard.Raw = False,
    gold_mentions: Annotated[bool, typer.Option("--gold-mentions", help="Give the model the key's mentions.")] = False,
    match: scoreboard.Match = "exact",
    singletons: scoreboard.Singletons = False,
    per_document: scoreboard.PerDocument = False,
    html: scoreboard.Html = None,
    sieves: options.Sieves = None,
    without_sieve: options.Without = None,
    decoder: options.Decoder = None,
    threads: options.Threads = None,
    plugin: options.Plugins = None,
) -> None:
    """Run a model on an annotated corpus, and score it."""
    from corefer.formats.records import read_corpus
    from corefer.scoring.matching import Match

    matching = Match(match)
    check_not_input(html, [corpus])
    spec = options.model_spec(
        model, sieves=sieves, without=without_sieve, decoder=decoder, plugins=plugin, threads=threads
    )
    keys = read_corpus(corpus, from_format)
    comparison = scoreboard.evaluated(spec, keys, matching, singletons=singletons, raw=raw, gold_mentions=gold_mentions)
    if html:
        title = f"{Path(model).name} on {Path(corpus).name}"
        scoreboard.write_page(
            html, comparison, title, match=match, singletons=singletons, raw=raw, gold_mentions=gold_mentions
        )
    scoreboard.show(comparison.summary(per_document), as_json=as_json)
