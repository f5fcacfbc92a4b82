"""Work shared among forked processes, which leave their results in files."""

import multiprocessing
from collections.abc import Callable, Sequence

from corefer.errors import CoreferError


def _each(tasks: Sequence[Callable[[], object]]) -> None:
    for task in tasks:
        task()


def run_in_forks(tasks: Sequence[Callable[[], object]], workers: int) -> None:
    """Where there is no `fork`, this process does them all."""
    workers = min(workers, len(tasks))
    if workers < 2 or "fork" not in multiprocessing.get_all_start_methods():
        _each(tasks)
        return
    context = multiprocessing.get_context("fork")
    processes = [context.Process(target=_each, args=(tasks[k::workers],), daemon=True) for k in range(workers)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
        if process.exitcode:
            raise CoreferError(f"a training process ended with status {process.exitcode}")
