"""*What about X?*: an earlier question is asked again, with one part changed or one more."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corefer.standalone.phrases import is_plural, preposition, subtree, with_determiner
from corefer.training.follow_ups.made.chats import Chat, said
from corefer.training.follow_ups.made.sentences import Parser, Sentence
from corefer.training.follow_ups.made.topics import Fact

_OPENERS = ("What about",) * 6 + ("And",) * 4 + ("How about",) * 3 + ("And what about", "OK, and", "Thanks. What about")
_POINTERS = ("the second one", "the last one", "the first one", "the third", "the other one")
_ADJUNCTS = ("in", "on", "for", "at", "with", "during", "after", "before", "without", "from")


class _Part(NamedTuple):
    words: range
    mark: int | None  # its preposition
    kinds: tuple[tuple[object, ...], ...]  # parts of one kind can stand for each other; the narrowest is first
    is_last: bool


def _parts(question: Sentence) -> Iterator[_Part]:
    document = question.document
    for word, tag in enumerate(document.tags):
        relation, governor = document.relations[word], document.lower[document.heads[word]]
        if tag in ("NOUN", "PROPN", "NUM") and relation not in ("compound", "flat", "nummod", "nmod:poss", "conj"):
            words, mark = with_determiner(document, word), preposition(document, word)
            if document.lower[words.start] in ("what", "which", "how", "any", "that", "this", "other", "many", "much"):
                continue
            broad = (tag, question.types.get(word), is_plural(document, word), mark and document.lower[mark])
            is_last = subtree(document, word).stop == words.stop >= len(document.words) - 1
            yield _Part(words, mark if mark == words.start - 1 else None, ((*broad, governor), broad), is_last)
        elif relation == "nummod" or (relation == "amod" and document.words[word].istitle()):
            yield _Part(range(word, word + 1), None, ((relation, governor),), is_last=False)
        elif document.lower[word] in ("it", "he", "she", "they") and relation.startswith("nsubj"):
            kind = "person" if document.lower[word] in ("he", "she") else "organization"
            yield _Part(range(word, word + 1), None, (("PROPN", kind, False, None),), is_last=False)


class Fragments:
    def __init__(self, parse: Parser, rng: random.Random, questions: Sequence[str]) -> None:
        """The `questions` give the parts that are put in."""
        self._parse, self._rng = parse, rng
        self._fillers: defaultdict[tuple[object, ...], list[str]] = defaultdict(list)
        self._adjuncts: list[str] = []
        for question in map(parse, questions):
            for part in _parts(question):
                text = question.spelled(part.words)
                if question.document.tags[part.words.start] == "PRON" and not text.startswith("my "):
                    continue
                for kind in part.kinds:
                    self._fillers[kind].append(text)
                is_setting = "time" in part.kinds[0] or {"place", "PROPN"} <= set(part.kinds[0])
                if part.mark and is_setting and question.document.lower[part.mark] in _ADJUNCTS:
                    self._adjuncts.append(question.spelled(range(part.mark, part.words.stop)))

    def _filler(self, question: Sentence, part: _Part) -> str | None:
        for kind in part.kinds:
            if others := [text for text in self._fillers[kind] if text.lower() not in question.text.lower()]:
                return self._rng.choice(others)
        return None

    def _asking(self, fragment: str) -> str:
        return f"{self._rng.choice(_OPENERS)} {fragment}?"

    def after(self, exchanges: Sequence[Fact]) -> Chat | None:
        """The last of the `exchanges` is asked again."""
        rng, question = self._rng, self._parse(exchanges[-1].question)
        parts, way = list(_parts(question)), rng.random()
        if len(question.document.sentence_starts) > 1:
            return None
        if way < 0.15:
            adjunct = rng.choice(self._adjuncts)
            if adjunct.split()[0] in question.document.lower:
                return None
            return Chat(said(exchanges, self._asking(adjunct)), f"{question.text.rstrip('?. ')} {adjunct}?")
        if way < 0.45:
            return self._adding(exchanges, question, parts)
        # What is asked about anew is mostly a name, or the last thing named.
        weights = [1 + 2 * ("PROPN" in part.kinds[0]) + part.is_last + (part.mark is not None) for part in parts]
        if not parts or not (filler := self._filler(question, part := rng.choices(parts, weights)[0])):
            return None
        filler = rng.choice(_POINTERS) if "PROPN" in part.kinds[0] and rng.random() < 0.06 else filler
        marked = f"{question.document.lower[part.mark]} " if part.mark and rng.random() < 0.45 else ""
        marked = "" if marked == "of " else marked
        if rng.random() < 0.18 and (between := self._filler(question, part)) not in (None, filler):
            exchanges = [*exchanges, Fact(self._asking(f"{marked}{between}"), rng.choice(["", "Yes.", "The same."]))]
        return Chat(
            said(exchanges, self._asking(marked + filler), rng.random() < 0.85), question.replaced(part.words, filler)
        )

    def _adding(self, exchanges: Sequence[Fact], question: Sentence, parts: Sequence[_Part]) -> Chat | None:
        """The question loses its last phrase, which the fragment then brings."""
        part = next((part for part in parts if part.is_last and part.mark), None)
        if part is None or part.mark is None or question.document.lower[part.mark] not in _ADJUNCTS or part.mark < 4:
            return None
        phrase = range(part.mark, part.words.stop)
        answer = exchanges[-1].answer
        answer = "" if question.spelled(part.words).lower() in answer.lower() else answer
        fragment = question.spelled(phrase if self._rng.random() < 0.65 else part.words)
        return Chat(said([Fact(question.replaced(phrase, ""), answer)], self._asking(fragment)), question.text)
