"""Quantising an encoder's weights into the files that its graph reads. It takes numpy alone."""

import json
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

GRAPH, LAYOUT = "encoder.onnx", "encoder.json"
# Seven bits: on x86 without VNNI, products of full eight-bit weights overflow.
MATRIX_LEVELS = 63
TOKEN_LEVELS = 15  # five bits cost no accuracy, and compress well
_ROWS_AT_ONCE = 8192  # of a table of token vectors, which as floats may take most of a gigabyte


class Weight(NamedTuple):
    """One tensor of the original, as the graph takes it. A file holds its weights one after another."""

    key: str  # in the original's safetensors
    kind: Literal["float", "table", "matrix"]
    file: str
    # Input channel -> what the graph divides it by, and its weights are multiplied by, to tame an outlier.
    damping: Mapping[str, int] = {}


def quantised_rows(weight: np.ndarray, levels: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers within ±`levels`, and each row's scale."""
    scale = np.maximum(np.abs(weight).max(1) / levels, 1e-12).astype(np.float32)
    return np.round(weight / scale[:, None]).astype(np.int8), scale


def damping_factors(damping: Mapping[str, int], channels: int) -> np.ndarray:
    factors = np.ones(channels, np.float32)
    factors[[int(channel) for channel in damping]] = list(damping.values())
    return factors


def _arrays(weight: Weight, stored: Any) -> list[np.ndarray]:
    """A quantised weight is its scales, then its whole numbers."""
    if weight.kind == "float":
        return [stored.get_tensor(weight.key).astype(np.float32)]
    if weight.kind == "matrix":
        matrix = stored.get_tensor(weight.key).astype(np.float32)
        levels, scale = quantised_rows(matrix * damping_factors(weight.damping, matrix.shape[1]), MATRIX_LEVELS)
        return [scale, levels.T]
    table = stored.get_slice(weight.key)
    count = table.get_shape()[0]
    blocks = (table[low : min(low + _ROWS_AT_ONCE, count)] for low in range(0, count, _ROWS_AT_ONCE))
    quantised = [quantised_rows(block.astype(np.float32), TOKEN_LEVELS) for block in blocks]
    return [*(scale for _, scale in quantised), *(levels for levels, _ in quantised)]


def write_layout(weights: Sequence[Weight], folder: Path) -> None:
    lines = ",\n".join(map(json.dumps, weights))
    (folder / LAYOUT).write_text(f"[\n{lines}\n]\n", encoding="utf-8")


def read_layout(folder: Path) -> list[Weight]:
    return [Weight(*entry) for entry in json.loads((folder / LAYOUT).read_text(encoding="utf-8"))]


def write_weights(original: Path, folder: Path) -> None:
    """From a safetensors file, as the layout in the folder says."""
    from safetensors import safe_open

    with safe_open(original, "numpy") as stored:
        for file, weights in groupby(read_layout(folder), lambda weight: weight.file):
            # A layout may come with a stranger's model, so it cannot choose where to write.
            with open(folder / Path(file).name, "wb") as stream:
                for weight in weights:
                    stream.writelines(array.tobytes() for array in _arrays(weight, stored))
