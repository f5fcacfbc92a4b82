"""Importing this registers the spaCy component "fastcoref"."""

from corefer.errors import needing
from corefer.fastcoref.modeling import model_named
from corefer.integrations.spacy import Component

with needing("spacy"):
    from spacy.language import Language

_DEFAULTS = {
    "model_architecture": "FCoref",
    "model_path": "en",
    "device": None,
    "max_tokens_in_batch": 10000,
    "enable_progress_bar": True,
    "threads": None,
}


@Language.factory("fastcoref", default_config=_DEFAULTS)
def _make(
    nlp: Language,
    name: str,
    model_architecture: str,
    model_path: str,
    device: str | None,
    max_tokens_in_batch: int,
    enable_progress_bar: bool,
    threads: int | None,
) -> Component:
    return Component(model_named(model_path), threads, name)
