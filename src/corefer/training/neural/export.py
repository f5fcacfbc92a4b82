"""From the torch network to the files that inference reads, and back."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from onnx import TensorProto
from tokenizers import Tokenizer

from corefer.analysis.attention import CENTRE, SPREAD
from corefer.analysis.neural.description import (
    ANALYSER_GRAPH,
    DESCRIPTION,
    MEMBER,
    PAIR_GRAPH,
    TOKENIZER,
    read_description,
)
from corefer.analysis.neural.frozen import Encoder, load_encoder
from corefer.core.runtime import Runtime
from corefer.training.neural.graph import Graph, stored_weights
from corefer.training.neural.network import POINTERS, Network, Sizes
from corefer.training.neural.pretrained import Trainable

_INTS, _FLOATS = TensorProto.INT64, TensorProto.FLOAT


def _encoder(g: Graph, sizes: Sizes) -> tuple[str, str]:
    axis = g.constant([0])
    length = g("Squeeze", g("Shape", "pieces"))
    places = g("Range", g.constant(0), length, g.constant(1))
    marks = g("Add", g.lookup("encoder.shapes", "shapes"), g.lookup("encoder.breaks", "breaks"))
    x = g("Add", g.lookup("encoder.pieces", "pieces"), g.lookup("encoder.positions", places))
    states = [g.norm("encoder.norm", g("Unsqueeze", x, axis), g("Unsqueeze", marks, axis))]
    for index in range(sizes.layers):
        layer, x = f"encoder.layers.{index}", states[-1]
        qkv = g.many(3, "Split", g.linear(f"{layer}.qkv", x), axis=2)
        attended = g("MultiHeadAttention", *qkv, num_heads=sizes.attention_heads)
        x = g.norm(f"{layer}.mix_norm", g.linear(f"{layer}.mix", attended), x)
        change = g.linear(f"{layer}.down", g("Gelu", g.linear(f"{layer}.up", x)))
        states.append(g.norm(f"{layer}.down_norm", change, x))

    def by_word(state: str) -> str:
        state = g("Squeeze", state, axis)
        return g("Mul", g("Add", g("Gather", state, "first"), g("Gather", state, "last")), g.constant(np.float32(0.5)))

    top = by_word(states[-1])
    return by_word(states[sizes.layers // 2]) if sizes.layers else top, top


def _adapter(g: Graph, sizes: Sizes) -> tuple[str, str]:
    states = g("Mul", g("Sub", "states", g.parameter("encoder.mean")), g.parameter("encoder.scale"))
    shapes, breaks = (g.lookup(f"encoder.{name}", g("Gather", name, "first")) for name in ("shapes", "breaks"))
    marks = g("Add", shapes, breaks)

    def adapted(name: str, start: int) -> str:
        part = g("Slice", states, g.constant([start]), g.constant([start + sizes.states // 3 * 2]), g.constant([1]))
        return g.norm(f"encoder.{name}_norm", g.linear(f"encoder.{name}", part), marks, epsilon=1e-5)

    return adapted("middle", 0), adapted("top", sizes.states // 3)


def _recurrent(g: Graph, x: str, width: int) -> str:
    # torch orders the gates input, forget, cell, output; ONNX input, output, forget, cell.
    gates = g.constant(np.arange(4 * width).reshape(4, -1)[[0, 3, 1, 2]].ravel())

    def names(name: str) -> list[str]:
        return [f"words.recurrent.{name}_l0{way}" for way in ("", "_reverse")]

    def stacked(ways: Iterable[str]) -> str:
        return g("Concat", *(g("Unsqueeze", g("Gather", way, gates, axis=-1), g.constant([0])) for way in ways), axis=0)

    (inward, inward_scale), (around, around_scale) = (
        map(stacked, zip(*map(g.matrix, names(name)), strict=True)) for name in ("weight_ih", "weight_hh")
    )
    bias = g("Concat", *(stacked(map(g.parameter, names(name))) for name in ("bias_ih", "bias_hh")), axis=1)
    zero = g.constant(np.zeros((2, 4 * width), np.int8))
    inputs = (g("Unsqueeze", x, g.constant([1])), inward, around, bias, "", "", "", "")
    scales = (inward_scale, zero, around_scale, zero)
    return g("Flatten", g("DynamicQuantizeLSTM", *inputs, *scales, direction="bidirectional", hidden_size=width))


def _convolution(g: Graph, name: str, x: str, dilation: int) -> str:
    padded = g("Pad", x, g.constant([dilation, 0, dilation, 0]))
    before = g("Slice", padded, g.constant([0]), g.constant([-2 * dilation]))
    after = g("Slice", padded, g.constant([2 * dilation]), g.constant([2**31]))
    change = g("Gelu", g.linear(f"{name}.mix", g("Concat", before, x, after, axis=1)))
    return g.norm(f"{name}.norm", change, x, epsilon=1e-5)


def _pointed_at(g: Graph, sizes: Sizes, scores: str, x: str) -> str:
    if sizes.hard_pointers:
        return g("Gather", x, g("ArgMax", scores, axis=1, keepdims=0))
    return g("MatMul", g("Softmax", scores), x)


def _word_heads(g: Graph, sizes: Sizes, middle: str, top: str) -> dict[str, str]:
    def hidden(name: str, *parts: str) -> str:
        return g("Gelu", g.linear(f"words.{name}", g("Concat", *parts, axis=1)))

    words = g("Add", top, middle)
    if sizes.dilations:
        words = g.linear("words.narrow", words)
    for index, dilation in enumerate(sizes.dilations):
        words = _convolution(g, f"words.convolutions.{index}", words, dilation)
    x = hidden("syntax", words, _recurrent(g, words, sizes.recurrent))
    out = {}
    for name in POINTERS:
        query, key, offsets = (g.linear(f"words.pointers.{name}.{part}", x) for part in ("query", "key", "offsets"))
        bias = g("GatherElements", offsets, "offsets", axis=1)
        out[name] = g("Gemm", query, key, bias, transB=1, alpha=sizes.pointer**-0.5)
    parent, first, last = (_pointed_at(g, sizes, out[name], x) for name in POINTERS)
    edges, meaning = hidden("edges", x, first, last), g.linear("words.meaning", top)
    vector = g.norm("words.mention_norm", edges, meaning, epsilon=1e-5)
    return out | {
        "sentence": g("Squeeze", g.exact_linear("words.sentence", x), g.constant([1])),
        "tag": g.linear("words.tag", x),
        "relation": g.linear("words.relation", hidden("relation_hidden", x, parent)),
        "anchor": g("Squeeze", g.exact_linear("words.anchor", x), g.constant([1])),
        "entity": g.exact_linear("words.entity", vector),
        "linked": g("Squeeze", g.exact_linear("words.linked", vector), g.constant([1])),
        "vector": vector,
    }


def _pair_head(g: Graph, sizes: Sizes, cue_count: int) -> dict[str, str]:
    def side(name: str, index: str) -> str:
        return g("Gather", g.exact_linear(f"pairs.{name}", "vectors"), index)

    product = g.linear("pairs.product", g("Mul", g("Gather", "vectors", "i"), side("query", "j")))
    # The sum over cues, as a product with ones, which onnxruntime works out several times faster.
    rows = g("Flatten", g("Gather", g.parameter("pairs.cues.weight"), "cues"))
    total = g("MatMul", g.constant(np.ones((1, cue_count), np.float32)), rows)
    cues = g("Reshape", total, g.constant([-1, sizes.cue]))
    if sizes.attention:
        weights = g("Cast", "attention", to=_FLOATS)
        centred = g("Mul", g("Sub", weights, g.constant(np.float32(CENTRE))), g("Sign", weights))
        cues = g("Add", cues, g.exact_linear("pairs.attention", g("Div", centred, g.constant(np.float32(SPREAD)))))
    x = g("Sum", side("antecedent", "i"), side("anaphor", "j"), product, g.linear("pairs.cue_mix", cues))
    hidden = g.linear("pairs.hidden", g("Relu", x))
    biases, corrections = g.parameter("pairs.scheme_bias"), g.parameter("pairs.scheme_output")

    def scores(scheme: int) -> str:
        x = g("Relu", g("Add", hidden, g("Gather", biases, g.constant(scheme))))
        weight = g(
            "Add", g("Transpose", g.parameter("pairs.output.weight")), g("Gather", corrections, g.constant(scheme))
        )
        return g("Gemm", x, weight, g.parameter("pairs.output.bias"))

    members = {MEMBER: scores(sizes.schemes.index(MEMBER))} if MEMBER in sizes.schemes else {}
    return {"scores": scores(0)} | members


def export(model: Trainable, folder: Path) -> None:
    sizes = model.network.sizes
    weights = {name: value.detach().cpu().numpy() for name, value in model.network.state_dict().items()}
    g = Graph(weights)
    inputs = dict.fromkeys(("pieces", "shapes", "breaks", "first", "last"), (_INTS, 1)) | {"offsets": (_INTS, 2)}
    if sizes.states:
        inputs["states"] = (_FLOATS, 2)
    encoded = _adapter(g, sizes) if sizes.states else _encoder(g, sizes)
    g.save(folder / ANALYSER_GRAPH, inputs, _word_heads(g, sizes, *encoded))
    g = Graph(weights)
    inputs = {"vectors": (_FLOATS, 2), "i": (_INTS, 1), "j": (_INTS, 1), "cues": (_INTS, 2)}
    if sizes.attention:
        inputs["attention"] = (TensorProto.UINT8, 2)
    g.save(folder / PAIR_GRAPH, inputs, _pair_head(g, sizes, len(model.cues)))
    if not model.encoder:
        model.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    (folder / DESCRIPTION).write_text(model.description.to_json(), encoding="utf-8")


def load_exported(folder: Path, encoder: Encoder | None = None) -> Trainable:
    """`encoder` stands in for the frozen one that the folder names."""
    description = read_description(folder)
    network = Network(Sizes(**description.sizes))
    weights = stored_weights([folder / ANALYSER_GRAPH, folder / PAIR_GRAPH])
    network.load_state_dict({name: torch.as_tensor(np.ascontiguousarray(value)) for name, value in weights.items()})
    if description.encoder and not encoder:
        encoder = load_encoder(description.encoder, Runtime())
    tokenizer = encoder.tokenizer if encoder else Tokenizer.from_file(str(folder / TOKENIZER))
    return Trainable(network, tokenizer, description.labels, description.cues, encoder, description.least_linked)
