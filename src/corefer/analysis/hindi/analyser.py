"""The analyser of the model `hi`: tags, noun phrases, and a shallow tree that hangs each phrase on its verb."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from corefer.analysis.base import Analysis, Progress
from corefer.analysis.hindi.tagger import IN_PHRASE, PARTICLES, POSTPOSITIONS, Tagger
from corefer.core.document import Document, Span
from corefer.languages.hi.paradigm import forms
from corefer.languages.hi.script import SENTENCE_ENDS, WORD, normal
from corefer.languages.language import Language
from corefer.text.words import paragraph_starts

_NOUNS = ("NOUN", "PROPN")
_RELATIONS = {"ने": "nsubj:erg", "को": "obj", "का": "nmod:poss", "के": "nmod:poss", "की": "nmod:poss"}
_MAX_PHRASE_WORDS, _MAX_CLAUSE_WORDS = 10, 60


def split_text(text: str) -> Document:
    """The words are in normal spelling; the offsets lead to the text's own."""
    offsets = [match.span() for match in WORD.finditer(text)]
    words = [normal(text[start:end]) or text[start:end] for start, end in offsets]
    return Document(words, text=text, offsets=offsets, paragraph_starts=paragraph_starts(text, offsets))


class _Parse:
    def __init__(self, document: Document, tagger: Tagger, language: Language) -> None:
        self.sets, self.pronouns = language.sets, language.pronouns
        self.words = words = [normal(word) or word for word in document.words]
        self.tags = tagger.tags(words)
        for index, word in enumerate(words):
            if word in forms():
                self.tags[index] = "DET" if tagger.modifier(words, self.tags, index) > 0.5 else "PRON"
            elif word in self.pronouns:
                self.tags[index] = "PRON"
            elif word in self.sets["names"] or word in self.sets["people"]:
                self.tags[index] = "PROPN" if word in self.sets["names"] else "NOUN"
            elif word.endswith(("ता", "ती", "ते")) and self.word(index + 1) in self.sets["copulas"]:
                self.tags[index : index + 2] = "VERB", "AUX"  # the habitual, whose verbs the small treebank seldom saw
        self.heads, self.relations = [-1] * len(words), ["dep"] * len(words)
        self.morphology = [""] * len(words)
        self.types: dict[int, str] = {}

    def word(self, index: int) -> str:
        return self.words[index] if index < len(self.words) else ""

    def phrases(self, start: int, end: int) -> Iterator[Span]:
        word = start
        while word < end:
            first = word
            while word < end and self.tags[word] in IN_PHRASE and word - first < _MAX_PHRASE_WORDS:
                word += 1
                if word < end and self.tags[word - 1] in _NOUNS and self.tags[word] not in _NOUNS:
                    break
            if word > first and self.tags[word - 1] in _NOUNS:
                yield first, word
            elif word == first:
                if self.words[word] in self.pronouns and self.tags[word] == "PRON":
                    yield word, word + 1
                word += 1

    def verb_after(self, word: int, end: int) -> int:
        """The first verb of the next finite verb group; participles and infinitives are passed over."""
        for index in range(word, min(end, word + _MAX_CLAUSE_WORDS)):
            if self.tags[index] in ("VERB", "AUX") and (
                index + 1 == end
                or self.tags[index + 1] in ("PUNCT", "CCONJ", "SCONJ")
                or self.words[index + 1] in self.sets["clause_openers"]
            ):
                while index > word and self.tags[index - 1] in ("VERB", "AUX"):
                    index -= 1
                return index
        return -1

    def _verb_gender(self, verb: int) -> str:
        group = [self.words[w] for w in range(verb, min(verb + 4, len(self.words))) if self.tags[w] in ("VERB", "AUX")]
        if any(word.endswith(("ती", "तीं", "गी")) or word in self.sets["feminine_verbs"] for word in group):
            return "Gender=Fem"
        return (
            "Gender=Masc"
            if any(word.endswith(("ता", "ते", "गा", "गे")) or word in self.sets["masculine_verbs"] for word in group)
            else ""
        )

    def attach(self, start: int, end: int, sentence_end: int, has_subject: set[int]) -> None:
        head = end - 1
        form = forms().get(self.words[head])
        following = self.word(end + (self.word(end) in PARTICLES))
        marker = form.marker if form and form.marker else following if following in POSTPOSITIONS else ""
        verb = self.verb_after(end, sentence_end)
        # A common noun just before the verb is mostly part of it, as in काम करना.
        in_verb = verb == end and self.tags[head] == "NOUN" and self.words[head] not in self.sets["people"]
        relation = _RELATIONS.get(marker, "obl") if marker else "obj" if verb in has_subject or in_verb else "nsubj"
        if relation == "nmod:poss" and self.word(end + (not form)) in self.sets["opinion_nouns"]:
            relation = "nsubj:erg"  # in "X का कहना है", X speaks
        elif not marker and self.words[head] in self.sets["times"]:
            relation = "obl"
        if relation.startswith("nsubj"):
            has_subject.add(verb)
        self.heads[start:end], self.relations[start:end] = (
            [*[head] * (head - start), verb],
            [*["compound"] * (head - start), relation],
        )
        features = [self._verb_gender(verb) if relation == "nsubj" and verb >= 0 else ""]
        if self.tags[head] != "PRON":
            phrase = set(self.words[start:end])
            counted = any(self.tags[w] == "NUM" and self.words[w] != "एक" for w in range(start, head))
            plural = self.words[head].endswith(("ों", "ओं", "ें", "एं", "यां")) or self.words[head] in self.sets["plurals"]
            # Most masculine nouns look alike in both numbers until a postposition follows.
            features.append("Number=Plur" if plural or counted else "Number=Sing" if marker else "")
            if self.words[head] in self.sets["bodies"]:
                self.types[head] = "organization"
            elif not phrase.isdisjoint(self.sets["names"] | self.sets["people"]) or (
                relation == "nsubj:erg" and not plural
            ):
                self.types[head] = "person"
        self.morphology[head] = "|".join(filter(None, features))


class HindiAnalyser:
    def __init__(self, folder: Path, language: Language) -> None:
        self.tagger, self._language = Tagger.load(folder), language

    def split(self, text: str, language: Language | None = None) -> Document:
        return split_text(text)

    def __call__(self, document: Document, given: Sequence[Span] = (), progress: Progress | None = None) -> Analysis:
        words = document.words
        if not document.sentence_starts and words:
            ended = (w for w in range(1, len(words)) if words[w - 1] in SENTENCE_ENDS and words[w] not in SENTENCE_ENDS)
            document = replace(document, sentence_starts=sorted({0, *document.paragraph_starts, *ended}))
        parse, spans = _Parse(document, self.tagger, self._language), []
        for start, end in document.sentences:
            has_subject: set[int] = set()
            for phrase in list(parse.phrases(start, end)):
                parse.attach(*phrase, end, has_subject)
                spans.append(phrase)
        people = {parse.words[head] for head, kind in parse.types.items() if kind == "person"}
        taken = {end for _, end in given}
        spans = [span for span in spans if span[1] not in taken] + list(given)
        types = [parse.types.get(end - 1) or ("person" if parse.words[end - 1] in people else "") for _, end in spans]
        analysed = replace(
            document,
            words=parse.words,
            tags=parse.tags,
            fine_tags=(),
            morphology=parse.morphology,
            heads=parse.heads,
            relations=parse.relations,
        )
        return Analysis(
            analysed, np.array([(start, end, end - 1) for start, end in spans], np.int64).reshape(-1, 3), types
        )
