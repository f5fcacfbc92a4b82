"""The network in torch: an encoder or an adapter to a frozen one, heads for each word, and the pair head.

`export.py` builds the same computation as ONNX graphs, and a test holds the two together.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefer.analysis.attention import CENTRE, SPREAD
from corefer.analysis.neural.spans import REACH, offset_classes
from corefer.analysis.neural.windows import BREAKS, SHAPES, WINDOW_PIECES

POINTERS = ("arc", "start", "end")


@dataclass(frozen=True)
class Sizes:
    vocabulary: int
    width: int
    layers: int
    attention_heads: int
    inner: int
    tags: int
    relations: int
    types: int
    cue_rows: int
    positions: int = 512
    window: int = WINDOW_PIECES  # read at a time, once trained
    recurrent: int = 128
    dilations: Sequence[int] = ()  # one convolution over words for each, where there are no attention layers
    hidden: int = 384
    pointer: int = 96
    mention: int = 256
    cue: int = 48
    pair: int = 192
    schemes: Sequence[str] = ("ontonotes", "gum", "litbank", "tne", "gap")  # the model answers in the first
    states: int = 0  # what a frozen encoder gives for each word, in place of the `layers` here
    attention: int = 0  # and for each pair
    hard_pointers: bool = False  # a word reads its best parent and edges alone, which is quicker than their mean


class Dropout(nn.Module):
    """Cuts its masks from one random pool: drawing them afresh costs a fifth of a CPU training step."""

    POOL = 2**22

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate
        self.pool: Tensor | None = None

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or x.numel() >= self.POOL:
            return x
        if self.pool is None:
            self.pool = (torch.rand(self.POOL, device=x.device) > self.rate) / (1 - self.rate)
        start = int(torch.randint(self.POOL - x.numel(), ()))
        return x * self.pool[start : start + x.numel()].view(x.shape)


class Layer(nn.Module):
    def __init__(self, sizes: Sizes, dropout: Dropout) -> None:
        super().__init__()
        self.heads, self.dropout = sizes.attention_heads, dropout
        self.qkv = nn.Linear(sizes.width, 3 * sizes.width)
        self.mix = nn.Linear(sizes.width, sizes.width)
        self.mix_norm = nn.LayerNorm(sizes.width, eps=1e-12)
        self.up = nn.Linear(sizes.width, sizes.inner)
        self.down = nn.Linear(sizes.inner, sizes.width)
        self.down_norm = nn.LayerNorm(sizes.width, eps=1e-12)

    def forward(self, x: Tensor) -> Tensor:
        query, key, value = self.qkv(x).view(1, len(x), 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        weights = (query * query.shape[-1] ** -0.5 @ key.mT).softmax(-1)  # on a CPU, faster than the fused kernel
        attended = (weights @ value)[0].transpose(0, 1).flatten(1)
        x = self.mix_norm(x + self.dropout(self.mix(attended)))
        return self.down_norm(x + self.dropout(self.down(functional.gelu(self.up(x)))))


class Encoder(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.dropout = Dropout(0.1)
        self.pieces = nn.Embedding(sizes.vocabulary, sizes.width)
        self.positions = nn.Embedding(sizes.positions, sizes.width)
        self.shapes = nn.Embedding(SHAPES, sizes.width)
        self.breaks = nn.Embedding(BREAKS, sizes.width)
        self.norm = nn.LayerNorm(sizes.width, eps=1e-12)
        self.layers = nn.ModuleList(Layer(sizes, self.dropout) for _ in range(sizes.layers))
        nn.init.zeros_(self.shapes.weight)
        nn.init.zeros_(self.breaks.weight)

    def forward(self, inputs: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        """For each word: the middle layer's output, which knows most of syntax, and the last layer's."""
        x = self.pieces(inputs["pieces"]) + self.positions.weight[: len(inputs["pieces"])]
        states = [self.dropout(self.norm(x + self.shapes(inputs["shapes"]) + self.breaks(inputs["breaks"])))]
        for layer in self.layers:
            states.append(layer(states[-1]))
        middle, top = states[len(self.layers) // 2], states[-1]
        first, last = inputs["first"], inputs["last"]
        return (middle[first] + middle[last]) / 2, (top[first] + top[last]) / 2


class Adapter(nn.Module):
    """In the place of `Encoder`, over a frozen one: its lower two states make the middle, its upper two the top."""

    mean: Tensor
    scale: Tensor

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.dropout = Dropout(0.12)
        self.register_buffer("mean", torch.zeros(sizes.states))
        self.register_buffer("scale", torch.ones(sizes.states))
        self.middle, self.top = (nn.Linear(sizes.states // 3 * 2, sizes.width) for _ in range(2))
        self.middle_norm, self.top_norm = nn.LayerNorm(sizes.width), nn.LayerNorm(sizes.width)
        self.shapes = nn.Embedding(SHAPES, sizes.width)
        self.breaks = nn.Embedding(BREAKS, sizes.width)

    def standardise(self, states: Tensor) -> None:
        """A few of an encoder's dimensions are a hundred times as large as the rest."""
        self.mean.copy_(states.mean(0))
        self.scale.copy_(1 / states.std(0).clamp(min=1e-3))

    def forward(self, inputs: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        states, first = self.dropout((inputs["states"] - self.mean) * self.scale), inputs["first"]
        marks = self.shapes(inputs["shapes"][first]) + self.breaks(inputs["breaks"][first])
        middle = self.middle_norm(self.middle(states[:, : self.middle.in_features]) + marks)
        return middle, self.top_norm(self.top(states[:, -self.top.in_features :]) + marks)


class Convolution(nn.Module):
    """Mixes each word with the two that stand `dilation` words from it."""

    def __init__(self, width: int, dilation: int, dropout: Dropout) -> None:
        super().__init__()
        self.dilation, self.dropout = dilation, dropout
        self.mix, self.norm = nn.Linear(3 * width, width), nn.LayerNorm(width)

    def forward(self, x: Tensor) -> Tensor:
        padded = functional.pad(x, (0, 0, self.dilation, self.dilation))
        around = torch.cat([padded[: len(x)], x, padded[-len(x) :]], 1)
        return self.norm(x + self.dropout(functional.gelu(self.mix(around))))


class Pointer(nn.Module):
    """Scores, for each word, every word of the window as its parent or as an edge of its mention."""

    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.query, self.key = nn.Linear(width, inner), nn.Linear(width, inner)
        self.offsets = nn.Linear(width, 2 * REACH + 1)
        with torch.no_grad():
            self.offsets.bias.copy_(-2 * torch.log1p((torch.arange(2 * REACH + 1.0) - REACH).abs()))

    def forward(self, x: Tensor, offsets: Tensor) -> Tensor:
        return self.query(x) @ self.key(x).T * self.key.out_features**-0.5 + self.offsets(x).gather(1, offsets)


class WordHeads(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        width, self.hard_pointers = sizes.hidden, sizes.hard_pointers
        self.dropout = Dropout(0.2)
        inputs = width if sizes.dilations else sizes.width
        self.narrow = nn.Linear(sizes.width, width) if sizes.dilations else nn.Identity()
        self.convolutions = nn.Sequential(*(Convolution(width, step, Dropout(0.1)) for step in sizes.dilations))
        self.recurrent = nn.LSTM(inputs, sizes.recurrent, bidirectional=True)
        self.syntax = nn.Linear(inputs + 2 * sizes.recurrent, width)
        self.pointers = nn.ModuleDict({name: Pointer(width, sizes.pointer) for name in POINTERS})
        self.sentence = nn.Linear(width, 1)
        self.tag = nn.Linear(width, sizes.tags)
        self.relation_hidden = nn.Linear(2 * width, 128)
        self.relation = nn.Linear(128, sizes.relations)
        self.anchor = nn.Linear(width, 1)
        self.edges = nn.Linear(3 * width, sizes.mention)
        self.meaning = nn.Linear(sizes.width, sizes.mention)
        self.mention_norm = nn.LayerNorm(sizes.mention)
        self.entity = nn.Linear(sizes.mention, sizes.types)
        self.linked = nn.Linear(sizes.mention, 1)

    def _pointed_at(self, scores: Tensor, x: Tensor) -> Tensor:
        return x.index_select(0, scores.argmax(1)) if self.hard_pointers else scores.softmax(1) @ x

    def forward(self, middle: Tensor, top: Tensor) -> dict[str, Tensor]:
        top = self.dropout(top)
        words = self.convolutions(self.narrow(top + self.dropout(middle)))
        x = self.dropout(functional.gelu(self.syntax(torch.cat([words, self.recurrent(words[:, None])[0][:, 0]], 1))))
        offsets = torch.as_tensor(offset_classes(len(x)), device=x.device)
        out = {name: pointer(x, offsets) for name, pointer in self.pointers.items()}
        parent, first, last = (self._pointed_at(out[name].detach(), x) for name in POINTERS)
        edges = functional.gelu(self.edges(torch.cat([x, first, last], 1)))
        vector = self.mention_norm(edges + self.meaning(top))
        return out | {
            "sentence": self.sentence(x)[:, 0],
            "tag": self.tag(x),
            "relation": self.relation(functional.gelu(self.relation_hidden(torch.cat([x, parent], 1)))),
            "anchor": self.anchor(x)[:, 0],
            "entity": self.entity(vector),
            "linked": self.linked(vector)[:, 0],
            "vector": vector,
        }


class PairHead(nn.Module):
    """Two scores for each pair: its rank among the anaphor's antecedents, and the odds that it corefers.

    Each annotation scheme has its own bias and its own correction to the shared output layer.
    """

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.schemes, self.dropout = tuple(sizes.schemes), Dropout(0.15)
        self.antecedent = nn.Linear(sizes.mention, sizes.pair)
        self.anaphor = nn.Linear(sizes.mention, sizes.pair)
        self.query = nn.Linear(sizes.mention, sizes.mention)
        self.product = nn.Linear(sizes.mention, sizes.pair)
        self.cues = nn.EmbeddingBag(sizes.cue_rows, sizes.cue, mode="sum")
        self.cue_mix = nn.Linear(sizes.cue, sizes.pair)
        self.attention = nn.Linear(sizes.attention, sizes.cue) if sizes.attention else None
        self.hidden = nn.Linear(sizes.pair, sizes.pair // 2)
        self.output = nn.Linear(sizes.pair // 2, 2)
        self.scheme_bias = nn.Parameter(torch.zeros(len(self.schemes), sizes.pair // 2))
        self.scheme_output = nn.Parameter(torch.zeros(len(self.schemes), sizes.pair // 2, 2))
        nn.init.normal_(self.cues.weight, std=0.3)
        nn.init.constant_(self.output.bias, -3.0)
        with torch.no_grad():
            self.query.weight.mul_(0.3).add_(0.5 * torch.eye(sizes.mention))

    def forward(self, vectors: Tensor, i: Tensor, j: Tensor, cues: Tensor, attention: Tensor | None = None) -> Tensor:
        vectors = self.dropout(vectors)
        product = vectors.index_select(0, i) * self.query(vectors).index_select(0, j)
        sides = self.antecedent(vectors).index_select(0, i) + self.anaphor(vectors).index_select(0, j)
        hints = self.cues(cues)
        if self.attention and attention is not None:
            hints = hints + self.attention((attention.float() - CENTRE) * (attention > 0) / SPREAD)
        return self.hidden(self.dropout((sides + self.product(product) + self.cue_mix(hints)).relu()))

    def scores(self, hidden: Tensor, scheme: str) -> Tensor:
        index = self.schemes.index(scheme)
        weight = self.output.weight.T + self.scheme_output[index]
        return (hidden + self.scheme_bias[index]).relu() @ weight + self.output.bias


class Network(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.encoder = Adapter(sizes) if sizes.states else Encoder(sizes)
        self.words = WordHeads(sizes)
        self.pairs = PairHead(sizes)

    def forward(self, inputs: Mapping[str, Tensor]) -> dict[str, Tensor]:
        return self.words(*self.encoder(inputs))
