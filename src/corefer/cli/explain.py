"""`corefer explain`."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from corefer.cli import options, scoreboard
from corefer.cli.terminal import harmless, table, warn_all
from corefer.errors import InputError

if TYPE_CHECKING:
    from corefer.cli.diagnosis import Diagnosis
    from corefer.core.document import Span


def _wanted(mention: str) -> "Span | str":
    span = re.fullmatch(r"(\d+):(\d+)", mention)
    return (int(span[1]), int(span[2])) if span else mention


def _show_errors(found: "Sequence[Diagnosis]", examples: int) -> None:
    from corefer.cli.diagnosis import ANAPHORS
    from corefer.scoring.errors import MEANINGS

    counts = Counter((error.kind, error.anaphor) for error in found)
    by_kind = {kind: [error for error in found if error.kind == kind] for kind in MEANINGS}
    rows = [[kind.value, *(counts[kind, anaphor] for anaphor in ANAPHORS), len(by_kind[kind])] for kind in MEANINGS]
    print(table(["Errors", *ANAPHORS, "all"], rows))
    for kind, alike in by_kind.items():
        evenly_spread = alike[:: max(len(alike) // max(examples, 1), 1)][:examples]
        if evenly_spread:
            print(f"\n{kind.value} ({len(evenly_spread)} of {len(alike)}): {MEANINGS[kind]}")
        for error in evenly_spread:
            start, end = error.span
            print(harmless(f"\n  {error.document} {start}:{end}  {error.sentence}"))
            print(harmless(f"    {error.note}\n    Cause: {error.cause}"))


def explain(
    file: Annotated[str, typer.Argument(help="A text; or, with no mentions named, an annotated corpus.")],
    first: Annotated[str | None, typer.Argument(help="A mention: its words, or START:END in characters.")] = None,
    second: Annotated[str | None, typer.Argument(help="The other mention.")] = None,
    model: options.Model = "en",
    as_json: options.Json = False,
    from_format: options.From = None,
    document: Annotated[str | None, typer.Option(help="Which document of the file, by name.")] = None,
    raw: scoreboard.Raw = False,
    match: scoreboard.Match = "exact",
    singletons: scoreboard.Singletons = False,
    examples: Annotated[int, typer.Option(min=0, help="Errors to show of each kind. --json gives them all.")] = 3,
    plugin: options.Plugins = None,
) -> None:
    """Say why two mentions are, or are not, together. Given only a key, show the model's errors and their causes."""
    from corefer.cli.diagnosis import diagnose
    from corefer.formats.records import annotated, expand, read_records
    from corefer.jobs.task import result_of
    from corefer.resolver import shared_resolver

    spec = options.model_spec(model, plugins=plugin)
    records = [r for path in expand([file]) for r in read_records(path, from_format) if document in (None, r.name)]
    if not records:
        raise InputError(f"{file} holds no document" + (f" called {document!r}" if document else ""))
    if first is None and records[0].format != "text":
        keys = scoreboard.each_key([annotated(record) for record in records])
        found, problems = diagnose(shared_resolver(spec), keys, raw=raw, match=match, singletons=singletons)
        warn_all(problems)
        if as_json:
            print(json.dumps([asdict(error) for error in found], indent=1))
        else:
            _show_errors(found, examples)
        return
    if first is None or second is None:
        raise InputError("name two mentions, by their words or as START:END")
    if len(records) > 1:
        raise InputError(
            f"{file} holds {len(records)} documents; choose one with --document, such as {records[0].name!r}"
        )
    try:
        explanation = result_of(records[0], spec).explain(_wanted(first), _wanted(second))
    except InputError as error:
        raise records[0].error(error) from None
    print(json.dumps(asdict(explanation), indent=1) if as_json else harmless(explanation.text))
