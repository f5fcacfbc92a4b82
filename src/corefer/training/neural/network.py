"""The network: token vectors or an adapter to a frozen encoder, heads for each word, and the pair head."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from corefer.analysis.attention import CENTRE, SPREAD
from corefer.analysis.neural.spans import REACH
from corefer.analysis.neural.windows import BREAKS, SHAPES, WINDOW_PIECES

POINTERS = ("arc", "start", "end")
GISTS = 3


@dataclass(frozen=True)
class Sizes:
    width: int
    tags: int
    relations: int
    types: int
    cue_rows: int
    vocabulary: int = 0  # of a network that has token vectors of its own
    positions: int = 512
    window: int = WINDOW_PIECES  # read at a time, once trained
    recurrent: int = 128
    dilations: Sequence[int] = ()  # one convolution over words for each
    hidden: int = 384
    pointer: int = 96
    mention: int = 256
    cue: int = 48
    pair: int = 192
    schemes: Sequence[str] = ("ontonotes", "gum", "litbank", "tne", "gap")  # the model answers in the first
    states: int = 0  # what a frozen encoder gives for each word
    attention: int = 0  # and for each pair
    gist: int = 0  # the width of each view of the encoder's own states, by which two mentions are alike

    @property
    def vector(self) -> int:
        """The width of what the pair head reads of a mention. With gists, its odds of being linked come last."""
        return self.mention + (GISTS * self.gist + 1 if self.gist else 0)


class Words(NamedTuple):
    """What the heads read of each word."""

    middle: Tensor  # it knows most of syntax
    top: Tensor
    gist: Tensor | None = None  # words × 2 × `Sizes.gist`: its lowest and highest state, as no training bent them


class Dropout(nn.Module):
    """Cuts its masks from one random pool: drawing them afresh costs a fifth of a CPU training step."""

    POOL = 2**22

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate
        self.restart(np.random.default_rng(0))

    def restart(self, noise: np.random.Generator) -> None:
        self.noise = noise
        self.pool: Tensor | None = None

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or x.numel() >= self.POOL:
            return x
        if self.pool is None:
            kept = torch.as_tensor(self.noise.random(self.POOL) > self.rate, device=x.device)
            self.pool = kept / (1 - self.rate)
        start = int(self.noise.integers(self.POOL - x.numel()))
        return x * self.pool[start : start + x.numel()].view(x.shape)


def seed_dropout(network: nn.Module, seed: int) -> None:
    """Each network has its own random numbers, so those that train side by side do not disturb each other."""
    noise = np.random.default_rng(seed)
    for module in network.modules():
        if isinstance(module, Dropout):
            module.restart(noise)


class TokenVectors(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.dropout = Dropout(0.1)
        self.pieces = nn.Embedding(sizes.vocabulary, sizes.width)
        self.positions = nn.Embedding(sizes.positions, sizes.width)
        self.shapes = nn.Embedding(SHAPES, sizes.width)
        self.breaks = nn.Embedding(BREAKS, sizes.width)
        self.norm = nn.LayerNorm(sizes.width, eps=1e-12)
        # They stay as pretrained: most words are never seen in training, and must stay comparable.
        self.pieces.requires_grad_(False)
        nn.init.zeros_(self.shapes.weight)
        nn.init.zeros_(self.breaks.weight)

    def forward(self, inputs: Mapping[str, Tensor]) -> Words:
        tokens = inputs["pieces"]
        x = self.pieces(tokens) + self.positions(torch.arange(tokens.shape[0], device=tokens.device))
        x = self.dropout(self.norm(x + self.shapes(inputs["shapes"]) + self.breaks(inputs["breaks"])))
        by_word = (x.index_select(0, inputs["first"]) + x.index_select(0, inputs["last"])) / 2
        return Words(by_word, by_word)


class Adapter(nn.Module):
    """Over a frozen encoder: its lower two states make the middle, its upper two the top."""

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
        self.gist = nn.Linear(sizes.states // 3, sizes.gist, bias=False).requires_grad_(False) if sizes.gist else None
        if self.gist:
            nn.init.orthogonal_(self.gist.weight)

    def standardise(self, states: Tensor) -> None:
        """A few of an encoder's dimensions are a hundred times as large as the rest."""
        self.mean.copy_(states.mean(0))
        self.scale.copy_(1 / states.std(0).clamp(min=1e-3))

    def standard(self, states: Tensor) -> Tensor:
        return (states - self.mean) * self.scale

    def forward(self, inputs: Mapping[str, Tensor]) -> Words:
        standard, first = self.standard(inputs["states"]), inputs["first"]
        states = self.dropout(standard)
        shapes, breaks = (inputs[name].index_select(0, first) for name in ("shapes", "breaks"))
        marks = self.shapes(shapes) + self.breaks(breaks)
        middle = self.middle_norm(self.middle(states[:, : self.middle.in_features]) + marks)
        top = self.top_norm(self.top(states[:, -self.top.in_features :]) + marks)
        return Words(middle, top, self.gist(standard.unflatten(1, (3, -1))[:, ::2]) if self.gist else None)


