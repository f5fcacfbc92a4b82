"""Records to answers, in order, in several processes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager

from corefer.errors import CoreferError
from corefer.formats.base import Record
from corefer.jobs.batches import Batch, batches, to_send
from corefer.jobs.task import Answer, Task

_BATCHES_AHEAD = 4  # for each process


@contextmanager
def _interrupt_deferred() -> Iterator[None]:
    """A process that starts meanwhile inherits the blocked signal, so Ctrl-C cannot reach it during its imports."""
    if os.name != "posix" or threading.current_thread() is not threading.main_thread():
        yield
        return
    received = []
    handler = signal.signal(signal.SIGINT, lambda number, _: received.append(number))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler)
    if received:
        signal.raise_signal(signal.SIGINT)


def follow_parent() -> None:
    """Ctrl-C is the parent's to handle, and a worker must not outlive a parent that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def in_processes(task: Task, records: Iterable[tuple[int, Record]], jobs: int) -> Iterator[tuple[Record, Answer]]:
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), follow_parent)
    waiting: deque[tuple[Batch, Future[list[Answer]]]] = deque()

    def finished(keep: int) -> Iterator[tuple[Record, Answer]]:
        while len(waiting) > keep:
            batch, future = waiting.popleft()
            yield from zip((record for _, record in batch), future.result(), strict=True)

    try:
        for batch in batches(records):
            with _interrupt_deferred():
                waiting.append((batch, pool.submit(task.batch, to_send(batch))))
            yield from finished(jobs * _BATCHES_AHEAD)
        yield from finished(0)
    except BaseException as error:
        for process in set(multiprocessing.active_children()) - others:
            process.terminate()
        if isinstance(error, BrokenProcessPool):
            raise CoreferError(
                "a worker process died, perhaps out of memory; run the same command again to go on"
            ) from error
        raise
    finally:
        pool.shutdown(cancel_futures=True)
