"""`analyser.json`: what the weights of a neural model depend on."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from corefer import migrations
from corefer.core.runtime import Runtime
from corefer.encoders.spec import EncoderSpec
from corefer.errors import ModelError

ANALYSER_GRAPH, PAIR_GRAPH = "analyser.onnx", "pairs.onnx"
DESCRIPTION = "analyser.json"
MEMBER = "member"  # scored as a scheme is: the antecedent is one of the several whom the anaphor stands for
Labels = Mapping[str, Sequence[str]]  # the classes of the heads "tag", "relation" and "entity"


@dataclass(frozen=True)
class Description:
    sizes: Mapping[str, Any]
    labels: Labels
    cues: Sequence[str]
    encoder: EncoderSpec | None = None  # None where the encoder is part of the graph
    least_linked: float = -5.0  # a candidate with lower log-odds of being linked is not worth its pairs
    networks: int = 1  # alike in their sizes; the graphs give the mean of their scores

    def runtime_of_heads(self, runtime: Runtime) -> Runtime:
        """Over a frozen encoder the heads are small, so only the encoder goes to another device."""
        return runtime.on_cpu() if self.encoder else runtime

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Description":
        stored = migrations.analyser_description(json.loads(text))
        encoder = stored.pop("encoder", None)
        return cls(**stored, encoder=encoder and EncoderSpec(**encoder))


def read_description(folder: Path) -> Description:
    try:
        return Description.from_json((folder / DESCRIPTION).read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(f"{folder / DESCRIPTION} is missing or damaged: {error}") from error
