"""A public encoder, loaded with transformers and never changed."""

import json
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer

from corefer.analysis.attention import REACH, Attention, as_bytes, pair_codes
from corefer.analysis.neural import hub
from corefer.analysis.neural.frozen import Encoded, EncoderSpec, Targets
from corefer.analysis.neural.int8 import quantise
from corefer.analysis.neural.windows import Window
from corefer.core.runtime import Runtime
from corefer.errors import InputError, ModelError

# Syntax lies in the middle of an encoder and coreference above it; the last layer serves the pretraining task.
_STATE_DEPTHS = (0.4, 0.66, 0.9)
_FIRST_PROCESS = os.getpid()


def describe_encoder(name: str) -> EncoderSpec:
    folder = hub.encoder_folder(name)
    depth = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False).num_hidden_layers
    layers = [math.ceil(share * depth) for share in _STATE_DEPTHS]
    where = str(folder.resolve()) if Path(name).is_dir() else name
    return EncoderSpec(where, hub.fingerprint(folder), layers, list(range(layers[0], layers[-1] + 1)))


def read_tokenizer(folder: Path) -> Tokenizer:
    settings = json.loads((folder / hub.TOKENIZER).read_text(encoding="utf-8"))
    return Tokenizer.from_str(json.dumps(settings | {"padding": None, "truncation": None}))


@contextmanager
def _silence() -> Iterator[None]:
    """transformers would list every weight that is left out on purpose."""
    logging = transformers.logging
    verbosity, had_bar = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bar:
            logging.enable_progress_bar()


def _load(folder: Path, layers: int) -> Any:
    with _silence():
        model = transformers.AutoModel.from_pretrained(
            folder,
            num_hidden_layers=layers,
            attn_implementation="eager",  # the only one that returns its weights
            use_safetensors=True,
            trust_remote_code=False,
        )
    model.pooler = None
    return model.float().eval().requires_grad_(False)


def _use_threads(count: int) -> None:
    """A forked child has none of OpenMP's threads, and would wait for them for ever, so it works alone."""
    count = count if os.getpid() == _FIRST_PROCESS else 1
    if torch.get_num_threads() != count:
        torch.set_num_threads(count)


class Transformer:
    def __init__(self, spec: EncoderSpec, runtime: Runtime) -> None:
        self.spec, self._runtime = spec, runtime
        self._threads = runtime.thread_count
        available = {"cpu": True, "cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
        if not available.get(runtime.device):
            choices = ", ".join(name for name, found in available.items() if found)
            raise InputError(f"torch finds no device {runtime.device!r} here, only: {choices}")
        folder = hub.encoder_folder(spec.name)
        if hub.fingerprint(folder) != spec.fingerprint:
            raise ModelError(
                f"{folder / hub.WEIGHTS} is not the encoder that this model was trained over, "
                f"whose SHA-256 is {spec.fingerprint}; delete it, and fetch {spec.name} again"
            )
        self.tokenizer = read_tokenizer(folder)
        _use_threads(self._threads)
        self._model = _load(folder, max(spec.state_layers)).to(runtime.device)
        if runtime.device == "cpu":
            quantise(self._model)

    @torch.inference_mode()
    def __call__(self, window: Window, targets: Targets) -> Encoded:
        _use_threads(self._threads)
        pieces = self._tensor(window.inputs["pieces"])
        out = self._model(pieces[None], output_hidden_states=True, output_attentions=True)
        states = torch.cat([out.hidden_states[layer][0] for layer in self.spec.state_layers], 1)
        by_word = (states[self._tensor(window.inputs["first"])] + states[self._tensor(window.inputs["last"])]) / 2
        layers = [out.attentions[layer - 1][0] for layer in self.spec.attention_layers]
        return Encoded(by_word.half().cpu().numpy(), self._attention(layers, window, targets))

    def _tensor(self, values: np.ndarray) -> torch.Tensor:
        return torch.as_tensor(values, device=self._runtime.device)

    def _attention(self, layers: list[torch.Tensor], window: Window, targets: Targets) -> Attention:
        """From each word's first piece to all the pieces of the other."""
        places = targets.words + window.context - window.start
        distance = places[:, None] - places[None, :]
        later, earlier = np.nonzero((places[:, None] >= 0) & (distance > 0) & (distance <= REACH))
        codes = pair_codes(places[earlier], places[later])
        order = np.argsort(codes)
        source = np.concatenate([later[order], earlier[order]])
        target = np.concatenate([earlier[order], later[order]])
        row_starts = source * len(window.inputs["pieces"])
        ends = self._tensor(row_starts + window.last_pieces[targets.words][target])
        befores = self._tensor(row_starts + window.first_pieces[targets.name_starts][target] - 1)
        rows = self._tensor(window.first_pieces[targets.words])
        weights = []
        for layer in layers:
            running = layer.index_select(1, rows).cumsum(2).flatten(1)
            weights.append(running.index_select(1, ends) - running.index_select(1, befores))
        back, forth = np.split(as_bytes(torch.cat(weights).cpu().numpy()), 2, axis=1)
        return Attention(codes[order], np.ascontiguousarray(np.concatenate([back, forth]).T))
