"""What a model knows of its frozen encoder."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class EncoderSpec:
    name: str  # on the model hub, or a folder
    fingerprint: str  # the SHA-256 of its weights
    state_layers: Sequence[int]  # whose outputs the heads read, counted from 1
    attention_layers: Sequence[int]

    @property
    def depth(self) -> int:
        """No later layer is loaded."""
        return max(self.state_layers)

    @property
    def graph_name(self) -> str:
        """A graph gives every layer's output, and the attention from one layer on, so several models can share it."""
        return f"{self.fingerprint[:16]}-layers-{min(self.attention_layers)}-{self.depth}"
