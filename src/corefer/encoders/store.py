"""Where an encoder lies ready to run: in the wheel, or in the user's cache, which is filled on first use."""

import logging
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from corefer.encoders import hub
from corefer.encoders.spec import EncoderSpec
from corefer.encoders.weights import GRAPH, LAYOUT, write_weights
from corefer.errors import ModelError, needing

BUNDLED = Path(__file__).parent / "bundled"  # a folder for each graph; that of `en` has its weights too
CACHE_VARIABLE = "COREFER_CACHE"
_FORMAT = 1  # of a cached folder

log = logging.getLogger(__name__)


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("corefer", appauthor=False)) / f"encoders-{_FORMAT}"


def ready_folder(spec: EncoderSpec, model_folder: Path | None = None) -> Path:
    """It holds the graph, its weights and the tokenizer. A model's folder may bring a graph that the wheel lacks."""
    bundled = BUNDLED / spec.graph_name
    if (bundled / hub.TOKENIZER).is_file():
        return bundled
    cached = cache_folder() / spec.graph_name
    if not cached.is_dir():
        graphs = (folder for folder in (bundled, model_folder) if folder and (folder / GRAPH).is_file())
        _fill_cache(spec, next(graphs, None), cached)
    return cached


def _fill_cache(spec: EncoderSpec, graph_folder: Path | None, cached: Path) -> None:
    """One process does the work, and the folder appears only when it is whole."""
    from filelock import FileLock

    try:
        cached.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(cached.with_suffix(".lock")):
            for leftover in cached.parent.glob(f".{cached.name}-*"):
                shutil.rmtree(leftover, ignore_errors=True)
            if not cached.is_dir():
                with TemporaryDirectory(prefix=f".{cached.name}-", dir=cached.parent) as scratch:
                    unfinished = Path(scratch) / cached.name
                    build(spec, unfinished, graph_folder)
                    unfinished.rename(cached)
    except OSError as error:
        raise ModelError(
            f"{cached}: the encoder cannot be stored here ({error.strerror or error}); "
            f"set {CACHE_VARIABLE} to a folder with room"
        ) from error


def build(spec: EncoderSpec, folder: Path, graph_folder: Path | None = None) -> None:
    """Without a `graph_folder` the graph is exported, which takes torch."""
    original = hub.verified_folder(spec)
    folder.mkdir(parents=True, exist_ok=True)
    if graph_folder:
        copy_graph(graph_folder, folder)
    else:
        with needing("neural"):
            from corefer.encoders.export import export_encoder
        log.warning("Converting the encoder %s. This happens once.", spec.name)
        export_encoder(spec, original, folder)
    write_weights(original / hub.WEIGHTS, folder)
    shutil.copyfile(original / hub.TOKENIZER, folder / hub.TOKENIZER)


def copy_graph(source: Path, target: Path) -> None:
    """Without its weights, so it is small."""
    for name in (GRAPH, LAYOUT):
        shutil.copyfile(source / name, target / name)


def keep_graph(spec: EncoderSpec, model_folder: Path) -> None:
    """A graph that the wheel lacks goes with its model, which then needs no torch on another machine."""
    if not (BUNDLED / spec.graph_name).is_dir():
        copy_graph(ready_folder(spec), model_folder)
