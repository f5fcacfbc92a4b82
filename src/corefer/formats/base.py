"""What a format is, what its reader gives, and what its writer takes."""

import base64
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import IO, Any, NamedTuple

from corefer.core.document import Document
from corefer.errors import InputError
from corefer.formats.files import Input


def as_string(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


@dataclass(frozen=True)
class Record:
    """A text, a JSON object, a table's row or a corpus's document. One that cannot be read has a `fault`."""

    source: str
    line: int
    format: str
    fields: dict[str, Any] = field(default_factory=dict)
    document: Document | None = None
    fault: str = ""
    markup: str | None = None  # of the text, where the file tells it
    origin: Any = field(default=None, compare=False)  # what the format's own writer needs to keep the rest as it was

    @property
    def in_table(self) -> bool:
        return self.format in ("csv", "parquet")

    def key(self, name: str) -> str | None:
        """How the record spells a field's name: letter case and the spaces around it do not count."""
        alike = (key for key in self.fields if key.strip().casefold() == name.casefold())
        return name if name in self.fields else next(alike, None)

    def get(self, name: str) -> Any:
        key = self.key(name)
        return None if key is None else self.fields[key]

    @property
    def name(self) -> str:
        if self.document is not None:
            return self.document.name
        given = (name for name in map(self.get, ("doc_key", "id")) if name not in (None, ""))
        return as_string(next(given, f"{Path(self.source).name}:{self.line}"))

    def error(self, cause: object) -> InputError:
        if str(cause).startswith((f"{self.source}, ", f"{self.source}: ")):
            return InputError(str(cause))
        return InputError(f"{self.source}, {'row' if self.format == 'parquet' else 'line'} {self.line}: {cause}")


def parsed_record(file: Input, form: str, lines: list[str], first_line: int, parse: Callable[[], Document]) -> Record:
    """A corpus's document. A bad one keeps its lines, so that it can be set aside."""
    try:
        file.check(lines, first_line)
        return Record(file.label, first_line, form, document=parse())
    except InputError as error:
        return Record(file.label, first_line, form, {"raw": "\n".join(lines)}, fault=str(error))


class Row(NamedTuple):
    """Fields to write, and the record that they answer, if there is one."""

    fields: dict[str, Any]
    record: Record | None = None

    def error(self, cause: object) -> InputError:
        return self.record.error(cause) if self.record else InputError(str(cause))


def stop(row: Row, cause: str) -> None:
    raise row.error(cause)


class Output(NamedTuple):
    """Where a writer writes. It hands `refuse` each row that the format cannot hold, and goes on if that returns."""

    stream: IO[bytes]
    refuse: Callable[[Row, str], None] = stop
    columns: Callable[[], Sequence[str]] = tuple  # of a table that turns out to have no row
    schema: Callable[[], Any] = lambda: None  # Arrow's, of the input that those columns come from


class Takes(Enum):
    """The items that a writer is given."""

    TEXTS = auto()  # strings
    DOCUMENTS = auto()  # strings, each a document as the format's `spell` gave it
    ROWS = auto()  # `Row`s
    VIEWS = auto()  # the viewer's views


def _unwritable(items: Iterable[Any], output: Output) -> None:
    raise InputError("this format is read, and cannot be written")


@dataclass(frozen=True, kw_only=True)
class Format:
    name: str
    takes: Takes = Takes.TEXTS
    write: Callable[[Iterable[Any], Output], None] = _unwritable
    read: Callable[[Input], Iterator[Record]] | None = None
    spell: Callable[[Document, int], str] | None = None  # a document, given its place in the file, from 1
    aliases: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()  # the first is given to new files
    opening: re.Pattern[str] | None = None  # matches a file's first line
    in_folders: bool = True  # a folder stands for these files without `--from`
    binary: bool = False
