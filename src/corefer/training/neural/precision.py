"""Linear layers in 16 bits, for processors that have instructions for them.

torch's autocast would do, but on a CPU it compiles a kernel for each new shape, which costs more than it saves.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from torch import Tensor, nn
from torch.nn import functional

_LEAST_ROWS, _LEAST_WEIGHTS = 48, 4096  # smaller products are quicker in 32 bits
_SHAPES_PER_DOUBLING = 2  # as a power of two


def _product(layer: nn.Linear, x: Tensor) -> Tensor:
    """The rows are padded to one of a few counts."""
    rows = x.flatten(0, -2)
    count = len(rows)
    if count < _LEAST_ROWS:
        return functional.linear(x, layer.weight, layer.bias)
    step = 1 << (count.bit_length() - 1 - _SHAPES_PER_DOUBLING)
    padded = functional.pad(rows.bfloat16(), (0, 0, 0, -count % step))
    bias = None if layer.bias is None else layer.bias.bfloat16()
    return functional.linear(padded, layer.weight.bfloat16(), bias)[:count].float().unflatten(0, x.shape[:-1])


@contextmanager
def in_bfloat16(network: nn.Module) -> Iterator[None]:
    linear = [layer for layer in network.modules() if isinstance(layer, nn.Linear)]
    layers = [layer for layer in linear if layer.weight.numel() >= _LEAST_WEIGHTS]
    for layer in layers:
        vars(layer)["forward"] = partial(_product, layer)
    try:
        yield
    finally:
        for layer in layers:
            del vars(layer)["forward"]
