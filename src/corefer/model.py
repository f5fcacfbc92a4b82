"""A model: its folder on disk, the `ModelSpec` that says how to load it, and the loaded `Model`."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from corefer import migrations
from corefer.analysis.base import Analyser
from corefer.core.runtime import Runtime
from corefer.errors import InputError, ModelError
from corefer.languages.language import (
    UNDETERMINED,
    Language,
    bundled_languages,
    language_for,
    neutral_language,
    stored_language,
)
from corefer.linking.attribution.head import SPEAKER_GRAPH, SpeakerHead
from corefer.linking.classifiers import Classifier
from corefer.linking.plugins import Plugin
from corefer.linking.settings import Settings
from corefer.linking.sieves import named_sieves

FORMAT = migrations.MODEL_FORMAT
AUTO = "auto"  # in place of a language's code: that of each document
BUNDLED = Path(__file__).parent / "models"
SETTINGS_FILE, LANGUAGE_FILE = "model.json", "language.toml"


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


def _language_of(folder: Path, name: str) -> Language:
    if name == LANGUAGE_FILE:
        return stored_language(folder / LANGUAGE_FILE)
    if name == AUTO:
        return neutral_language()
    if name not in bundled_languages():
        raise ModelError(f"{folder / SETTINGS_FILE}: this release has no language {name!r}; upgrade corefer")
    return language_for(name)


def read_model(folder: Path) -> tuple[Settings, Language]:
    path = folder / SETTINGS_FILE
    try:
        stored = json.loads(path.read_text(encoding="utf-8-sig"))
        version = stored.pop("format", None)
        if version not in range(1, FORMAT + 1):
            raise ModelError(
                f"{path}: format {version} is unknown to this release, which reads 1 to {FORMAT}; upgrade corefer"
            )
        stored = migrations.model_settings(stored, version, BUNDLED)
        language = _language_of(folder, stored.pop("language"))
        return Settings.from_json(stored), language
    except KeyError as error:
        raise ModelError(f"{path}: the model is damaged: the key {error} is missing") from error
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise ModelError(f"{path}: the model is damaged: {error}") from error


def _name_of(language: Language) -> str:
    """A bundled language is stored as its code, so that the model gains from later corrections to it."""
    if language.code in (AUTO, UNDETERMINED):
        return AUTO
    return language.code if language.is_bundled else LANGUAGE_FILE


def write_model(folder: Path, settings: Settings, language: Language) -> None:
    name = _name_of(language)
    stored = {"format": FORMAT, "language": name} | asdict(settings)
    (folder / SETTINGS_FILE).write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")
    if name == LANGUAGE_FILE:
        (folder / LANGUAGE_FILE).write_text(language.source, encoding="utf-8")
    else:
        (folder / LANGUAGE_FILE).unlink(missing_ok=True)


def check_replaceable(folder: Path) -> None:
    """Training replaces its output folder, so that must hold a model or nothing."""
    if folder.exists() and (not folder.is_dir() or (any(folder.iterdir()) and not (folder / SETTINGS_FILE).is_file())):
        raise InputError(f"{folder} exists and is not a model folder; choose another place")


def load_analyser(folder: Path, settings: Settings, language: Language, runtime: Runtime) -> Analyser | None:
    if settings.analyser == "neural":
        from corefer.analysis.neural.analyser import NeuralAnalyser

        return NeuralAnalyser(folder / settings.analyser_folder, language, runtime)
    return None


def _load_classifier(folder: Path, settings: Settings, runtime: Runtime) -> Classifier:
    if settings.classifier == "neural":
        from corefer.linking.classifiers.neural import NeuralClassifier

        return NeuralClassifier(folder / settings.analyser_folder, runtime)  # it reads that analyser's vectors
    from corefer.linking.classifiers.stored import load_classifier

    return load_classifier(folder, settings.classifier)


@dataclass(frozen=True)
class ModelSpec:
    """All that another process needs to load the same model. None keeps the model's own choice."""

    model: str | Path = "en"  # a bundled model's name, or a folder
    sieves: tuple[str, ...] | None = None
    decoder: str | None = None
    boundary: float | None = None
    plugins: tuple[Plugin, ...] = ()
    runtime: Runtime = field(default_factory=Runtime)

    def __post_init__(self) -> None:
        """A name stays a name, which holds on any machine. A folder stays the same when the working one changes."""
        if self.model not in bundled_models() and not Path(self.model).is_absolute():
            object.__setattr__(self, "model", locate(self.model))

    @property
    def folder(self) -> Path:
        return locate(self.model)

    def _changes(self) -> dict[str, Any]:
        choices = {"sieves": self.sieves, "decoder": self.decoder, "boundary": self.boundary}
        return {name: choice for name, choice in choices.items() if choice is not None}

    def read(self) -> tuple[Settings, Language]:
        """Runs the plugins and checks the choices, but loads no weights."""
        for plugin in self.plugins:
            plugin.run()
        stored, language = read_model(self.folder)
        settings = replace(stored, **self._changes())
        named_sieves(settings.sieves)
        return settings, language

    def settings(self) -> Settings:
        return self.read()[0]

    def fingerprint(self) -> str:
        """It changes with whatever can change an answer. The times of bundled files tell only of their installation."""
        bundled = self.model in bundled_models()
        stats = [(path.name, path.stat()) for path in sorted(self.folder.iterdir())]
        files = [(name, stat.st_size, None if bundled else stat.st_mtime_ns) for name, stat in stats]
        settings = (self.folder / SETTINGS_FILE).read_bytes()
        sources = [plugin.source for plugin in self.plugins]
        return hashlib.sha256(repr((files, settings, self._changes(), sources)).encode()).hexdigest()


class Model:
    """Each stage, loaded. Nothing that later happens to the folder, or to the names of sieves, changes it."""

    def __init__(self, spec: ModelSpec) -> None:
        self.spec = spec
        self.folder = spec.folder
        self.fingerprint = spec.fingerprint()
        self.settings, self.language = spec.read()
        self.sieves = named_sieves(self.settings.sieves)
        self.analyser = load_analyser(self.folder, self.settings, self.language, spec.runtime)
        self.classifier = _load_classifier(self.folder, self.settings, spec.runtime)
        has_head = (self.folder / SPEAKER_GRAPH).is_file()
        self.speaker_head = SpeakerHead(self.folder, spec.runtime) if has_head else None

    def __reduce__(self) -> tuple[Any, ...]:
        return restored_model, (self.spec, self.fingerprint)


@cache
def shared_model(spec: ModelSpec) -> Model:
    """Loaded once in each process."""
    return Model(spec)


@cache
def _model_of_state(spec: ModelSpec, fingerprint: str) -> Model:
    """Loaded once for each state of its folder."""
    return Model(spec)


def restored_model(spec: ModelSpec, fingerprint: str) -> Model:
    """For a pickle. The shared model may be older than the one that was pickled; then the folder is read again."""
    model = shared_model(spec)
    if model.fingerprint == fingerprint or model.fingerprint == (present := spec.fingerprint()):
        return model
    return _model_of_state(spec, present)
