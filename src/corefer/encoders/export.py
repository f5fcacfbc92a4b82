"""An encoder of transformers, cut to a depth, as a graph without its weights. It needs the extra `neural`."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import onnx
import torch
import transformers
from safetensors import safe_open
from torch import Tensor, nn

from corefer.encoders import hub
from corefer.encoders.encoder import TOKENS, attention_output, read_tokenizer, state_output
from corefer.encoders.graphs import QuantisedLinear, QuantisedTable, replace_layers, traced
from corefer.encoders.spec import EncoderSpec
from corefer.encoders.weights import GRAPH, TOKEN_LEVELS, Weight, damping_factors, write_layout
from corefer.errors import ModelError

# Syntax lies in the middle of an encoder and coreference above it; the last layer serves the pretraining task.
_STATE_DEPTHS = (0.4, 0.66, 0.9)
_ATTENTION_DEPTH = 0.4
# Any text will do, since an encoder's outliers lie in the same few channels whatever it reads.
_PROBE = (
    'The committee met on Tuesday. Its chair, Dr. Lee, said: "We can\'t go on!" She left at 5 pm.\nPrices rose by 4%.'
)
_SEEING_ALL = ("bert", "roberta", "xlm-roberta")  # each token attends to every other
_OLD_KEYS = {"LayerNorm.gamma": "LayerNorm.weight", "LayerNorm.beta": "LayerNorm.bias"}


def describe_encoder(name: str, state_depths: Sequence[float] = _STATE_DEPTHS) -> EncoderSpec:
    """`state_depths` places the three layers whose states the heads read, as shares of the whole depth."""
    folder = hub.encoder_folder(name)
    depth = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False).num_hidden_layers
    layers = [math.ceil(share * depth) for share in state_depths]
    attention_layers = list(range(math.ceil(_ATTENTION_DEPTH * depth), layers[-1] + 1))
    where = str(folder.resolve()) if Path(name).is_dir() else name
    return EncoderSpec(where, hub.fingerprint(folder), layers, attention_layers)


@contextmanager
def _silence() -> Iterator[None]:
    """transformers would list every weight that is left out on purpose."""
    logging = transformers.logging
    verbosity, had_bar = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bar:
            logging.enable_progress_bar()


def load_original(folder: Path, depth: int) -> Any:
    with _silence():
        model = transformers.AutoModel.from_pretrained(
            folder,
            attn_implementation="eager",  # the only one that returns its weights
            use_safetensors=True,
            trust_remote_code=False,
        )
    layers = model.config.num_hidden_layers
    for name, module in list(model.named_modules()):
        if isinstance(module, nn.ModuleList) and len(module) == layers:
            model.set_submodule(name, module[:depth])
    model.pooler = None
    return model.float().eval().requires_grad_(False)


def _unmasked_attention(
    _: nn.Module, query: Tensor, key: Tensor, value: Tensor, *__: Any, scaling: float, **___: Any
) -> tuple[Tensor, Tensor]:
    """One text at a time needs no padding, so this saves two passes over every pair of tokens."""
    weights = (query * scaling @ key.mT).softmax(-1)
    return (weights @ value).transpose(1, 2), weights


class _DampedLinear(QuantisedLinear):
    """A few channels are twenty times as large as the rest, and would take all of the input's eight bits."""

    def __init__(self, layer: nn.Linear, damping: Mapping[str, int]) -> None:
        factors = torch.as_tensor(damping_factors(damping, layer.in_features))
        super().__init__(layer.weight * factors, layer.bias)
        self.shrink = nn.Buffer(1 / factors) if damping else None

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x if self.shrink is None else x * self.shrink)


class _RowwiseLinear(QuantisedLinear):
    """After a layer's wide activation the outliers are whole tokens, so each token is scaled on its own."""

    def forward(self, x: Tensor) -> Tensor:
        peaks = torch.maximum(x.amax(-1, keepdim=True), -x.amin(-1, keepdim=True)).clamp(min=1e-6)
        products = self.product(x * peaks.reciprocal(), None) * peaks
        return products if self.bias is None else products + self.bias


