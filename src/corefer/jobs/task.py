"""The work on one record: from the record to its result, and from that to an answer."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from corefer.analysis.base import Progress
from corefer.core.checks import Turn, joined_turns
from corefer.errors import InputError
from corefer.formats.base import Record
from corefer.formats.records import given_words, text_of
from corefer.linking.constraints import Constraints
from corefer.model import ModelSpec
from corefer.resolver import shared_resolver
from corefer.result import Result

Answer = dict[str, Any]  # always valid JSON; {"fault": message} for a bad record
_TABLES = ("csv", "parquet")
_CONSTRAINT_KEYS = [field.name for field in fields(Constraints)]


def _structure(record: Record, name: str) -> Any:
    """A field that holds a list or an object. In a table, text under that name is the user's own column."""
    value = record.fields.get(name)
    return None if record.format in _TABLES and isinstance(value, str) else value


def _constraints_in_cell(cell: object) -> dict[str, Any]:
    try:
        value = json.loads(cell) if isinstance(cell, str) else None
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) and value.keys() & _CONSTRAINT_KEYS else {}


def constraints_of(record: Record, aliases: Sequence[Sequence[str]] = ()) -> Constraints:
    given = _structure(record, "constraints")
    if given is None:
        given = _constraints_in_cell(record.fields.get("constraints"))
    try:
        # Parquet gives every row all the keys of a column, with null for those that it lacks.
        constraints = Constraints(**{key: value for key, value in (given or {}).items() if value is not None})
        return replace(constraints, aliases=[*constraints.aliases, *aliases])
    except (TypeError, AttributeError):
        raise InputError(f"constraints must be an object with keys among: {', '.join(_CONSTRAINT_KEYS)}") from None


def chat_of(record: Record, column: str) -> tuple[str, list[Turn]] | None:
    """The text and the turns of a record that holds a conversation."""
    turns = record.fields.get("turns") or record.fields.get("messages", record.fields.get("turns"))
    return joined_turns(turns) if isinstance(turns, list) and record.fields.get(column) is None else None


@dataclass(frozen=True)
class Task(ABC):
    """It is pickled for other processes, each of which loads the model once."""

    spec: ModelSpec
    column: str = "text"
    aliases: Sequence[Sequence[str]] = ()

    def __call__(self, record: Record, ordinal: int, progress: Progress | None = None) -> Answer:
        try:
            return self.answer(record, self.result(record, progress), ordinal)
        except InputError as error:
            return {"fault": str(record.error(error))}

    @abstractmethod
    def answer(self, record: Record, result: Result, ordinal: int) -> Answer:
        """`ordinal` is the record's place in the job, from 1."""

    def result(self, record: Record, progress: Progress | None = None) -> Result:
        return result_of(record, self.spec, column=self.column, aliases=self.aliases, progress=progress)

    def batch(self, records: Sequence[tuple[int, Record]]) -> list[Answer]:
        return [self(record, ordinal) for ordinal, record in records]

    def options(self) -> dict[str, Any]:
        """All that decides an answer besides the record, as plain JSON."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return values | {"task": type(self).__name__, "spec": self.spec.fingerprint()}


def result_of(
    record: Record,
    spec: ModelSpec,
    *,
    column: str = "text",
    aliases: Sequence[Sequence[str]] = (),
    progress: Progress | None = None,
) -> Result:
    document = given_words(record, column)
    constraints = constraints_of(record, aliases)
    resolver = shared_resolver(spec)
    if document is not None:
        return resolver.run(document, constraints=constraints, progress=progress)
    text, speakers = chat_of(record, column) or (text_of(record, column), _structure(record, "speakers"))
    return resolver.run(text, speakers=speakers, constraints=constraints, progress=progress)


def request_of(record: Record, recipe: tuple[Any, ...]) -> Any:  # OLD FORM
    from types import SimpleNamespace

    result = result_of(record, recipe[0])
    return SimpleNamespace(linked=result.linked, resolver=result.model)
