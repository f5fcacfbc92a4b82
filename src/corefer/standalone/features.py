"""What the head reads besides the encoder's vectors: of each word, each candidate, and each pair of the two."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from corefer.analysis.attention import Bytes
from corefer.core.document import Floats, Ints, Mask
from corefer.languages.en.follow_ups import JOINERS, POINTERS, STAND_INS, place_in_list, term
from corefer.standalone.candidates import Candidate, Shape
from corefer.standalone.excerpt import RECENT_MESSAGES, Role
from corefer.standalone.phrases import determiner, is_plural
from corefer.standalone.places import allowed_edits, is_at, replaced_words
from corefer.standalone.reading import Reading

# The weights depend on the order of everything in this file.
_TAGS = "NOUN PROPN PRON NUM VERB AUX ADJ ADV ADP DET PUNCT".split()
_RELATIONS = "nsubj nsubj:pass obj obl nmod nmod:poss compound amod conj appos root expl advmod det".split()
_ODDS = (-6, -4, -2.5, -1, 0, 1, 2.5)


class Features(NamedTuple):
    """Q counts the question's words, which are the last of the W words; C counts the candidates."""

    words: Mask  # W × signs
    salience: Bytes  # W × attention: the strongest between the word and the other side of the question's start
    candidates: Mask  # C × signs
    edges: Ints  # C × (head, first word, last word, word after)
    members: Mask  # C × W
    pairs: Mask  # Q × C × signs
    allowed: Mask  # Q × C × (replace, insert, frame)


def _one_of(values: Iterable[int], count: int) -> Mask:
    """The last column takes all higher values."""
    return np.eye(count, dtype=np.bool_)[np.minimum(np.fromiter(values, np.int64), count - 1)]


def _among(values: Sequence[str], known: Sequence[str]) -> Mask:
    return np.array(values, object)[:, None] == np.array(known, object)


def features_of(reading: Reading, candidates: Sequence[Candidate]) -> Features:
    reader = _Reader(reading, candidates)
    return Features(
        words=reader.word_signs(),
        salience=reader.salience(),
        candidates=reader.candidate_signs(),
        edges=reader.edges(),
        members=reader.members,
        pairs=reader.pair_signs(),
        allowed=allowed_edits(reading, candidates),
    )