def _dampings(model: Any, tokens: Tensor) -> dict[str, dict[str, int]]:
    """For each linear layer that is no wider at its input: half of each outlier's excess moves into the weights."""
    found = {}

    def measure(name: str, _: nn.Module, inputs: Sequence[Tensor]) -> None:
        peaks = inputs[0].flatten(0, -2).abs().amax(0)
        factors = (peaks / peaks.median().clamp(min=1e-6)).sqrt().round().int().tolist()
        found[name] = {str(channel): factor for channel, factor in enumerate(factors) if factor > 1}

    layers = [(name, layer) for name, layer in model.named_modules() if isinstance(layer, nn.Linear)]
    damped = [(name, layer) for name, layer in layers if layer.in_features <= layer.out_features]
    hooks = [layer.register_forward_pre_hook(partial(measure, name)) for name, layer in damped]
    model(tokens[None])
    for hook in hooks:
        hook.remove()
    return found


class _Outputs(nn.Module):
    def __init__(self, model: Any, first_attention: int) -> None:
        super().__init__()
        self.model, self._first_attention = model, first_attention

    def forward(self, inputs: Mapping[str, Tensor]) -> tuple[Tensor, ...]:
        out = self.model(inputs[TOKENS][None], output_hidden_states=True, output_attentions=True)
        return (*out.hidden_states[1:], *out.attentions[self._first_attention - 1 :])


def _original_keys(model: Any, folder: Path) -> dict[str, str]:
    """The key of each parameter in the stored file, which may hold a larger network, or use older names."""
    with safe_open(folder / hub.WEIGHTS, "pt") as stored:
        keys = list(stored.keys())
    found = {}
    for key in keys:
        name = key.removeprefix(f"{model.base_model_prefix}.")
        for old, new in _OLD_KEYS.items():
            name = name.replace(old, new)
        found[name] = key
    return found


def _file_of(name: str) -> str:
    """One for each layer, so that none is too large for a repository."""
    layer = re.search(r"\.(\d+)\.", name)
    return f"layer-{int(layer[1]) + 1}.bin" if layer else "tokens.bin"


def _move_out(graph: onnx.GraphProto, tensors: Mapping[str, str]) -> None:
    """`tensors` gives the file of each, in the order in which they are written."""
    by_name = {tensor.name: tensor for tensor in graph.initializer}
    sizes: dict[str, int] = {}
    for name, file in tensors.items():
        tensor, offset = by_name[name], sizes.get(file, 0)
        sizes[file] = offset + len(tensor.raw_data)
        onnx.external_data_helper.set_external_data(tensor, file, offset, len(tensor.raw_data))
        tensor.ClearField("raw_data")


def export_encoder(spec: EncoderSpec, original: Path, folder: Path) -> None:
    """Writes the graph, and the layout by which `write_weights` fills it."""
    model = load_original(original, spec.depth)
    tokens = torch.as_tensor(list(read_tokenizer(original).encode(_PROBE).ids))
    dampings, token_table = _dampings(model, tokens), model.get_input_embeddings()
    parameters = [name for name, _ in model.named_parameters()]

    def quantised(name: str, layer: nn.Module) -> nn.Module | None:
        if layer is token_table:
            return QuantisedTable(layer.weight, TOKEN_LEVELS)
        if not isinstance(layer, nn.Linear):
            return None
        return _DampedLinear(layer, dampings[name]) if name in dampings else _RowwiseLinear(layer.weight, layer.bias)

    replace_layers(model, quantised)
    if model.config.model_type in _SEEING_ALL:
        transformers.AttentionInterface.register("unmasked", _unmasked_attention)
        model.set_attn_implementation("unmasked")
    first = min(spec.attention_layers)
    outputs = [*map(state_output, range(1, spec.depth + 1)), *map(attention_output, range(first, spec.depth + 1))]
    try:
        graph = traced(_Outputs(model, first), {TOKENS: tokens}, {TOKENS: [0]}, outputs)
    except torch.onnx.OnnxExporterError as error:
        raise ModelError(f"the encoder {spec.name} cannot be exported to ONNX: {error.__cause__}") from error

    used, keys = {tensor.name for tensor in graph.graph.initializer}, _original_keys(model, original)
    layout, files = [], {}
    for name in sorted((name for name in parameters if name in keys), key=_file_of):
        path, file = name.rpartition(".")[0], _file_of(name)
        if f"model.{name}" in used:
            layout.append(Weight(keys[name], "float", file))
            files[f"model.{name}"] = file
        elif name.endswith(".weight") and f"model.{path}.levels" in used:
            is_table = isinstance(model.get_submodule(path), QuantisedTable)
            layout.append(Weight(keys[name], "table" if is_table else "matrix", file, dampings.get(path, {})))
            files |= {f"model.{path}.scale": file, f"model.{path}.levels": file}
    _move_out(graph.graph, files)
    (folder / GRAPH).write_bytes(graph.SerializeToString())
    write_layout(layout, folder)
