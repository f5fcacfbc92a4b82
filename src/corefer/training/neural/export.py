"""From torch networks to the files that inference reads, and back."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from corefer import migrations
from corefer.analysis.neural.analyser import OUTPUTS
from corefer.analysis.neural.description import ANALYSER_GRAPH, DESCRIPTION, MEMBER, PAIR_GRAPH, read_description
from corefer.analysis.neural.frozen import Encoder, WordEncoder
from corefer.core.runtime import Runtime
from corefer.encoders.encoder import read_tokenizer
from corefer.encoders.graphs import QuantisedLinear, QuantisedTable, replace_layers, runtime_operator, traced
from corefer.encoders.hub import TOKENIZER
from corefer.encoders.store import keep_graph
from corefer.encoders.weights import MATRIX_LEVELS, TOKEN_LEVELS, quantised_rows
from corefer.errors import InputError
from corefer.training.neural.network import Network, Sizes
from corefer.training.neural.pretrained import Trainable

# These are small, or read once for each mention and not for each pair, so they stay in 32 bits.
_EXACT = ("sentence", "anchor", "entity", "linked", "antecedent", "anaphor", "attention", "likeness", "output")
_EXACT_PATHS = ("pairs.query",)
_TABLE_LEVELS = 127
_GATES = (0, 3, 1, 2)  # torch orders them input, forget, cell, output; ONNX input, output, forget, cell
_WAYS = ("l0", "l0_reverse")


class _Recurrent(nn.Module):
    """A bidirectional LSTM. Its weights keep torch's names and order; onnxruntime rearranges them as it loads."""

    def __init__(self, lstm: nn.LSTM) -> None:
        super().__init__()
        self._width = lstm.hidden_size
        # Stored, since onnxruntime would not fold a range, and so would rearrange the weights at every run.
        self.order = nn.Buffer(torch.arange(4 * self._width).view(4, -1)[list(_GATES)].flatten())
        for name, value in lstm.named_parameters():
            if value.ndim == 1:
                self.register_buffer(name, value.detach())
            else:
                levels, scale = quantised_rows(value.detach().numpy(), MATRIX_LEVELS)
                self.register_buffer(f"{name}_levels", torch.as_tensor(np.ascontiguousarray(levels.T)))
                self.register_buffer(f"{name}_scale", torch.as_tensor(scale))

    def _both_ways(self, pattern: str) -> Tensor:
        return torch.stack([self.get_buffer(pattern.format(way)) for way in _WAYS]).index_select(-1, self.order)

    def forward(self, x: Tensor) -> tuple[Tensor]:
        weights = [self._both_ways(f"weight_{part}_{{}}_levels") for part in ("ih", "hh")]
        inward, around = (self._both_ways(f"weight_{part}_{{}}_scale") for part in ("ih", "hh"))
        bias = torch.cat([self._both_ways("bias_ih_{}"), self._both_ways("bias_hh_{}")], 1)
        zero = torch.zeros(inward.shape, dtype=torch.int8)
        inputs = [x, *weights, bias, None, None, None, None, inward, zero, around, zero]
        shape = (x.shape[0], 2, 1, self._width)
        both = runtime_operator(
            "DynamicQuantizeLSTM", inputs, shape, direction="bidirectional", hidden_size=self._width
        )
        return (both.reshape(-1, 1, 2 * self._width),)


class _CueSum(nn.Module):
    """Takes cues × pairs. onnxruntime works out a product with ones several times faster than a sum."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.weight = nn.Buffer(weight.detach())

    def forward(self, cues: Tensor) -> Tensor:
        rows = nn.functional.embedding(cues, self.weight).flatten(1)
        return (torch.ones(1, cues.shape[0]) @ rows).reshape(-1, self.weight.shape[1])


def _for_inference(name: str, layer: nn.Module) -> nn.Module | None:
    if isinstance(layer, nn.Linear) and name.rpartition(".")[2] not in _EXACT and name not in _EXACT_PATHS:
        return QuantisedLinear(layer.weight, layer.bias)
    if isinstance(layer, nn.Embedding):
        return QuantisedTable(layer.weight, TOKEN_LEVELS if name == "encoder.pieces" else _TABLE_LEVELS)
    if isinstance(layer, nn.EmbeddingBag):
        return _CueSum(layer.weight)
    return _Recurrent(layer) if isinstance(layer, nn.LSTM) else None


class _Ensemble(nn.Module):
    def __init__(self, networks: Sequence[Network]) -> None:
        super().__init__()
        self.networks = nn.ModuleList(networks)


def _mean(scores: Sequence[Tensor]) -> Tensor:
    return sum(scores[1:], scores[0]) / len(scores) if len(scores) > 1 else scores[0]


class _WordGraph(_Ensemble):
    """The mean of the networks' scores, and their vectors side by side."""

    def forward(self, inputs: Mapping[str, Tensor]) -> tuple[Tensor, ...]:
        outs = [network(inputs) for network in self.networks]
        by_name = {name: [out[name] for out in outs] for name in OUTPUTS}
        return tuple(torch.cat(values, 1) if name == "vector" else _mean(values) for name, values in by_name.items())


