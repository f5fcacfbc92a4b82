"""Work shared among threads. torch and onnxruntime compute outside Python's lock, and the data is held once."""

from collections.abc import Callable, Iterator, Sequence
from multiprocessing.pool import ThreadPool
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def in_threads(work: Callable[[_Item], _Result], items: Sequence[_Item], workers: int) -> Iterator[_Result]:
    """The results, in order. An interrupt does not wait for the work under way."""
    if min(workers, len(items)) < 2:
        yield from map(work, items)
        return
    with ThreadPool(workers) as pool:
        yield from pool.imap(work, items)
