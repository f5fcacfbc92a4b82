"""A model folder: one choice for each stage, in `model.json`, and the arrays that go with them."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from corefer.errors import InputError, ModelError
from corefer.languages.language import Language, parse_language
from corefer.linking.decoders import DECODERS
from corefer.linking.sieves import TABLE_1, Distances

FORMAT = 1
BUNDLED = Path(__file__).parent / "models"
SETTINGS_FILE, LANGUAGE_FILE = "model.json", "language.toml"
_CHOICES = {
    "analyser": ("neural", "hindi", "corpus"),
    "mentions": ("learned", "rules"),
    "classifier": ("neural", "linear", "trees"),
    "decoder": tuple(DECODERS),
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
    mixture: tuple[float, ...] = ()  # the neural head's weights for its signals
    decoder: str = "efmp"
    boundary: float = 0.0  # the log-odds above which a pair is labelled coreferent
    unlink_weight: float = 1.0  # scales the confidence of the pairs below it
    second_pass: bool = False  # find someone for each chain of nothing but "he" or "she"
    # A link is right with the probability sigmoid(slope × log-odds + intercept + bonus if a sieve made it).
    calibration: tuple[float, ...] = (1.0, 0.0, 2.0)

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise InputError(f"{name} {getattr(self, name)!r} is not one of: {', '.join(choices)}")

    @property
    def distances(self) -> Distances:
        return Distances(self.thr1, self.thr2)


def bundled_models() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/{SETTINGS_FILE}"))


def locate(name_or_folder: str | Path) -> Path:
    """A bundled name wins over a folder of that name, which `./name` reaches."""
    if isinstance(name_or_folder, str) and name_or_folder in bundled_models():
        return BUNDLED / name_or_folder
    if (Path(name_or_folder) / SETTINGS_FILE).is_file():
        return Path(name_or_folder).resolve()
    raise ModelError(
        f"model {str(name_or_folder)!r} is neither bundled ({', '.join(bundled_models())}) "
        f"nor a folder with a {SETTINGS_FILE}"
    )


def read_model(folder: Path) -> tuple[Settings, Language]:
    path = folder / SETTINGS_FILE
    try:
        stored = json.loads(path.read_text(encoding="utf-8-sig"))
        if (version := stored.pop("format", None)) != FORMAT:
            raise ModelError(
                f"{path}: format {version} is unknown to this release, which reads {FORMAT}; upgrade corefer"
            )
        values: dict[str, Any] = {key: tuple(v) if isinstance(v, list) else v for key, v in stored.items()}
        settings = Settings(**values)
        language = (folder / LANGUAGE_FILE).read_text(encoding="utf-8-sig")
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise ModelError(f"{path}: the model is damaged: {error}") from error
    return settings, parse_language(language, str(folder / LANGUAGE_FILE))


def write_model(folder: Path, settings: Settings, language: Language) -> None:
    (folder / SETTINGS_FILE).write_text(json.dumps({"format": FORMAT} | asdict(settings), indent=1) + "\n", "utf-8")
    (folder / LANGUAGE_FILE).write_text(language.source, encoding="utf-8")


def check_replaceable(folder: Path) -> None:
    """Training replaces its output folder, so that must hold a model or nothing."""
    if folder.exists() and (not folder.is_dir() or (any(folder.iterdir()) and not (folder / SETTINGS_FILE).is_file())):
        raise InputError(f"{folder} exists and is not a model folder; choose another place")
