"""A teacher's labels on disk. They are small beside its cache, and cost as much."""

import gzip
import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from corefer.core.document import Document
from corefer.formats.files import replacing
from corefer.training.neural.examples import Example
from corefer.training.neural.views import View

FORMAT = 1
_VIEWS_TO_A_SHARD = 100
_COLUMNS = ("words", "sentence_starts", "paragraph_starts", "speakers", "tags", "fine_tags", "heads", "relations")


def _record(example: Example) -> dict[str, Any]:
    document = {name: list(getattr(example.document, name)) for name in _COLUMNS}
    return vars(example) | {"document": document, "anaphors": example.anaphors and sorted(example.anaphors)}


def _numbered(entries: dict[str, Any]) -> dict[Any, Any]:
    """JSON's keys are strings."""
    return {int(key) if key.lstrip("-").isdigit() else key: value for key, value in entries.items()}


def _example(record: dict[str, Any]) -> Example:
    restored: dict[str, Any] = {
        "document": Document(**record["document"]),
        "spans": {head: tuple(span) for head, span in record["spans"].items()},
        "anaphors": record["anaphors"] and frozenset(record["anaphors"]),
    }
    return Example(**record | restored)


def labelled_once(views: Sequence[View], label: Callable[[View], View], teacher: str, folder: Path) -> list[View]:
    """A shard is named after its words and `teacher`, a fingerprint, so an interrupted run goes on where it was."""
    folder.mkdir(parents=True, exist_ok=True)
    found = []
    for first in range(0, len(views), _VIEWS_TO_A_SHARD):
        shard = views[first : first + _VIEWS_TO_A_SHARD]
        content = json.dumps([FORMAT, teacher, [list(view.shown.words) for view in shard]])
        path = folder / f"{hashlib.sha256(content.encode()).hexdigest()[:32]}.json.gz"
        if not path.exists():
            records = [_record(label(view).example) for view in shard]
            with replacing(path) as stream:
                stream.write(json.dumps(records).encode())
        stored = json.loads(gzip.decompress(path.read_bytes()), object_hook=_numbered)
        found += [view._replace(example=_example(record)) for view, record in zip(shard, stored, strict=True)]
    return found
