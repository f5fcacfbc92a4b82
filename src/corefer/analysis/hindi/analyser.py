"""The analyser of the model `hi`: tags, noun phrases, a shallow tree, and what each phrase denotes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from corefer.analysis.base import Analysis, Progress
from corefer.analysis.hindi.clauses import Clause, clauses
from corefer.analysis.hindi.denotation import Denotations
from corefer.analysis.hindi.phrases import Phrase, phrases
from corefer.analysis.hindi.tagger import Tagger
from corefer.analysis.hindi.tree import Tree
from corefer.analysis.hindi.words import PERSON, Words, tagged
from corefer.core.document import Document, Span
from corefer.languages.hi.script import SENTENCE_ENDS
from corefer.languages.language import Language
from corefer.text.sentences import CLOSERS
from corefer.text.words import split_words

Candidate = tuple[int, int, int]  # start, end, head


def _with_sentences(document: Document) -> Document:
    words, offsets = document.words, document.offsets
    if document.sentence_starts or not words:
        return document
    starts, stopped = {0, *document.paragraph_starts}, False
    for index, word in enumerate(words):
        closes = word in CLOSERS and (not offsets or offsets[index - 1][1] == offsets[index][0])
        if word[0] in SENTENCE_ENDS:
            stopped = True
        elif stopped and not closes:
            starts.add(index)
            stopped = False
    return replace(document, sentence_starts=sorted(starts))


def _names_within(words: Words, phrase: Phrase) -> Iterator[Candidate]:
    """A name that modifies a common noun, as भाजपा does in भाजपा नेता."""
    named = [word for word in phrase.words if words.name_types[word] not in ("", PERSON)]
    if named and words.tags[phrase.head] == "NOUN" and len(named) == named[-1] - named[0] + 1:
        yield named[0], named[-1] + 1, named[-1]


class HindiAnalyser:
    def __init__(self, folder: Path, language: Language) -> None:
        self._tagger, self._pronouns = Tagger.load(folder), language.pronouns

    def for_language(self, language: Language) -> "HindiAnalyser":
        return self

    def split(self, text: str, language: Language) -> Document:
        return split_words(text, language)

    def __call__(self, document: Document, given: Sequence[Span] = (), progress: Progress | None = None) -> Analysis:
        document = _with_sentences(document)
        words = tagged(document.words, self._tagger)
        tree, found = Tree(words), list[tuple[Clause, Phrase]]()
        for start, end in document.sentences:
            verb_before = -1
            for clause in clauses(words, start, end):
                own = phrases(words, clause)
                tree.add_clause(clause, own, verb_before)
                found += [(clause, phrase) for phrase in own]
                verb_before = clause.verbs.start if clause.verbs else verb_before
        denotations = Denotations(words, tree, found)

        taken = {end - 1 for _, end in given}
        candidates = [candidate for _, phrase in found for candidate in self._candidates(words, phrase)]
        candidates += [(first.words.start, last.words.stop, first.words.stop) for first, last in tree.coordinations]
        candidates = [candidate for candidate in candidates if candidate[2] not in taken and candidate[:2] not in given]
        candidates += [(start, end, end - 1) for start, end in given]
        analysed = replace(
            document,
            norms=denotations.norms(),
            tags=words.tags,
            fine_tags=words.fine_tags(),
            morphology=denotations.morphology(),
            heads=tree.heads,
            relations=tree.relations,
        )
        types = [denotations.entity_type(head) for _, _, head in candidates]
        return Analysis(analysed, np.array(candidates, np.int64).reshape(-1, 3), types)

    def _candidates(self, words: Words, phrase: Phrase) -> Iterator[Candidate]:
        if words.tags[phrase.head] != "PRON" or words.at(phrase.head) in self._pronouns:
            yield phrase.words.start, phrase.words.stop, phrase.head
            yield from _names_within(words, phrase)
