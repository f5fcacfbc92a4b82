"""What `corefer train` can be told, by flags or in a TOML file."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from corefer.core.runtime import DEVICES
from corefer.errors import InputError
from corefer.formats import files
from corefer.linking.decoders import DECODERS
from corefer.linking.sieves import SIEVES, TABLE_1, named_sieves
from corefer.scoring.matching import Match
from corefer.training.features.efi import CRITERIA
from corefer.training.features.jim import MEASURES, JimParameters
from corefer.training.features.learners import LEARNERS

_CHOICES = {
    "parse": ("auto", "corpus", "analyser"),
    "mentions": ("auto", "learned", "rules"),
    "learner": LEARNERS,
    "induction": ("none", "jim", "efi", "jim+efi"),
    "measure": tuple(MEASURES),
    "decoder": tuple(DECODERS),
    "device": DEVICES,
    "match": tuple(Match),
}
JIM_GRID = (
    JimParameters.uncapped(min_index=0.7),
    JimParameters.uncapped(min_index=0.7, thr_plus=3, thr_minus=3),
    JimParameters.uncapped(min_index=0.5, min_support=0.2),
    JimParameters.uncapped(min_index=0.5, min_support=0.3),
    JimParameters(min_index=0.15, min_support=0.1),
)
_OF_ANY_METHOD = ("seed", "language", "exclude", "epochs", "device", "match")
_ALL_SIEVES = ("all", "auto")


@dataclass(frozen=True)
class Config:
    seed: int = 0
    language: str = ""  # a code or a file; by default told from the corpus
    parse: str = "auto"  # the corpus's trees if it has any, else the analyser's
    analyser: str = "en"  # the model whose analyser parses
    mentions: str = "auto"  # learned spans with the analyser, rules with the corpus's trees
    features: tuple[str, ...] = ("all",)
    sieves: tuple[str, ...] = ("all",)  # "auto" starts from "all", and lets dev choose
    all_pairs: bool = False
    learner: str = "svm"
    c: float = 0.005
    max_pairs: int = 200_000  # training pairs; negative ones are sampled to fit
    induction: str = "none"
    measure: str = "jaccard"
    jim: tuple[JimParameters, ...] = JIM_GRID  # the one that does best on dev is kept
    efi: tuple[str, ...] = CRITERIA  # likewise
    efi_samples: int = 1
    decoder: str = "efmp"
    match: str = "exact"  # by which dev is scored, and so the thresholds are chosen
    exclude: tuple[str, ...] = ()  # patterns for names of training documents to leave out
    init: str = ""  # fine-tune this neural model instead
    encoder: str = ""  # or train neural heads over this frozen encoder
    epochs: int = 8
    device: str = "cpu"  # where torch trains

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise InputError(f"{name} {getattr(self, name)!r} is not one of: {', '.join(choices)}")
        for name in ("c", "max_pairs", "efi_samples", "epochs"):
            if getattr(self, name) <= 0:
                raise InputError(f"{name} must be above 0")
        for name in ("features", "jim", "efi"):
            if not getattr(self, name):
                raise InputError(f"{name} must not be empty")
        if unknown := [criterion for criterion in self.efi if criterion not in CRITERIA]:
            raise InputError(f"efi {unknown[0]!r} is not one of: {', '.join(CRITERIA)}")
        if self.init and self.encoder:
            raise InputError("init fine-tunes a model, and encoder trains a new one; give only one of them")
        if self.seed < 0:
            raise InputError("seed must not be negative")

    @property
    def names_a_method(self) -> bool:
        """Some option says how to train, and not only on what and how long."""
        return replace(self, **{name: getattr(Config, name) for name in _OF_ANY_METHOD}) != Config()

    @property
    def sieve_names(self) -> tuple[str, ...]:
        """ "all" is Table 1 and the user's own. Soon's first-link has none unless they are named."""
        everything = [*TABLE_1, *(name for name, sieve in SIEVES.items() if sieve.own)]
        default = [] if self.decoder == "first-link" else everything
        names = [name for given in self.sieves for name in (default if given in _ALL_SIEVES else [given])]
        return tuple(sieve.name for sieve in named_sieves(list(dict.fromkeys(names))))


def _built(kind: type, values: Mapping[str, Any]) -> Any:
    defaults = {item.name: item.default for item in fields(kind)}
    checked = {}
    for key, value in values.items():
        name = key.lower().replace("-", "_")
        if name not in defaults:
            raise InputError(f"{key!r} is no option; there are: {', '.join(defaults)}")
        if name == "jim":
            value = [
                _built(JimParameters, entry) if isinstance(entry, dict) else entry
                for entry in (value if isinstance(value, list) else [value])
            ]
        if isinstance(default := defaults[name], tuple):
            value = tuple(value) if isinstance(value, list | tuple) else () if value == "none" else (value,)
            fits = all(isinstance(entry, JimParameters if name == "jim" else str) for entry in value)
        else:
            fits = type(value) is type(default) or (type(value), type(default)) == (int, float)
        if not fits:
            raise InputError(f"{key} = {values[key]!r} has the wrong type")
        checked[name] = value.lower() if name in _CHOICES else value
    return kind(**checked)


def read_config(path: Path | None, flags: Mapping[str, Any]) -> Config:
    """A flag that was given overrides the file."""
    stored: dict[str, Any] = {}
    if path:
        text = "".join(line for _, line in files.lines(path))
        try:
            _built(Config, stored := tomllib.loads(text))
        except (tomllib.TOMLDecodeError, InputError) as error:
            raise InputError(f"{path}: {error}") from error
    return _built(Config, stored | {name: value for name, value in flags.items() if value is not None})
