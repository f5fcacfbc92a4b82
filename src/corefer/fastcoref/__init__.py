"""For scripts written against fastcoref 2.1: `from corefer.fastcoref import FCoref`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from corefer.core.document import Document, Span
from corefer.formats.files import replacing
from corefer.formats.writers import json_line
from corefer.model import SETTINGS_FILE, bundled_models
from corefer.resolver import load
from corefer.result import Result

__all__ = ["CorefResult", "FCoref", "LingMessCoref"]


def model_named(name_or_path: str) -> str:
    """fastcoref's own models, which scripts name by their hub names, all become `en`."""
    return name_or_path if name_or_path in bundled_models() or (Path(name_or_path) / SETTINGS_FILE).is_file() else "en"


class CorefResult:
    def __init__(self, text: Any, result: Result, text_idx: int) -> None:
        self.text, self.text_idx, self._result = text, text_idx, result

    def get_clusters(self, as_strings: bool = True) -> list[list[Any]]:
        """Spans count characters, or words if the text was given as words."""
        spans = [
            [m.span if isinstance(self.text, str) else m.words for m in cluster] for cluster in self._result.clusters
        ]
        return [[self.text[start:end] for start, end in cluster] for cluster in spans] if as_strings else spans

    def get_logit(self, span_i: Span, span_j: Span) -> float:
        """Above 0 for a pair that the classifier accepts."""
        request = self._result._request
        m = request.linked.mentions
        spans = list(zip(m.start.tolist(), m.end.tolist(), strict=True))
        if isinstance(self.text, str):
            spans = [(m.document.offsets[start][0], m.document.offsets[end - 1][1]) for start, end in spans]
        for span in (span_i, span_j):
            if tuple(span) not in spans:
                raise ValueError(f"the span {span} is no mention candidate")
        a, b = sorted(spans.index((span[0], span[1])) for span in (span_i, span_j))
        return request.linked.pair_score(request.resolver.classifier, a, b)

    def __repr__(self) -> str:
        shown = self.text if isinstance(self.text, str) else " ".join(self.text)
        return f'CorefResult(text="{shown[:50]}{"..." * (len(shown) > 50)}", clusters={self.get_clusters()})'


class FCoref:
    """Options for the device, spaCy and progress bars are accepted, and have no effect."""

    def __init__(self, model_name_or_path: str = "en", *ignored: Any, **also_ignored: Any) -> None:
        self._resolver = load(model_named(model_name_or_path))

    def predict(
        self,
        texts: Any,
        is_split_into_words: bool = False,
        max_tokens_in_batch: int = 10000,
        output_file: str | None = None,
    ) -> Any:
        single = bool(texts) and isinstance(texts[0], str) if is_split_into_words else isinstance(texts, str)
        batch: Sequence[Any] = [texts] if single else texts
        results = [
            CorefResult(text, self._resolve(text, is_split_into_words), index) for index, text in enumerate(batch)
        ]
        if output_file:
            with replacing(output_file) as stream:
                for result in results:
                    record = {
                        "text": result.text,
                        "clusters": result.get_clusters(False),
                        "clusters_strings": result.get_clusters(),
                    }
                    stream.write(json_line(record).encode("utf-8", "backslashreplace"))
        return results[0] if single else results

    def _resolve(self, text: Any, is_split_into_words: bool) -> Result:
        return self._resolver.run(Document(list(text))) if is_split_into_words else self._resolver.resolve(text)


LingMessCoref = FCoref
