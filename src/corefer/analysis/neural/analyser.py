"""The neural analyser: one pass of the encoder gives sentences, tags, trees, mentions and their vectors."""

import json
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from corefer.analysis.base import Analysis, Progress
from corefer.analysis.neural.spans import best_spans, offset_classes
from corefer.analysis.neural.trees import best_trees
from corefer.analysis.neural.windows import WINDOW_PIECES, Windower, breaks
from corefer.core.document import Document, Floats, Ints, Span
from corefer.core.runtime import Runtime
from corefer.errors import ModelError
from corefer.languages.language import Language
from corefer.text.words import WordSplitter

ANALYSER_GRAPH, TOKENIZER, DESCRIPTION = "analyser.onnx", "tokenizer.json", "analyser.json"
_OUTPUTS = ("arc", "start", "end", "sentence", "tag", "relation", "anchor", "entity", "linked", "vector")
_MENTION_LOGIT = -1.0  # as in training
_LINKED_LOGIT = -5.0  # a candidate that is so surely a singleton is not worth its pairs


class NeuralAnalyser:
    def __init__(self, folder: Path, language: Language, runtime: Runtime) -> None:
        self._session = runtime.session(folder / ANALYSER_GRAPH)
        try:
            description = json.loads((folder / DESCRIPTION).read_text(encoding="utf-8"))
            labels, self._window = description["labels"], description["sizes"].get("window", WINDOW_PIECES)
            self._windower = Windower(Tokenizer.from_file(str(folder / TOKENIZER)))
        except Exception as error:  # tokenizers raises plain Exception
            raise ModelError(f"{folder}: {DESCRIPTION} or {TOKENIZER} is missing or damaged: {error}") from error
        self._tags, self._fine_tags = np.array([label.split() for label in labels["tag"]], object).T
        self._relations, self._types = (np.array(labels[head], object) for head in ("relation", "entity"))
        self._offsets = offset_classes(self._window).astype(np.int64)
        self._splitter = WordSplitter(language)

    def split(self, text: str) -> Document:
        return self._splitter(text)

    def __call__(self, document: Document, given: Sequence[Span] = (), progress: Progress | None = None) -> Analysis:
        if not document.words:
            return Analysis(document, np.zeros((0, 3), np.int64), [])
        opens = breaks(document) > 0
        if document.sentence_starts:
            opens[:] = False
            opens[list(document.sentence_starts)] = True
        given = sorted(given)
        columns: dict[str, list[np.ndarray]] = {}
        for window in self._windower(document, self._window):
            count, words = window.end - window.start, slice(window.start, window.end)
            inputs = window.inputs | {"offsets": np.ascontiguousarray(self._offsets[:count, :count])}
            out = dict(zip(_OUTPUTS, self._session.run(_OUTPUTS, inputs), strict=True))
            if not document.sentence_starts:
                opens[words] |= out["sentence"] > 0
            sentence = np.cumsum(opens[words], dtype=np.int64)
            parents = best_trees(out["arc"], sentence)
            inside = given[bisect_left(given, (window.start,)) : bisect_left(given, (window.end,))]
            spans = _spans(out, sentence, [(start - window.start, end - window.start) for start, end in inside])
            found = {
                "tags": out["tag"].argmax(1),
                "relations": np.where(parents < 0, "root", self._relations[out["relation"].argmax(1)]),
                "heads": np.where(parents < 0, -1, parents + window.start),
                "spans": spans + window.start,
                "types": out["entity"][spans[:, 2]].argmax(1),
                "vectors": out["vector"][spans[:, 2]].astype(np.float16),
            }
            for name, values in found.items():
                columns.setdefault(name, []).append(values)
            if progress:
                progress(window.end / len(document.words))
        joined = {name: np.concatenate(columns.pop(name)) for name in list(columns)}
        analysed = replace(
            document,
            sentence_starts=np.flatnonzero(opens).tolist(),
            tags=self._tags[joined["tags"]].tolist(),
            fine_tags=self._fine_tags[joined["tags"]].tolist(),
            heads=joined["heads"].tolist(),
            relations=joined["relations"].tolist(),
            **dict.fromkeys(("lemmas", "morphology", "parse_bits", "entity_types", "clusters"), ()),  # type: ignore[arg-type]
        )
        return Analysis(analysed, joined["spans"], self._types[joined["types"]].tolist(), joined["vectors"])


def _spans(out: dict[str, Floats], sentence: Ints, given: list[Span]) -> Ints:
    """Start, end and head of the window's candidates; of two heads with one span, the surer."""
    heads = np.flatnonzero((out["anchor"] > _MENTION_LOGIT) & (out["linked"] > _LINKED_LOGIT))
    heads = heads[np.argsort(out["anchor"][heads])]
    starts, ends = best_spans(out["start"], out["end"], heads, sentence)
    own = {}
    for start, end in given:
        last = min(end, len(sentence)) - 1
        words = slice(start, last + 1)
        fit = -np.logaddexp(0, -out["anchor"][words])
        for edge, scores in ((start, out["start"][words]), (last, out["end"][words])):
            fit += 0.5 * (scores[:, edge] - scores.max(1))
        own[start, end] = start + int(fit.argmax())
    taken = set(own.values())
    found = {(a, b): head for a, b, head in zip(starts, ends, heads, strict=True) if head not in taken} | own
    return np.array([(*span, head) for span, head in found.items()], np.int64).reshape(-1, 3)
