"""The files and folders that a user named, as records."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from corefer.cli.terminal import warn_all
from corefer.formats.base import Record
from corefer.formats.files import Input
from corefer.formats.records import expand, records_of
from corefer.formats.table import INPUT_FORMATS, WHOLE_FILES, format_name, format_of


class Inputs:
    """They can be read once. `count` is their number, where that is known beforehand."""

    def __init__(
        self, names: Sequence[str], from_format: str | None = None, *, column: str = "text", encoding: str | None = None
    ) -> None:
        self.form = form = format_name(from_format, INPUT_FORMATS) if from_format else None
        skipped: list[str] = []
        self.paths = expand(names, skipped, form)
        warn_all([f"{path} is not read: {self._why_skipped(path)}" for path in skipped])
        one_text_each = all((form or format_of(path)) in WHOLE_FILES for path in self.paths)
        self.count = len(self.paths) if one_text_each else None
        self.columns: list[str] = []  # of the first table, once it has been read
        self.schema: Any = None  # Arrow's, if that table is a Parquet file
        self._unread = self._read(column, encoding)
        self._first: list[Record] = []

    def _read(self, column: str, encoding: str | None) -> Iterator[Record]:
        for path in self.paths:
            file = Input(path, encoding=encoding, column=column)
            yield from records_of(file, self.form)
            if not self.columns:
                self.columns, self.schema = file.columns, file.schema

    @staticmethod
    def _why_skipped(path: str) -> str:
        return "name it to have it read" if format_of(path) else "its ending names no format"

    def first_format(self) -> str | None:
        self._first = self._first or list(islice(self._unread, 1))
        return self._first[0].format if self._first else None

    def __iter__(self) -> Iterator[Record]:
        return chain(self._first, self._unread)
