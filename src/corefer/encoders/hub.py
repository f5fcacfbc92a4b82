"""Finding an encoder's original files: in a folder, in the model hub's cache, or by download."""

import hashlib
import logging
import os
from pathlib import Path

from corefer.encoders.spec import EncoderSpec
from corefer.errors import ModelError

WEIGHTS, CONFIG, TOKENIZER = "model.safetensors", "config.json", "tokenizer.json"
FOLDERS_VARIABLE = "COREFER_ENCODERS"
_FILES = (CONFIG, TOKENIZER, WEIGHTS)
_REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
}

log = logging.getLogger(__name__)


def _checked(folder: Path) -> Path:
    if not folder.is_dir():
        raise ModelError(f"{folder}: no such folder; it must hold the encoder's {', '.join(_FILES)}")
    for name in _FILES:
        if not (folder / name).is_file():
            raise ModelError(f"{folder}: an encoder's folder needs {name}")
    return folder


def _downloaded(name: str) -> Path:
    import huggingface_hub

    revision = _REVISIONS.get(name)
    cached = [huggingface_hub.try_to_load_from_cache(name, file, revision=revision) for file in _FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    log.warning("Downloading the encoder %s from huggingface.co. This happens once.", name)
    paths = [huggingface_hub.hf_hub_download(name, file, revision=revision) for file in _FILES]  # with progress bars
    return Path(paths[0]).parent


def encoder_folder(name: str) -> Path:
    """The hub is asked only for an encoder that is not on this machine."""
    if Path(name).is_dir():
        return _checked(Path(name))
    short_name = Path(name).name
    if parent := os.environ.get(FOLDERS_VARIABLE):
        return _checked(Path(parent) / short_name)
    if Path(name).is_absolute() or name.startswith("."):
        raise ModelError(
            f"the encoder's folder {name} is missing. If it has moved to FOLDER/{short_name}, "
            f"set {FOLDERS_VARIABLE}=FOLDER"
        )
    try:
        return _downloaded(name)
    except Exception as error:  # the hub passes on the errors of whichever HTTP client it uses
        raise ModelError(
            f"the encoder {name!r} is no folder, and cannot be downloaded ({type(error).__name__}). "
            f"To work offline, copy its {', '.join(_FILES)} from huggingface.co into FOLDER/{short_name}, "
            f"and set {FOLDERS_VARIABLE}=FOLDER"
        ) from error


def fingerprint(folder: Path) -> str:
    with open(folder / WEIGHTS, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def verified_folder(spec: EncoderSpec) -> Path:
    folder = encoder_folder(spec.name)
    if fingerprint(folder) != spec.fingerprint:
        raise ModelError(
            f"{folder / WEIGHTS} is not the encoder that this model was trained over, "
            f"whose SHA-256 is {spec.fingerprint}; delete it, and fetch {spec.name} again"
        )
    return folder
