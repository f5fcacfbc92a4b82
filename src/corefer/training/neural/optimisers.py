"""What moves the weights: AdamW, or Muon (Jordan et al. 2024) for the inner matrices and AdamW for the rest."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

_DECAY = 0.03
_MOMENTUM = 0.95
_QUINTIC = (3.4445, -4.775, 2.0315)  # applied again and again, it draws every singular value towards 1
_ITERATIONS = 5
_ADAM_STEP = 0.2  # the usual size of AdamW's update of one weight, so that both take the same rate
_LEAST_SIDE = 32


def _orthogonal(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    linear, cubic, quintic = _QUINTIC
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix


class Muon(torch.optim.Optimizer):
    """Torch has one too, but it computes in bfloat16, which many processors can only emulate."""

    def __init__(self, matrices: Sequence[nn.Parameter]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in group["params"]:
            if weight.grad is None:
                continue
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 1 - _MOMENTUM)
            direction = _orthogonal(weight.grad.lerp(momentum, _MOMENTUM))
            weight.mul_(1 - group["lr"] * _DECAY)
            weight.sub_(direction, alpha=group["lr"] * _ADAM_STEP * max(weight.shape) ** 0.5)


def _inner_matrices(network: nn.Module) -> list[nn.Parameter]:
    layers = [layer for layer in network.modules() if isinstance(layer, nn.Linear | nn.LSTM)]
    matrices = [weight for layer in layers for weight in layer.parameters() if weight.ndim == 2]
    return [weight for weight in matrices if weight.requires_grad and min(weight.shape) >= _LEAST_SIDE]


def optimisers(network: nn.Module, muon: bool) -> list[torch.optim.Optimizer]:
    """Together they move every weight that is not frozen. The caller sets their rate."""
    inner = _inner_matrices(network) if muon else []
    rest = [weight for weight in network.parameters() if weight.requires_grad and weight not in set(inner)]
    matrices = {"params": [weight for weight in rest if weight.ndim > 1], "weight_decay": _DECAY}
    others = {"params": [weight for weight in rest if weight.ndim <= 1], "weight_decay": 0}
    adam = torch.optim.AdamW([matrices, others], betas=(0.9, 0.99), fused=True)
    return [adam, Muon(inner)] if inner else [adam]
