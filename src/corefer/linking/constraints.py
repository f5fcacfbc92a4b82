"""What the caller knows beforehand: aliases, pairs that must or cannot corefer, and mention spans."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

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

    aliases: Sequence[Sequence[str]] = ()  # each group names one entity, wherever its strings occur
    must_link: Sequence[tuple[Span, Span]] = ()
    cannot_link: Sequence[tuple[Span, Span]] = ()
    mentions: Sequence[Span] = ()
    detect: bool = True  # False: find no mentions beyond those given

    def __post_init__(self) -> None:
        """Any iterables will do. They are copied, so a generator serves twice, and a list may change afterwards."""
        for name in ("aliases", "must_link", "cannot_link", "mentions"):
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


def _alias_pairs(text: str, aliases: Sequence[Sequence[str]]) -> list[tuple[Span, Span]]:
    if isinstance(aliases, str) or any(isinstance(group, str) or not isinstance(group, Sequence) for group in aliases):
        raise InputError('aliases: give a list of groups, such as [["IBM", "Big Blue"]]')
    group_of: dict[str, int] = {}
    for number, group in enumerate(aliases):
        for alias in group:
            if not isinstance(alias, str) or not alias.strip():
                raise InputError(f"aliases: {alias!r} is not a name")
            if group_of.setdefault(" ".join(alias.split()), number) != number:
                raise InputError(f"aliases: {alias!r} is in two groups")
    if not group_of:
        return []
    # A name in lower case also stands at the start of a sentence.
    spellings = {alias[0].upper() + alias[1:]: number for alias, number in group_of.items()} | group_of
    longest_first = sorted(spellings, key=len, reverse=True)
    pattern = "|".join(r"\s+".join(map(regex.escape, alias.split())) for alias in longest_first)
    found: dict[int, list[Span]] = {}
    for match in regex.finditer(rf"(?<!\w)(?:{pattern})(?!\w)", text):
        found.setdefault(spellings[" ".join(match[0].split())], []).append(match.span())
    return [pair for spans in found.values() for pair in pairwise(spans)]


class BoundConstraints:
    """Constraints in the words of one document."""

    def __init__(self, constraints: Constraints, document: Document, may_cut: bool) -> None:
        text = document.text
        must = [_pair(pair, len(text), "must_link") for pair in constraints.must_link]
        self._pairs = [(a, b, MUST_LINK) for a, b in must + _alias_pairs(text, constraints.aliases)]
        self._pairs += [(*_pair(pair, len(text), "cannot_link"), CANNOT_LINK) for pair in constraints.cannot_link]
        spans = {checked_span(span, len(text), "mentions") for span in constraints.mentions}
        spans |= {span for a, b, _ in self._pairs for span in (a, b)}
        self.document = document
        self._words: dict[Span, Span] = {}
        if spans:
            if may_cut:
                self.document = cut_words(document, sorted({edge for span in spans for edge in span}))
            starts, ends = ([offset[side] for offset in self.document.offsets] for side in (0, 1))
            self._words = {(a, b): (bisect_right(ends, a), bisect_left(starts, b)) for a, b in spans}
        for span, (start, end) in self._words.items():
            if start >= end or span[0] == span[1]:
                raise InputError(f"constraints: the span {list(span)} holds no word")
        self.spans = frozenset(self._words.values())

    def pairs(self, mentions: Mentions) -> list[tuple[int, int, int]]:
        if not self._pairs:
            return []
        index = {span: row for row, span in enumerate(zip(mentions.start.tolist(), mentions.end.tolist(), strict=True))}
        return [(index[self._words[a]], index[self._words[b]], kind) for a, b, kind in self._pairs]

    def check(self, pairs: list[tuple[int, int, int]], partition: Partition) -> None:
        for (a, b, kind), (first, second, _) in zip(pairs, self._pairs, strict=True):
            if (partition.chain[a] == partition.chain[b]) != (kind == MUST_LINK):
                raise InputError(
                    f"the constraints contradict each other: "
                    f"{list(first)} and {list(second)} both must and cannot corefer"
                )
