"""Trained heads, moved onto other layers of their encoder."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from corefer.analysis.neural.frozen import FROZEN_WINDOW, Encoder, targets_of
from corefer.training.neural.network import Adapter, centred
from corefer.training.neural.pretrained import Trainable, over_frozen
from corefer.training.neural.views import View

_VIEWS = 80
_EVERY = 5  # words, of which the attention is compared
_RIDGE = 0.02
_OWN = ("encoder.mean", "encoder.scale", "encoder.middle.", "encoder.top.", "encoder.gist.", "pairs.attention.")


def _inputs(model: Trainable, sample: Sequence[View]) -> dict[nn.Module, Tensor]:
    """What each layer that reads the encoder gets."""
    adapter, attention = model.network.encoder, model.network.pairs.attention
    assert model.encoder and isinstance(adapter, Adapter) and attention
    states, weights = [], []
    for view in sample[:_VIEWS]:
        window = next(model.windower(view.shown, FROZEN_WINDOW))
        encoded = model.encoder(window, targets_of(view.shown, view.language, window))
        states.append(encoded.states)
        weights.append(encoded.attention(np.arange(0, window.end, _EVERY)).values)
    standard = adapter.standard(torch.as_tensor(np.concatenate(states)).float())
    return {
        adapter.middle: standard[:, : adapter.middle.in_features],
        adapter.top: standard[:, -adapter.top.in_features :],
        attention: centred(torch.as_tensor(np.concatenate(weights))),
    }


def _imitate(layer: nn.Module, inputs: Tensor, outputs: Tensor) -> None:
    """By ridge regression."""
    inputs = nn.functional.pad(inputs, (0, 1), value=1)
    gram = inputs.T @ inputs / len(inputs) + _RIDGE * torch.eye(inputs.shape[1])
    solution = torch.linalg.solve(gram, inputs.T @ outputs / len(inputs))
    layer.load_state_dict({"weight": solution[:-1].T, "bias": solution[-1]})


@torch.no_grad()
def moved_onto(model: Trainable, encoder: Encoder, sample: Sequence[View]) -> Trainable:
    """The layers that read the encoder start as the nearest match to what they gave before."""
    moved = over_frozen(encoder, model.labels, model.cues, model.network.sizes.schemes, sample)
    kept = {name: value for name, value in model.network.state_dict().items() if not name.startswith(_OWN)}
    moved.network.load_state_dict(kept, strict=False)
    before, after = _inputs(model, sample), _inputs(moved, sample)
    for (old_layer, old_inputs), (layer, inputs) in zip(before.items(), after.items(), strict=True):
        _imitate(layer, inputs, old_layer(old_inputs))
    return moved