class _PairGraph(_Ensemble):
    def __init__(self, networks: Sequence[Network], schemes: Sequence[str]) -> None:
        super().__init__(networks)
        self._schemes = schemes

    def forward(self, inputs: Mapping[str, Tensor]) -> tuple[Tensor, ...]:
        pairs = inputs["i"], inputs["j"], inputs["cues"], inputs.get("attention")
        heads: list[Any] = [network.pairs for network in self.networks]
        vectors = inputs["vectors"].unflatten(1, (len(heads), -1))
        hidden = [head(vectors[:, number], *pairs) for number, head in enumerate(heads)]
        both = list(zip(heads, hidden, strict=True))
        return tuple(_mean([head.scores(own, scheme) for head, own in both]) for scheme in self._schemes)


def _zeros(*shape: int, kind: torch.dtype = torch.int64) -> Tensor:
    return torch.zeros(shape, dtype=kind)


def _word_graph(networks: Sequence[Network]) -> onnx.ModelProto:
    sizes, tokens, words = networks[0].sizes, 23, 17
    inputs = {name: _zeros(tokens) for name in ("pieces", "shapes", "breaks")}
    inputs |= {"first": _zeros(words), "last": _zeros(words), "offsets": _zeros(words, words)}
    if sizes.states:
        inputs["states"] = _zeros(words, sizes.states, kind=torch.float32)
    axes = {name: [0, 1] if name == "offsets" else [0] for name in inputs}
    return traced(_WordGraph(networks), inputs, axes, OUTPUTS)


def _pair_graph(networks: Sequence[Network], cues: int) -> onnx.ModelProto:
    sizes, mentions, pairs = networks[0].sizes, 7, 19
    inputs = {"vectors": _zeros(mentions, len(networks) * sizes.vector, kind=torch.float32)}
    inputs |= {"i": _zeros(pairs), "j": _zeros(pairs), "cues": _zeros(cues, pairs)}
    if sizes.attention:
        inputs["attention"] = _zeros(pairs, sizes.attention, kind=torch.uint8)
    outputs = {"scores": sizes.schemes[0]} | ({MEMBER: MEMBER} if MEMBER in sizes.schemes else {})
    axes = {name: [1] if name == "cues" else [0] for name in inputs}
    return traced(_PairGraph(networks, list(outputs.values())), inputs, axes, list(outputs))


def export(models: Sequence[Trainable], folder: Path) -> None:
    """The models differ in their weights alone."""
    model, networks = models[0], [deepcopy(one.network).cpu() for one in models]
    for network in networks:
        replace_layers(network, _for_inference)
    onnx.save(_word_graph(networks), folder / ANALYSER_GRAPH)
    onnx.save(_pair_graph(networks, len(model.cues)), folder / PAIR_GRAPH)
    if model.encoder:
        keep_graph(model.encoder.spec, folder)
    else:
        model.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    description = replace(model.description, networks=len(networks))
    (folder / DESCRIPTION).write_text(description.to_json(), encoding="utf-8")


def _load_weights(network: Network, stored: Mapping[str, np.ndarray], prefix: str) -> None:
    tables = {f"{name}.weight" for name, layer in network.named_modules() if isinstance(layer, nn.Embedding)}

    def weight(name: str) -> np.ndarray:
        if prefix + name in stored:
            return stored[prefix + name]
        stem = prefix + (name.removesuffix("weight") if name.endswith(".weight") else f"{name}_")
        levels = stored[f"{stem}levels"]
        return (levels if name in tables else levels.T) * stored[f"{stem}scale"][:, None]

    network.load_state_dict({name: torch.tensor(weight(name)) for name in network.state_dict()})


def load_exported(folder: Path, encoder: Encoder | None = None) -> list[Trainable]:
    """One for each network of the model. `encoder` stands in for the frozen one that the folder names."""
    description = read_description(folder)
    if description.sizes.get("layers"):
        raise InputError(
            f"{folder} has a fine-tuned encoder of its own. It resolves as before, but cannot be trained further; "
            "train on your documents with --init en, which starts from a better model"
        )
    graphs = [onnx.load(folder / name).graph for name in (ANALYSER_GRAPH, PAIR_GRAPH)]
    stored = {item.name: onnx.numpy_helper.to_array(item) for graph in graphs for item in graph.initializer}
    stored = migrations.graph_weights(stored)
    if description.encoder and not encoder:
        encoder = WordEncoder(description.encoder, Runtime(), folder)
    tokenizer = encoder.tokenizer if encoder else read_tokenizer(folder)
    networks = [Network(Sizes(**description.sizes)) for _ in range(description.networks)]
    for number, network in enumerate(networks):
        _load_weights(network, stored, f"networks.{number}.")
    labels, cues = description.labels, description.cues
    return [Trainable(network, tokenizer, labels, cues, encoder, description.least_linked) for network in networks]
