"""A document with its training targets, all keyed by head word."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import NamedTuple

from corefer.core.document import Document, Marked, Span
from corefer.languages.language import Language
from corefer.text.heads import head_of

MAIN_SCHEME = "ontonotes"  # the one that a model answers in
NO_ANTECEDENT = -1


@dataclass(frozen=True)
class Example:
    """`entities` maps each scheme to the entity of every head word that it marks.

    With `complete`, a word that is not marked is known to corefer with nothing. Without it the
    corpus marks only some mentions, so only those are compared. `anaphors` are the pronouns that the
    corpus asks about, if it asks about some only: they count for more, and without `complete` no others count.
    """

    document: Document
    entities: Mapping[str, Mapping[int, int]] = field(default_factory=dict)
    spans: Mapping[int, Span] = field(default_factory=dict)
    types: Mapping[int, str] = field(default_factory=dict)
    complete: bool = False
    singletons: bool = False  # `spans` holds every mention, so any other word heads none
    true_sentences: bool = True
    anaphors: frozenset[int] | None = None
    # A group's entity -> those of its members, in the scheme that `entities` lists last. None if unknown.
    members: Mapping[int, Sequence[int]] | None = None
    # A teacher's view: anaphor -> antecedent, or NO_ANTECEDENT -> the probability of that choice.
    choices: Mapping[int, Mapping[int, float]] = field(default_factory=dict)

    def _moved(self, document: Document, heads: Mapping[int, int], edge: Callable[[int], int]) -> "Example":
        """The targets on other words. `heads` gives the new place of each head that stays."""
        antecedents = {**heads, NO_ANTECEDENT: NO_ANTECEDENT}
        return replace(
            self,
            document=document,
            entities={
                scheme: {heads[word]: entity for word, entity in marked.items() if word in heads}
                for scheme, marked in self.entities.items()
            },
            spans={heads[word]: (edge(a), edge(b)) for word, (a, b) in self.spans.items() if word in heads},
            types={heads[word]: kind for word, kind in self.types.items() if word in heads},
            anaphors=self.anaphors and frozenset(heads[word] for word in self.anaphors if word in heads),
            choices={
                heads[word]: {antecedents[other]: share for other, share in choice.items()}
                for word, choice in self.choices.items()
                if word in heads and choice.keys() <= antecedents.keys()
            },
        )

    def excerpt(self, start: int, end: int) -> "Example":
        """The whole sentences from word `start` to word `end`."""
        old = self.document

        def moved(starts: Sequence[int]) -> list[int]:
            return [word - start for word in starts if start <= word < end]

        document = Document(
            old.words[start:end],
            sentence_starts=moved(old.sentence_starts),
            paragraph_starts=moved(old.paragraph_starts),
            speakers=old.speakers[start:end],
            offsets=old.offsets[start:end],
            tags=old.tags[start:end],
            fine_tags=old.fine_tags[start:end],
            heads=[max(head - start, -1) for head in old.heads[start:end]],
            relations=old.relations[start:end],
        )
        cut = {head for head, (first, last) in self.spans.items() if first < start or last > end}
        heads = {word: word - start for word in range(start, end) if word not in cut}
        return self._moved(document, heads, lambda word: word - start)

    def as_key(self) -> Document:
        """Its words, with the entities of its first scheme as clusters."""
        clusters: dict[int, list[Marked]] = {}
        for head, entity in next(iter(self.entities.values())).items():
            clusters.setdefault(entity, []).append(Marked(*self.spans[head]))
        return replace(self.document, clusters=list(clusters.values()), text="", offsets=())

    def reworded(self, words: Sequence[Sequence[str]]) -> "Example":
        """With each word replaced by any number of words. Tags and trees are dropped."""
        old, place = self.document, list(accumulate(map(len, words), initial=0))
        document = Document(
            [word for replacement in words for word in replacement],
            sentence_starts=sorted({place[word] for word in old.sentence_starts}),
            paragraph_starts=sorted({place[word] for word in old.paragraph_starts}),
            speakers=[name for name, replacement in zip(old.speakers, words, strict=False) for _ in replacement],
        )
        heads = {word: place[word + 1] - 1 for word in self.spans if words[word]}
        return self._moved(document, heads, place.__getitem__)


class Headed(NamedTuple):
    entity: int
    span: Span
    type: str


def headed(document: Document, language: Language) -> dict[int, Headed]:
    """The mention of each head word. Where two share one, the shorter keeps it."""
    marked = [(mention, entity) for entity, cluster in enumerate(document.clusters) for mention in cluster]
    longest_first = sorted(marked, key=lambda item: item[0].start - item[0].end)
    return {
        head_of(document, language, m.start, m.end): Headed(
            entity, (m.start, m.end), dict(m.attributes).get("etype", "")
        )
        for m, entity in longest_first
        if m.end > m.start
    }


def from_corpus(document: Document, language: Language, scheme: str, complete: bool) -> Example:
    marked = headed(document, language)
    entities = {head: mention.entity for head, mention in marked.items()}
    spans = {head: mention.span for head, mention in marked.items()}
    return Example(document, {scheme: entities}, spans, complete=complete)
