"""What the caller knows beforehand: aliases, pairs that must or cannot corefer, and mention spans."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import regex

from corefer.core.checks import checked_span
from corefer.core.document import Document, Span
from corefer.errors import InputError
from corefer.linking.decoders import Partition
from corefer.linking.evidence import CANNOT_LINK, MUST_LINK
from corefer.mentions.table import Mentions
from corefer.text.words import cut_words


@dataclass(frozen=True, kw_only=True)
class Constraints:
    """Spans are `(start, end)` characters of the text. Each one named here becomes a mention."""

    aliases: Sequence[Sequence[str]] = ()  # each group is one entity, called by its first string
    must_link: Sequence[tuple[Span, Span]] = ()
    cannot_link: Sequence[tuple[Span, Span]] = ()
    mentions: Sequence[Span] = ()
    entities: Sequence[tuple[int, int, str]] = ()  # the caller's own named entities, each with its type
    detect: bool = True  # False: find no mentions beyond those given

    def __post_init__(self) -> None:
        """Any iterables will do. They are copied, so a generator serves twice, and a list may change afterwards."""
        for name in ("aliases", "must_link", "cannot_link", "mentions", "entities"):
            given = getattr(self, name)
            if not _is_collection(given):
                example = ', such as [["IBM", "Big Blue"]]' if name == "aliases" else ""
                raise InputError(f"{name}: give a list{example}, not {type(given).__name__}")
            object.__setattr__(self, name, _frozen(given, depth=3))


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _frozen(value: Any, depth: int) -> Any:
    return tuple(_frozen(item, depth - 1) for item in value) if depth and _is_collection(value) else value


def _pair(pair: object, length: int, what: str) -> tuple[Span, Span]:
    if not isinstance(pair, Sequence) or len(pair) != 2:
        raise InputError(f"{what}: {pair!r} is not a pair of spans")
    return checked_span(pair[0], length, what), checked_span(pair[1], length, what)


def _entity(entity: object, length: int) -> tuple[Span, str]:
    if not isinstance(entity, Sequence) or len(entity) != 3 or not isinstance(entity[2], str):
        raise InputError(f"entities: {entity!r} is not [start, end, type]")
    return checked_span(entity[:2], length, "entities"), entity[2]


def _alias_spans(text: str, aliases: Sequence[Sequence[str]]) -> dict[int, list[Span]]:
    """Where each group occurs, if it does."""
    if any(isinstance(group, str) or not isinstance(group, Sequence) for group in aliases):
        raise InputError('aliases: give a list of groups, such as [["IBM", "Big Blue"]]')
    group_of: dict[str, int] = {}
    for number, group in enumerate(aliases):
        for alias in group:
            if not isinstance(alias, str) or not alias.strip():
                raise InputError(f"aliases: {alias!r} is not a name")
            if group_of.setdefault(" ".join(alias.split()), number) != number:
                raise InputError(f"aliases: {alias!r} is in two groups")
    if not group_of:
        return {}
    # A name in lower case also stands at the start of a sentence.
    spellings = {alias[0].upper() + alias[1:]: number for alias, number in group_of.items()} | group_of
    longest_first = sorted(spellings, key=len, reverse=True)
    pattern = "|".join(r"\s+".join(map(regex.escape, alias.split())) for alias in longest_first)
    found: dict[int, list[Span]] = {}
    for match in regex.finditer(rf"(?<!\w)(?:{pattern})(?!\w)", text):
        found.setdefault(spellings[" ".join(match[0].split())], []).append(match.span())
    return found


def check_aliases(aliases: Sequence[Sequence[str]]) -> None:
    _alias_spans("", aliases)


class _Demand(NamedTuple):
    first: Span
    second: Span
    together: bool


class BoundConstraints:
    """Constraints in the words of one document."""

    def __init__(self, constraints: Constraints, document: Document, may_cut: bool) -> None:
        length = len(document.text)
        occurrences = _alias_spans(document.text, constraints.aliases)
        self._names = {span: constraints.aliases[group][0] for group, spans in occurrences.items() for span in spans}
        must = [_pair(pair, length, "must_link") for pair in constraints.must_link]
        must += [pair for spans in occurrences.values() for pair in pairwise(spans)]
        cannot = [_pair(pair, length, "cannot_link") for pair in constraints.cannot_link]
        self._demands = [_Demand(*pair, together=True) for pair in must]
        self._demands += [_Demand(*pair, together=False) for pair in cannot]
        labels = dict(_entity(entity, length) for entity in constraints.entities)
        spans = {checked_span(span, length, "mentions") for span in constraints.mentions}
        spans.update(labels, self._names, *must, *cannot)
        if spans and may_cut:
            document = cut_words(document, sorted({edge for span in spans for edge in span}))
        self.document = document
        self._words = _in_words(document, spans)
        self.spans = frozenset(self._words.values())
        self.entities = {self._words[span]: label for span, label in labels.items()}

    def _rows(self, mentions: Mentions) -> dict[Span, int]:
        """The mention that each span of characters became."""
        if not self._words:
            return {}
        spans = zip(mentions.start.tolist(), mentions.end.tolist(), strict=True)
        row_of = {span: row for row, span in enumerate(spans)}
        if lost := [span for span, words in self._words.items() if words not in row_of]:
            raise InputError(f"constraints: the span {list(lost[0])} is too long for a mention, or crosses a block")
        return {span: row_of[words] for span, words in self._words.items()}

    def pairs(self, mentions: Mentions) -> list[tuple[int, int, int]]:
        """For `Evidence.constrained`."""
        rows = self._rows(mentions)
        return [(rows[a], rows[b], MUST_LINK if together else CANNOT_LINK) for a, b, together in self._demands]

    def names(self, mentions: Mentions) -> dict[int, str]:
        """For each mention that is an alias, the first string of its group."""
        rows = self._rows(mentions)
        return {rows[span]: name for span, name in self._names.items()}

    def check(self, pairs: list[tuple[int, int, int]], partition: Partition) -> None:
        for (a, b, _), demand in zip(pairs, self._demands, strict=True):
            if (partition.chain[a] == partition.chain[b]) != demand.together:
                raise InputError(
                    f"the constraints contradict each other: "
                    f"{list(demand.first)} and {list(demand.second)} both must and cannot corefer"
                )


def _in_words(document: Document, spans: Collection[Span]) -> dict[Span, Span]:
    if not spans:
        return {}
    starts = [start for start, _ in document.offsets]
    ends = [end for _, end in document.offsets]
    words = {(start, end): (bisect_right(ends, start), bisect_left(starts, end)) for start, end in spans}
    for span, (first, after) in words.items():
        if first >= after or span[0] == span[1]:
            raise InputError(f"constraints: the span {list(span)} holds no word")
    return words
