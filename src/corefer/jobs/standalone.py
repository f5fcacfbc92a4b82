"""The task of `corefer standalone`: a chat's last question, standing alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from corefer.analysis.base import Progress
from corefer.errors import InputError
from corefer.formats.base import Record
from corefer.formats.fields import decoded, is_blank
from corefer.formats.records import field_of
from corefer.jobs.added import with_added
from corefer.jobs.task import Answer, Task
from corefer.resolver import shared_resolver
from corefer.standalone.values import Addition, Standalone

_ADDED = tuple(field.name for field in fields(Standalone))
_OF_AN_ADDITION = {field.name for field in fields(Addition)}


@dataclass(frozen=True)
class Completing(Task):
    """Answers with {"fields": those to add to the record}."""

    column: str = "messages"
    prefix: str = ""  # of the fields that are added

    def work(self, record: Record, ordinal: int, progress: Progress | None = None) -> Answer:
        found = shared_resolver(self.spec).standalone(self._messages(record))
        return {"fields": {self.prefix + name: value for name, value in found.to_dict().items()}}

    def rows(self, record: Record, answer: Answer) -> list[dict[str, Any]]:
        """The record with the answer in place of an earlier one. An `InputError` if a user's field would be lost."""
        earlier = dict.fromkeys(answer["fields"]) if self._has_answer(record.fields) else {}
        return [with_added(record.fields | earlier, answer["fields"], self.prefix)]

    def columns(self, given: Sequence[str]) -> list[str]:
        return list(dict.fromkeys([*(given or [self.column]), *(self.prefix + name for name in _ADDED)]))

    def _messages(self, record: Record) -> list[Any]:
        if record.fault:
            raise InputError(record.fault)
        name = self.column
        if name == "messages" and is_blank(record.get(name)) and record.key("turns"):
            name = "turns"
        if record.key(name) is None and record.key("role"):
            raise InputError(f'this is one message, and a record is a whole chat: {{"{name}": [...]}}')
        if not isinstance(messages := decoded(field_of(record, name)), list):
            raise InputError(f"{name} must be a list of messages in valid JSON, not {str(messages)[:60]!r}")
        return messages

    def _has_answer(self, own: Mapping[str, Any]) -> bool:
        """All four fields are there, and those that have a shape have corefer's."""
        resolved, query, added, unresolved = (own.get(self.prefix + name) for name in _ADDED)
        added = decoded(added)
        are_texts = isinstance(resolved, str) and isinstance(query, str)
        is_flag = str(unresolved).lower() in ("true", "false")
        return are_texts and is_flag and isinstance(added, list) and all(map(_is_addition, added))


def _is_addition(value: object) -> bool:
    return isinstance(value, dict) and value.keys() == _OF_AN_ADDITION
