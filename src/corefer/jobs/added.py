"""Adding an answer's fields to a record. They may replace those of an earlier answer, and never the user's own."""

from collections.abc import Callable, Mapping
from typing import Any

from corefer.errors import InputError
from corefer.formats.fields import decoded, is_blank
from corefer.viewer.saved import REVIEW


def _are_clusters(value: Any) -> bool:
    def is_span(span: Any) -> bool:
        return isinstance(span, list) and len(span) == 2 and all(type(edge) is int for edge in span)

    return isinstance(value, list) and all(isinstance(spans, list) and all(map(is_span, spans)) for spans in value)


def _has(value: Any, *keys: str) -> bool:
    return isinstance(value, dict) and value.keys() >= set(keys)


def _list_with(*keys: str) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and all(_has(item, *keys) for item in value)


_SHAPES: dict[str, Callable[[Any], bool]] = {
    "clusters": _are_clusters,
    "predicted_clusters": _are_clusters,
    "split_antecedents": _list_with("anaphor", "antecedents"),
    "entities": _list_with("id", "name", "aliases", "mentions"),
    "edits": _list_with("start", "end", "confidence", "source"),
    "quotes": _list_with("start", "end", "speaker", "confidence"),
    "last_turn": lambda value: _has(value, "speaker", "text", "resolved"),
    "notice": lambda value: isinstance(value, str) and "left unchanged" in value,
    REVIEW: lambda value: _has(value, "version", "entities"),  # what the viewer says of the clusters beside it
}


def earlier_answer(fields: Mapping[str, Any], prefix: str) -> set[str]:
    """The fields that are as corefer writes them. Any string fits `resolved`, so it needs `clusters` beside it."""
    names = {name for name, fits in _SHAPES.items() if fits(decoded(fields.get(prefix + name)))}
    if not names & {"clusters", "predicted_clusters"}:
        return set()
    if "clusters" in names and isinstance(fields.get(prefix + "resolved"), str):
        names.add("resolved")
    return {prefix + name for name in names}


def with_added(
    fields: Mapping[str, Any], added: Mapping[str, Any], prefix: str, *, keep_columns: bool = False
) -> dict[str, Any]:
    """What is left of an earlier answer would contradict the new one, so it goes, or with `keep_columns` is emptied."""
    earlier = earlier_answer(fields, prefix)
    for name, value in added.items():
        own = fields.get(name)
        if not (name in earlier or is_blank(own) or own == value):
            remedy = "give --prefix coref_ (to the server, ?prefix=coref_)" if not prefix else "give another --prefix"
            raise InputError(f"the record's own {name!r} would be lost; to keep it, {remedy}")
    answer_in_words = prefix + "predicted_clusters" in added
    key = {prefix + name for name in ("clusters", "resolved", "split_antecedents", REVIEW) if answer_in_words}
    stale = {name for name in earlier - key - added.keys() - {prefix + "predicted_clusters"} if decoded(fields[name])}
    if prefix + "entities" in stale:
        stale |= earlier & {prefix + "quotes"}  # which most texts have none of
    if keep_columns:
        return {**fields, **dict.fromkeys(stale), **added}
    return {name: value for name, value in fields.items() if name not in stale} | dict(added)
