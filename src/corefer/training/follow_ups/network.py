"""The head: a small transformer over the words, and scores for each word of the question with each candidate."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from corefer.encoders.graphs import replace_layers, traced
from corefer.encoders.weights import quantised_rows
from corefer.languages.en.follow_ups import JOINERS
from corefer.standalone.head import OUTPUTS

_WIDTH, _HEADS, _LAYERS, _PAIR = 128, 4, 2, 64
_LEVELS = 127  # of a weight, on either side of zero
_KINDS = 3  # of edit
_MATCH = 16  # the width of the product between a word and a candidate, for each kind
_AXES = {
    "states": [1],
    "words": [1],
    "candidates": [1],
    "members": [1, 2],
    "edges": [1],
    "asked": [1],
    "pairs": [1, 2],
    "absent": [1],
}


def _rows(table: Tensor, rows: Tensor) -> Tensor:
    """For each of a batch."""
    return table.gather(1, rows[..., None].expand(-1, -1, table.shape[-1]))


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.before_attention, self.before_mixing = nn.LayerNorm(_WIDTH), nn.LayerNorm(_WIDTH)
        self.projections, self.attended = nn.Linear(_WIDTH, 3 * _WIDTH), nn.Linear(_WIDTH, _WIDTH)
        self.mixing = nn.Sequential(nn.Linear(_WIDTH, 2 * _WIDTH), nn.ReLU(), nn.Linear(2 * _WIDTH, _WIDTH))

    def forward(self, words: Tensor, absent: Tensor) -> Tensor:
        projected = self.projections(self.before_attention(words)).unflatten(-1, (3, _HEADS, -1))
        queries, keys, values = projected.permute(2, 0, 3, 1, 4)
        weights = (queries @ keys.transpose(-1, -2) * (_WIDTH // _HEADS) ** -0.5 + absent[:, None, None]).softmax(-1)
        words = words + self.attended((weights @ values).transpose(1, 2).flatten(2))
        return words + self.mixing(self.before_mixing(words))


class Network(nn.Module):
    def __init__(self, sizes: Mapping[str, int]) -> None:
        """`sizes` holds the last dimension of each input."""
        super().__init__()
        self.states, self.signs = nn.Linear(sizes["states"], _WIDTH), nn.Linear(sizes["words"], _WIDTH)
        self.layers, self.norm = nn.ModuleList(_Layer() for _ in range(_LAYERS)), nn.LayerNorm(_WIDTH)
        self.edges = nn.Linear(_WIDTH, 4 * _PAIR // 2)
        self.phrase = nn.Sequential(nn.Linear(_WIDTH + 2 * _PAIR + sizes["candidates"], _WIDTH), nn.ReLU())
        self.candidate, self.anchor = (nn.Linear(_WIDTH, _PAIR + _KINDS * _MATCH) for _ in range(2))
        self.pair, self.scores = nn.Linear(sizes["pairs"], _PAIR), nn.Linear(_PAIR, _KINDS + len(JOINERS) + 1)
        self.anchors, self.due, self.whole = nn.Linear(_WIDTH, 3), nn.Linear(_WIDTH, 1), nn.Linear(_WIDTH, 4)

    def forward(self, inputs: Mapping[str, Tensor]) -> tuple[Tensor, ...]:
        words = self.states(inputs["states"]) + self.signs(inputs["words"])
        for layer in self.layers:
            words = layer(words, inputs["absent"])
        words = self.norm(words)
        asked = _rows(words, inputs["asked"])
        edges = [_rows(part, inputs["edges"][..., k]) for k, part in enumerate(self.edges(words).chunk(4, -1))]
        phrases = self.phrase(torch.cat([inputs["members"] @ words, *edges, inputs["candidates"]], -1))
        anchor, anchor_match = self.anchor(asked).split([_PAIR, _KINDS * _MATCH], -1)
        candidate, candidate_match = self.candidate(phrases).split([_PAIR, _KINDS * _MATCH], -1)
        scores = self.scores((self.pair(inputs["pairs"]) + anchor[:, :, None] + candidate[:, None]).relu())
        left, right = (
            match.unflatten(-1, (_KINDS, _MATCH)).transpose(1, 2) for match in (anchor_match, candidate_match)
        )
        edits = scores[..., :_KINDS] + (left @ right.transpose(-1, -2)).permute(0, 2, 3, 1) * _MATCH**-0.5
        # A batch repeats a short question's last word, which leaves the maximum as it is.
        return edits, scores[..., _KINDS:], self.anchors(asked), self.due(words)[..., 0], self.whole(asked.amax(1))


class _Committee(nn.Module):
    """The mean of its members' logits."""

    def __init__(self, members: Sequence[Network]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, inputs: Mapping[str, Tensor]) -> tuple[Tensor, ...]:
        votes = zip(*(member(inputs) for member in self.members), strict=True)
        return tuple(torch.stack(logits).mean(0) for logits in votes)


class _ByteLinear(nn.Module):
    """Stored as bytes with a scale for each output, and computed in full precision."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        levels, scales = map(torch.as_tensor, quantised_rows(layer.weight.detach().numpy(), _LEVELS))
        self.levels, self.scales, self.bias = nn.Buffer(levels.T.contiguous()), nn.Buffer(scales), layer.bias

    def forward(self, x: Tensor) -> Tensor:
        return x @ self.levels.float() * self.scales + self.bias


class _Centred(nn.Module):
    def __init__(self, network: nn.Module, centre: Tensor) -> None:
        super().__init__()
        self.network, self.centre = network, nn.Buffer(centre)

    def forward(self, inputs: Mapping[str, Tensor]) -> tuple[Tensor, ...]:
        return self.network({**inputs, "states": inputs["states"] - self.centre})


def export(
    members: Sequence[Network], centre: Tensor, basis: Tensor, example: Mapping[str, Tensor], path: Path
) -> None:
    """The networks were trained on `(states - centre) @ basis`, and the graph takes the states themselves."""
    members = deepcopy(members)
    for network in members:
        network.states.weight = nn.Parameter(network.states.weight @ basis.T)
    head = _Centred(_Committee(members), centre).eval()
    replace_layers(head, lambda _, layer: _ByteLinear(layer) if isinstance(layer, nn.Linear) else None)
    onnx.save(traced(head, example, _AXES, OUTPUTS), path)
