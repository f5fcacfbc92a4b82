"""What a caller can do with a store."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from corefer.entities.digest import Digest
from corefer.entities.digesting import digest_of
from corefer.entities.entity import Entity
from corefer.entities.merging import DocumentMention, Merge, MergedEntity
from corefer.entities.store.adding import add_document
from corefer.entities.store.database import Database
from corefer.entities.store.export import export
from corefer.entities.store.tables import Tables, lookup_key, storable
from corefer.errors import InputError
from corefer.languages.language import Language
from corefer.result import Result
from corefer.result.selection import Selection

DocumentId = str | int
_LARGEST_ID = 2**63 - 1
_MENTIONS = """
    SELECT documents.id, start, stop, text FROM mentions JOIN documents ON number = document
    WHERE entity = ? {} ORDER BY document, start, stop DESC"""
_MERGES = """
    SELECT a.id, b.id, earlier_name, later_name, reason, confidence
    FROM merges JOIN documents AS a ON a.number = earlier JOIN documents AS b ON b.number = later
    WHERE entity = ? {} ORDER BY later, merges.rowid"""
_MENTIONED_IN = """
    SELECT entity, json_group_array(DISTINCT document) FROM parts
    WHERE document IN (SELECT value FROM json_each(?))
    GROUP BY +entity ORDER BY +entity"""


class EntityStore:
    """An SQLite file of documents and their entities. An id, once given, never names anything else.

    It serves one thread. Other threads and processes may open the same file.
    """

    def __init__(self, path: str | Path, *, create: bool = True) -> None:
        self._database = Database(Path(path), create)
        self._query = self._database.connection.execute

    def close(self) -> None:
        self._database.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __contains__(self, document: DocumentId) -> bool:
        with self._database.explained():
            return Tables(self._database.connection).document(_key(document)) is not None

    def add(self, document: DocumentId, result: Result) -> list[MergedEntity]:
        """Add a document, or replace the one of that id. Gives its entities, with their mentions in it."""
        if not isinstance(result, Result):
            raise InputError(f"document {document!r}: a store takes a result, not {type(result).__name__}")
        self.add_digest(document, digest_of(result), result.linked.mentions.language)
        return list(self.entities([document], singletons=True))

    def add_digest(self, document: DocumentId, digest: Digest, language: Language | None = None) -> None:
        """For the command, whose workers send digests."""
        name = _key(document)
        with self._database.transaction() as connection:
            add_document(Tables(connection, language), name, digest)

    def remove(self, document: DocumentId) -> None:
        """With its mentions, and the aliases and entities that only it supplied."""
        with self._database.transaction() as connection:
            tables = Tables(connection)
            if (found := tables.document(_key(document))) is None:
                raise InputError(f"{self._database.path} has no document {document!r}")
            tables.remove_document(found[0])
            tables.sum_up()

    def entity(self, id: int) -> MergedEntity | None:
        """The one that the id names, or has been merged into. None if no document mentions it any more."""
        if type(id) is not int:
            raise InputError(f"an entity's id is a whole number, not {id!r}; `find` takes a name")
        with self._database.transaction(writing=False):
            query = "SELECT coalesce(merged_into, id) FROM entities WHERE id = ?"
            row = self._query(query, [id]).fetchone() if abs(id) <= _LARGEST_ID else None
            return row and self._whole(self._plain(row[0]))

    def find(self, name: str) -> list[MergedEntity]:
        """Those with this alias, whatever its case, accents and punctuation. The most mentioned comes first."""
        if not isinstance(name, str):
            raise InputError(f"a name is a string, not {name!r}; `entity` takes an id")
        with self._database.transaction(writing=False):
            rows = self._query("SELECT DISTINCT entity FROM aliases WHERE folded = ?", [lookup_key(storable(name))])
            found = [self._whole(self._plain(entity)) for (entity,) in rows.fetchall()]
        return sorted(found, key=lambda entity: (-len(entity.mentions), entity.id))

    def entities(
        self,
        documents: Iterable[DocumentId] | None = None,
        *,
        singletons: bool = False,
        named: bool = False,
        types: Iterable[str] | None = None,
    ) -> Iterator[MergedEntity]:
        """By id. With `documents`, those that they mention, with their mentions and merges there alone."""
        selection = Selection.of(named, types)
        if isinstance(documents, str | int):
            documents = [documents]
        with self._database.explained():
            if documents is None:
                rows = self._query("SELECT id, NULL FROM entities WHERE merged_into IS NULL")
            else:
                found = filter(None, map(Tables(self._database.connection).document, map(_key, documents)))
                rows = self._query(_MENTIONED_IN, [json.dumps([number for number, _ in found])])
            for number, within in rows:
                if (entity := self._wanted(number, selection, singletons)) is not None:
                    yield self._whole(entity, within)

    def export(
        self, folder: str | Path, *, singletons: bool = False, named: bool = False, types: Iterable[str] | None = None
    ) -> None:
        """Write entities.csv, documents.csv and mentions.csv, which Neo4j and pandas import as they are."""
        selection = Selection.of(named, types)

        def wanted() -> Iterator[Entity]:
            rows = self._query("SELECT id FROM entities WHERE merged_into IS NULL")
            return filter(None, (self._wanted(number, selection, singletons) for (number,) in rows))

        with self._database.transaction(writing=False) as connection:
            export(connection, wanted(), wanted(), Path(folder))

    def _wanted(self, number: int, selection: Selection, singletons: bool) -> Entity | None:
        """It may have gone since the listing began, if the caller adds or removes meanwhile."""
        others = 0 if singletons else 1
        enough = self._query("SELECT 1 FROM mentions WHERE entity = ? LIMIT 1 OFFSET ?", [number, others]).fetchone()
        entity = self._plain(number) if enough else None
        return entity if entity and selection.keeps(entity) else None

    def _plain(self, number: int) -> Entity:
        name, entity_type = self._query("SELECT name, type FROM entities WHERE id = ?", [number]).fetchone()
        aliases = self._query("SELECT alias FROM aliases WHERE entity = ? ORDER BY rowid", [number])
        return Entity(number, name, entity_type, tuple(alias for (alias,) in aliases))

    def _whole(self, entity: Entity, within: str | None = None) -> MergedEntity:
        """`within` is a JSON list of documents' numbers."""

        def rows(query: str, column: str) -> list[tuple]:
            if within is None:
                return self._query(query.format(""), [entity.id]).fetchall()
            only_there = f"AND {column} IN (SELECT value FROM json_each(?))"
            return self._query(query.format(only_there), [entity.id, within]).fetchall()

        mentions = tuple(map(DocumentMention._make, rows(_MENTIONS, "document")))
        merges = tuple(Merge(row[:2], row[2:4], *row[4:]) for row in rows(_MERGES, "later"))
        return MergedEntity(entity.id, entity.name, entity.type, entity.aliases, mentions, merges)


def _key(document: DocumentId) -> str:
    if type(document) is not int and not (isinstance(document, str) and document):
        raise InputError(f"a document's id is a string or a whole number, not {document!r}")
    return storable(str(document))
