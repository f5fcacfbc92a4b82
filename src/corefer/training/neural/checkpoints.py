"""Checkpoints. Each is named after all that decides its weights, so only the same run ever goes on from one."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import load_file, save

from corefer.formats.files import replacing
from corefer.training.neural.network import Network
from corefer.training.neural.views import View

_PACKAGE = Path(__file__).parents[2]


def key_of(parts: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part if isinstance(part, bytes) else repr(part).encode())
    return digest.hexdigest()[:32]


def views_key(views: Iterable[View]) -> str:
    """Of their words, their labels, and what is shown of them."""

    def content(view: View) -> object:
        document = view.example.document
        columns = (document.words, document.sentence_starts, document.tags, document.fine_tags, document.relations)
        shown = (view.shown.sentence_starts, view.shown.paragraph_starts, view.shown.speakers)
        labels = vars(view.example) | {"document": None, "anaphors": sorted(view.example.anaphors or ())}
        return list(map(list, (*columns, document.heads, *shown))), labels, view.language.code

    return key_of(map(content, views))


def code_key(*packages: str) -> str:
    """Of the source in these folders of corefer, which is part of a recipe."""
    return key_of(path.read_bytes() for package in packages for path in sorted((_PACKAGE / package).glob("*.py")))


def weights_key(network: Network) -> str:
    return key_of(value.cpu().numpy().tobytes() for value in network.state_dict().values())


def save_checkpoint(network: Network, path: Path, words_done: int) -> None:
    weights = {name: value.cpu().clone() for name, value in network.state_dict().items()}
    with replacing(path) as stream:
        stream.write(save(weights, {"words_done": str(words_done)}))


def resume(network: Network, path: Path) -> int:
    """Takes the weights of the checkpoint, if there is one, and says how many words they have seen."""
    if not path.exists():
        return 0
    network.load_state_dict(load_file(path))
    with safe_open(path, "pt") as file:
        return int(file.metadata()["words_done"])
