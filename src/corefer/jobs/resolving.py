"""The task of `corefer resolve`: a record's result, in the shape that the output's writer takes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from corefer.formats.base import Record, Takes
from corefer.formats.e2e import e2e_record, word_clusters
from corefer.formats.html import declaring_utf_8
from corefer.formats.records import given_words
from corefer.formats.spans import without_crossing
from corefer.formats.table import FORMATS
from corefer.jobs.added import with_added
from corefer.jobs.task import Answer, TextTask, chat_of
from corefer.result import Result
from corefer.result.selection import Selection
from corefer.rewriting.style import Style
from corefer.viewer.view import View

_JSON = ("jsonl", "json")
_FIXED_COLUMNS = ("csv", "tsv")  # a row cannot have a field that the first lacks


@dataclass(frozen=True)
class Resolving(TextTask):
    """Answers with {"fields": those to add to the record}, or with {"output": a string or a view}."""

    form: str = "jsonl"
    style: Style = field(default_factory=Style)
    entities: bool = False
    selection: Selection = field(default_factory=Selection)  # among the entities
    singletons: bool = False
    last_turn: bool = False  # of a conversation, as a field of its own
    prefix: str = ""  # of the fields that are added

    def answer(self, record: Record, result: Result, ordinal: int) -> Answer:
        match FORMATS[self.form].takes:
            case Takes.TEXTS:
                ending = "" if record.format == "text" else "\n"
                text = result.rewrite(**self.style._asdict()).text
                return {"output": (declaring_utf_8(text) if record.markup == "html" else text) + ending}
            case Takes.DOCUMENTS:
                return {"output": self._spelled(record, result, ordinal)}
            case Takes.VIEWS:
                return {"output": self._view(record, result)}
            case Takes.ROWS:
                return {"fields": self._fields(record, result)}

    def row(self, record: Record, answer: Answer) -> dict[str, Any]:
        """The record's fields and the answer's. An `InputError` if one of the user's own would be lost."""
        return with_added(record.fields, answer["fields"], self.prefix, keep_columns=self.form in _FIXED_COLUMNS)

    def columns(self, given: Sequence[str]) -> list[str]:
        """Those of a table of raw texts that had the `given` ones."""
        added = ["clusters", "resolved", *(["entities", "edits", "quotes"] if self.entities else [])]
        return list(dict.fromkeys([*(given or [self.column]), *(self.prefix + name for name in added)]))

    def _spelled(self, record: Record, result: Result, ordinal: int) -> str:
        spell = FORMATS[self.form].spell
        assert spell is not None
        document = result.to_document(singletons=self.singletons, split_antecedents=self.form == "conllu")
        return spell(replace(document, name=record.name, clusters=without_crossing(document.clusters)), ordinal)

    def _view(self, record: Record, result: Result) -> View:
        view = result.view(record.name, **self.style._asdict())
        if isinstance(key := record.get("id"), str | int) and key != record.name:
            view["record"] = {**view.get("record", {}), "id": key}
        return view

    def _fields(self, record: Record, result: Result) -> dict[str, Any]:
        in_words = given_words(record, self.column) is not None
        chat = None if in_words else chat_of(record, self.column)
        restated = e2e_record(record.document) if record.document is not None else {}
        if chat:
            restated = {record.key(self.column) or self.column: result.text}
        found = self._in_words(result) if in_words else self._in_characters(result)
        if self.entities:
            described = result.to_dict(self.singletons, **self.selection._asdict(), **self.style._asdict())
            offsets_need_text = ["text"] if in_words else []
            found |= {name: described[name] for name in (*offsets_need_text, "entities", "edits", "quotes")}
        if result.notice and self.form not in _FIXED_COLUMNS:
            found["notice"] = result.notice
        if self.last_turn and chat and chat[1]:
            found["last_turn"] = self._turn(result, *chat[1][-1])
        return restated | {self.prefix + name: value for name, value in found.items()}

    def _in_words(self, result: Result) -> dict[str, Any]:
        document = result.to_document(singletons=self.singletons, split_antecedents=False)
        return {"predicted_clusters": word_clusters(document)}

    def _in_characters(self, result: Result) -> dict[str, Any]:
        alone = [[cluster.main.span] for cluster in result.singletons] if self.singletons else []
        clusters = sorted(result.spans + alone, key=lambda spans: spans[0][0])
        found: dict[str, Any] = {
            "clusters": [[list(span) for span in cluster] for cluster in clusters],
            "resolved": result.rewrite(**self.style._asdict()).text,
        }
        if self.form in _JSON and result.split_antecedents:
            found["split_antecedents"] = [
                {"anaphor": list(split.anaphor.span), "antecedents": [list(m.span) for m in split.antecedents]}
                for split in result.split_antecedents
            ]
        return found

    def _turn(self, result: Result, start: int, end: int, speaker: str) -> dict[str, str]:
        rewritten = result.rewrite(**self.style._asdict())
        resolved = rewritten.text[rewritten.to_rewritten(start) :]
        return {"speaker": speaker, "text": result.text[start:end], "resolved": resolved}
