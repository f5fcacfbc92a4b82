"""Records to answers on Ray Data. Only the driver reads and writes files, so the cluster needs no shared disk."""

import json
import logging
import os
import pickle
from collections.abc import Iterable, Iterator
from functools import partial
from importlib import import_module
from itertools import islice
from typing import Any
from unittest.mock import patch

from corefer.errors import CoreferError, require
from corefer.formats.base import Record
from corefer.jobs.batches import batches, to_send
from corefer.jobs.task import Answer, Task

_BATCHES_PER_CPU = 256  # in one dataset: the input is fed in waves, so that it is never all in memory
_BLOCKS_PER_CPU = 16
_LOCAL_PROCESSES = ("gcs_server", "raylet", "monitor", "log_monitor", "reaper")


def _work(task: Task, row: dict[str, Any]) -> dict[str, Any]:
    return {"answers": json.dumps(task.batch(pickle.loads(row["batch"])))}


class _UnsafeRay(CoreferError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"this Ray cannot be kept to loopback, since {cause}. "
            "Use --jobs without --ray, or start a cluster yourself and give --ray-address"
        )


def _start_local_cluster(jobs: int | None, **quiet: Any) -> None:
    """On loopback alone, or not at all.

    Ray's API server asks the clouds' metadata addresses who hosts it, and reports to Ray's makers, even
    with usage statistics off. No option leaves it out, and Ray Data does not need it, so it is never
    started. The search for TPUs asks a metadata address too.
    """
    ray = require("ray", "ray")
    try:
        node, services = import_module("ray._private.node").Node, import_module("ray._private.services")
        start_process, _ = services.start_ray_process, node.start_api_server
        takes_outward_address = import_module("ray._private.ray_constants").ENABLE_RAY_CLUSTER
    except (ImportError, AttributeError) as error:
        raise _UnsafeRay(f"it starts in an unknown way ({error})") from error
    if takes_outward_address:
        raise _UnsafeRay("it was imported earlier, and set to take an outward address")

    def start_known_process(command: list[str], process_type: str, *arguments: Any, **options: Any) -> Any:
        if process_type not in _LOCAL_PROCESSES:
            raise _UnsafeRay(f"it would start the process {process_type!r}")
        return start_process(command, process_type, *arguments, **options)

    with patch.object(node, "start_api_server"), patch.object(services, "start_ray_process", start_known_process):
        ray.init("local", num_cpus=jobs, resources={"TPU": 0}, include_dashboard=False, **quiet)


def on_ray(
    task: Task, records: Iterable[tuple[int, Record]], address: str | None, jobs: int | None
) -> Iterator[tuple[Record, Answer]]:
    """Without an address, on a local cluster of `jobs` CPUs. Ray runs a block again if its worker dies."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if local := address in (None, "", "local"):
        # Read on import. Despite its name, it keeps a node on any system from taking an outward address.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    ray, data = require("ray", "ray"), require("ray.data", "ray")
    quiet = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if local:
            _start_local_cluster(jobs, **quiet)
        else:
            ray.init(address, **quiet)
    except Exception as error:  # a node that is slow to start raises a bare one
        ray.shutdown()
        if isinstance(error, _UnsafeRay):
            raise
        raise CoreferError(f"Ray at {address or 'this machine'} cannot be reached: {error}") from error
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = data.DataContext.get_current()
    context.enable_progress_bars = False
    context.execution_options.preserve_order = True
    cpus, waiting = max(int(ray.cluster_resources().get("CPU", 1)), 1), batches(records)
    try:
        while wave := list(islice(waiting, cpus * _BATCHES_PER_CPU)):
            items = [{"batch": pickle.dumps(to_send(batch))} for batch in wave]
            dataset = data.from_items(items, override_num_blocks=min(len(wave), cpus * _BLOCKS_PER_CPU))
            for batch, row in zip(wave, dataset.map(partial(_work, task)).iter_rows(), strict=True):
                yield from zip((record for _, record in batch), json.loads(row["answers"]), strict=True)
    except ray.exceptions.RayError as error:
        raise CoreferError(f"Ray gave up: {str(error).strip().splitlines()[-1]}") from error
    finally:
        ray.shutdown()
