"""Records in batches, small enough to share out evenly and large enough to be worth sending."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from corefer.formats.base import Record

Batch = list[tuple[int, Record]]
_RECORDS, _CHARACTERS = 32, 4_000
_CHARACTERS_PER_WORD = 5


def batches(records: Iterable[tuple[int, Record]]) -> Iterator[Batch]:
    batch: Batch = []
    size = 0
    for ordinal, record in records:
        batch.append((ordinal, record))
        size += len(record.document.words) * _CHARACTERS_PER_WORD if record.document else len(str(record.fields))
        if size >= _CHARACTERS or len(batch) == _RECORDS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def to_send(batch: Batch) -> Batch:
    """Without what only a writer needs, which may be large."""
    return [(ordinal, replace(record, origin=None)) for ordinal, record in batch]
