"""Edits become text: the question as it was typed, with words of the history inflected for their place."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corefer.core.messages import Message
from corefer.languages.en import follow_ups as english
from corefer.languages.inflection import Change, Name, Slot, inflection_of
from corefer.languages.language import Language
from corefer.standalone.candidates import Candidate, Piece, Shape
from corefer.standalone.choosing import Edit, Frame
from corefer.standalone.excerpt import Role
from corefer.standalone.phrases import core, determiner, is_plural, with_determiner
from corefer.standalone.places import displaced_words, replaced_words, sentence_around
from corefer.standalone.reading import Reading
from corefer.standalone.values import Addition
from corefer.text.sentences import STOPS


class Written(NamedTuple):
    text: str
    added: tuple[Addition, ...]


class _Swap(NamedTuple):
    gone: range  # of the earlier question
    fragment: range
    text: str

    def clashes_with(self, other: "_Swap") -> bool:
        return self.gone == other.gone or (self.gone.start < other.gone.stop and other.gone.start < self.gone.stop)


class Writer:
    def __init__(self, reading: Reading, messages: Sequence[Message], language: Language) -> None:
        self._reading, self._messages = reading, messages
        self._document, self._words = reading.document, reading.excerpt.words
        self._grammar = inflection_of(reading.document, language)
        self._typed = messages[-1].text

    def _spelled(self, words: range) -> str:
        offsets = self._document.offsets
        return self._document.text[offsets[words.start][0] : offsets[words.stop - 1][1]] if words else ""

    def _as_typed(self, words: range) -> str:
        """Of the question, with any markup."""
        return self._typed[self._words[words.start].start : self._words[words.stop - 1].end]

    def _additions(self, words: range, confidence: float) -> Iterator[Addition]:
        """One for each stretch that no markup interrupts."""
        if not words:
            return
        message = self._reading.excerpt.passage_of[words.start].message
        text, spans = self._messages[message].text, list[tuple[int, int]]()
        for word in self._words[words.start : words.stop]:
            inner = text.find(word.text, word.start, word.end)  # code has its backticks around it
            start, end = (inner, inner + len(word.text)) if inner >= 0 else (word.start, word.end)
            spans.append((spans.pop()[0] if spans and not text[spans[-1][1] : start].strip(" ") else start, end))
        yield from (Addition(text[start:end], message, start, end, round(confidence, 3)) for start, end in spans)

    def framed(self, frame: Frame, earlier: Sequence[Frame] = ()) -> Written:
        """The `earlier` fragments, newest first, stay in the question wherever no later one takes their place."""
        sentence, swaps = sentence_around(self._reading, frame.candidate.head), list[_Swap]()
        for swap in (self._swap(own, sentence) for own in (frame, *earlier) if own.candidate.head in sentence):
            swaps += [] if any(map(swap.clashes_with, swaps)) else [swap]
        text, copied, done = "", [swap.fragment for swap in swaps[1:]], sentence.start
        for swap in sorted(swaps, key=lambda swap: swap.gone.start):
            text += self._spaced(range(done, swap.gone.start)) + f" {swap.text}"
            copied.append(range(done, swap.gone.start))
            done = swap.gone.stop
        copied.append(range(done, sentence.stop))
        text = (text + self._spaced(copied[-1])).lstrip()
        opening = self._typed[: self._words[sentence_around(self._reading, frame.start).start].start]
        ending = "" if text[-1] in STOPS else self._typed[self._words[self._fragment(frame)[-1]].end :]
        worded = [words for words in copied if any(map(str.isalnum, self._spelled(words)))]
        added = tuple(addition for words in worded for addition in self._additions(words, frame.confidence))
        return Written(opening + text + ending, added)

    def _spaced(self, words: range) -> str:
        return " " * bool(words and self._words[words.start].spaced) + self._spelled(words)

    def _fragment(self, frame: Frame) -> range:
        """To the end of its message, without the closing marks."""
        passages, words = self._reading.excerpt.passage_of, self._document.words
        own = (
            word for word in range(frame.start, len(words)) if passages[word].message == passages[frame.start].message
        )
        return range(frame.start, max(word for word in own if words[word][0] not in STOPS) + 1)

    def _swap(self, frame: Frame, sentence: range) -> _Swap:
        document = self._document
        gone = displaced_words(document, frame.candidate, frame.start)
        fragment, gone = self._fitted(self._fragment(frame), gone, frame.candidate.head)
        text = self._as_typed(fragment) if frame.start in self._reading.excerpt.question else self._spelled(fragment)
        if gone.start <= sentence.start:
            text = text[0].upper() + text[1:]
        elif frame.start in document.sentence_starts and document.tags[frame.start] != "PROPN":
            text = text[0].lower() + text[1:]
        is_unmarked = not gone and document.tags[frame.start] not in ("ADP", "SCONJ")
        return _Swap(gone, fragment, f"{frame.joiner} {text}" if is_unmarked and frame.joiner else text)

    def _fitted(self, fragment: range, gone: range, head: int) -> tuple[range, range]:
        """The words that are put in and those that go, where the earlier question has the fragment's last word."""
        document, last = self._document, fragment[-1]
        if not gone or len(fragment) == 1:
            return fragment, gone
        if document.fine_tags[last] == "POS" == document.fine_tags[gone.stop]:
            return fragment[:-1], gone
        if document.lower[last] in english.STAND_INS and document.tags[last - 1] == "ADJ":
            noun = document.heads[head] if document.relations[head] in ("amod", "compound") else head
            is_described = not english.place_in_list(document.lower[fragment.start : last])
            if (
                is_described
                and document.tags[noun] == "NOUN"
                and (start := with_determiner(document, noun).start) < noun
            ):
                return fragment[:-1], range(min(start, gone.start), noun)  # "the blue one" keeps the noun
        return fragment, gone

    def edited(self, edits: Sequence[Edit]) -> Written:
        edits = sorted(edits, key=lambda edit: (edit.gone.start, edit.gone.stop))
        changes = sorted(self._in_message(change) for edit in edits for change in self._changes(edit))
        text, done = "", 0
        for change in changes:
            if change.start >= done:
                text, done = text + self._typed[done : change.start] + change.text, change.end
        copied = ((words, edit.confidence) for edit in edits for words in self._copied(edit))
        added = tuple(addition for words, confidence in copied for addition in self._additions(words, confidence))
        return Written(text + self._typed[done:], added)

    def _copied(self, edit: Edit) -> Iterator[range]:
        """Each piece, with a word such as *my* that comes along. *The* is a joining word."""
        for piece in edit.candidate.pieces:
            opener = determiner(self._document, piece.head)
            if opener is None or self._article(piece).lower() in ("", english.ARTICLE):
                yield piece.words
            elif opener == piece.words.start - 1:
                yield range(opener, piece.words.stop)
            else:
                yield from (range(opener, opener + 1), piece.words)

    def _in_message(self, change: Change) -> Change:
        """Its edges are those of words, in the excerpt's text and in the message."""
        question = self._reading.excerpt.question
        starts = {self._document.offsets[word][0]: self._words[word].start for word in question}
        ends = {self._document.offsets[word][1]: self._words[word].end for word in question}
        is_after_a_word = change.start == change.end or change.start not in starts
        return Change((ends if is_after_a_word else starts)[change.start], ends[change.end], change.text)

    def _changes(self, edit: Edit) -> Sequence[Change]:
        document, name = self._document, self._name(edit.candidate)
        if not edit.gone and edit.gone.start <= edit.anchor:
            modified = Slot(range(edit.gone.start, edit.anchor + 1), edit.anchor)
            return [
                self._grammar.put(
                    modified, f"{self._uncapitalised(edit.candidate.pieces[0])} {self._as_typed(modified.words)}"
                )
            ]
        if not edit.gone:
            is_action = document.fine_tags[edit.candidate.head] == "VB" and Shape.ACTION in edit.candidate.shapes
            joiner = english.BEFORE_AN_ACTION if is_action else edit.joiner
            joiner = "" if document.tags[edit.anchor] == "ADP" and joiner == document.lower[edit.anchor] else joiner
            end = document.offsets[edit.anchor][1]
            return [Change(end, end, f" {joiner} {name.text}" if joiner else f" {name.text}")]
        slot = Slot(edit.gone, edit.anchor, possessive=document.fine_tags[edit.anchor] == "PRP$")
        if document.lower[edit.anchor] in english.POINTERS:
            own, *agreeing = self._grammar.replace_pronoun(slot, name) or ()
        else:
            own, agreeing = self._grammar.put(slot, self._for_a_phrase(edit, name)), []
        opens = edit.gone.start in document.sentence_starts and document.words[edit.gone.start][0].isupper()
        has_own_case = own.text[1:2].isupper()  # *iPad*
        if opens and name.words.start not in document.code and not has_own_case:
            own = own._replace(text=own.text[0].upper() + own.text[1:])
        return [own, *agreeing, *self._plural_verb(edit.anchor, name)]

    def _for_a_phrase(self, edit: Edit, name: Name) -> str:
        document = self._document
        if edit.gone != replaced_words(document, edit.anchor):  # "the biggest one" keeps its adjective
            is_one_of_many = name.plural and not is_plural(document, edit.anchor)
            noun = self._uncapitalised(edit.candidate.pieces[0])
            return (
                f"{document.words[edit.anchor]} {english.PARTITIVE} {english.ARTICLE} {noun}"
                if is_one_of_many
                else noun
            )
        is_adverbial = document.relations[edit.anchor].startswith("obl") and document.tags[edit.gone.start - 1] != "ADP"
        return f"{edit.joiner} {name.text}" if edit.joiner and is_adverbial else name.text

    def _plural_verb(self, subject: int, name: Name) -> list[Change]:
        """*Is it safe?* may be asked of several things."""
        document = self._document
        if not name.plural or name.proper or not document.relations[subject].startswith("nsubj"):
            return []
        predicate = document.heads[subject]
        verb = min(document.dependents(predicate, "aux", "aux:pass", "cop") or [predicate])
        plural = english.PLURAL_VERBS.get(document.lower[verb])
        if plural is None or verb not in self._reading.excerpt.question:
            return []
        return [Change(*document.offsets[verb], plural.title() if document.words[verb].istitle() else plural)]

    def _name(self, candidate: Candidate) -> Name:
        document, (first, *others) = self._document, candidate.pieces
        texts = [
            " ".join(filter(None, [self._article(piece), self._uncapitalised(piece)])) for piece in candidate.pieces
        ]
        proper, plural = document.tags[first.head] == "PROPN" and not others, candidate.is_several(document)
        return Name(self._grammar.conjoin(texts) if others else texts[0], first.words, first.head, proper, plural)

    def _uncapitalised(self, piece: Piece) -> str:
        """Without a capital that only its place gave it. The items of a list keep theirs."""
        document, text, first = self._document, self._spelled(piece.words), piece.words.start
        is_common = "PROPN" not in (document.tags[first], document.tags[piece.head]) and text[1:] == text[1:].lower()
        is_common |= text.partition(" ")[2].isdigit() and document.lower[first] in document.words  # *Order 12*
        is_item = bool(self._reading.excerpt.passage_of[first].series) or first in document.code
        return text[0].lower() + text[1:] if is_common and first in document.sentence_starts and not is_item else text

    def _article(self, piece: Piece) -> str:
        document, (words, head) = self._document, piece
        opener, whole = determiner(document, head), core(document, head)
        is_asker = self._reading.excerpt.passage_of[head].role == Role.ASKER
        is_count_noun = document.fine_tags[head] == "NN" and head not in document.code
        if document.tags[words.start] == "DET":
            return ""
        if opener is None or opener >= words.start:
            if words.start and document.lower[words.start - 1] == english.ARTICLE:
                return english.ARTICLE * (document.relations[head] not in ("compound", "amod") or is_count_noun)
            has_lost_its_owner = any(word < words.start for word in document.dependents(head, "nmod:poss"))
            return english.ARTICLE * (has_lost_its_owner and document.tags[head] == "NOUN")
        form = document.lower[opener]
        if form in english.VAGUE and not is_count_noun:
            return ""
        if form == english.ARTICLE and opener not in document.sentence_starts:
            return document.words[opener]  # *The Hague* keeps its capital
        # What a question asks about in general stays general.
        is_general = form in english.INDEFINITE and words.start == whole.start and self._is_asked_in_general(head)
        return form if is_asker and (form in english.OWN or is_general) else english.ARTICLE

    def _is_asked_in_general(self, word: int) -> bool:
        sentence = sentence_around(self._reading, word)
        return self._document.tags[sentence.start] != "PRON" or self._document.fine_tags[sentence.start] == "WP"
