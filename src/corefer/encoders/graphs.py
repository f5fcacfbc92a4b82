"""From any torch network to an ONNX graph with quantised layers. It needs the extra `neural`.

A quantised weight keeps its torch name, with `.levels` and `.scale` in place of `.weight`.
"""

import logging
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import onnx
import onnxscript  # noqa: F401  (torch exports with it, and would miss it only later)
import torch
from torch import Tensor, nn

from corefer.encoders.weights import MATRIX_LEVELS, quantised_rows

_OPSET, _IR_VERSION = 20, 9  # what the oldest supported onnxruntime reads


def runtime_operator(name: str, inputs: Sequence[Tensor | None], shape: Sequence[Any], **attributes: Any) -> Tensor:
    """One of onnxruntime's fused operators. It computes nothing in torch."""
    operator = f"com.microsoft::{name}"
    return torch.onnx.ops.symbolic(operator, inputs, attributes, dtype=torch.float32, shape=shape, version=1)


class QuantisedLinear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        levels, scale = quantised_rows(weight.detach().numpy(), MATRIX_LEVELS)
        self.scale = nn.Buffer(torch.as_tensor(scale))
        self.levels = nn.Buffer(torch.as_tensor(np.ascontiguousarray(levels.T)))
        self.bias = bias
        self.out_features, self.in_features = weight.shape

    def product(self, x: Tensor, bias: Tensor | None) -> Tensor:
        inputs = [x, self.levels, self.scale, None, bias]
        return runtime_operator("DynamicQuantizeMatMul", inputs, (*x.shape[:-1], self.out_features))

    def forward(self, x: Tensor) -> Tensor:
        return self.product(x, self.bias)


class QuantisedTable(nn.Module):
    def __init__(self, weight: Tensor, levels: int) -> None:
        super().__init__()
        whole_numbers, scale = quantised_rows(weight.detach().numpy(), levels)
        self.scale = nn.Buffer(torch.as_tensor(scale))
        self.levels = nn.Buffer(torch.as_tensor(whole_numbers))

    def forward(self, rows: Tensor) -> Tensor:
        return nn.functional.embedding(rows, self.levels).float() * nn.functional.embedding(rows, self.scale[:, None])


def replace_layers(network: nn.Module, replacement: Callable[[str, nn.Module], nn.Module | None]) -> None:
    for name, layer in list(network.named_modules()):
        if (new := replacement(name, layer)) is not None:
            network.set_submodule(name, new)


def traced(
    network: nn.Module, inputs: Mapping[str, Tensor], axes: Mapping[str, Sequence[int]], outputs: Sequence[str]
) -> onnx.ModelProto:
    """The network takes a mapping like `inputs`. `axes` lists the dimensions that vary."""
    shapes = {name: dict.fromkeys(axes[name], torch.export.Dim.DYNAMIC) for name in inputs}
    for chatty in ("torch.onnx", "onnxscript", "onnx_ir"):
        logging.getLogger(chatty).setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program = torch.onnx.export(
            network.eval(),
            (dict(inputs), {}),
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_shapes=(shapes,),
            opset_version=_OPSET,
            dynamo=True,
            optimize=False,  # it would merge and rename weights, and onnxruntime optimises as it loads
            verbose=False,
        )
    assert program is not None
    return _without_notes(program.model_proto)


def _without_notes(model: onnx.ModelProto) -> onnx.ModelProto:
    """torch notes the source line of each node, with the path of its file."""
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer]
    for part in parts:
        del part.metadata_props[:]
    del graph.value_info[:]
    model.ir_version = _IR_VERSION
    return model
