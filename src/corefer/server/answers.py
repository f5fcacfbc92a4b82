"""From a request's body to its answer's, by the task that `corefer resolve` runs. A worker calls these."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import ValidationError

from corefer.errors import InputError
from corefer.formats.base import Record
from corefer.formats.fields import decoded
from corefer.formats.jsonl import TOO_DEEP, to_json
from corefer.jobs.resolving import Resolving
from corefer.jobs.task import Answer
from corefer.model import ModelSpec
from corefer.rewriting.style import Style
from corefer.server.pool import stop_if_abandoned
from corefer.server.schema import Options, Rewriting


def resolved(body: bytes, options: Options, spec: ModelSpec) -> bytes:
    given = _parsed(body)
    if not isinstance(given, list):
        return _encoded(_record(given, options, spec))
    records = []
    for number, fields in enumerate(given, 1):
        try:
            records.append(_record(fields, options, spec))
        except InputError as error:
            raise InputError(f"record {number}: {error}") from None
    return _encoded(records)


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
        entities=options.entities,
        singletons=options.singletons,
        last_turn=True,
        prefix=options.prefix,
    )


def _answer(task: Resolving, record: Record) -> Answer:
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
