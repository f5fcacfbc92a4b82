"""What a resolver returns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from corefer.core.document import Span
from corefer.rewriting.usage import Usage

if TYPE_CHECKING:
    from corefer.linking.explain import Explanation
    from corefer.resolver import Request
    from corefer.rewriting.edits import Rewrite


@dataclass(frozen=True, slots=True)
class Mention:
    """`text[start:end]` of the input. An attribute that is not known is ""."""

    start: int
    end: int
    text: str
    confidence: float  # the probability that the link which ties it to its cluster is right
    head: Span = field(repr=False)  # characters of the head word
    words: Span = field(repr=False)  # the same span in words, end excluded
    kind: str = field(repr=False)  # pronoun, name, nominal or event
    number: str = field(repr=False)
    gender: str = field(repr=False)
    person: int = field(repr=False)
    semantic_class: str = field(repr=False)
    speaker: str = field(repr=False)
    reason: str = field(repr=False)  # that link, in words
    _usage: Usage = field(repr=False, compare=False)

    @property
    def span(self) -> Span:
        return self.start, self.end


@dataclass(frozen=True)
class Cluster:
    """The mentions of one entity, in the order of the text."""

    name: str
    mentions: tuple[Mention, ...]
    main: Mention = field(repr=False)  # the mention that gave the name
    _named: bool = field(repr=False, compare=False)  # the name can stand in place of a pronoun

    def __iter__(self) -> Iterator[Mention]:
        return iter(self.mentions)

    def __len__(self) -> int:
        return len(self.mentions)


@dataclass(frozen=True)
class SplitAntecedent:
    """A plural pronoun that stands for several entities, each named apart."""

    anaphor: Mention
    antecedents: tuple[Mention, ...]


@dataclass(frozen=True)
class Result:
    text: str
    clusters: tuple[Cluster, ...]  # no singletons; in order of first mention
    split_antecedents: tuple[SplitAntecedent, ...] = field(repr=False)
    _lone_speakers: tuple[Cluster, ...] = field(repr=False, compare=False)  # a single "I" whose speaker is known
    _request: "Request" = field(repr=False, compare=False)

    @property
    def spans(self) -> list[list[Span]]:
        """The clusters as plain character offsets."""
        return [[mention.span for mention in cluster] for cluster in self.clusters]

    @cached_property
    def resolved(self) -> str:
        """The text with third-person pronouns replaced by their cluster's name."""
        return self.rewrite().text

    def rewrite(
        self,
        *,
        noun_phrases: bool = False,
        first_and_second_person: bool = False,
        once_per_sentence: bool = False,
        gloss: bool = False,
        min_confidence: float = 0.0,
    ) -> "Rewrite":
        """As `resolved`, with options, and with the edits that were made."""
        from corefer.rewriting.rewrite import Style, rewrite

        return rewrite(self, Style(noun_phrases, first_and_second_person, once_per_sentence, gloss, min_confidence))

    def chunks(
        self, offsets: Iterable[Sequence[int]], *, gloss: bool = False, min_confidence: float = 0.0
    ) -> list[str]:
        """Each `(start, end)` stretch of the text, naming once each entity that was introduced outside it."""
        from corefer.rewriting.rewrite import self_contained

        return self_contained(self, offsets, gloss, min_confidence)

    def explain(self, a: Mention | Span | str, b: Mention | Span | str) -> "Explanation":
        """Why two mentions are, or are not, in one cluster. A string stands for the first mention that reads so."""
        from corefer.linking.explain import explain

        return explain(self._request.linked, self._request.resolver.classifier, a, b)

    def to_html(self) -> str:
        """One self-contained page."""
        from corefer.viewer.page import page, result_view

        return page([result_view(self)])

    def _repr_html_(self) -> str:
        from corefer.viewer.page import framed

        return framed(self.to_html())
