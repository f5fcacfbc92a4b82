"""Starting points and checkpoints of the network."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save
from tokenizers import Tokenizer

from corefer.errors import ModelError
from corefer.formats.files import replacing
from corefer.linking.cues import CUES
from corefer.training.neural.network import Network, Sizes

Labels = dict[str, list[str]]  # the classes of the heads "tag", "relation" and "entity"

_LAYER_NAMES = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}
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


def _fetch(encoder: str, name: str) -> str:
    if Path(encoder).is_dir():
        if not (Path(encoder) / name).is_file():
            raise ModelError(f"{encoder}: an encoder's folder needs {name}")
        return str(Path(encoder) / name)
    from huggingface_hub import hf_hub_download

    try:
        return hf_hub_download(encoder, name)
    except (OSError, ValueError) as error:
        raise ModelError(f"encoder {encoder!r} is no folder, and its {name} cannot be downloaded") from error


def from_encoder(encoder: str, labels: Labels) -> Trainable:
    """New heads on a pretrained BERT, by hub name or folder."""
    config = json.loads(Path(_fetch(encoder, "config.json")).read_text(encoding="utf-8"))
    if config.get("model_type") != "bert":
        raise ModelError(f"encoder {encoder!r} is a {config.get('model_type')}; only BERT encoders fit")
    sizes = Sizes(
        config["vocab_size"],
        config["hidden_size"],
        config["num_hidden_layers"],
        config["num_attention_heads"],
        config["intermediate_size"],
        len(labels["tag"]),
        len(labels["relation"]),
        len(labels["entity"]),
        sum(len(cue.labels) for cue in CUES),
        config["max_position_embeddings"],
    )
    bert = {
        name.removeprefix("bert."): value for name, value in load_file(_fetch(encoder, "model.safetensors")).items()
    }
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
    tokenizer = json.loads(Path(_fetch(encoder, "tokenizer.json")).read_text(encoding="utf-8"))
    return Trainable(network, Tokenizer.from_str(json.dumps(tokenizer | {"padding": None, "truncation": None})), labels)


def student_of(teacher: Trainable) -> Trainable:
    network = Network(replace(teacher.network.sizes, **_STUDENT))
    network.encoder.load_state_dict(teacher.network.encoder.state_dict(), strict=False)
    return replace(teacher, network=network)


def save_checkpoint(model: Trainable, path: Path, words_done: int) -> None:
    description = {"sizes": asdict(model.network.sizes), "labels": model.labels, "words_done": words_done}
    metadata = {"description": json.dumps(description), "tokenizer": model.tokenizer.to_str()}
    with replacing(path) as stream:
        stream.write(save({name: value.cpu().clone() for name, value in model.network.state_dict().items()}, metadata))


def load_checkpoint(path: Path) -> tuple[Trainable, int]:
    with safe_open(path, "pt") as file:
        metadata = file.metadata()
    description = json.loads(metadata["description"])
    network = Network(Sizes(**description["sizes"]))
    network.load_state_dict(load_file(path))
    model = Trainable(network, Tokenizer.from_str(metadata["tokenizer"]), description["labels"])
    return model, description["words_done"]
