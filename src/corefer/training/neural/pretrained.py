"""Starting points and checkpoints of the network."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save
from tokenizers import Tokenizer

from corefer.analysis.neural import hub
from corefer.analysis.neural.description import FIRST_CUES, Description, Labels
from corefer.analysis.neural.frozen import FROZEN_WINDOW, Encoder, targets_of
from corefer.analysis.neural.transformer import read_tokenizer
from corefer.analysis.neural.windows import ProseWindower, Windower
from corefer.errors import ModelError
from corefer.formats.files import replacing
from corefer.linking.cues import cue_table_size
from corefer.training.neural.network import Adapter, Network, Sizes
from corefer.training.neural.views import View

_LAYER_NAMES = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}
_ADAPTED_WIDTH = 384
_VIEWS_FOR_SCALE = 20
# No attention layers: the teacher's piece vectors feed convolutions and an LSTM.
_STUDENT: dict[str, Any] = {
    "layers": 0, "dilations": (1, 1, 2, 1), "recurrent": 112, "hidden": 192, "pointer": 48,
    "mention": 112, "cue": 32, "pair": 96, "window": 256,
}  # fmt: skip


@dataclass(frozen=True)
class Trainable:
    network: Network
    tokenizer: Tokenizer
    labels: Labels
    cues: Sequence[str] = FIRST_CUES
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
            favours_names=True,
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
    no_layers: dict[str, Any] = dict.fromkeys(("vocabulary", "layers", "attention_heads", "inner"), 0)
    sizes = Sizes(
        width=_ADAPTED_WIDTH,
        window=FROZEN_WINDOW,
        schemes=schemes,
        states=states.shape[1],
        attention=encoded[0].attention.values.shape[1],
        **no_layers,
        **_output_sizes(labels, cues),
    )
    network = Network(sizes)
    assert isinstance(network.encoder, Adapter)
    network.encoder.standardise(states)
    return Trainable(network, encoder.tokenizer, labels, cues, encoder)


def from_encoder(encoder: str, labels: Labels) -> Trainable:
    """New heads on a pretrained BERT, by hub name or folder, which is trained with them."""
    folder = hub.encoder_folder(encoder)
    config = json.loads((folder / hub.CONFIG).read_text(encoding="utf-8"))
    if config.get("model_type") != "bert":
        raise ModelError(f"encoder {encoder!r} is a {config.get('model_type')}; only BERT encoders fit")
    sizes = Sizes(
        vocabulary=config["vocab_size"],
        width=config["hidden_size"],
        layers=config["num_hidden_layers"],
        attention_heads=config["num_attention_heads"],
        inner=config["intermediate_size"],
        positions=config["max_position_embeddings"],
        **_output_sizes(labels, FIRST_CUES),
    )
    bert = {name.removeprefix("bert."): value for name, value in load_file(folder / hub.WEIGHTS).items()}
    state = {
        "pieces.weight": bert["embeddings.word_embeddings.weight"],
        "positions.weight": bert["embeddings.position_embeddings.weight"]
        + bert["embeddings.token_type_embeddings.weight"][0],
    }
    for part in ("weight", "bias"):
        state[f"norm.{part}"] = bert[f"embeddings.LayerNorm.{part}"]
        for index in range(sizes.layers):
            layer = f"encoder.layer.{index}"
            attention = [bert[f"{layer}.attention.self.{role}.{part}"] for role in ("query", "key", "value")]
            state[f"layers.{index}.qkv.{part}"] = torch.cat(attention)
            for ours, theirs in _LAYER_NAMES.items():
                state[f"layers.{index}.{ours}.{part}"] = bert[f"{layer}.{theirs}.{part}"]
    network = Network(sizes)
    network.encoder.load_state_dict(state, strict=False)
    return Trainable(network, read_tokenizer(folder), labels)


def student_of(teacher: Trainable) -> Trainable:
    network = Network(replace(teacher.network.sizes, **_STUDENT))
    network.encoder.load_state_dict(teacher.network.encoder.state_dict(), strict=False)
    return replace(teacher, network=network)


def with_scheme(model: Trainable, scheme: str) -> Trainable:
    """The same network with a further output, which starts as the shared one."""
    sizes, state = model.network.sizes, model.network.state_dict()
    if scheme in sizes.schemes:
        return model
    for name in ("pairs.scheme_bias", "pairs.scheme_output"):
        state[name] = torch.cat([state[name], torch.zeros_like(state[name][:1])])
    network = Network(replace(sizes, schemes=(*sizes.schemes, scheme)))
    network.load_state_dict(state)
    return replace(model, network=network)


def with_cues(model: Trainable, cues: Sequence[str]) -> Trainable:
    """The same network with further cues, which start without effect."""
    cues = tuple(dict.fromkeys([*model.cues, *cues]))
    sizes, state = model.network.sizes, model.network.state_dict()
    network = Network(replace(sizes, cue_rows=cue_table_size(cues)))
    added = torch.zeros(network.sizes.cue_rows - sizes.cue_rows, sizes.cue)
    network.load_state_dict(state | {"pairs.cues.weight": torch.cat([state["pairs.cues.weight"], added])})
    return replace(model, network=network, cues=cues)


def with_hard_pointers(model: Trainable) -> Trainable:
    network = Network(replace(model.network.sizes, hard_pointers=True))
    network.load_state_dict(model.network.state_dict())
    return replace(model, network=network)


@contextmanager
def averaging(model: Trainable, kept: float) -> Iterator[None]:
    """Afterwards each weight goes back, by the share `kept`, to what it was before."""
    before = {name: value.clone() for name, value in model.network.state_dict().items()}
    yield
    for name, value in model.network.state_dict().items():
        value.lerp_(before[name], kept)


def _identity(model: Trainable) -> str:
    return json.dumps([asdict(model.network.sizes), model.labels, model.cues])


def save_checkpoint(model: Trainable, path: Path, words_done: int) -> None:
    metadata = {"network": _identity(model), "words_done": str(words_done)}
    with replacing(path) as stream:
        stream.write(save({name: value.cpu().clone() for name, value in model.network.state_dict().items()}, metadata))


def resume(model: Trainable, path: Path) -> int:
    """Takes the weights of the checkpoint, if there is one, and says how many words they have seen."""
    if not path.exists():
        return 0
    with safe_open(path, "pt") as file:
        metadata = file.metadata()
    sizes, *rest = json.loads(metadata["network"])
    if json.dumps([asdict(Sizes(**sizes)), *rest]) != _identity(model):  # an older one lacks the later sizes
        raise ModelError(f"{path} is the checkpoint of another network; delete it to start afresh")
    model.network.load_state_dict(load_file(path))
    return int(metadata["words_done"])
