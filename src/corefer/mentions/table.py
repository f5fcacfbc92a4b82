"""The second stage: candidates become mentions, with the attributes that sieves and features ask about."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from corefer.analysis.attention import Attention
from corefer.analysis.base import Analysis
from corefer.core.document import Document, Floats, Ints, Mask, Span
from corefer.languages.inflection import inflection_of
from corefer.languages.language import Language
from corefer.mentions.attributes import (
    Gender,
    Kind,
    Number,
    SemanticClass,
    is_amount,
    is_tagged_as_personal,
    read_attributes,
)
from corefer.mentions.binding import local_subject
from corefer.mentions.speakers import find_speakers
from corefer.mentions.surface import Surface, document_order, read_surface

_NO_LEMMA = ("", "_", "-")


@dataclass(frozen=True)
class Mentions(Surface):
    """`kind`, `number`, `gender` and `semantic_class` hold the values of the enums in `attributes`."""

    document: Document
    language: Language
    root: Ints  # the word by which the mention hangs in the tree
    kind: Ints
    number: Ints
    gender: Ints
    semantic_class: Ints
    coordination: Mask
    possessive: Mask
    reflexive: Mask
    demonstrative: Mask
    speaker: Ints  # equal for mentions of one speaker, as far as is known
    speaker_mention: Ints  # a mention that names the speaker, or -1
    linked_odds: Floats  # the analyser's log-odds that anything corefers with it; 0 where it gives none
    vectors: np.ndarray | None = None
    attention: Attention | None = None  # between words, not mentions
    cache: dict[str, Any] = field(default_factory=dict, compare=False)

    @cached_property
    def is_pronoun(self) -> Mask:
        return self.kind == Kind.PRONOUN

    @cached_property
    def is_name(self) -> Mask:
        return self.kind == Kind.NAME

    @cached_property
    def is_person(self) -> Mask:
        return self.semantic_class == SemanticClass.PERSON

    @cached_property
    def is_singular(self) -> Mask:
        return self.number == Number.SINGULAR

    @cached_property
    def is_plural(self) -> Mask:
        return self.number == Number.PLURAL

    @cached_property
    def is_he_or_she(self) -> Mask:
        return self.is_pronoun & np.isin(self.gender, (Gender.MASCULINE, Gender.FEMININE))

    @cached_property
    def is_pro_form(self) -> Mask:
        """It says nothing without its antecedent: a pronoun, or *there*."""
        return self.is_pronoun | self.is_place_adverb | self._is_tagged_pronoun

    @cached_property
    def is_place_adverb(self) -> Mask:
        adverbs = np.array([word in self.language.words.place_adverbs for word in self.head_word], np.bool_)
        return adverbs & (self.end - self.start == 1) & ~self.is_pronoun

    @cached_property
    def _is_tagged_pronoun(self) -> Mask:
        """For a language that lists none. Models are trained with these as nouns, so only rewriting knows them."""
        if self.language.pronouns:
            return np.zeros(len(self), np.bool_)
        tagged = np.array([is_tagged_as_personal(self.document, word) for word in self.head.tolist()], np.bool_)
        return tagged & (self.end - self.start == 1)

    @cached_property
    def characters(self) -> list[Span]:
        offsets = self.document.offsets
        spans = zip(self.start.tolist(), self.end.tolist(), strict=True)
        return [(offsets[start][0], offsets[end - 1][1]) for start, end in spans]

    @cached_property
    def text(self) -> np.ndarray:
        words = self.document.words
        return np.array(
            [" ".join(words[a:b]) for a, b in zip(self.start.tolist(), self.end.tolist(), strict=True)], object
        )

    @cached_property
    def head_word(self) -> np.ndarray:
        return np.array([self.document.lower[head] for head in self.head.tolist()], object)

    @cached_property
    def lemma(self) -> np.ndarray:
        """The head's lemma where the corpus gives one, else the head word."""
        if not self.document.lemmas:
            return self.head_word
        lemmas = np.array([self.document.lemmas[head] for head in self.head.tolist()], object)
        return np.where(np.isin(lemmas, _NO_LEMMA), self.head_word, lemmas)

    @cached_property
    def relation(self) -> np.ndarray:
        return np.array([self.document.relations[root] for root in self.root.tolist()], object)

    @cached_property
    def governor(self) -> Ints:
        return np.array([self.document.heads[root] for root in self.root.tolist()], np.int64)

    @cached_property
    def local_subject(self) -> Ints:
        return np.array([local_subject(self.document, self.language, root) for root in self.root.tolist()], np.int64)

    def starting_in(self, start: int, end: int) -> Ints:
        """The rows that start at one of these words. Of those that start together, the longest comes first."""
        return np.arange(*np.searchsorted(self.start, (start, end)))

    def lately(self, row: int, sentences: int) -> range:
        """The rows of this row's sentence, and of so many before it."""
        own = self.sentence[row]
        return range(*np.searchsorted(self.sentence, (own - sentences, own + 1)))

    def class_of_chain(self, chain: Sequence[int]) -> SemanticClass:
        """The commonest class of its nouns, or else of its pronouns."""
        known = [index for index in chain if self.semantic_class[index]]
        nouns = [index for index in known if not self.is_pronoun[index]]
        counts = Counter(self.semantic_class[nouns or known].tolist())
        return SemanticClass(max(counts, key=counts.__getitem__, default=SemanticClass.UNKNOWN))

    def has_relation(self, *relations: str) -> Mask:
        key = f"relation {relations}"
        if key not in self.cache:
            self.cache[key] = np.array([relation in relations for relation in self.relation], np.bool_)
        return self.cache[key]


def find_mentions(
    analysis: Analysis,
    language: Language,
    given: Collection[Span] = (),
    detect: bool = True,
    *,
    entities: Mapping[Span, str] | None = None,
) -> Mentions:
    """Without `detect`, only the spans in `given` are mentions. `entities` labels those of them that are names."""
    document, types = analysis.document, analysis.types
    grammar = inflection_of(document, language)
    spans = [(start, end) for start, end, _ in analysis.spans.tolist()]

    def is_wanted(span: Span, entity_type: str) -> bool:
        if span in given or not detect:
            return span in given
        return grammar.refers(range(*span)) and not is_amount(document, language, span, entity_type)

    kept = np.flatnonzero(list(map(is_wanted, spans, types)))
    kept = kept[document_order(analysis.spans[kept, 0], analysis.spans[kept, 1])]
    starts, ends, heads = np.ascontiguousarray(analysis.spans[kept].T)
    surface = read_surface(document, language, starts, ends, heads)

    labels = {row: entities[spans[k]] for row, k in enumerate(kept) if spans[k] in entities} if entities else {}
    attributes = read_attributes(document, language, surface, [types[k] for k in kept.tolist()], labels)
    names = (attributes.kind == Kind.NAME) & ~attributes.coordination
    speakers = find_speakers(document, language, surface, attributes.root, names)
    return Mentions(
        **vars(surface),
        **attributes._asdict(),
        **speakers._asdict(),
        document=document,
        language=language,
        linked_odds=np.zeros(len(kept), np.float32) if analysis.linked_odds is None else analysis.linked_odds[kept],
        vectors=None if analysis.vectors is None else analysis.vectors[kept],
        attention=analysis.attention,
    )
