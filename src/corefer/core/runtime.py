"""Where a model runs, and on how many threads."""

import ctypes
import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from weakref import WeakSet

from corefer.errors import InputError, ModelError

DEVICES = ("cpu", "cuda", "mps")
_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider", "mps": "CoreMLExecutionProvider"}
_NEEDS = {"cuda": "the package onnxruntime-gpu in place of onnxruntime", "mps": "a Mac, for onnxruntime's CoreML"}
_LACKS = {"cuda": "onnxruntime-gpu found no GPU, or no CUDA and cuDNN libraries", "mps": "CoreML refused the graph"}
_CGROUP = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")
_SESSIONS: WeakSet[Any] = WeakSet()


def _quota(folder: Path) -> float:
    """The cores' worth of time that one control group allows, under either version of them."""
    for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
        try:
            quota, period = map(int, " ".join((folder / name).read_text() for name in names).split())
        except (OSError, ValueError):  # no such file, or "max"
            continue
        if quota > 0:
            return quota / period
    return math.inf


def _control_groups() -> set[Path]:
    """This process's groups and those above them, since each may set a limit."""
    lines = _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else []
    own = [Path(line.split(":", 2)[-1].lstrip("/")) for line in lines]
    return {root / group for root in (_CGROUP, _CGROUP / "cpu") for path in own for group in (path, *path.parents)}


def usable_cores() -> int:
    """Those of the affinity mask, or fewer if a container's quota allows no more."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return math.ceil(min([cores, *map(_quota, _control_groups())]))


def _keep_sessions() -> None:
    """A forked child has none of a session's threads. Freeing it, even at exit, would wait for them for ever."""
    for session in _SESSIONS:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_keep_sessions)


@dataclass(frozen=True)
class Runtime:
    threads: int | None = None  # None uses every core that the process may
    device: str = "cpu"

    def __post_init__(self) -> None:
        if self.device not in DEVICES:
            raise InputError(f"device {self.device!r} is not one of: {', '.join(DEVICES)}")
        if self.threads is not None and not (isinstance(self.threads, int) and self.threads >= 0):
            raise InputError(f"threads must be a whole number from 1, not {self.threads!r}")

    @property
    def thread_count(self) -> int:
        return self.threads or usable_cores()

    def on_cpu(self) -> "Runtime":
        """For the small graphs of a model over a frozen encoder."""
        return Runtime(self.threads, "cpu")

    def session(self, path: Path) -> Any:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # onnxruntime reports on its use unless told not to
        import onnxruntime

        provider = _PROVIDERS[self.device]
        if provider not in onnxruntime.get_available_providers():
            raise InputError(f"device {self.device!r} needs {_NEEDS[self.device]}")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self.thread_count
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # it would keep a plan for every window length
        # The graphs are exported with fused operators. onnxruntime's further fusions gain nothing.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            session = onnxruntime.InferenceSession(str(path), options, providers=[provider])
        except Exception as error:  # onnxruntime's errors share no other base class
            raise ModelError(f"{path}: missing, or not a usable ONNX graph") from error
        if provider not in session.get_providers():  # onnxruntime falls back to the CPU by itself
            raise InputError(f"device {self.device!r} did not start: {_LACKS[self.device]}")
        _SESSIONS.add(session)
        return session
