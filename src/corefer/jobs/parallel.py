"""Records to answers, in order: in this process, in several, or on Ray."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from corefer.errors import CoreferError
from corefer.formats.records import Record
from corefer.jobs.task import Answer, Task

Batch = list[tuple[int, Record]]
_BATCH_RECORDS, _BATCH_CHARACTERS = 32, 4_000
_BATCHES_AHEAD = 4  # for each process


def batches(records: Iterable[tuple[int, Record]]) -> Iterator[Batch]:
    batch: Batch = []
    size = 0
    for ordinal, record in records:
        batch.append((ordinal, record))
        size += len(record.document.words) * 5 if record.document else len(str(record.fields))
        if size >= _BATCH_CHARACTERS or len(batch) == _BATCH_RECORDS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _follow_parent() -> None:
    """Ctrl-C is the parent's to handle, and a worker must not outlive a parent that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def in_processes(task: Task, records: Iterable[tuple[int, Record]], jobs: int) -> Iterator[tuple[Record, Answer]]:
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _follow_parent)
    waiting: deque[tuple[Batch, Future[list[Answer]]]] = deque()

    def finished(keep: int) -> Iterator[tuple[Record, Answer]]:
        while len(waiting) > keep:
            batch, future = waiting.popleft()
            yield from zip((record for _, record in batch), future.result(), strict=True)

    try:
        for batch in batches(records):
            waiting.append((batch, pool.submit(task.batch, batch)))
            yield from finished(jobs * _BATCHES_AHEAD)
        yield from finished(0)
    except BaseException as error:
        for process in multiprocessing.active_children():
            process.terminate()
        if isinstance(error, BrokenProcessPool):
            raise CoreferError(
                "a worker process died, perhaps out of memory; run the same command again to go on"
            ) from error
        raise
    finally:
        pool.shutdown(cancel_futures=True)
