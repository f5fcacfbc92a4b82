"""The head for speakers. Each character's chance at an utterance is revised by its chances at the ones around it."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefer.linking.attribution.scene import NEIGHBOURS

_BARRED = -1e4
WIDTH, MESSAGE, ROUNDS = 64, 12, 5


class SpeakerNetwork(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.read = nn.Linear(features, WIDTH)
        self.message = nn.Linear(WIDTH, MESSAGE)
        self.mix = nn.Linear(WIDTH + len(NEIGHBOURS) * (MESSAGE + 1), WIDTH)
        self.revise = nn.Linear(WIDTH, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)
        self.score = nn.Linear(WIDTH, 1)

    def _scores(self, x: Tensor, allowed: Tensor) -> Tensor:
        return torch.where(allowed, self.score(x)[..., 0], _BARRED)

    def scores(self, inputs: Mapping[str, Tensor]) -> Tensor:
        """The inputs are those of a `Scene`."""
        allowed = inputs["allowed"]
        x = self.norm(self.read(inputs["features"]).relu())
        for _ in range(ROUNDS):
            chance = self._scores(x, allowed).softmax(1)
            messages = torch.cat([4 * chance[..., None], self.message(x)], 2).flatten(0, 1)
            heard = functional.embedding(inputs["neighbours"], functional.pad(messages, (0, 0, 1, 0))).flatten(2)
            x = self.norm(x + self.revise(self.mix(torch.cat([x, heard], 2)).relu()))
        return self._scores(x, allowed)

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        return self.scores(inputs).softmax(1)
