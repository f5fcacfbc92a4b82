"""A frozen encoder's output on disk, so that it reads each window once."""

import hashlib
import logging
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from corefer.analysis.attention import Attention
from corefer.analysis.neural.frozen import FROZEN_WINDOW, Encoded, Encoder, Targets, targets_of
from corefer.analysis.neural.windows import ProseWindower, Window
from corefer.core.document import Document, Ints
from corefer.encoders.spec import EncoderSpec
from corefer.formats.files import replacing
from corefer.languages.language import Language
from corefer.training.neural.threads import in_threads

FORMAT = 2  # it changes with the way in which encoders are quantised, too
_WINDOWS_TO_A_REPORT = 500

log = logging.getLogger(__name__)


class CachedEncoder:
    """A file is named after all that decides its content, so a pass resumes, and nothing goes stale."""

    def __init__(self, encoder: Encoder, folder: Path) -> None:
        self.spec, self.tokenizer = encoder.spec, encoder.tokenizer
        self._encoder, self._folder = encoder, folder
        folder.mkdir(parents=True, exist_ok=True)

    def _path(self, window: Window, targets: Targets) -> Path:
        layers = (list(self.spec.state_layers), list(self.spec.attention_layers))
        digest = hashlib.sha256(f"{FORMAT} {self.spec.fingerprint} {layers} {window.start - window.context}".encode())
        for values in (window.inputs["pieces"], window.first_pieces, window.last_pieces, *targets):
            digest.update(values.tobytes() + b"|")
        return self._folder / f"{digest.hexdigest()[:32]}.safetensors"

    def _stored(self, window: Window, targets: Targets) -> Path:
        path = self._path(window, targets)
        if not path.exists():
            encoded = self._encoder(window, targets)
            attention = encoded.attention(targets.places(window))
            with replacing(path) as stream:
                stream.write(save({"states": encoded.states.astype(np.float16), **attention._asdict()}))
        return path

    def __call__(self, window: Window, targets: Targets) -> Encoded:
        stored = load_file(self._stored(window, targets))
        return Encoded(stored["states"], Attention(stored["codes"], stored["values"]).among)

    def fill(self, texts: Iterable[tuple[Document, Language]], threads: int) -> None:
        """Reads ahead of training, several windows at a time."""
        windower = ProseWindower(self.tokenizer)
        windows = (
            (window, targets_of(document, language, window))
            for document, language in texts
            for window in windower(document, FROZEN_WINDOW)
        )
        missing = {path: pair for pair in windows if not (path := self._path(*pair)).exists()}
        for done, _ in enumerate(in_threads(lambda pair: self._stored(*pair), list(missing.values()), threads), 1):
            if done % _WINDOWS_TO_A_REPORT == 0:
                log.info("The encoder has read %d of %d windows", done, len(missing))


class NarrowedEncoder:
    """Some layers of another. A graph cut to fewer layers computes the same, so one pass serves both."""

    def __init__(self, encoder: Encoder, spec: EncoderSpec) -> None:
        self.spec, self.tokenizer = spec, encoder.tokenizer
        self._encoder = encoder
        self._states = [list(encoder.spec.state_layers).index(layer) for layer in spec.state_layers]
        self._attention = [list(encoder.spec.attention_layers).index(layer) for layer in spec.attention_layers]

    def __call__(self, window: Window, targets: Targets) -> Encoded:
        whole, encoded = self._encoder.spec, self._encoder(window, targets)
        by_layer = np.split(encoded.states, len(whole.state_layers), axis=1)

        def attention(words: Ints) -> Attention:
            codes, values = encoded.attention(words)
            by_way = np.split(values, 2, axis=1)
            layers = [np.split(way, len(whole.attention_layers), axis=1) for way in by_way]
            return Attention(codes, np.concatenate([way[layer] for way in layers for layer in self._attention], axis=1))

        return Encoded(np.concatenate([by_layer[layer] for layer in self._states], axis=1), attention)
