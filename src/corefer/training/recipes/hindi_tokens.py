"""The token vectors of `hi`: the Devanagari ones of a multilingual encoder, with fewer dimensions."""

import json
import unicodedata
from typing import Any

import torch
from safetensors import safe_open
from tokenizers import Tokenizer

from corefer.encoders import hub
from corefer.languages.hi.script import SPELLINGS, has_devanagari

_WIDTH = 384
_WORD_START = "▁"
_SPECIAL = 4  # pieces, which come first: the start, padding, the end, and the unknown one
_MASK = "[MASK]"
_LAST_MARK = "\u20ff"


def _is_kept(piece: str) -> bool:
    """Words of other scripts are read letter by letter, or are unknown."""
    if len(piece) == 1 and (piece.isascii() or unicodedata.category(piece)[0] == "P" and piece <= _LAST_MARK):
        return True
    return all(map(has_devanagari, piece)) or (piece.isascii() and piece.isdigit() and len(piece) <= 2)


def _chosen_rows(vocabulary: list[tuple[str, float]]) -> dict[str, int]:
    """By their plain spelling. Of two pieces that share it, the likelier comes first, and stays."""
    rows: dict[str, int] = {}
    for row, (piece, _) in enumerate(vocabulary):
        if row < _SPECIAL or _is_kept(piece.lstrip(_WORD_START)):
            plain = unicodedata.normalize("NFKD", piece).translate(str.maketrans(SPELLINGS))
            rows.setdefault(plain, row)
    return {piece: row for piece, row in rows.items() if piece} | {_MASK: len(vocabulary) - 1}


def _normaliser() -> dict[str, Any]:
    """The tokenizer is given one word at a time."""
    spellings = [{"type": "Replace", "pattern": {"String": old}, "content": new} for old, new in SPELLINGS.items()]
    steps = [{"type": "NFKD"}, *spellings, {"type": "Prepend", "prepend": _WORD_START}]
    return {"type": "Sequence", "normalizers": steps}


def token_vectors(encoder: str) -> tuple[Any, torch.Tensor]:
    """A tokenizer, and the vector of each of its pieces along their principal axes."""
    folder = hub.encoder_folder(encoder)
    stored = json.loads((folder / hub.TOKENIZER).read_text(encoding="utf-8"))
    vocabulary = stored["model"]["vocab"]
    rows = _chosen_rows(vocabulary)
    stored["model"]["vocab"] = [(piece, round(vocabulary[row][1], 2)) for piece, row in rows.items()]
    stored |= {"added_tokens": [], "normalizer": _normaliser(), "pre_tokenizer": None, "decoder": None}
    with safe_open(folder / hub.WEIGHTS, "pt") as weights:
        name = next(name for name in weights.keys() if name.endswith("word_embeddings.weight"))  # noqa: SIM118
        table = weights.get_tensor(name)[list(rows.values())]
    table -= table.mean(0)
    table = table @ torch.linalg.svd(table, full_matrices=False).Vh[:_WIDTH].T
    return Tokenizer.from_str(json.dumps(stored)), table / table.std()
