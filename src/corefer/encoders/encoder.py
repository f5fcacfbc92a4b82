"""A frozen encoder, run by onnxruntime."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tokenizers import Tokenizer

from corefer.core.document import Floats, Ints
from corefer.core.runtime import Runtime
from corefer.encoders.hub import TOKENIZER
from corefer.encoders.spec import EncoderSpec
from corefer.encoders.store import ready_folder
from corefer.encoders.weights import GRAPH
from corefer.errors import ModelError

TOKENS = "tokens"  # the graph's input


def state_output(layer: int) -> str:
    return f"states_{layer}"


def attention_output(layer: int) -> str:
    return f"attention_{layer}"


def read_tokenizer(folder: Path) -> Any:
    """One that neither pads nor cuts."""
    try:
        tokenizer: Any = Tokenizer.from_file(str(folder / TOKENIZER))
    except Exception as error:  # tokenizers raises plain Exception
        raise ModelError(f"{folder / TOKENIZER} is missing or damaged: {error}") from error
    if hasattr(tokenizer, "no_padding"):  # before tokenizers 1.0
        tokenizer.no_padding()
        tokenizer.no_truncation()
    else:
        tokenizer.padding = tokenizer.truncation = None
    return tokenizer


class Layers(NamedTuple):
    """One array for each layer that the spec names."""

    states: Sequence[Floats]  # tokens × width
    attention: Sequence[Floats]  # heads × tokens × tokens


class GraphEncoder:
    def __init__(self, spec: EncoderSpec, runtime: Runtime, model_folder: Path | None = None) -> None:
        self.spec = spec
        self.folder = ready_folder(spec, model_folder)
        self.tokenizer = read_tokenizer(self.folder)
        self._session = runtime.session(self.folder / GRAPH)
        self._outputs = [*map(state_output, spec.state_layers), *map(attention_output, spec.attention_layers)]

    def __call__(self, tokens: Ints) -> Layers:
        outputs = [batch[0] for batch in self._session.run(self._outputs, {TOKENS: tokens})]
        count = len(self.spec.state_layers)
        return Layers(states=outputs[:count], attention=outputs[count:])
