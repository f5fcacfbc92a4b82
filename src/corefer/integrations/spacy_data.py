"""What the spaCy component keeps in a Doc.

spaCy moves an entry of `user_data` along with the text if its key is that of a span's extension. So each mention and
each edit has such an entry, and nothing in its value is an offset.
"""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from corefer import migrations
from corefer.result import Result
from corefer.rewriting.edits import Replacement, Rewrite, apply

if TYPE_CHECKING:
    from spacy.tokens import Doc

AS_OFFSETS, AS_SPANS = "", "neuralcoref"  # what `coref_clusters` holds; stored Docs know these values
_EXTENSION = "._."
_PREFIX = "corefer"
_STYLE, _MENTION, _EDIT = (f"{_PREFIX} {kind} " for kind in ("style", "mention", "edit"))
_GLOSSED = 2  # characters before a gloss that show where it belongs
_read: "WeakKeyDictionary[Doc, tuple[int, dict[str, Any]]]" = WeakKeyDictionary()


def store(doc: "Doc", result: Result, rewrite: Rewrite, style: str, left_out: Collection[str]) -> None:
    data: dict[Any, Any] = doc.user_data
    text = result.text
    for key in [key for key in data if key == _PREFIX or _name(key).startswith((_STYLE, _MENTION, _EDIT))]:
        del data[key]
    _read.pop(doc, None)
    data[_EXTENSION, _STYLE, 0, 0] = style
    for cluster in result.clusters:
        first = cluster.mentions[0]
        for mention in (mention for mention in cluster if mention.text.lower() not in left_out):
            value = (mention.start - first.start, len(first.text), cluster.name, mention == cluster.main)
            data[_EXTENSION, _MENTION + mention.text, mention.start, mention.end] = value
    for edit in rewrite.edits:
        start = edit.start if edit.start < edit.end else max(edit.start - _GLOSSED, 0)
        data[_EXTENSION, _EDIT + text[start : edit.end], start, edit.end] = (edit.start - start, edit.replacement)


def stored(doc: "Doc") -> dict[str, Any]:
    """The clusters as offsets, each one's main mention and name, the rewritten text and the style."""
    if migrated := migrations.spacy_result(doc.user_data):
        return migrated
    if doc not in _read or _read[doc][0] != len(doc.user_data):
        _read[doc] = len(doc.user_data), _gathered(doc.user_data, doc.text)
    return _read[doc][1]


def _gathered(data: dict[Any, Any], text: str) -> dict[str, Any]:
    found: dict[tuple[int, int, str], list[tuple[int, int, bool]]] = {}
    for start, end, (distance, length, name, is_main) in _entries(data, text, _MENTION):
        found.setdefault((start - distance, length, name), []).append((start, end, is_main))
    clusters = {key: mentions for key, mentions in found.items() if len(mentions) > 1}
    edits = [Replacement(start + kept, end, new) for start, end, (kept, new) in _entries(data, text, _EDIT)]
    styles = [value for key, value in data.items() if _name(key) == _STYLE]
    return {
        "clusters": [[[start, end] for start, end, _ in mentions] for mentions in clusters.values()],
        "main": [next((k for k, mention in enumerate(mentions) if mention[2]), 0) for mentions in clusters.values()],
        "names": [name for _, _, name in clusters],
        "resolved": apply(text, edits, 0, len(text)).text if styles else None,
        "style": styles[0] if styles else AS_OFFSETS,
    }


def _entries(data: dict[Any, Any], text: str, kind: str) -> Iterator[tuple[int, int, Any]]:
    """In the order of the text. `Span.as_doc` keeps the entries of the words that it cuts off, so each is checked."""
    keys = (key for key in data if _name(key).startswith(kind))
    for key in sorted(keys, key=lambda key: (key[2], -key[3])):
        _, name, start, end = key
        if start >= 0 and kind + text[start:end] == name:
            yield start, end, data[key]


def _name(key: object) -> str:
    return str(key[1]) if isinstance(key, tuple) and len(key) == 4 and key[0] == _EXTENSION else ""
