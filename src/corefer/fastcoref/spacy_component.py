"""Importing this registers the spaCy component "fastcoref"."""

from spacy.language import Language

from corefer.fastcoref import model_named
from corefer.integrations.spacy import Component

_DEFAULTS = {
    "model_architecture": "FCoref",
    "model_path": "en",
    "device": None,
    "max_tokens_in_batch": 10000,
    "enable_progress_bar": True,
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
) -> Component:
    return Component(model_named(model_path))
