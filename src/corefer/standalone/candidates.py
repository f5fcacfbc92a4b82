"""The phrases of the history that a question might lack, alone or several together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from corefer.core.document import Document
from corefer.languages.en.follow_ups import COMPARING, INSIDE_A_NAME, POINTERS, term
from corefer.standalone.blocks import Kind
from corefer.standalone.excerpt import Role
from corefer.standalone.phrases import NOUNS, core, is_plural, root_of, subtree, unbroken, with_determiner
from corefer.standalone.reading import Reading
from corefer.text.quotes import quotations

_LONGEST = 11  # words
_MOST_TOGETHER, _LONGEST_RUN = 5, 3  # phrases
_COMPARED_WITHIN = 4  # words
_LATER_PARTS = ("nmod", "nmod:unmarked", "appos", "acl", "acl:relcl", "conj")
_ARGUMENTS = ("obj", "iobj", "obl", "compound:prt", "xcomp")


class Shape(IntEnum):
    """How a candidate was found. The head knows each by its number."""

    CORE = 0
    COMPOUND = 1  # a core without its adjectives and its owner
    EXTENDED = 2
    MENTION = 3
    CAPITALS = 4
    LABEL = 5
    TITLE = 6  # a quotation or a short passage
    ACTION = 7
    SERIES = 8
    CONJUNCTS = 9
    COMPARED = 10
    SUBJECTS = 11
    TOPICS = 12  # of the last question and an earlier one
    RUN = 13  # the first or the last few of a series
    WORD = 14  # this and the next are only places in an earlier question, and are never brought in
    END = 15


class Piece(NamedTuple):
    words: range  # without a determiner
    head: int


class Candidate(NamedTuple):
    pieces: tuple[Piece, ...]
    shapes: frozenset[Shape]
    terms: frozenset[str]
    number: int  # its place in a list or a coordination, from 1; 0 outside any
    out_of: int

    @property
    def head(self) -> int:
        return self.pieces[-1].head

    def is_bare_verb(self, document: Document) -> bool:
        """Such as *reset the router*, which can stand in no noun's place."""
        return self.shapes == {Shape.ACTION} and document.fine_tags[self.head] == "VB"

    def is_several(self, document: Document) -> bool:
        words, head = self.pieces[0]
        is_joined = len(self.pieces) > 1 or any(word in words for word in document.dependents(head, "conj"))
        return is_joined or (is_plural(document, head) and head not in document.code)

    @property
    def is_phrase(self) -> bool:
        return not self.shapes <= {Shape.WORD, Shape.END}


_Found = tuple[Shape, Sequence[Piece]]


def candidates_of(reading: Reading) -> list[Candidate]:
    return _Finder(reading).candidates()


def _runs(groups: Sequence[_Found]) -> Iterator[tuple[tuple[Piece, ...], tuple[int, int]]]:
    """Each with the place of the item at the series' end, and the length of the series."""
    for shape, pieces in groups:
        for count in range(2, min(len(pieces), _LONGEST_RUN + 1)) if shape in (Shape.SERIES, Shape.CONJUNCTS) else ():
            yield tuple(pieces[:count]), (1, len(pieces))
            yield tuple(pieces[-count:]), (len(pieces), len(pieces))


