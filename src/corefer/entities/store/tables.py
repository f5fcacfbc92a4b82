"""The store's rows, read and changed within one transaction."""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from sqlite3 import Connection
from typing import Any

from corefer.entities import blocking
from corefer.entities.decoding import MOST_NAMINGS, Group, checksums
from corefer.entities.digest import Context, Digest, LocalEntity, language_of
from corefer.entities.entity import summed_up
from corefer.entities.grounds import Naming
from corefer.languages.language import Language, language_for
from corefer.names.variants import folded

_APART = """
    SELECT 1 FROM parts AS few CROSS JOIN parts AS many ON many.entity = ? AND many.document = few.document
    WHERE few.entity = ? AND many.cluster != few.cluster LIMIT 1"""
_COUNT_FORM = """
    INSERT INTO forms VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET documents = documents + excluded.documents"""


def storable(text: str) -> str:
    """SQLite takes no lone surrogate."""
    return text.encode("utf-8", "backslashreplace").decode()


def lookup_key(name: str) -> str:
    """The same for *the United States* and *United States*."""
    first, _, rest = name.strip().partition(" ")
    return folded(rest if rest and first.casefold() in language_for("en").words.definite else name)


def as_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


@lru_cache(maxsize=20_000)
def _read_form(form: str, own: Language | None) -> LocalEntity:
    code, values = json.loads(form)
    return LocalEntity.from_json(values, language_of(code, own))


def _form(entity: LocalEntity, language: str) -> str:
    bare = entity._replace(nouns=(), mentions=(), linked_to=None, confidence=1.0)
    return as_json([language, bare.to_json()])


