"""The processes that resolve. The server's own process only moves bytes, so a long text never holds it up."""

import asyncio
import ctypes
import multiprocessing
import signal
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from corefer.errors import CoreferError
from corefer.jobs.processes import follow_parent
from corefer.model import ModelSpec, shared_model

T = TypeVar("T")
_abandoned = ctypes.c_bool(False)  # in a worker, the flag that it shares with the server


class QueueFull(CoreferError):
    pass


class WorkerDied(CoreferError):
    pass


class Abandoned(Exception):
    """Nobody waits for this work any more."""


def stop_if_abandoned() -> None:
    """Work calls this between its steps. The worker is then free at once, and keeps its model."""
    if _abandoned.value:
        raise Abandoned


def _prepare_worker(abandoned: ctypes.c_bool) -> None:
    """A supervisor may signal the whole process group, and the work in flight must still be finished."""
    global _abandoned
    _abandoned = abandoned
    follow_parent()
    signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _load(spec: ModelSpec) -> None:
    shared_model(spec)


class _Worker:
    """One process. Each has an executor of its own, so that its death fails no other's request."""

    def __init__(self) -> None:
        self.abandoned = multiprocessing.RawValue(ctypes.c_bool, False)
        self._start()

    def _start(self) -> None:
        self.executor = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare_worker, (self.abandoned,))

    def submit(self, work: Callable[[ModelSpec], T], spec: ModelSpec) -> Future[T]:
        self.abandoned.value = False
        try:
            return self.executor.submit(work, spec)
        except BrokenProcessPool:
            self._start()
            return self.executor.submit(work, spec)


class Pool:
    """Entering it loads the model in each worker."""

    def __init__(self, spec: ModelSpec, *, workers: int, queue: int) -> None:
        self.spec, self.size = spec, workers
        self._workers = [_Worker() for _ in range(workers)]
        self._idle: asyncio.Queue[_Worker] = asyncio.Queue()
        self._places = workers + queue
        self._taken = 0

    def __enter__(self) -> "Pool":
        try:
            for loading in [worker.submit(_load, self.spec) for worker in self._workers]:
                loading.result()
        except BrokenProcessPool as error:
            raise WorkerDied("a worker process died while it loaded the model, perhaps out of memory") from error
        for worker in self._workers:
            self._idle.put_nowait(worker)
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.executor.shutdown()

    @property
    def busy(self) -> int:
        return self.size - self._idle.qsize()

    @property
    def waiting(self) -> int:
        return self._taken - self.busy

    async def run(self, work: Callable[[ModelSpec], T]) -> T:
        """In the first worker that is free. `work` must pickle. Cancelling takes it off the queue, or stops it."""
        if self._taken == self._places:
            raise QueueFull("the queue is full; try again shortly")
        self._taken += 1
        try:
            return await self._run_on(await self._idle.get(), work)
        finally:
            self._taken -= 1

    async def _run_on(self, worker: _Worker, work: Callable[[ModelSpec], T]) -> T:
        try:
            working = asyncio.wrap_future(worker.submit(work, self.spec))
            return await asyncio.shield(working)
        except asyncio.CancelledError:
            worker.abandoned.value = True
            await asyncio.gather(working, return_exceptions=True)
            raise
        except BrokenProcessPool as error:
            raise WorkerDied("a worker process died, perhaps out of memory; another takes its place") from error
        finally:
            self._idle.put_nowait(worker)
