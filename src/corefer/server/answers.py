"""From a request's body to its answer's, by the tasks that the commands run. A worker calls these."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from pydantic import ValidationError

from corefer.chunking import Chunker
from corefer.documents import extracted
from corefer.errors import InputError
from corefer.formats.base import Record
from corefer.formats.documents import fields_of
from corefer.formats.fields import decoded
from corefer.formats.jsonl import TOO_DEEP, to_json
from corefer.jobs.chunking import Chunking
from corefer.jobs.resolving import Resolving
from corefer.jobs.standalone import Completing
from corefer.jobs.task import Answer, TextTask
from corefer.model import ModelSpec
from corefer.result.selection import Selection
from corefer.rewriting.style import Style
from corefer.server.pool import stop_if_abandoned
from corefer.server.schema import ChunkOptions, Options, Rewriting, StandaloneOptions


def resolved(body: bytes, options: Options, spec: ModelSpec) -> bytes:
    return _in_kind(body, lambda fields, _: _record(fields, options, spec))


def standalone(body: bytes, options: StandaloneOptions, spec: ModelSpec) -> bytes:
    task = Completing(spec, prefix=options.prefix)

    def row(fields: Any, number: int) -> dict[str, Any]:
        stop_if_abandoned()
        record = _as_record(fields)
        return task.rows(record, task.work(record, number))[0]

    return _in_kind(body, row)


def _in_kind(body: bytes, work: Callable[[Any, int], Any]) -> bytes:
    """One answer for one record, and a list for a list."""
    given = _parsed(body)
    return _encoded(list(_each(given, work)) if isinstance(given, list) else work(given, 1))


def chunked(body: bytes, options: ChunkOptions, spec: ModelSpec, kind: str | None = None) -> bytes:
    """`kind` is that of a file which is sent as it is, in place of JSON."""
    chunker = Chunker(**options.model_dump(exclude={"prefix"}))
    task = Chunking(spec, chunker=chunker, prefix=options.prefix)

    def rows(fields: Any, number: int) -> list[dict[str, Any]]:
        record = _as_record(fields)
        if record.get("id") is None and record.get("doc_key") is None:
            record = _as_record(fields | {record.key("id") or "id": number})
        return task.rows(record, _answer(task, record))

    given = fields_of(extracted(body, kind, "the body")) if kind else _parsed(body)
    return _encoded(list(chain.from_iterable(_each(given, rows))) if isinstance(given, list) else rows(given, 1))


def _each(records: list[Any], work: Callable[[Any, int], Any]) -> Iterator[Any]:
    for number, fields in enumerate(records, 1):
        try:
            yield work(fields, number)
        except InputError as error:
            raise InputError(f"record {number}: {error}") from None


def viewed(body: bytes, options: Options, spec: ModelSpec) -> bytes:
    record = _as_record(_parsed(body))
    return _encoded(_answer(_task(record, options, spec, form="html"), record)["output"] | {"title": ""})


def causes(errors: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's errors, as one line."""
    return "; ".join(f"{'.'.join(map(str, error['loc']))}: {error['msg']}" for error in errors)


def _record(fields: Any, options: Options, spec: ModelSpec) -> dict[str, Any]:
    record = _as_record(fields)
    task = _task(record, options, spec, form="jsonl")
    return task.row(record, _answer(task, record))


def _as_record(fields: Any) -> Record:
    if not isinstance(fields, dict):
        raise InputError('a record must be a JSON object, such as {"text": "..."}')
    return Record("request", 1, "jsonl", fields)


def _task(record: Record, options: Options, spec: ModelSpec, form: str) -> Resolving:
    return Resolving(
        spec,
        form=form,
        style=_style(decoded(record.fields.get("rewrite")), options),
        entities=options.entities or options.named or bool(options.type),
        selection=Selection.of(options.named, options.type),
        singletons=options.singletons,
        last_turn=True,
        prefix=options.prefix,
    )


def _answer(task: TextTask, record: Record) -> Answer:
    stop_if_abandoned()
    result = task.result(record, progress=lambda _: stop_if_abandoned())
    stop_if_abandoned()
    return task.answer(record, result, ordinal=1)


def _style(own: object, options: Options) -> Style:
    if not isinstance(own, dict | None):
        raise InputError(f"rewrite must be an object with keys among: {', '.join(Rewriting.model_fields)}")
    try:
        chosen = Rewriting.model_validate(own or {}).model_dump(exclude_unset=True)
    except ValidationError as error:
        raise InputError(f"rewrite: {causes(error.errors())}") from None
    return Style(**options.model_dump(include=set(Rewriting.model_fields)) | chosen)


def _parsed(body: bytes) -> Any:
    try:
        return json.loads(body)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"the body is not UTF-8 at byte {error.start}") from None
    except (RecursionError, ValueError):
        raise InputError(TOO_DEEP) from None


def _encoded(value: Any) -> bytes:
    """A lone surrogate is written as its escape, which JSON reads back."""
    return to_json(value).encode("utf-8", "backslashreplace")
