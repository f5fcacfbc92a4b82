"""A network with what it needs to be trained, and its starting points."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file

from corefer.analysis.neural.description import Description, Labels
from corefer.analysis.neural.frozen import FROZEN_WINDOW, Encoder, targets_of
from corefer.analysis.neural.windows import ProseWindower, Windower
from corefer.encoders import hub
from corefer.encoders.encoder import read_tokenizer
from corefer.encoders.weights import TOKEN_LEVELS, quantised_rows
from corefer.linking.cues import cue_table_size
from corefer.training.neural.network import Adapter, Network, Sizes
from corefer.training.neural.views import View

_ADAPTED_WIDTH, _GIST = 384, 96
_VIEWS_FOR_SCALE = 20
# The token vectors feed convolutions and an LSTM. Fewer candidates are as accurate on dev, and a twelfth faster.
_FAST: dict[str, Any] = {
    "dilations": (1, 1, 2, 1), "recurrent": 112, "hidden": 192, "pointer": 48, "mention": 112, "cue": 32, "pair": 96,
    "window": 256,
}  # fmt: skip
_FAST_LEAST_LINKED = -3.5
_FIRST_POSITIONS = 0.02  # their size before training, beside token vectors of size 1


@dataclass(frozen=True)
class Trainable:
    network: Network
    tokenizer: Any
    labels: Labels
    cues: Sequence[str]
    encoder: Encoder | None = None  # a frozen one
    least_linked: float = Description.least_linked

    @property
    def description(self) -> Description:
        return Description(
            sizes=asdict(self.network.sizes),
            labels=self.labels,
            cues=self.cues,
            encoder=self.encoder.spec if self.encoder else None,
            least_linked=self.least_linked,
        )

    @cached_property
    def windower(self) -> Windower:
        return (ProseWindower if self.encoder else Windower)(self.tokenizer)


def _output_sizes(labels: Labels, cues: Sequence[str]) -> dict[str, Any]:
    counts = {"tags": len(labels["tag"]), "relations": len(labels["relation"]), "types": len(labels["entity"])}
    return counts | {"cue_rows": cue_table_size(cues)}


def over_frozen(
    encoder: Encoder, labels: Labels, cues: Sequence[str], schemes: Sequence[str], sample: Sequence[View]
) -> Trainable:
    """New heads over an encoder that stays as it is. `sample` shows them the scale of its output."""
    windower, encoded = ProseWindower(encoder.tokenizer), []
    for view in sample[:_VIEWS_FOR_SCALE]:
        window = next(windower(view.shown, FROZEN_WINDOW))
        encoded.append(encoder(window, targets_of(view.shown, view.language, window)))
    states = torch.as_tensor(np.concatenate([one.states for one in encoded])).float()
    sizes = Sizes(
        width=_ADAPTED_WIDTH,
        window=FROZEN_WINDOW,
        schemes=schemes,
        states=states.shape[1],
        attention=encoded[0].attention(np.arange(2)).values.shape[1],
        gist=_GIST,
        **_output_sizes(labels, cues),
    )
    network = Network(sizes)
    assert isinstance(network.encoder, Adapter)
    network.encoder.standardise(states)
    return Trainable(network, encoder.tokenizer, labels, cues, encoder)


def over_token_vectors(encoder: str, labels: Labels, cues: Sequence[str], schemes: Sequence[str]) -> Trainable:
    """A fast network, which takes nothing of a pretrained BERT but its first layer."""
    folder = hub.encoder_folder(encoder)
    stored = load_file(folder / hub.WEIGHTS)
    bert = {name.removeprefix("bert.").removeprefix("embeddings."): value for name, value in stored.items()}
    levels, scale = quantised_rows(bert["word_embeddings.weight"].numpy(), TOKEN_LEVELS)  # as they will be shipped
    state = {
        "pieces.weight": torch.as_tensor(levels * scale[:, None]),
        "positions.weight": bert["position_embeddings.weight"] + bert["token_type_embeddings.weight"][0],
        "norm.weight": bert["LayerNorm.weight"],
        "norm.bias": bert["LayerNorm.bias"],
    }
    vocabulary, width = state["pieces.weight"].shape
    tables: dict[str, Any] = {"vocabulary": vocabulary, "positions": len(state["positions.weight"])}
    network = Network(Sizes(width, schemes=schemes, **tables, **_FAST, **_output_sizes(labels, cues)))
    network.encoder.load_state_dict(state, strict=False)
    return Trainable(network, read_tokenizer(folder), labels, cues, least_linked=_FAST_LEAST_LINKED)


def over_table(
    tokenizer: Any, table: torch.Tensor, labels: Labels, cues: Sequence[str], schemes: Sequence[str]
) -> Trainable:
    """A fast network over the given token vectors. It learns their positions itself."""
    vocabulary, width = table.shape
    network = Network(Sizes(width, vocabulary=vocabulary, schemes=schemes, **_FAST, **_output_sizes(labels, cues)))
    positions = _FIRST_POSITIONS * torch.randn(network.sizes.positions, width)
    network.encoder.load_state_dict({"pieces.weight": table, "positions.weight": positions}, strict=False)
    return Trainable(network, tokenizer, labels, cues, least_linked=_FAST_LEAST_LINKED)
