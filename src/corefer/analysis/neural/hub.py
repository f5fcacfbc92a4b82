"""Finding an encoder's files: in a folder, in the model hub's cache, or by download."""

import hashlib
import logging
import os
from pathlib import Path

from corefer.errors import ModelError, require

WEIGHTS, CONFIG, TOKENIZER = "model.safetensors", "config.json", "tokenizer.json"
FOLDERS_VARIABLE = "COREFER_ENCODERS"
_FILES = (CONFIG, TOKENIZER, WEIGHTS)

log = logging.getLogger(__name__)


def _checked(folder: Path) -> Path:
    if not folder.is_dir():
        raise ModelError(f"{folder}: no such folder; it must hold the encoder's {', '.join(_FILES)}")
    for name in _FILES:
        if not (folder / name).is_file():
            raise ModelError(f"{folder}: an encoder's folder needs {name}")
    return folder


def _downloaded(name: str) -> Path:
    hub = require("huggingface_hub", "large")
    cached = [hub.try_to_load_from_cache(name, file) for file in _FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(cached[0]).parent
    log.warning("Downloading the encoder %s from huggingface.co. This happens once.", name)
    return _checked(Path(hub.snapshot_download(name, allow_patterns=list(_FILES))))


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
    except ModelError:
        raise
    except Exception as error:  # the hub passes on the errors of whichever HTTP client it uses
        raise ModelError(
            f"the encoder {name!r} is no folder, and cannot be downloaded ({type(error).__name__}). "
            f"To work offline, copy its {', '.join(_FILES)} from huggingface.co into FOLDER/{short_name}, "
            f"and set {FOLDERS_VARIABLE}=FOLDER"
        ) from error


def fingerprint(folder: Path) -> str:
    digest = hashlib.sha256()
    with open(folder / WEIGHTS, "rb") as stream:
        while block := stream.read(2**20):
            digest.update(block)
    return digest.hexdigest()
