"""`[start, end, label]` mixes numbers with a string, which no Parquet list can. There it is a struct of the three."""

from collections.abc import Callable
from typing import Any

Keys = tuple[str, str, str]
_TURN, _ENTITY = ("start", "end", "name"), ("start", "end", "type")


def _each(name: str, value: Any, change: Callable[[Any, Keys], Any]) -> Any:
    def changed(spans: Any, keys: Keys) -> Any:
        return [change(span, keys) for span in spans] if isinstance(spans, list) else spans

    field = name.strip().casefold()
    if field == "speakers":
        return changed(value, _TURN)
    if field == "constraints" and isinstance(value, dict) and "entities" in value:
        return value | {"entities": changed(value["entities"], _ENTITY)}
    return value


def _struct(span: Any, keys: Keys) -> Any:
    labelled = isinstance(span, list) and [type(part) for part in span] == [int, int, str]
    return dict(zip(keys, span, strict=True)) if labelled else span


def _list(span: Any, keys: Keys) -> Any:
    return [span[key] for key in keys] if isinstance(span, dict) and span.keys() == set(keys) else span


def as_structs(name: str, value: Any) -> Any:
    """The value of the field `name`, as Parquet holds it."""
    return _each(name, value, _struct)


def as_lists(name: str, value: Any) -> Any:
    """The value of the column `name`, as a record holds it."""
    return _each(name, value, _list)
