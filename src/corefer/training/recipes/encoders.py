"""Exports the encoders' graphs that the wheel holds: `python -m corefer.training.recipes.encoders FOLDER`."""

from pathlib import Path

import typer

from corefer.encoders import hub, store
from corefer.encoders.export import describe_encoder, export_encoder
from corefer.formats.files import replacing_folder
from corefer.training.recipes import english, multilingual


def export_bundled(folder: Path) -> None:
    """Only the encoder of `en` gets its weights and its tokenizer too."""
    large, default = english.encoder_specs()
    with replacing_folder(folder / default.graph_name) as own:
        store.build(default, own)
    for spec in (large, describe_encoder(multilingual.ENCODER)):
        with replacing_folder(folder / spec.graph_name) as own:
            export_encoder(spec, hub.verified_folder(spec), own)


if __name__ == "__main__":
    typer.run(export_bundled)
