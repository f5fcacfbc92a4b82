"""fastcoref's models and their result, under the module name that its scripts import."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from corefer.core.document import Document, Span
from corefer.errors import InputError, ModelError
from corefer.formats.files import replacing
from corefer.formats.jsonl import json_line
from corefer.model import locate
from corefer.resolver import load
from corefer.result import Result

__all__ = ["CorefModel", "CorefResult", "FCoref", "LingMessCoref"]

_FASTCOREF_MODELS = ("biu-nlp/f-coref", "biu-nlp/lingmess-coref")
_SHOWN = 50  # characters of the text in a result's repr


def model_named(name_or_path: str | Path) -> str:
    """fastcoref's own two models, which scripts name by their hub names, become `en`."""
    name = str(name_or_path)
    if name.lower() in _FASTCOREF_MODELS:
        return "en"
    try:
        locate(name)
    except ModelError as error:
        raise ModelError(f"{error}. A model that was trained with fastcoref cannot be loaded; use 'en'") from None
    return name


class CorefResult:
    """`clusters` and the keys of `char_map` count corefer's words, where fastcoref's count word pieces.

    As there, their ends are inclusive. Every other span counts characters, or words if the text was given as words.
    """

    def __init__(self, text: Any, result: Result, text_idx: int) -> None:
        self.text = text
        self.text_idx = text_idx
        self._result = result

    @cached_property
    def _words(self) -> list[Span]:
        mentions = self._result.linked.mentions
        return list(zip(mentions.start.tolist(), (mentions.end - 1).tolist(), strict=True))

    @cached_property
    def clusters(self) -> list[tuple[Span, ...]]:
        return [tuple(self._words[mention.index] for mention in cluster) for cluster in self._result.clusters]

    @cached_property
    def char_map(self) -> dict[Span, tuple[int, Span]]:
        """For each mention candidate's words: its number, and its span in `text`."""
        in_words = [(first, last + 1) for first, last in self._words]
        spans = self._result.linked.mentions.characters if isinstance(self.text, str) else in_words
        return {words: (number, spans[number]) for number, words in enumerate(self._words)}

    @cached_property
    def reverse_char_map(self) -> dict[Span, tuple[int, Span]]:
        return {span: (number, words) for words, (number, span) in self.char_map.items()}

    def get_clusters(self, as_strings: bool = True) -> list[list[Any]]:
        spans = [[self.char_map[words][1] for words in cluster] for cluster in self.clusters]
        return [[self.text[start:end] for start, end in cluster] for cluster in spans] if as_strings else spans

    def _number(self, span: Span) -> int:
        start, end = span
        if (start, end) not in self.reverse_char_map:
            raise InputError(f"the span {span} is no mention candidate")
        number, _ = self.reverse_char_map[start, end]
        return number

    def get_logit(self, span_i: Span, span_j: Span) -> float:
        """Above 0 for a pair that the classifier accepts."""
        earlier, later = sorted((self._number(span_i), self._number(span_j)))
        return self._result.linked.pair_score(self._result.model.classifier, earlier, later)

    def __repr__(self) -> str:
        text = self.text if isinstance(self.text, str) else " ".join(self.text)
        shown = text if len(text) <= _SHOWN else f"{text[:_SHOWN]}..."
        return f'CorefResult(text="{shown}", clusters={self.get_clusters()})'


def _write(results: Sequence[CorefResult], path: str | Path) -> None:
    with replacing(path) as stream:
        for result in results:
            record = {
                "text": result.text,
                "clusters": result.get_clusters(as_strings=False),
                "clusters_strings": result.get_clusters(),
            }
            stream.write(json_line(record).encode("utf-8", "backslashreplace"))


class FCoref:
    """Options for the device, spaCy and progress bars are accepted, and have no effect."""

    def __init__(
        self, model_name_or_path: str | Path = "en", *ignored: Any, threads: int | None = None, **also_ignored: Any
    ) -> None:
        self._resolver = load(model_named(model_name_or_path), threads=threads)

    def predict(
        self,
        texts: Any,
        is_split_into_words: bool = False,
        max_tokens_in_batch: int = 10000,
        output_file: str | None = None,
    ) -> Any:
        """One text gives one result, and a list of texts a list."""
        single = bool(texts) and isinstance(texts[0], str) if is_split_into_words else isinstance(texts, str)
        resolve = self._resolve_words if is_split_into_words else self._resolver.resolve
        batch = [texts] if single else texts
        results = [CorefResult(text, resolve(text), index) for index, text in enumerate(batch)]
        if output_file:
            _write(results, output_file)
        return results[0] if single else results

    def _resolve_words(self, words: Sequence[str]) -> Result:
        if isinstance(words, str) or not all(isinstance(word, str) for word in words):
            raise InputError("with is_split_into_words, a text is a list of strings")
        return self._resolver.run(Document(list(words)))


CorefModel = LingMessCoref = FCoref
