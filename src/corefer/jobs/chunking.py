"""The task of `corefer chunks`: a record's chunks, each as a row."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from itertools import pairwise
from typing import Any

from corefer.chunking import Chunk, Chunker
from corefer.core.checks import checked_span
from corefer.core.document import Span
from corefer.errors import InputError
from corefer.formats.base import Record
from corefer.formats.fields import decoded
from corefer.jobs.added import earlier_answer, with_added
from corefer.jobs.task import Answer, TextTask
from corefer.result import Result

# They hold the whole document or offsets into it, so no chunk repeats them.
_OF_THE_WHOLE = ("id", "doc_key", "messages", "turns", "sentences", "speakers", "protect", "constraints", "rewrite")


@dataclass(frozen=True)
class Chunking(TextTask):
    """Answers with {"chunks": the fields of each}."""

    chunker: Chunker = field(kw_only=True)
    prefix: str = ""  # of a chunk's fields

    def answer(self, record: Record, result: Result, ordinal: int) -> Answer:
        key, title = record.get("id"), record.get("title")
        chunks = self.chunker(
            result,
            document=key if type(key) is int else record.name,
            title=title if isinstance(title, str) else None,
            pages=_checked_pages(record, len(result.text)),
        )
        return {"chunks": [{self.prefix + name: value for name, value in chunk.to_dict().items()} for chunk in chunks]}

    def rows(self, record: Record, answer: Answer) -> list[dict[str, Any]]:
        """Each chunk with the record's own fields, such as an address. An `InputError` if one would be lost."""
        used = [self.column, *_OF_THE_WHOLE, *(["pages"] if _page_spans(record) is not None else [])]
        dropped = {*map(record.key, used), *earlier_answer(record.fields, "")}
        own = {name: value for name, value in record.fields.items() if name not in dropped}
        return [with_added(own, chunk, self.prefix) for chunk in answer["chunks"]]

    def columns(self) -> list[str]:
        return [self.prefix + column.name for column in fields(Chunk)]

    def options(self) -> dict[str, Any]:
        return super().options() | {"chunker": asdict(self.chunker)}


def _page_spans(record: Record) -> Sequence[Any] | None:
    """Any other `pages`, such as their number, is the user's own."""
    pages = decoded(record.get("pages"))
    return pages if isinstance(pages, list) and all(isinstance(page, list) for page in pages) else None


def _checked_pages(record: Record, length: int) -> list[Span]:
    pages = [checked_span(page, length, "pages") for page in _page_spans(record) or ()]
    if any(start < end for (_, end), (start, _) in pairwise(pages)):
        raise InputError("pages must be in order, and must not overlap")
    return pages
