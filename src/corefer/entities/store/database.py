"""The store's file: opening it, and transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corefer.errors import InputError

FORMAT = 1  # SQLite's user_version
_APPLICATION = int.from_bytes(b"crfr")
_PATIENCE = 30.0  # seconds that a writer waits for another


class Database:
    def __init__(self, path: Path, create: bool) -> None:
        self.path = path
        if not create and not path.is_file():
            raise InputError(f"{path}: no such store")
        with self.explained():
            self.connection = sqlite3.connect(path, timeout=_PATIENCE, isolation_level=None)
        try:
            self._prepare(create)
        except BaseException:
            self.connection.close()
            raise

    def _prepare(self, create: bool) -> None:
        with self.explained():
            if create and self._is_empty():
                self._create()
            if self._pragma("application_id") != _APPLICATION:
                raise InputError(f"{self.path} is no entity store: it is empty, or another program's database")
            if (version := self._pragma("user_version")) != FORMAT:
                raise InputError(
                    f"{self.path}: format {version} is unknown to this release, which reads {FORMAT}; upgrade corefer"
                )
            self._pragma("synchronous = FULL")  # else a power cut could give an id a second time
            self._pragma("secure_delete = ON")

    def _create(self) -> None:
        self._pragma("journal_mode = WAL")
        with self.transaction():
            if self._is_empty():  # unless another writer came first
                for statement in Path(__file__).with_name("schema.sql").read_text(encoding="utf-8").split(";\n"):
                    self.connection.execute(statement)
                self._pragma(f"application_id = {_APPLICATION}")
                self._pragma(f"user_version = {FORMAT}")

    def _is_empty(self) -> bool:
        return self.connection.execute("SELECT 1 FROM sqlite_master").fetchone() is None

    def _pragma(self, text: str) -> object:
        return next(iter(self.connection.execute(f"PRAGMA {text}").fetchone() or ()), None)

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
                raise InputError(f"{self.path}: another writer has held it for {_PATIENCE:.0f} s; try again") from error
            raise InputError(f"{self.path}: the store cannot be used: {error}") from error

    @contextmanager
    def transaction(self, *, writing: bool = True) -> Iterator[sqlite3.Connection]:
        """A writer takes the lock at once, since what it reads decides what it writes."""
        with self.explained():
            self.connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            with self.connection:
                yield self.connection
