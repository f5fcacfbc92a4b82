"""The document that every reader gives and every stage takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
Span = tuple[int, int]


class Marked(NamedTuple):
    """A mention as a corpus or a response marks it: the words `start` to `end`, end excluded.

    Positions count words from the start of the document. An empty node has a fractional position
    between its neighbours. `nodes` lists the positions of a mention that a plain span cannot
    describe, because it has a gap or an empty node at an edge.
    """

    start: int
    end: int
    head: float | None = None
    nodes: tuple[float, ...] = ()
    attributes: tuple[tuple[str, str], ...] = ()

    @property
    def positions(self) -> Sequence[float]:
        return self.nodes or range(self.start, self.end)

    @property
    def identity(self) -> tuple[float, ...]:
        """Equal for two mentions with the same words."""
        return (self.start, self.end, *self.nodes)


class Source(NamedTuple):
    """The lines that a document was read from, so that a writer can keep what it does not change."""

    format: str
    path: str
    first_line: int
    lines: Sequence[str]
    rows: Mapping[float, int]  # position of a word or an empty node -> index into `lines`
    entity_fields: Sequence[str] = ()  # CorefUD's header; empty once the clusters are replaced


class Heading(NamedTuple):
    """`start` and `end` count characters. `text` is without markup."""

    start: int
    end: int
    level: int
    text: str


class Outline(NamedTuple):
    """How a raw text is laid out."""

    title: str = ""
    headings: Sequence[Heading] = ()
    blocks: Sequence[Span] = ()  # the characters of each paragraph, item, cell or block of code, where markup tells


@dataclass(frozen=True)
class Document:
    """Words and what is known about them. A column that is not known is empty."""

    words: Sequence[str]
    name: str = ""
    sentence_starts: Sequence[int] = ()
    paragraph_starts: Sequence[int] = ()
    speakers: Sequence[str] = ()  # "" where nobody is named
    text: str = ""
    offsets: Sequence[Span] = ()
    norms: Sequence[str] = ()  # each word in its language's normal spelling, where the language has one
    lemmas: Sequence[str] = ()
    tags: Sequence[str] = ()  # Universal Dependencies parts of speech
    fine_tags: Sequence[str] = ()
    morphology: Sequence[str] = ()
    heads: Sequence[int] = ()  # index of the parent word, -1 for a root
    relations: Sequence[str] = ()
    parse_bits: Sequence[str] = ()
    entity_types: Sequence[str] = ()
    clusters: Sequence[Sequence[Marked]] = ()
    cluster_ids: Sequence[str] = ()  # as the corpus spells them; empty once the clusters are replaced
    # cluster -> the clusters that together are its antecedent
    split_antecedents: Mapping[int, Sequence[int]] = field(default_factory=dict)
    # position of an empty node -> its sentence and its enhanced dependencies
    zeros: Mapping[float, tuple[int, str]] = field(default_factory=dict)
    # word -> the tagger's log-odds that a word such as *her* is a possessive
    possessive_odds: Mapping[int, float] = field(default_factory=dict)
    # For a sentence's first word, whose capital says nothing: the analyser's probability that it is a proper name.
    name_shares: Mapping[int, float] = field(default_factory=dict)
    source: Source | None = None
    raw: bool = False  # it came as text, so the words are corefer's, and it is compared with others by characters
    markup: str = ""  # "markdown" or "html", if `text` was parsed as that
    spaced: Sequence[bool] = ()  # whether a gap precedes each word, where `text` holds more than was read
    protected: Sequence[Span] = ()  # characters that rewriting leaves alone
    outline: Outline = Outline()
    code: frozenset[int] = frozenset()  # words that markup sets as code
    verbatim: frozenset[int] = frozenset()  # words that corefer with nothing: an address, or code that is no name
    labels: frozenset[int] = frozenset()  # words that name the speaker at the head of a turn

    @cached_property
    def sentences(self) -> list[Span]:
        return list(pairwise([*self.sentence_starts, len(self.words)]))

    @cached_property
    def sentence_of(self) -> Ints:
        return np.searchsorted(self.sentence_starts, np.arange(len(self.words)), side="right") - 1

    def sentence_start(self, word: int) -> int:
        """The first word of this word's sentence."""
        return self.sentence_starts[self.sentence_of[word]]

    @cached_property
    def lower(self) -> list[str]:
        """The words in lower case, with straight apostrophes; or their `norms`."""
        if self.norms:
            return list(self.norms)
        forms = {word: word.lower().replace("’", "'") for word in set(self.words)}
        return [forms[word] for word in self.words]

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """The dependents of each word that has any."""
        children: dict[int, list[int]] = {}
        for word, head in enumerate(self.heads):
            children.setdefault(head, []).append(word)
        return children

    def dependents(self, word: int, *relations: str) -> list[int]:
        return [child for child in self.children.get(word, ()) if self.relations[child] in relations]

    def character_span(self, mention: Marked) -> Span:
        return self.offsets[mention.start][0], self.offsets[mention.end - 1][1]

    def with_clusters(self, clusters: Sequence[Sequence[Marked]]) -> "Document":
        source = self.source and self.source._replace(entity_fields=())
        return replace(self, clusters=clusters, cluster_ids=(), split_antecedents={}, source=source)

    def with_text(self) -> "Document":
        """For a document that came as words alone: a text, with a space between each two."""
        if self.offsets or not self.words:
            return self
        ends = list(accumulate(len(word) + 1 for word in self.words))
        offsets = [(end - 1 - len(word), end - 1) for word, end in zip(self.words, ends, strict=True)]
        return replace(self, text=" ".join(self.words), offsets=offsets)

    def where(self, position: float | None = None) -> str:
        """File, line and document of a word, for messages."""
        if self.source is None:
            return f"document {self.name!r}"
        row = 0 if position is None else self.source.rows.get(position, 0)
        return f"{self.source.path}, line {self.source.first_line + row} (document {self.name!r})"
