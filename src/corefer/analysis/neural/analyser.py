"""The neural analyser: one pass of the encoder gives sentences, tags, trees, mentions and their vectors."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corefer.analysis.attention import Attention, joined
from corefer.analysis.base import Analysis, Progress
from corefer.analysis.neural.description import ANALYSER_GRAPH, read_description
from corefer.analysis.neural.frozen import Encoded, Encoder, WordEncoder, targets_of
from corefer.analysis.neural.rows import GrowingRows
from corefer.analysis.neural.spans import candidate_spans, offset_classes, proposed_heads, with_apposed_names
from corefer.analysis.neural.trees import best_trees
from corefer.analysis.neural.unspaced import whole_words
from corefer.analysis.neural.wholes import name_parts
from corefer.analysis.neural.windows import ProseWindower, Window, Windower, breaks
from corefer.core.document import Document, Floats, Ints, Mask, Span
from corefer.core.runtime import Runtime
from corefer.encoders.encoder import read_tokenizer
from corefer.languages.language import Language
from corefer.names.parts import ORGANIZATION
from corefer.text.words import split_words

OUTPUTS = ("arc", "start", "end", "sentence", "tag", "relation", "anchor", "entity", "linked", "vector")
_POSSESSIVE_TAG = "PRP$"
_EVERYDAY_NAMES_EXCESS = 10  # in odds


class _Found(NamedTuple):
    """In one window, or in all. Labels are indexes, and words count from the start of the document."""

    tags: Ints
    possessive_odds: Floats
    name_shares: Floats
    heads: Ints
    relations: Ints
    spans: Ints
    types: Ints
    linked_odds: Floats
    vectors: np.ndarray


class NeuralAnalyser:
    def __init__(self, folder: Path, language: Language, runtime: Runtime, encoder: Encoder | None = None) -> None:
        """`encoder` stands in for the frozen one that the folder names."""
        self._description = description = read_description(folder)
        self._session = description.runtime_of_heads(runtime).session(folder / ANALYSER_GRAPH)
        if description.encoder and not encoder:
            encoder = WordEncoder(description.encoder, runtime, folder)
        self._encoder = encoder
        self._windower = ProseWindower(encoder.tokenizer) if encoder else Windower(read_tokenizer(folder))
        self._window = description.sizes["window"]
        self._offsets = offset_classes(self._window).astype(np.int64)
        labels = description.labels
        self._tags, self._fine_tags = np.array([label.split() for label in labels["tag"]], object).T
        self._relations = np.array([*labels["relation"], "root"], object)
        self._types = np.array(labels["entity"], object)
        self._is_possessive = (self._fine_tags == _POSSESSIVE_TAG).astype(np.float32)
        self._is_name, self._is_pronoun = self._tags == "PROPN", self._tags == "PRON"
        self._language = language

    def for_language(self, language: Language) -> "NeuralAnalyser":
        """The same weights, with the words of another language."""
        other = copy(self)
        other._language = language
        return other

    def with_encoder(self, wrap: Callable[[Encoder], Encoder]) -> "NeuralAnalyser":
        """The same weights over a wrapped encoder, by which a further head shares the pass."""
        other = copy(self)
        other._encoder = self._encoder and wrap(self._encoder)
        return other

    def split(self, text: str, language: Language) -> Document:
        analyser = self.for_language(language)
        return whole_words(
            split_words(text, language), language, self._windower.cut, lambda words: analyser(words).document
        )

    def __call__(self, document: Document, given: Sequence[Span] = (), progress: Progress | None = None) -> Analysis:
        if not document.words:
            return Analysis(document, np.zeros((0, 3), np.int64), [])
        opens = breaks(document) > 0
        if document.sentence_starts:
            opens[:] = False
            opens[list(document.sentence_starts)] = True
        given = sorted(given)
        windows, attentions = [], list[Attention]()
        vectors, weights = GrowingRows(), GrowingRows()
        heads = np.zeros(0, np.int64)
        for window in self._windower(document, self._window):
            out, encoded = self._read(document, window)
            if not document.sentence_starts:
                opens[window.start : window.end] |= out["sentence"] > 0
            inside = given[bisect_left(given, (window.start,)) : bisect_left(given, (window.end,))]
            decoded = self._decoded(out, document, window, opens, inside)
            windows.append(decoded._replace(vectors=vectors.take(decoded.vectors)))
            if encoded:
                heads = np.concatenate([heads[heads >= window.context], windows[-1].spans[:, 2]])
                attention = encoded.attention(heads - window.start).shifted(window.start)
                attentions.append(attention._replace(values=weights.take(attention.values)))
            del encoded  # it holds every attention weight of the window
            if progress:
                progress(window.end / len(document.words))
        found = _Found(*map(np.concatenate, zip(*windows, strict=True)))
        return Analysis(
            self._analysed(document, opens, found),
            found.spans,
            self._types[found.types].tolist(),
            vectors=vectors.table(),
            attention=joined(attentions)._replace(values=weights.table()) if attentions else None,
            linked_odds=found.linked_odds,
        )

    def _read(self, document: Document, window: Window) -> tuple[dict[str, Floats], Encoded | None]:
        count, encoded = window.end - window.start, None
        inputs: dict[str, np.ndarray] = window.inputs | {"offsets": np.ascontiguousarray(self._offsets[:count, :count])}
        if self._encoder:
            encoded = self._encoder(window, targets_of(document, self._language, window))
            inputs["states"] = encoded.states.astype(np.float32, copy=False)
        return dict(zip(OUTPUTS, self._session.run(OUTPUTS, inputs), strict=True)), encoded

    def _best_tags(self, out: dict[str, Floats], document: Document, window: Window) -> Ints:
        """Pronouns are a closed class, so an unlisted one whose next best tag is that of a name is a name."""
        tags = out["tag"].argmax(1)
        if self._language.pronouns:
            for word in np.flatnonzero(self._is_pronoun[tags]).tolist():
                if not self._is_listed(document, window.start + word):
                    next_best = np.where(self._is_pronoun, -np.inf, out["tag"][word]).argmax()
                    tags[word] = next_best if self._is_name[next_best] else tags[word]
        return tags

    def _is_listed(self, document: Document, word: int) -> bool:
        """As a personal pronoun, or as one such as *what* and *who*; but *WHO* is a name."""
        form, lists = document.lower[word], self._language.words
        is_other = form in lists.relativisers or form in lists.indefinite_pronouns or form in lists.common
        return form in self._language.pronouns or (is_other and not document.words[word].isupper())

    def _decoded(
        self, out: dict[str, Floats], document: Document, window: Window, opens: Mask, given: Sequence[Span]
    ) -> _Found:
        words, tags = document.words[window.start : window.end], self._best_tags(out, document, window)
        sentence = np.cumsum(opens[window.start : window.end], dtype=np.int64)
        parents = best_trees(out["arc"], sentence)
        inside = [(start - window.start, end - window.start) for start, end in given]
        proposed = proposed_heads(out, self._is_name[tags], self._is_pronoun[tags], self._description.least_linked)
        spans = candidate_spans(out, sentence, proposed, inside)
        relations = out["relation"].argmax(1)
        is_apposed = self._is_name[tags] & (self._relations[relations] == "appos")
        spans = with_apposed_names(spans, parents, is_apposed, self._is_name[tags], inside)
        spans = self._without_name_parts(spans, out, words, tags, inside)
        head_words, is_root = spans[:, 2], parents < 0
        weights = np.exp(out["tag"] - out["tag"].max(1, keepdims=True)) + 1e-9
        possessive, other = weights @ self._is_possessive, weights @ (1 - self._is_possessive)
        return _Found(
            tags=tags,
            possessive_odds=np.log((possessive + 1e-9) / other),
            name_shares=weights[:, self._is_name].sum(1) / weights.sum(1),
            heads=np.where(is_root, -1, parents + window.start),
            relations=np.where(is_root, len(self._relations) - 1, relations),
            spans=spans + window.start,
            types=out["entity"][head_words].argmax(1),
            linked_odds=out["linked"][head_words],
            vectors=out["vector"][head_words].astype(np.float16),
        )

    def _without_name_parts(
        self, spans: Ints, out: dict[str, Floats], words: Sequence[str], tags: Ints, given: Sequence[Span]
    ) -> Ints:
        is_firm = self._types[out["entity"][spans[:, 2]].argmax(1)] == ORGANIZATION
        is_part = name_parts(spans, words, self._is_name[tags], is_firm, self._language)
        is_part[is_part] = [(start, end) not in given for start, end, _ in spans[is_part].tolist()]
        return spans[~is_part]

    def _name_share(self, form: str, tagged: float) -> float:
        """English training gives people everyday words for names far more often than life does."""
        is_everyday = self._language.code == "en" and self._windower.is_everyday_word(form)
        return float(tagged / (tagged + _EVERYDAY_NAMES_EXCESS * (1 - tagged)) if is_everyday else tagged)

    def _analysed(self, document: Document, opens: Mask, found: _Found) -> Document:
        two_ways = self._language.words.object_or_possessive
        ambiguous = [word for word, form in enumerate(document.lower) if form in two_ways]
        starts = np.flatnonzero(opens).tolist()
        return replace(
            document,
            sentence_starts=starts,
            tags=self._tags[found.tags].tolist(),
            fine_tags=self._fine_tags[found.tags].tolist(),
            possessive_odds=dict(zip(ambiguous, found.possessive_odds[ambiguous].tolist(), strict=True)),
            name_shares={word: self._name_share(document.lower[word], found.name_shares[word]) for word in starts},
            heads=found.heads.tolist(),
            relations=self._relations[found.relations].tolist(),
            lemmas=(),
            morphology=(),
            parse_bits=(),
            entity_types=(),
            clusters=(),
        )
