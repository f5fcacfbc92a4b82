"""The store as CSV files, with the headers of Neo4j's importer."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from corefer.entities.entity import Entity
from corefer.errors import InputError
from corefer.formats import files
from corefer.formats.csv import csv_row

FILES = ("entities.csv", "documents.csv", "mentions.csv")
_ENTITIES = ("id:ID(Entity)", "name", "type", "aliases:string[]", "former_ids:string[]", ":LABEL")
_DOCUMENTS = ("id:ID(Document)", ":LABEL")
_MENTIONS = (":START_ID(Document)", ":END_ID(Entity)", "start:int", "end:int", "text", ":TYPE")
_BETWEEN_ITEMS = ";"
_MENTIONS_OF = """
    SELECT documents.id, entity, start, stop, text, 'MENTIONS' FROM mentions JOIN documents ON number = document
    WHERE entity = ? ORDER BY document, start"""


def export(connection: Connection, entities: Iterable[Entity], again: Iterable[Entity], folder: Path) -> None:
    """The entities are given twice, so that neither file needs them all in memory."""

    def node(entity: Entity) -> list[Any]:
        former = connection.execute("SELECT id FROM entities WHERE merged_into = ?", [entity.id])
        former_ids = _BETWEEN_ITEMS.join(str(id) for (id,) in former)
        aliases = _BETWEEN_ITEMS.join(alias.replace(_BETWEEN_ITEMS, ",") for alias in entity.aliases)
        return [entity.id, entity.name, entity.type, aliases, former_ids, "Entity"]

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made a folder: {error.strerror}") from error
    of_entities, of_documents, of_mentions = (folder / name for name in FILES)
    _write(of_entities, _ENTITIES, map(node, entities))
    _write(of_documents, _DOCUMENTS, connection.execute("SELECT id, 'Document' FROM documents"))
    mentions = chain.from_iterable(connection.execute(_MENTIONS_OF, [entity.id]) for entity in again)
    _write(of_mentions, _MENTIONS, mentions)


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Neo4j takes no line break in a cell."""
    cells = ([" ".join(cell.splitlines()) if isinstance(cell, str) else cell for cell in row] for row in rows)
    with files.replacing(path) as stream:
        files.write_parts(stream, map(csv_row, chain([header], cells)))