class _Reader:
    def __init__(self, reading: Reading, candidates: Sequence[Candidate]) -> None:
        self._reading, self._candidates = reading, candidates
        self._document, self._question = document, question = reading.document, reading.excerpt.question
        self._passages = reading.excerpt.passage_of
        self._terms = [term(form) for form in document.lower]
        self._asked = set(self._terms[question.start :]) - {""}
        self._heads = np.array([candidate.head for candidate in candidates], np.int64)
        self.members = np.zeros((len(candidates), len(document.words)), np.bool_)
        for row, candidate in enumerate(candidates):
            self.members[row, [word for piece in candidate.pieces for word in piece.words or [piece.head]]] = True
        order = sorted({passage.message for passage in self._passages}, reverse=True)
        self._age = np.array([order.index(passage.message) for passage in self._passages])
        links = reading.links
        self._mention_at = np.full(len(document.words), -1)
        self._mention_at[links.spans[:, 2]] = np.arange(len(links.spans))
        self._chain = np.append(links.chain, -1)[self._mention_at]
        self._attributes = np.vstack([links.attributes + 1, np.zeros((1, 4), np.int64)])[self._mention_at]

    def word_signs(self) -> Mask:
        document, passages, words, terms = self._document, self._passages, self._reading.excerpt.words, self._terms
        history = range(self._question.start)
        said = {(terms[word], passages[word].message, passages[word].role) for word in history if terms[word]}
        uses = Counter((form, role == Role.ASKER) for form, _, role in said)
        latest = {terms[word]: self._age[word] for word in history}
        chain_age = {self._chain[word]: self._age[word] for word in range(len(words))} | {-1: RECENT_MESSAGES}
        chain_size = Counter(self._chain[self._chain >= 0].tolist())
        pointing = {passages[word].message for word, form in enumerate(document.lower) if form in POINTERS}
        asking = sorted({passage.message for passage in passages if passage.role == Role.ASKER}, reverse=True)
        flags = [
            (
                word.code,
                word.bold,
                word.text[0].isupper(),
                index in passage.label and bool(passage.series),
                passage.depth > 0,
                passage.message == passages[0].message,
                passage.message in pointing,
                not terms[index],
                terms[index] in self._asked,
                document.lower[index] in POINTERS,
                is_plural(document, index),
                bool(document.dependents(index, "nmod", "acl", "acl:relcl")),
                not history,
            )
            for index, (word, passage) in enumerate(zip(words, passages, strict=True))
        ]
        columns = [
            np.array(flags, np.bool_),
            _one_of(self._age, RECENT_MESSAGES + 2),
            _one_of((asking.index(p.message) + 1 if p.message in asking else 0 for p in passages), 6),
            _one_of((passage.role for passage in passages), len(Role)),
            _one_of((passage.kind for passage in passages), 5),
            _one_of((uses[form, True] for form in terms), 4),
            _one_of((uses[form, False] for form in terms), 3),
            _one_of((latest.get(form, 0) if form else 0 for form in terms), 6),
            _one_of((chain_age[chain] for chain in self._chain), 6),
            _one_of((chain_size[chain] for chain in self._chain), 5),
            _one_of(range(len(words))[::-1], 4),
            *(_one_of(column, count) for column, count in zip(self._attributes.T, (5, 4, 5, 9), strict=True)),
            _among(document.tags, _TAGS),
            _among(document.relations, _RELATIONS),
        ]
        return np.hstack(columns)

    def salience(self) -> Bytes:
        across = self._reading.attention[:, : self._question.start]
        return np.vstack([across.max(0), across.max(1, initial=0)])

    def candidate_signs(self) -> Mask:
        document, candidates = self._document, self._candidates
        same = Counter(candidate.terms for candidate in candidates)
        flags = [
            (
                *(shape in candidate.shapes for shape in Shape),
                candidate.terms <= self._asked,
                not candidate.terms.isdisjoint(self._asked),
                candidate.number == 1,
                candidate.number > 1,
                determiner(document, candidate.head) is not None,
                any(document.lower[word] in POINTERS for piece in candidate.pieces for word in piece.words),
            )
            for candidate in candidates
        ]
        columns = [
            np.array(flags, np.bool_).reshape(len(candidates), len(Shape) + 6),
            _one_of((len(candidate.terms) for candidate in candidates), 7),
            _one_of((len(candidate.pieces) - 1 for candidate in candidates), 3),
            _one_of((same[candidate.terms] - 1 for candidate in candidates), 3),
            _among([" ".join(self._marks(candidate.pieces[0].head)) for candidate in candidates], JOINERS),
        ]
        return np.hstack(columns)

    def edges(self) -> Ints:
        rows = [
            (c.head, c.pieces[0].words.start, c.pieces[-1].words.stop - 1, c.pieces[-1].words.stop)
            for c in self._candidates
        ]
        return np.array(rows, np.int64).reshape(-1, 4)

    def _odds(self) -> Floats:
        """Q × W: the resolver's for the mentions with these heads, or minus infinity."""
        links, odds = self._reading.links, np.full((len(self._question), len(self._terms)), -np.inf, np.float32)
        earlier, later = links.spans[links.pairs.T, 2]
        odds[later - self._question.start, earlier] = links.odds
        return odds

    def pair_signs(self) -> Mask:
        rows = [self._anchor_signs(anchor, odds) for anchor, odds in zip(self._question, self._odds(), strict=True)]
        return np.stack(rows)

    def _anchor_signs(self, anchor: int, odds: Floats) -> Mask:
        document, candidates, heads = self._document, self._candidates, self._heads
        phrase = replaced_words(document, anchor)
        place = place_in_list(document.lower[max(phrase.start - 1, 0) : phrase.stop])
        own_terms = {self._terms[word] for word in phrase if document.lower[word] not in STAND_INS} - {""}
        telling = {self._passages[word] for word in range(self._question.start) if self._terms[word] in own_terms}
        by_chain = {chain: odds[self._chain == chain].max() for chain in set(self._chain[odds > -np.inf].tolist())}
        attributes, own = self._attributes[heads], self._attributes[anchor]
        flags = [
            (
                is_at(candidate, place),
                bool(place) and candidate.number > 0,
                bool(place),
                self._terms[anchor] == self._terms[candidate.head] != "",
                self._terms[anchor] in candidate.terms,
                not own_terms.isdisjoint(candidate.terms),
                self._passages[candidate.head] in telling,
                self._passages[candidate.head] in telling and len(telling) == 1,
                self._chain[anchor] == self._chain[candidate.head] >= 0,
                document.tags[anchor] == document.tags[candidate.head],
                self._marks(anchor) == self._marks(candidate.head) != [],
            )
            for candidate in candidates
        ]
        columns = [
            np.array(flags, np.bool_).reshape(len(candidates), 11),
            (attributes[:, 1:] == own[1:]) & (own[1:] > 1),
            _one_of(map(_band, odds[heads]), len(_ODDS) + 2),
            _one_of((_band(by_chain.get(chain, -np.inf)) for chain in self._chain[heads]), len(_ODDS) + 2),
        ]
        return np.hstack(columns)

    def _marks(self, head: int) -> list[str]:
        return [self._document.lower[word] for word in self._document.dependents(head, "case")]


def _band(odds: float) -> int:
    return 0 if odds == -np.inf else 1 + bisect_left(_ODDS, odds)
