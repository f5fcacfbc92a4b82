"""A small builder of ONNX graphs with int8 weights, and the way back from those weights to floats."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

# Seven bits: on x86 CPUs without VNNI, products of full eight-bit weights overflow.
_MATRIX_LEVELS, _TABLE_LEVELS = 63, 127
_FUSED = ("DynamicQuantizeMatMul", "DynamicQuantizeLSTM", "MultiHeadAttention", "Gelu")


class Graph:
    """Weights keep their torch names, followed by ":matrix", ":table", ":scale" or ":float"."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: Any, name: str = "") -> str:
        name = name or f"constant{len(self.constants)}"
        if all(name != known.name for known in self.constants):
            self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def parameter(self, name: str) -> str:
        return self.constant(self.weights[name], f"{name}:float")

    def many(self, count: int, kind: str, *inputs: str, **attributes: Any) -> list[str]:
        outputs = [f"{kind}{len(self.nodes)}_{index}" for index in range(count)]
        domain = "com.microsoft" if kind in _FUSED else ""
        self.nodes.append(helper.make_node(kind, inputs, outputs, domain=domain, **attributes))
        return outputs

    def __call__(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self.many(1, kind, *inputs, **attributes)[0]

    def _quantised(self, name: str, levels: int) -> tuple[np.ndarray, str]:
        weight = self.weights[name]
        scale = np.maximum(np.abs(weight).max(1) / levels, 1e-12).astype(np.float32)
        return np.round(weight / scale[:, None]).astype(np.int8), self.constant(scale, f"{name}:scale")

    def matrix(self, name: str) -> tuple[str, str]:
        """A weight as inputs × outputs in int8, and the scale of each output."""
        values, scale = self._quantised(name, _MATRIX_LEVELS)
        return self.constant(np.ascontiguousarray(values.T), f"{name}:matrix"), scale

    def linear(self, name: str, x: str) -> str:
        return self("DynamicQuantizeMatMul", x, *self.matrix(f"{name}.weight"), "", self.parameter(f"{name}.bias"))

    def exact_linear(self, name: str, x: str) -> str:
        return self("Gemm", x, self.parameter(f"{name}.weight"), self.parameter(f"{name}.bias"), transB=1)

    def lookup(self, name: str, indexes: str) -> str:
        values, scale = self._quantised(f"{name}.weight", _TABLE_LEVELS)
        rows = self("Gather", self.constant(values, f"{name}.weight:table"), indexes)
        scales = self("Unsqueeze", self("Gather", scale, indexes), self.constant([-1]))
        return self("Mul", self("Cast", rows, to=TensorProto.FLOAT), scales)

    def norm(self, name: str, x: str, skip: str, epsilon: float = 1e-12) -> str:
        weight, bias = self.parameter(f"{name}.weight"), self.parameter(f"{name}.bias")
        return self("LayerNormalization", self("Add", x, skip), weight, bias, epsilon=epsilon)

    def save(self, path: Path, inputs: Mapping[str, tuple[int, int]], outputs: Mapping[str, str]) -> None:
        """`inputs` gives each input's element type and rank."""
        self.nodes += [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        graph = helper.make_graph(
            self.nodes,
            path.stem,
            [helper.make_tensor_value_info(name, kind, [None] * rank) for name, (kind, rank) in inputs.items()],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self.constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)


def stored_weights(paths: Sequence[Path]) -> dict[str, np.ndarray]:
    stored = {item.name: numpy_helper.to_array(item) for path in paths for item in onnx.load(path).graph.initializer}
    weights = {}
    for key, value in stored.items():
        name, _, kind = key.partition(":")
        if kind in ("matrix", "table"):
            weights[name] = (value.T if kind == "matrix" else value) * stored[f"{name}:scale"][:, None]
        elif kind == "float":
            weights[name] = value.copy()
    return weights