class Tables:
    """It serves as a `blocking.Shelf`."""

    def __init__(self, connection: Connection, language: Language | None = None) -> None:
        self._run, self._run_many, self._language = connection.execute, connection.executemany, language
        self._digests: dict[int, dict[str, Any]] = {}
        self._entities: dict[blocking.Place, LocalEntity] = {}
        self._changed: set[int] = set()

    def latest(self, key: str, count: int) -> Sequence[blocking.Place]:
        query = "SELECT document, place FROM keys WHERE key = ? ORDER BY document DESC, place DESC LIMIT ?"
        return self._run(query, (storable(key), count)).fetchall()

    def entity(self, place: blocking.Place) -> LocalEntity:
        if place not in self._entities:
            document, at = place
            digest = self._digest(document)
            language = language_of(digest["language"], self._language)
            self._entities[place] = LocalEntity.from_json(digest["entities"][at], language)
        return self._entities[place]

    def context(self, document: int) -> Context:
        return self._digest(document)["context"]

    def places_by_word(self, document: int) -> dict[str, list[int]]:
        return json.loads(self._run("SELECT words FROM documents WHERE number = ?", (document,)).fetchone()[0])

    def _digest(self, document: int) -> dict[str, Any]:
        """As plain values, since few of its entities are ever wanted."""
        if document not in self._digests:
            (text,) = self._run("SELECT digest FROM documents WHERE number = ?", (document,)).fetchone()
            self._digests[document] = json.loads(text)
        return self._digests[document]

    def document(self, name: str) -> tuple[int, str] | None:
        """Its number, and its digest as JSON."""
        return self._run("SELECT number, digest FROM documents WHERE id = ?", (name,)).fetchone()

    def id_at(self, place: blocking.Place) -> int:
        return self._run("SELECT entity FROM parts WHERE document = ? AND place = ?", place).fetchone()[0]

    def _forms(self, entity: int) -> list[tuple[LocalEntity, int]]:
        rows = self._run("SELECT form, documents FROM forms WHERE entity = ? ORDER BY rowid", (entity,))
        return [(_read_form(form, self._language), documents) for form, documents in rows]

    def size(self, entity: int) -> int:
        return self._run("SELECT coalesce(sum(documents), 0) FROM forms WHERE entity = ?", (entity,)).fetchone()[0]

    def group(self, entity: int) -> Group:
        query = "SELECT form FROM forms WHERE entity = ? ORDER BY documents DESC LIMIT ?"
        forms = (_read_form(form, self._language) for (form,) in self._run(query, (entity, MOST_NAMINGS)))
        namings = dict.fromkeys(Naming.of(form) for form in forms if form.names)
        return Group(list(namings), size=self.size(entity), stored=(entity,), only_words=self._only_words(entity))

    def _only_words(self, entity: int) -> frozenset[int]:
        """Empty while the entity has every word that it ever had."""
        lost = {checksum for (checksum,) in self._run("SELECT checksum FROM lost_words WHERE entity = ?", (entity,))}
        present = self._words(entity) if lost else frozenset()
        return frozenset() if lost <= present else present | lost

    def _words(self, entity: int) -> frozenset[int]:
        return checksums(Naming.of(form) for form, _ in self._forms(entity))

    def apart(self, a: int, b: int) -> bool:
        """Whether some document has the two as different entities."""
        return self._run(_APART, sorted((a, b), key=self.size, reverse=True)).fetchone() is not None

    def new_document(self, name: str, digest: Digest) -> int:
        row = name, as_json(digest.to_json()), as_json(blocking.places_by_word(digest))
        return self._run("INSERT INTO documents VALUES (NULL, ?, ?, ?) RETURNING number", row).fetchone()[0]

    def new_entity(self) -> int:
        return self._run("INSERT INTO entities DEFAULT VALUES RETURNING id").fetchone()[0]

    def add_part(self, document: int, digest: Digest, place: int, entity: int) -> None:
        part = digest.entities[place]
        form = _form(part, digest.language)
        self._run("INSERT INTO parts VALUES (?, ?, ?, ?, ?)", (document, place, digest.cluster_of(place), entity, form))
        self._run(_COUNT_FORM, (entity, form, 1))
        rows = ((document, entity, start, end, storable(text)) for start, end, text in part.mentions)
        self._run_many("INSERT INTO mentions VALUES (?, ?, ?, ?, ?)", rows)
        self._changed.add(entity)

    def add_keys(self, document: int, keys: Iterable[tuple[str, int]]) -> None:
        self._run_many("INSERT OR IGNORE INTO keys VALUES (?, ?, ?)", ((storable(k), document, p) for k, p in keys))

    def add_merge(
        self, entity: int, documents: tuple[int, int], names: tuple[str, str], reason: str, confidence: float = 1.0
    ) -> None:
        row = (entity, *documents, *map(storable, names), reason, confidence)
        self._run("INSERT INTO merges VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def merge(self, kept: int, merged: int) -> None:
        for table in ("parts", "mentions", "merges"):
            self._run(f"UPDATE {table} SET entity = ? WHERE entity = ?", (kept, merged))
        forms = self._run("SELECT ?, form, documents FROM forms WHERE entity = ? ORDER BY rowid", (kept, merged))
        self._run_many(_COUNT_FORM, forms.fetchall())
        self._run("UPDATE OR IGNORE lost_words SET entity = ? WHERE entity = ?", (kept, merged))
        for table in ("forms", "aliases", "lost_words"):
            self._run(f"DELETE FROM {table} WHERE entity = ?", (merged,))
        self._run("UPDATE entities SET merged_into = ? WHERE merged_into = ?", (kept, merged))
        self._run("UPDATE entities SET name = NULL, type = NULL, merged_into = ? WHERE id = ?", (kept, merged))
        self._changed.discard(merged)
        self._changed.add(kept)

    def remove_document(self, document: int) -> list[tuple[int, LocalEntity]]:
        """Gives the entities that are left with nothing, each with what the document had of it, if that was all."""
        parts = self._run("SELECT entity, form FROM parts WHERE document = ? ORDER BY place", (document,)).fetchall()
        self._run_many("UPDATE forms SET documents = documents - 1 WHERE entity = ? AND form = ?", parts)
        self._run_many("DELETE FROM forms WHERE entity = ? AND form = ? AND documents = 0", parts)
        for table in ("parts", "mentions", "keys"):
            self._run(f"DELETE FROM {table} WHERE document = ?", (document,))
        self._run("DELETE FROM merges WHERE earlier = ? OR later = ?", (document, document))
        self._run("DELETE FROM documents WHERE number = ?", (document,))
        self._changed.update(entity for entity, _ in parts)
        emptied = []
        for entity, form in parts:
            former = _read_form(form, self._language)
            if self.size(entity):
                lost = checksums([Naming.of(former)]) - self._words(entity)
                self._run_many("INSERT OR IGNORE INTO lost_words VALUES (?, ?)", ((entity, word) for word in lost))
            elif self._only_words(entity) <= checksums([Naming.of(former)]):
                emptied.append((entity, former))
        return emptied

    def sum_up(self) -> None:
        """Bring the name, type and aliases of each changed entity up to date. One that nothing mentions goes."""
        for entity in self._changed:
            if not (forms := self._forms(entity)):
                for table in ("aliases", "lost_words"):
                    self._run(f"DELETE FROM {table} WHERE entity = ?", (entity,))
                self._run("DELETE FROM entities WHERE id = ? OR merged_into = ?", (entity, entity))
                continue
            name, entity_type, aliases = summed_up(forms)
            self._run("UPDATE entities SET name = ?, type = ? WHERE id = ?", (storable(name), entity_type, entity))
            wanted = list(map(storable, aliases))
            had = {alias for (alias,) in self._run("SELECT alias FROM aliases WHERE entity = ?", (entity,))}
            self._run_many("DELETE FROM aliases WHERE entity = ? AND alias = ?", ((entity, a) for a in had - {*wanted}))
            added = ((entity, alias, lookup_key(alias)) for alias in wanted if alias not in had)
            self._run_many("INSERT OR IGNORE INTO aliases VALUES (?, ?, ?)", added)
        self._changed.clear()
