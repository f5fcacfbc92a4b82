"""ONNX sessions."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corefer.errors import InputError, ModelError

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


@dataclass(frozen=True)
class Runtime:
    threads: int | None = None  # None uses every core
    device: str = "cpu"

    def session(self, path: Path) -> Any:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # onnxruntime reports on its use unless told not to
        import onnxruntime

        if self.device not in _PROVIDERS:
            raise InputError(f"device {self.device!r} is not one of: {', '.join(_PROVIDERS)}")
        if _PROVIDERS[self.device] not in onnxruntime.get_available_providers():
            raise InputError("device 'cuda' needs the package onnxruntime-gpu in place of onnxruntime")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self.threads or 0
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # it would keep a plan for every window length
        # The graphs are fused as they are built. onnxruntime's further fusions make them slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            return onnxruntime.InferenceSession(str(path), options, providers=[_PROVIDERS[self.device]])
        except Exception as error:  # onnxruntime's errors share no other base class
            raise ModelError(f"{path}: missing, or not a usable ONNX graph") from error
