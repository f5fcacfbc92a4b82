"""The work on one record."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from corefer.analysis.base import Progress
from corefer.core.checks import joined_turns
from corefer.core.document import Document, Marked
from corefer.describe import describe
from corefer.errors import InputError
from corefer.formats import writers
from corefer.formats.records import Record, given_words, text_of
from corefer.linking.constraints import Constraints
from corefer.resolver import Request, shared_resolver
from corefer.rewriting.rewrite import Style

OUTPUT_FORMATS = ("pretty", "text", "jsonl", "conllu", "conll2012", "html", "csv", "parquet")
TABLE_FORMATS = ("jsonl", "csv", "parquet")
# {"output": text, or a view}, {"fields": those to add} or {"fault": message}; always valid JSON
Answer = dict[str, Any]


def request_of(
    record: Record, recipe: tuple[Any, ...], column: str = "text", aliases: Sequence[Sequence[str]] = ()
) -> Request:
    given = record.fields.get("constraints") or {}
    try:
        constraints = Constraints(**given)
        constraints = replace(constraints, aliases=[*constraints.aliases, *aliases])
    except TypeError:
        raise InputError(
            "constraints must be an object with aliases, must_link, cannot_link, mentions or detect"
        ) from None
    if (document := given_words(record, column)) is not None:
        return Request(recipe, document, None, constraints)
    turns = record.fields.get("turns", record.fields.get("messages"))
    if column not in record.fields and isinstance(turns, list):
        return Request(recipe, *joined_turns(turns), constraints)
    # In a table, a column that happens to be called "speakers" holds no spans.
    return Request(
        recipe, text_of(record, column), None if record.format == "csv" else record.fields.get("speakers"), constraints
    )


@dataclass(frozen=True)
class Task:
    recipe: tuple[Any, ...]  # of the resolver, which each process loads once
    form: str
    column: str = "text"
    style: Style = field(default_factory=Style)
    aliases: Sequence[Sequence[str]] = ()

    def __call__(self, record: Record, ordinal: int, progress: Progress | None = None) -> Answer:
        try:
            return self._answer(record, ordinal, progress)
        except InputError as error:
            return {"fault": str(record.error(error))}

    def batch(self, records: Sequence[tuple[int, Record]]) -> list[Answer]:
        return [self(record, ordinal) for ordinal, record in records]

    def _answer(self, record: Record, ordinal: int, progress: Progress | None) -> Answer:
        request = request_of(record, self.recipe, self.column, self.aliases)
        linked = shared_resolver(*self.recipe).link(request, progress)
        m, source = linked.mentions, request.source
        if self.form in ("conllu", "conll2012") or (self.form in TABLE_FORMATS and isinstance(source, Document)):
            document = source if isinstance(source, Document) else replace(m.document, name=record.name)
            clusters = [
                [Marked(int(m.start[k]), int(m.end[k]), int(m.root[k])) for k in c] for c in linked.partition.clusters()
            ]
            predicted = document.with_clusters(
                writers.without_crossing(clusters) if self.form not in TABLE_FORMATS else clusters
            )
            if self.form in TABLE_FORMATS:
                own = writers.e2e_record(document) if record.document is not None else {}
                return {"fields": own | {"predicted_clusters": writers.word_clusters(predicted)}}
            return {
                "output": (writers.to_conllu if self.form == "conllu" else writers.to_conll2012)(predicted, ordinal)
            }
        result = describe(linked, request)
        if self.form in ("pretty", "html"):
            from corefer.viewer.page import result_view

            return {"output": result_view(result, record.name)}
        rewritten = result.rewrite(**self.style._asdict()).text
        if self.form == "text":
            return {"output": rewritten if record.format == "text" else rewritten + "\n"}
        fields = {"clusters": [[list(span) for span in cluster] for cluster in result.spans], "resolved": rewritten}
        if not any(key.strip().casefold() == self.column.casefold() for key in record.fields):
            fields = {self.column: result.text} | fields
        if self.form == "jsonl" and result.split_antecedents:
            splits = [
                {"anaphor": s.anaphor.span, "antecedents": [a.span for a in s.antecedents]}
                for s in result.split_antecedents
            ]
            return {"fields": fields | {"split_antecedents": splits}}
        return {"fields": fields}
