"""The pages that a loader gave one by one, put together again."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, Protocol, TypeVar

from corefer.core.document import Span
from corefer.text.margins import page_bodies

FILE_KEYS = ("file_path", "source", "file_name")
# PyMuPDF's reader in LlamaIndex has the page's number as `source`.
_PAGE_KEYS = ("page", "page_number", "page_label", "source")
_PAGE_BREAK = "\f"


class Loaded(Protocol):
    @property
    def metadata(self) -> Mapping[str, Any]: ...


Page = TypeVar("Page", bound=Loaded)


def by_source(documents: Iterable[Page]) -> Iterator[list[Page]]:
    """Runs of consecutive pages of one file. Any other document is a run of its own."""
    run: list[Page] = []
    for document in documents:
        if run and not _follows(run[-1].metadata, document.metadata):
            yield run
            run = []
        run.append(document)
    if run:
        yield run


def _follows(before: Mapping[str, Any], after: Mapping[str, Any]) -> bool:
    file_key = next((key for key in FILE_KEYS if before.get(key)), None)
    page_key = next((key for key in _PAGE_KEYS if key != file_key and key in before and key in after), None)
    if file_key is None or page_key is None or before[file_key] != after.get(file_key):
        return False
    first, second = str(before[page_key]), str(after[page_key])
    if first.isdecimal() and second.isdecimal():
        return int(second) == int(first) + 1
    return page_key == "page_label" and first != second  # such as *iv* and *v*


class Joined:
    """The pages as one text, without their running heads, feet and numbers."""

    def __init__(self, pages: Sequence[str]) -> None:
        self._bodies = page_bodies(pages) if len(pages) > 1 else [(0, len(pages[0]))]
        bodies = [page[start:end] for page, (start, end) in zip(pages, self._bodies, strict=True)]
        self.text = _PAGE_BREAK.join(bodies)
        self._starts = [0, *accumulate(len(body) + len(_PAGE_BREAK) for body in bodies)]

    def shift(self, page: int) -> int:
        """From an offset in the page to one in `text`."""
        return self._starts[page] - self._bodies[page][0]

    def span(self, page: int, span: Span) -> Span:
        """What `text` has of a page's characters."""
        low, high = self._bodies[page]
        start, end = (min(max(edge, low), high) + self.shift(page) for edge in span)
        return start, end
