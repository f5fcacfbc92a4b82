"""Each key with its response, and the unit in which the two can be compared."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

from corefer.core.document import Document, Marked, Span
from corefer.errors import InputError
from corefer.text.heads import root_of

_BLANKED = "_"  # corpora whose text is licensed have this for each word


def words_within(document: Document, start: int, end: int) -> Span:
    """The words that a stretch of the text touches."""
    return (
        bisect_right(document.offsets, start, key=itemgetter(1)),
        bisect_left(document.offsets, end, key=itemgetter(0)),
    )


@dataclass(frozen=True)
class Pair:
    """Two annotations of one text. They count words, or characters if either came as raw text."""

    key: Document
    response: Document

    @cached_property
    def by_characters(self) -> bool:
        return self.key.raw or self.response.raw

    @cached_property
    def shown(self) -> Document:
        """The key, with a text."""
        return self.key.with_text()

    def in_text(self, span: Span) -> Span:
        """From the pair's unit to characters."""
        return span if self.by_characters else self.shown.character_span(Marked(*span))

    def spelled(self, span: Span) -> str:
        return " ".join(self.shown.text[slice(*self.in_text(span))].split())

    def clusters(self, side: Document, *, heads: bool = False) -> Sequence[Sequence[Marked]]:
        """The key's or the response's, in the pair's unit. With `heads`, each mention has one."""
        if not self.by_characters:
            if not heads:
                return side.clusters
            tree = side if side.heads else self.key
            return [[mention._replace(head=_head(mention, tree)) for mention in cluster] for cluster in side.clusters]
        side = side.with_text()
        return [
            [self._in_characters(side, mention, heads) for mention in cluster if mention.end > mention.start]
            for cluster in side.clusters
        ]

    def _in_characters(self, side: Document, mention: Marked, with_head: bool) -> Marked:
        """A head is the first character of its word."""
        start, end = side.character_span(mention)
        if not with_head:
            return Marked(start, end)
        if mention.head is None and not side.heads:
            first, last = words_within(self.shown, start, end)
            if self.key.heads and first < last:
                side, mention = self.shown, Marked(first, last)
        word = min(max(int(_head(mention, side)), mention.start), mention.end - 1)
        return Marked(start, end, head=side.offsets[word][0])

    def check(self, *, ignore_words: bool) -> None:
        """Both must hold the same words, or with `ignore_words` as many."""
        key, response = self.key, self.response
        unit, wanted, given = "word", key.words, response.words
        if self.by_characters:
            key, response = key.with_text(), response.with_text()
            unit, wanted, given = "character", key.text, response.text
        if wanted == given:
            return

        def place(side: Document, index: int) -> str:
            return side.where(words_within(side, index, index + 1)[0] if self.by_characters else index)

        for index, (a, b) in enumerate(zip(wanted, given, strict=False)):
            fits_any = ignore_words or (_BLANKED in (a, b) and not self.by_characters)
            if a != b and not fits_any:
                raise InputError(
                    f"{place(response, index)}: {unit} {index} is {b!r}, but the key has {a!r} at {place(key, index)}. "
                    "To compare by position alone, use --ignore-words"
                )
        if len(wanted) != len(given):
            raise InputError(f"{response.where()} has {len(given)} {unit}s, but {key.where()} has {len(wanted)}")


def _head(mention: Marked, tree: Document) -> float:
    """A corpus that marks no heads may still have trees to find them in."""
    if mention.head is not None:
        return mention.head
    if tree.heads and not mention.nodes:
        return root_of(tree, mention.start, mention.end)
    return mention.positions[0]


def _by_name(documents: Iterable[Document]) -> dict[str, Document]:
    named: dict[str, Document] = {}
    for document in documents:
        if named.setdefault(document.name, document) is not document:
            raise InputError(f"{document.where()} has the name of {named[document.name].where()}")
    return named


def _spellings(name: str) -> tuple[str, ...]:
    """CoNLL-2012 adds a part number to the names of other formats."""
    return f"{name}_0", name.removesuffix("_0")


def paired(
    keys: Iterable[Document], responses: Iterable[Document], problems: list[str], *, count_extra: bool = True
) -> list[Pair]:
    """By name, or in order if the two sides have as many documents and no name in common.

    A document that one side lacks is scored against no mentions, and noted in `problems`.
    """
    named_keys, unpaired = _by_name(keys), _by_name(responses)
    share_a_name = any(other in unpaired for name in named_keys for other in (name, *_spellings(name)))
    if named_keys and len(named_keys) == len(unpaired) and not share_a_name:
        pairs = list(map(Pair, named_keys.values(), unpaired.values()))
        in_order = "; no name is on both sides, so documents are paired in order" * (len(pairs) > 1)
        problems.append(f"{pairs[0].key.where()} is called {pairs[0].response.name!r} in the response{in_order}")
        return pairs
    pairs = []
    for name, key in named_keys.items():
        variants = [other for other in _spellings(name) if other not in named_keys]
        response = next((unpaired.pop(other) for other in (name, *variants) if other in unpaired), None)
        if response is None:
            problems.append(f"{key.where()} is missing from the response; its mentions count as missed")
        pairs.append(Pair(key, response or key.with_clusters(())))
    for response in unpaired.values():
        outcome = "its mentions count as wrong" if count_extra else "it is left out, as scorer.pl leaves it"
        problems.append(f"{response.where()} is not in the key; {outcome}")
        if count_extra:
            pairs.append(Pair(response.with_clusters(()), response))
    return pairs
