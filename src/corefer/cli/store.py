"""`corefer store`: what can be done with an entity store besides adding to it."""

from pathlib import Path
from typing import Annotated

import typer

from corefer.cli import options
from corefer.cli.terminal import output_stream
from corefer.errors import InputError

app = typer.Typer(no_args_is_help=True, help="Query, export or prune a store that `entities --store` has written.")
Store = Annotated[Path, typer.Argument(help="The store's file.", show_default=False)]


@app.command(no_args_is_help=True)
def find(store: Store, name: Annotated[str, typer.Argument(help="An alias.", show_default=False)]) -> None:
    """Print the entities that go by a name, as JSON Lines."""
    from corefer.entities.store import EntityStore
    from corefer.formats.files import write_parts
    from corefer.formats.jsonl import json_line

    with EntityStore(store, create=False) as opened, output_stream(None) as stream:
        write_parts(stream, (json_line(entity.to_dict()) for entity in opened.find(name)))


@app.command(no_args_is_help=True)
def remove(
    store: Store, documents: Annotated[list[str], typer.Argument(help="Their ids.", show_default=False)]
) -> None:
    """Remove documents, with the aliases and entities that only they supplied."""
    from corefer.entities.store import EntityStore

    with EntityStore(store, create=False) as opened:
        if unknown := [document for document in documents if document not in opened]:
            raise InputError(f"{store} has no document {unknown[0]!r}, so nothing was removed")
        for document in dict.fromkeys(documents):
            opened.remove(document)


@app.command(no_args_is_help=True)
def export(
    store: Store,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.", show_default=False)],
    singletons: options.Singletons = False,
    named: options.Named = False,
    types: options.Types = None,
) -> None:
    """Write entities, documents and mentions as CSV files for Neo4j or pandas."""
    from corefer.cli.overwriting import check_no_work_lost
    from corefer.entities.store import EntityStore
    from corefer.entities.store.export import FILES

    for name in FILES:
        check_no_work_lost(output / name)
    with EntityStore(store, create=False) as opened:
        opened.export(output, singletons=singletons, named=named, types=types)
