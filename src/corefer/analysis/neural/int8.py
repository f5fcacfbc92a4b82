"""Linear layers in eight bits, for x86 processors."""

import platform

import torch
from torch import Tensor, nn

# Seven bits: without VNNI, products of full eight-bit weights overflow.
_WEIGHT_LEVELS = 63
_INPUT_LEVELS, _INPUT_ZERO = 127, 128


class Int8Linear(nn.Module):
    """Scales each piece on its own. RoBERTa gives a few pieces huge values, which would flatten the others."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self._scales = layer.weight.abs().amax(1).clamp(min=1e-12) / _WEIGHT_LEVELS
        levels = (layer.weight / self._scales[:, None]).round().to(torch.int8)
        self._packed = torch.ops.onednn.qlinear_prepack(levels, None)
        self._zeros = torch.zeros(layer.out_features, dtype=torch.int64)
        self._bias = torch.zeros(layer.out_features) if layer.bias is None else layer.bias.clone()

    def forward(self, x: Tensor) -> Tensor:
        rows = x.reshape(-1, x.shape[-1])
        peaks = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        steps = peaks.clamp(min=1e-12) / _INPUT_LEVELS
        levels = torch.addcmul(torch.tensor(_INPUT_ZERO + 0.5), rows, 1 / steps).to(torch.uint8)
        weights = (self._packed, self._scales, self._zeros, None)
        as_floats: tuple[object, ...] = (1.0, 0, torch.float32, "none", [], "")
        products = torch.ops.onednn.qlinear_pointwise(levels, 1.0, _INPUT_ZERO, *weights, *as_floats)
        return torch.addcmul(self._bias, products, steps, out=products).view(*x.shape[:-1], -1)


def quantise(model: nn.Module) -> None:
    """Where torch has no such kernels, the model stays as it is."""
    if platform.machine().lower() in ("x86_64", "amd64") and torch.backends.mkldnn.is_available():
        for name in [name for name, layer in model.named_modules() if isinstance(layer, nn.Linear)]:
            parent, _, child = name.rpartition(".")
            setattr(model.get_submodule(parent), child, Int8Linear(model.get_submodule(name)))  # type: ignore[arg-type]
