"""A model's choice for each stage. These are the keys of `model.json`, which docs/architecture.md explains."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from corefer.errors import InputError
from corefer.linking.decoders import DECODERS
from corefer.linking.sieves import TABLE_1, Distances

_CHOICES = {
    "analyser": ("neural", "corpus"),
    "mentions": ("learned", "rules"),
    "classifier": ("neural", "linear", "trees"),
    "decoder": DECODERS,
}


@dataclass(frozen=True)
class Settings:
    analyser: str = "neural"  # "corpus": the input brings its own tags and trees
    analyser_folder: str = "."  # relative to the model's folder
    mentions: str = "learned"
    sieves: tuple[str, ...] = TABLE_1
    thr1: int = Distances.thr1
    thr2: int = Distances.thr2
    all_pairs: bool = False
    classifier: str = "neural"
    decoder: str = "efmp"
    boundary: float = 0.0  # the log-odds above which a pair is labelled coreferent
    unlink_weight: float = 1.0  # scales the confidence of the pairs below it
    # The weights of the signals in linking/identity.py; empty for its defaults.
    confidence: Mapping[str, Mapping[str, float]] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise InputError(f"{name} {getattr(self, name)!r} is not one of: {', '.join(choices)}")

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Settings":
        """Each value must be of its default's type, where any number is as good as another."""
        defaults = asdict(cls())
        values: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value for key, value in stored.items()
        }
        for key, value in values.items():
            if key not in defaults:
                raise InputError(f"the key {key!r} is unknown")
            if not {type(value), type(defaults[key])} <= {int, float} and type(value) is not type(defaults[key]):
                raise InputError(f"{key} cannot be {stored[key]!r}")
        return cls(**values)

    @property
    def distances(self) -> Distances:
        return Distances(self.thr1, self.thr2)
