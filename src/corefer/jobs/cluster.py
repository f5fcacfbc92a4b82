"""Records to answers on Ray Data. Only the driver reads and writes files, so the cluster needs no shared disk."""

import json
import logging
import os
import pickle
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from corefer.errors import CoreferError, require
from corefer.formats.records import Record
from corefer.jobs.parallel import batches
from corefer.jobs.task import Answer, Task

_BATCHES_PER_CPU = 256  # in one dataset: the input is fed in waves, so that it is never all in memory
_BLOCKS_PER_CPU = 16


def _work(task: Task, row: dict[str, Any]) -> dict[str, Any]:
    return {"answers": json.dumps(task.batch(pickle.loads(row["batch"])))}


def on_ray(
    task: Task, records: Iterable[tuple[int, Record]], address: str | None, jobs: int | None
) -> Iterator[tuple[Record, Answer]]:
    """Without an address, on a local cluster of `jobs` CPUs. Ray runs a block again if its worker dies."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    ray, data = require("ray", "ray"), require("ray.data", "ray")
    local = {} if address else {"num_cpus": jobs, "include_dashboard": False, "_node_ip_address": "127.0.0.1"}
    try:
        ray.init(address or "local", logging_level=logging.ERROR, log_to_driver=False, **local)
    except (OSError, ValueError) as error:
        raise CoreferError(f"Ray at {address or 'this machine'} cannot be reached: {error}") from error
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = data.DataContext.get_current()
    context.enable_progress_bars = False
    context.execution_options.preserve_order = True
    cpus, waiting = max(int(ray.cluster_resources().get("CPU", 1)), 1), batches(records)
    try:
        while wave := list(islice(waiting, cpus * _BATCHES_PER_CPU)):
            items = [{"batch": pickle.dumps(batch)} for batch in wave]
            dataset = data.from_items(items, override_num_blocks=min(len(wave), cpus * _BLOCKS_PER_CPU))
            for batch, row in zip(wave, dataset.map(partial(_work, task)).iter_rows(), strict=True):
                yield from zip((record for _, record in batch), json.loads(row["answers"]), strict=True)
    except ray.exceptions.RayError as error:
        raise CoreferError(f"Ray gave up: {str(error).strip().splitlines()[-1]}") from error
    finally:
        ray.shutdown()
