"""A frozen encoder's output on disk, so that it reads each window once."""

import hashlib
from pathlib import Path

from safetensors.numpy import load_file, save

from corefer.analysis.attention import Attention
from corefer.analysis.neural.frozen import Encoded, Encoder, Targets
from corefer.analysis.neural.windows import Window
from corefer.formats.files import replacing

FORMAT = 1


class CachedEncoder:
    """A file is named after all that decides its content, so a pass resumes, and nothing goes stale."""

    def __init__(self, encoder: Encoder, folder: Path) -> None:
        self.spec, self.tokenizer = encoder.spec, encoder.tokenizer
        self._encoder, self._folder = encoder, folder
        folder.mkdir(parents=True, exist_ok=True)

    def path(self, window: Window, targets: Targets) -> Path:
        layers = (list(self.spec.state_layers), list(self.spec.attention_layers))
        digest = hashlib.sha256(f"{FORMAT} {self.spec.fingerprint} {layers} {window.start - window.context}".encode())
        for values in (window.inputs["pieces"], window.first_pieces, window.last_pieces, *targets):
            digest.update(values.tobytes() + b"|")
        return self._folder / f"{digest.hexdigest()[:32]}.safetensors"

    def __call__(self, window: Window, targets: Targets) -> Encoded:
        path = self.path(window, targets)
        if path.exists():
            stored = load_file(path)
            return Encoded(stored["states"], Attention(stored["codes"], stored["values"]))
        encoded = self._encoder(window, targets)
        with replacing(path) as stream:
            stream.write(save({"states": encoded.states, **encoded.attention._asdict()}))
        return encoded