class _Finder:
    def __init__(self, reading: Reading) -> None:
        self._document, self._excerpt, self._links = reading.document, reading.excerpt, reading.links
        self._history = range(reading.excerpt.question.start)
        self._passages = [passage for passage in reading.excerpt.passages if passage.end <= len(self._history)]
        self._nouns = [word for word in self._history if self._is_noun(word)]

    def _is_noun(self, word: int) -> bool:
        document = self._document
        is_inner = document.relations[word] in ("flat", "goeswith", "nummod")
        is_named = (document.tags[word] in NOUNS and not is_inner) or word in document.code
        return is_named and bool(term(document.lower[word]))

    def _core(self, head: int) -> Piece:
        return Piece(core(self._document, head), head)

    def _piece(self, words: range) -> Piece:
        """Without a determiner at its start and marks at its end."""
        document, start, end = self._document, words.start, words.stop
        while end - start > 1 and (document.tags[start] in ("DET", "PUNCT") or document.fine_tags[start] == "PRP$"):
            start += 1
        while end - start > 1 and document.tags[end - 1] in ("PUNCT", "ADP", "CCONJ", "DET"):
            end -= 1
        return Piece(unbroken(document, range(start, end)), root_of(document, range(start, end)))

    def candidates(self) -> list[Candidate]:
        shapes: defaultdict[tuple[Piece, ...], set[Shape]] = defaultdict(set)
        heads: dict[range, int] = {}
        groups = [(shape, pieces) for shape, pieces in self._groups() if all(map(self._is_whole, pieces))]
        runs = dict(_runs(groups))
        shortened = [(Shape.RUN, run) for run in runs]
        for shape, pieces in (*self._single(), *groups, *shortened, *self._places()):
            if len(pieces) <= _MOST_TOGETHER and all(map(self._is_whole, pieces)):
                shapes[tuple(Piece(words, heads.setdefault(words, head)) for words, head in pieces)].add(shape)
        places = self._list_places(groups)
        found = []
        for pieces, ways in shapes.items():
            terms = frozenset(term(self._document.lower[word]) for piece in pieces for word in piece.words) - {""}
            place = places.get(pieces[0].head, (0, 0)) if len(pieces) == 1 else runs.get(pieces, (0, 0))
            candidate = Candidate(pieces, frozenset(ways), terms, *place)
            found += [candidate] if terms or not candidate.is_phrase else []
        return found

    def _is_whole(self, piece: Piece) -> bool:
        """It lies in one passage, and leaves no bracket or quotation open."""
        passage, words = (
            self._excerpt.passage_of[piece.head],
            self._document.words[piece.words.start : piece.words.stop],
        )
        is_inside = passage.start <= piece.words.start and piece.words.stop <= min(passage.end, len(self._history))
        is_closed = words.count("(") == words.count(")") and sum(word in '"“”' for word in words) % 2 == 0
        return is_inside and is_closed and len(words) <= _LONGEST

    def _list_places(self, groups: Sequence[_Found]) -> dict[int, tuple[int, int]]:
        """By head word. A list's own numbers outrank those of a group in its text."""
        places = {
            piece.head: (number, len(pieces))
            for shape, pieces in sorted(groups, key=lambda group: -group[0])
            for number, piece in enumerate(pieces, 1)
            if shape != Shape.TOPICS
        }
        for passage in self._passages:
            if passage.series:
                places = {head: place for head, place in places.items() if not passage.start <= head < passage.end}
                places |= dict.fromkeys(passage.label, (passage.number, passage.out_of))
        return places

    def _single(self) -> Iterator[_Found]:
        document = self._document
        for head in self._nouns:
            words = core(document, head)
            yield Shape.CORE, [Piece(words, head)]
            for kept in (("compound", "flat"), ("compound", "flat", "amod", "nummod")):
                yield Shape.COMPOUND, [Piece(core(document, head, kept), head)]
            for part in document.dependents(head, *_LATER_PARTS):
                for end in {core(document, part).stop, subtree(document, part).stop} if part > head else ():
                    is_whole_part = end > words.stop and (end == subtree(document, part).stop or part in self._nouns)
                    yield from [(Shape.EXTENDED, [Piece(range(words.start, end), head)])] * is_whole_part
        for start, end, head in self._links.spans.tolist():
            if head in self._nouns:
                yield Shape.MENTION, [self._piece(range(start, end - (document.fine_tags[end - 1] == "POS")))]
        names = list(self._capitalised())
        for first, second in pairwise(list(names)):
            between = document.lower[first.stop : second.start]
            names += [range(first.start, second.stop)] * (0 < len(between) < 3 and INSIDE_A_NAME.issuperset(between))
        yield from ((Shape.CAPITALS, [self._piece(words)]) for words in names)
        for passage in self._passages:
            if passage.series or passage.kind != Kind.PROSE:
                yield Shape.LABEL, [self._piece(passage.label)]
            elif passage.role != Role.ASKER and not {"VERB", "AUX"} & set(document.tags[passage.start : passage.end]):
                yield Shape.TITLE, [self._piece(passage.label)]
        for start, end in quotations(document):
            yield from [(Shape.TITLE, [self._piece(range(start + 1, end - 1))])] if end - start > 2 else []
        yield from ((Shape.ACTION, [piece]) for piece in self._actions())

    def _capitalised(self) -> Iterator[range]:
        document = self._document
        for passage in self._passages:
            start = passage.start
            for word in range(passage.start, passage.end + 1):
                form = document.words[word] if word < passage.end else ""
                is_capital = form != form.lower() and (
                    word not in document.sentence_starts or document.tags[word] in NOUNS
                )
                if not (is_capital and form != "I" or (form[:1].isdigit() and word > start)):
                    yield from [range(start, word)] * (word > start)
                    start = word + 1

    def _actions(self) -> Iterator[Piece]:
        """A verb with what follows it: *reset the router*, *winning the title*."""
        document = self._document
        for verb in self._history:
            is_asked = self._excerpt.passage_of[verb].role == Role.ASKER
            is_action = document.fine_tags[verb] == "VBG" or (document.fine_tags[verb] == "VB" and is_asked)
            if is_action and term(document.lower[verb]):
                later = [word for word in document.dependents(verb, *_ARGUMENTS) if word > verb]
                for last in later[-1:] + document.dependents(verb, "obj"):
                    if last > verb and document.tags[last] != "PRON":
                        yield Piece(range(verb, subtree(document, last).stop), verb)

    def _groups(self) -> Iterator[_Found]:
        document = self._document
        series: defaultdict[tuple[int, str], list[Piece]] = defaultdict(list)
        for passage in self._passages:
            series[passage.message, passage.series].append(self._piece(passage.label))
        yield from ((Shape.SERIES, pieces) for (_, name), pieces in series.items() if name and len(pieces) > 1)
        for head in self._nouns:
            if others := [word for word in document.dependents(head, "conj") if word in self._nouns]:
                yield Shape.CONJUNCTS, list(map(self._core, [head, *others]))
        by_message: defaultdict[int, list[int]] = defaultdict(list)
        for head in self._nouns:
            if document.relations[head] not in ("compound", "nmod:poss", "amod"):
                by_message[self._excerpt.passage_of[head].message].append(head)
        topics = []
        for heads in by_message.values():
            if self._excerpt.passage_of[heads[0]].role == Role.ASKER:
                topics.append(max(map(self._core, reversed(heads)), key=lambda piece: len(piece.words)))
                yield from self._compared(heads)
            subjects = {document.lower[head]: head for head in reversed(heads) if document.relations[head] == "nsubj"}
            if len(subjects) > 1:
                yield Shape.SUBJECTS, [self._core(head) for head in sorted(subjects.values())]
        for earlier in topics[:-1]:
            if document.lower[earlier.head] != document.lower[topics[-1].head]:
                yield Shape.TOPICS, [earlier, topics[-1]]

    def _compared(self, heads: Sequence[int]) -> Iterator[_Found]:
        for first, second in pairwise(map(self._core, heads)):
            between = self._document.lower[first.words.stop : with_determiner(self._document, second.head).start]
            if len(between) <= _COMPARED_WITHIN and not COMPARING.isdisjoint(between):
                yield Shape.COMPARED, [first, second]

    def _places(self) -> Iterator[_Found]:
        """Where the X of *what about X?* may go, besides the place of a noun phrase."""
        document = self._document
        for start, end in document.sentences:
            if end > len(self._history) or self._excerpt.passage_of[start].role != Role.ASKER:
                continue
            for word in range(start, end):
                is_modifier = document.relations[word] in ("amod", "nummod", "advmod") and term(document.lower[word])
                if is_modifier or (document.lower[word] in POINTERS and document.fine_tags[word] in ("PRP", "RB")):
                    yield Shape.WORD, [Piece(range(word, word + 1), word)]
            last = max((word for word in range(start, end) if document.tags[word] != "PUNCT"), default=start)
            yield Shape.END, [Piece(range(last + 1, last + 1), last)]
