"""A reviewer's decisions, as constraints on a text's chains.

A corrected demonstrative moves to its antecedent's chain, or out of every chain. The other mentions of the chain that
it leaves stay there, as the sheet showed them.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from corefer.core.document import Span
from corefer.hindi.annotation import REVIEWED, Annotated, Demonstrative
from corefer.hindi.tags import Function
from corefer.languages.hi.demonstratives import VERB_TAGS
from corefer.linking.constraints import Constraints
from corefer.linking.decoders import connect
from corefer.linking.evidence import Linked

Pair = tuple[Span, Span]


class _Chains:
    """The model's own answer. Spans count characters."""

    def __init__(self, linked: Linked) -> None:
        self._linked, self._m, self._document = linked, linked.mentions, linked.mentions.document
        self._rows = {span: row for row, span in enumerate(linked.mentions.characters)}
        self._links = linked.evidence.decisions(linked.settings).link
        self._starts, self._ends = np.array(self._document.offsets, np.int64).reshape(-1, 2).T

    def _words(self, span: Span) -> range:
        return range(np.searchsorted(self._ends, span[0], "right"), np.searchsorted(self._starts, span[1]))

    def _around(self, word: int) -> list[int]:
        """The mentions that hold the word, shortest first."""
        rows = np.flatnonzero((self._m.start <= word) & (word < self._m.end))
        return rows[np.argsort((self._m.end - self._m.start)[rows], kind="stable")].tolist()

    def headed_by(self, span: Span) -> Span | None:
        words = self._words(span)
        rows = (row for word in words[:1] for row in self._around(word) if self._m.head[row] == word)
        return next((self._m.characters[row] for row in rows), None)

    def anaphor(self, found: Demonstrative) -> Span | None:
        """A modifier stands for its phrase."""
        if found.tag.function is not Function.MODIFIER:
            return self.headed_by(found.span) or found.span
        m, word = self._m, self._words(found.span).start
        if phrases := [row for row in self._around(word) if m.head[row] > word and not m.coordination[row]]:
            return m.characters[phrases[0]]
        _, end = self._document.sentences[self._document.sentence_of[word]]
        nouns = (later for later in range(word + 1, end) if self._document.tags[later] in ("NOUN", "PROPN"))
        return next(((found.start, int(self._ends[noun])) for noun in nouns), None)

    def antecedent(self, span: Span) -> Span | None:
        """The mention that the words mean, though they be only a part of a name, or end in a postposition.

        None for a clause.
        """
        m, tags = self._m, self._document.tags
        words = [word for word in self._words(span) if tags[word] not in ("ADP", "PUNCT")]
        if span in self._rows or not words:
            return span
        if tags[words[-1]] in VERB_TAGS and len(words) > 1:
            return None
        for row in self._around(words[-1]):
            within_name = m.is_name[row] and m.is_person[row] and m.start[row] <= words[0]
            joins_more = any(self._document.relations[word] == "cc" for word in words if word < m.start[row])
            if (m.head[row] in words or within_name) and not joins_more:
                return m.characters[row]
        return int(self._starts[words[0]]), int(self._ends[words[-1]])

    def left_behind(self, anaphor: Span, antecedent: Span | None) -> Iterator[Pair]:
        """The anaphor, with each mention that the model joins it to, or would join it to next."""
        if (row := self._rows.get(anaphor)) is None:
            return
        m, evidence, chain_of = self._m, self._linked.evidence, self._linked.partition.chain
        members = np.flatnonzero(chain_of == chain_of[row])
        # What follows a noun phrase may refer to that phrase, and so goes with it.
        staying = members if m.is_pronoun[row] else members[members < row]
        others = np.union1d(staying, evidence.i[self._links & (evidence.j == row)])
        if antecedent in self._rows:
            others = others[chain_of[others] != chain_of[self._rows[antecedent]]]
        yield from ((anaphor, m.characters[other]) for other in others.tolist() if other != row)


def _consistent(apart: list[Pair], together: list[Pair]) -> list[Pair]:
    """What the reviewer joins, by whatever path, is not kept apart."""
    numbers = {span: number for number, span in enumerate(set(chain(*apart, *together)))}
    i, j = np.array([[numbers[a], numbers[b]] for a, b in together], np.int64).reshape(-1, 2).T
    group = connect(len(numbers), i, j, np.arange(len(together))).chain
    return [(a, b) for a, b in apart if group[numbers[a]] != group[numbers[b]]]


def with_corrections(constraints: Constraints, annotated: Annotated, linked: Linked) -> Constraints:
    """`linked` is what the model makes of the text without them."""
    chains, together, apart = _Chains(linked), list(constraints.must_link), list[Pair]()
    for span in annotated.struck:
        if mention := chains.headed_by(span):
            apart += chains.left_behind(mention, None)
    for found in annotated.demonstratives:
        if found.rule != REVIEWED or (anaphor := chains.anaphor(found)) is None:
            continue
        antecedent = chains.antecedent(found.antecedent) if found.antecedent and found.tag.corefers else None
        if antecedent and antecedent != anaphor:
            together.append((anaphor, antecedent))
        apart += chains.left_behind(anaphor, antecedent)
        if (word := chains.headed_by(found.span)) and word != anaphor:  # the model took a modifier for a pronoun
            apart += chains.left_behind(word, None)
    return replace(
        constraints, must_link=together, cannot_link=[*constraints.cannot_link, *_consistent(apart, together)]
    )
