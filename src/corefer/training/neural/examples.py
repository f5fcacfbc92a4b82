"""A document with its training targets, all keyed by head word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from corefer.core.document import Document, Span
from corefer.languages.language import Language
from corefer.text.heads import head_of

NO_ENTITY = -1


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
    # A group's entity -> those of its members, both in the scheme that `entities` lists last; None if unknown.
    members: Mapping[int, Sequence[int]] | None = None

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
        inside = range(start, end)
        return replace(
            self,
            document=document,
            entities={
                scheme: {head - start: entity for head, entity in marked.items() if head in inside}
                for scheme, marked in self.entities.items()
            },
            spans={head - start: (a - start, b - start) for head, (a, b) in self.spans.items() if head in inside},
            types={head - start: kind for head, kind in self.types.items() if head in inside},
            anaphors=self.anaphors and frozenset(word - start for word in self.anaphors if word in inside),
        )

    def reworded(self, words: Sequence[Sequence[str]]) -> "Example":
        """With each word replaced by any number of words. Tags and trees are dropped."""
        old, place = self.document, list(accumulate(map(len, words), initial=0))
        head = {word: place[word + 1] - 1 for word in self.spans if words[word]}
        document = Document(
            [word for replacement in words for word in replacement],
            sentence_starts=sorted({place[word] for word in old.sentence_starts}),
            paragraph_starts=sorted({place[word] for word in old.paragraph_starts}),
            speakers=[name for name, replacement in zip(old.speakers, words, strict=False) for _ in replacement],
        )
        return replace(
            self,
            document=document,
            entities={
                scheme: {head[w]: e for w, e in marked.items() if w in head} for scheme, marked in self.entities.items()
            },
            spans={head[w]: (place[a], place[b]) for w, (a, b) in self.spans.items() if w in head},
            types={head[w]: kind for w, kind in self.types.items() if w in head},
            anaphors=self.anaphors and frozenset(place[word] for word in self.anaphors),
        )


def headed(document: Document, language: Language) -> dict[int, tuple[int, Span, str]]:
    """Entity, span and type for each head word. Where two mentions share one, the shorter keeps it."""
    marked = [(mention, entity) for entity, cluster in enumerate(document.clusters) for mention in cluster]
    return {
        head_of(document, language, m.start, m.end): (entity, (m.start, m.end), dict(m.attributes).get("etype", ""))
        for m, entity in sorted(marked, key=lambda item: item[0].start - item[0].end)
        if m.end > m.start
    }


def from_corpus(document: Document, language: Language, scheme: str, complete: bool) -> Example:
    marked = headed(document, language)
    entities = {head: entity for head, (entity, _, _) in marked.items()}
    spans = {head: span for head, (_, span, _) in marked.items()}
    return Example(document, {scheme: entities}, spans, complete=complete)