class Convolution(nn.Module):
    """Mixes each word with the two that stand `dilation` words from it."""

    def __init__(self, width: int, dilation: int, dropout: Dropout) -> None:
        super().__init__()
        self.dilation, self.dropout = dilation, dropout
        self.mix, self.norm = nn.Linear(3 * width, width), nn.LayerNorm(width)

    def forward(self, x: Tensor) -> Tensor:
        padded = functional.pad(x, (0, 0, self.dilation, self.dilation))
        around = torch.cat([padded[: -2 * self.dilation], x, padded[2 * self.dilation :]], 1)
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


def _gists(gist: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
    """`GISTS` unit vectors for the mention of each word: its head at two depths, and its other words."""
    begun, ends = starts.detach().softmax(1).cumsum(1), ends.detach().softmax(1)
    inside = begun * (1 - ends.cumsum(1) + ends)
    phrase = inside @ gist[:, 0]
    return functional.normalize(torch.cat([gist, phrase[:, None]], 1), dim=2).flatten(1)


class WordHeads(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        width = sizes.hidden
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

    def forward(self, read: Words, offsets: Tensor) -> dict[str, Tensor]:
        """`offsets` holds the `offset_classes` of so many words."""
        top = self.dropout(read.top)
        words = self.convolutions(self.narrow(top + self.dropout(read.middle)))
        around = self.recurrent(words[:, None])[0][:, 0]
        x = self.dropout(functional.gelu(self.syntax(torch.cat([words, around], 1))))
        out = {name: pointer(x, offsets) for name, pointer in self.pointers.items()}
        parent, first, last = (x.index_select(0, out[name].argmax(1)) for name in POINTERS)
        edges = functional.gelu(self.edges(torch.cat([x, first, last], 1)))
        vector = self.mention_norm(edges + self.meaning(top))
        linked = self.linked(vector)
        further = [] if read.gist is None else [_gists(read.gist, out["start"], out["end"]), linked]
        return out | {
            "sentence": self.sentence(x)[:, 0],
            "tag": self.tag(x),
            "relation": self.relation(functional.gelu(self.relation_hidden(torch.cat([x, parent], 1)))),
            "anchor": self.anchor(x)[:, 0],
            "entity": self.entity(vector),
            "linked": linked[:, 0],
            "vector": torch.cat([vector, *further], 1),
        }


def centred(attention: Tensor) -> Tensor:
    """From bytes. A pair that is out of reach stays at 0."""
    weights = attention.float()
    return (weights - CENTRE) * weights.sign() / SPREAD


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
        self.likeness = nn.Linear(GISTS + 2, sizes.pair) if sizes.gist else None
        self.hidden = nn.Linear(sizes.pair, sizes.pair // 2)
        self.output = nn.Linear(sizes.pair // 2, 2)
        self.scheme_bias = nn.Parameter(torch.zeros(len(self.schemes), sizes.pair // 2))
        self.scheme_output = nn.Parameter(torch.zeros(len(self.schemes), sizes.pair // 2, 2))
        nn.init.normal_(self.cues.weight, std=0.3)
        nn.init.constant_(self.output.bias, -3.0)
        with torch.no_grad():
            self.query.weight.mul_(0.3).add_(0.5 * torch.eye(sizes.mention))

    def forward(self, vectors: Tensor, i: Tensor, j: Tensor, cues: Tensor, attention: Tensor | None = None) -> Tensor:
        learned = self.dropout(vectors[:, : self.query.in_features])
        product = learned.index_select(0, i) * self.query(learned).index_select(0, j)
        sides = self.antecedent(learned).index_select(0, i) + self.anaphor(learned).index_select(0, j)
        hints = self.cues(cues)
        if self.attention and attention is not None:
            hints = hints + self.attention(centred(attention))
        x = sides + self.product(product) + self.cue_mix(hints)
        if self.likeness:
            x = x + self.likeness(self._alike(vectors[:, self.query.in_features :], i, j))
        return self.hidden(self.dropout(x.relu()))

    def _alike(self, further: Tensor, i: Tensor, j: Tensor) -> Tensor:
        """The cosines of two mentions' gists, and the odds of each that it is linked at all."""
        gists = further[:, :-1].detach().unflatten(1, (GISTS, -1)).transpose(0, 1)
        cosines = (gists @ gists.mT).flatten(1).index_select(1, i * further.shape[0] + j).T
        linked = further[:, -1:]
        return torch.cat([4 * cosines, linked.index_select(0, i) / 2, linked.index_select(0, j) / 2], 1)

    def scores(self, hidden: Tensor, scheme: str) -> Tensor:
        index = self.schemes.index(scheme)
        weight = self.output.weight.T + self.scheme_output[index]
        return (hidden + self.scheme_bias[index]).relu() @ weight + self.output.bias


class Network(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.encoder = Adapter(sizes) if sizes.states else TokenVectors(sizes)
        self.words = WordHeads(sizes)
        self.pairs = PairHead(sizes)

    def forward(self, inputs: Mapping[str, Tensor]) -> dict[str, Tensor]:
        return self.words(self.encoder(inputs), inputs["offsets"])
