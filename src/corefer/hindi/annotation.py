"""A text with its demonstratives, and how missing features are filled in."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from corefer.core.document import Document, Span
from corefer.hindi.algorithm import Algorithm, Finding
from corefer.hindi.tags import Function, Tag
from corefer.languages.hi.script import WORD

if TYPE_CHECKING:
    from corefer.hindi.reference import Linker

_WORD_CHARACTERS = 80


@dataclass(frozen=True)
class Demonstrative:
    """`text[start:end]`, with its tag. The other fields are empty where the input gave the tag."""

    start: int
    end: int
    tag: Tag
    case: str = ""
    rule: str = ""
    confidence: float = 1.0
    antecedent: Span | None = None
    line: int = field(default=0, repr=False, compare=False)
    # What an over-length tag, as the paper's program writes them, holds after its pronoun.
    overflow: tuple[str | None, ...] = field(default=(), repr=False, compare=False)
    extra: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)  # a JSON record's other keys


@dataclass(frozen=True)
class Annotated:
    source: str
    line: int
    name: str
    format: str
    text: str
    demonstratives: Sequence[Demonstrative] = ()
    fields: dict[str, Any] = field(default_factory=dict)  # of a JSON record
    document: Document | None = None  # of CoNLL-U
    markup: str = ""  # an EMILLE file as it was
    slots: Sequence[Span] = ()  # where each tag stands in `markup`
    encoding: str = "utf-8"


def following_words(text: str, start: int, count: int) -> list[str]:
    """At most `count` words, and none from a later paragraph."""
    stretch = text[start : start + count * _WORD_CHARACTERS].replace("\r\n", "\n").replace("\r", "\n").split("\n\n")[0]
    return [match[0] for match in islice(WORD.finditer(stretch), count)]


def with_finding(demonstrative: Demonstrative, pronoun: str, finding: Finding) -> Demonstrative:
    tag = replace(
        demonstrative.tag, pronoun=pronoun, pattern=finding.pattern, marker=finding.marker, category=finding.category
    )
    confidence = round(demonstrative.confidence * finding.confidence, 3)
    return replace(demonstrative, tag=tag, case=finding.case, rule=finding.rule, confidence=confidence, overflow=())


@dataclass(frozen=True)
class Annotator:
    algorithm: Algorithm
    redo: bool = False  # work out features 8 to 10 even where the input has them

    @cached_property
    def _linker(self) -> "Linker":
        from corefer.hindi.reference import Linker

        return Linker(self.algorithm)

    def _completed(self, text: str, given: Demonstrative) -> Demonstrative:
        pronoun = " ".join(text[given.start : given.end].split())
        first, *rest = pronoun.split()  # a tagged element may hold the postposition too
        following = [*rest, *following_words(text, given.end, self.algorithm.reach)]
        fresh = with_finding(
            replace(given, confidence=1.0),
            pronoun,
            self.algorithm(first, following, given.tag.function is Function.MODIFIER),
        )
        if self.redo or given.tag.pronoun is None or given.overflow:
            return fresh
        # A kept tag that the rules would give too is as sure as they are; one that differs is someone's decision.
        return fresh if given.tag == fresh.tag and not given.rule else given

    def complete(self, annotated: Annotated) -> Annotated:
        """Features 8 to 10 for the words that are tagged already."""
        return replace(
            annotated, demonstratives=[self._completed(annotated.text, given) for given in annotated.demonstratives]
        )

    def __call__(self, annotated: Annotated) -> Annotated:
        """In an EMILLE file only the tagged words are annotated; in any other, every demonstrative."""
        done = list(self.complete(annotated).demonstratives)
        if annotated.format != "emille":
            ends = [given.end for given in done]
            for found in self._linker(annotated.document or annotated.text):
                place = bisect_right(ends, found.start)
                if place == len(ends) or done[place].start >= found.end:
                    done.append(found)
            done.sort(key=lambda demonstrative: demonstrative.start)
        return replace(annotated, demonstratives=done)
