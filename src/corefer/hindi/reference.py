"""Features 1 to 7 for plain text: find each demonstrative, and what it refers to."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corefer.analysis.hindi.analyser import HindiAnalyser
from corefer.core.document import Document, Span
from corefer.core.runtime import Runtime
from corefer.hindi.algorithm import Algorithm, Finding
from corefer.hindi.annotation import Demonstrative, following_words, with_finding
from corefer.hindi.tags import Tag
from corefer.languages.hi.paradigm import Form, forms
from corefer.linking.evidence import Linked
from corefer.mentions.table import PERSON, PRONOUN
from corefer.resolver import Request, shared_resolver

_RELATIVES = ("जो", "जिस", "जिन", "जब", "जहां", "जैस", "जितन")
_CALENDAR = frozenset("साल वर्ष महीने माह हफ्ते सप्ताह बार समय वक्त दिनों".split())
_NAMED_BY_NOUNS = frozenset({"act", "event", "topic"})  # "this matter" may take up "the incident"
_LOOK_AHEAD, _LOOK_BACK = 25, 30  # words; mentions


class Reference(NamedTuple):
    letters: str  # recoverability, direction, phoric type, antecedent type
    antecedent: Span | None = None  # in words
    confidence: float = 0.6
    person: bool = False


class _Context:
    def __init__(self, linked: Linked, algorithm: Algorithm) -> None:
        self.linked, self.m, self.grammar = linked, linked.mentions, algorithm.grammar
        self.document = self.m.document
        self.opening = {int(start): mention for mention, start in enumerate(self.m.start)}
        self.supports = linked.supports()
        self.noun_before: dict[int, int] = {}  # for each mention, the latest noun of its chain
        latest: dict[int, int] = {}
        for mention, chain in enumerate(linked.partition.chain.tolist()):
            if chain in latest:
                self.noun_before[mention] = latest[chain]
            if self.m.kind[mention] != PRONOUN:
                latest[chain] = mention

    def _span(self, mention: int) -> Span:
        return int(self.m.start[mention]), int(self.m.end[mention])

    def _noun(self, word: int, finding: Finding) -> Reference | None:
        mention = self.opening.get(word, -1)
        if mention in self.noun_before:
            noun, confidence = self.noun_before[mention], float(self.linked.probabilities(self.supports[[mention]])[0])
            return Reference("DARN", self._span(noun), confidence, self.m.semantic_class[noun] == PERSON)
        if finding.category in _NAMED_BY_NOUNS and finding.noun and finding.pattern not in ("बारे", "बाबत", "संबंध"):
            before = int(np.searchsorted(self.m.start, word))
            for other in range(before - 1, max(before - _LOOK_BACK, -1), -1):
                near = self.document.sentence_of[word] - self.m.sentence[other] <= 1
                if near and self.grammar.category_of_noun(self.m.head_word[other]) in _NAMED_BY_NOUNS:
                    return Reference("DARN", self._span(other), 0.5)
        return None

    def _clause_before(self, word: int, letters: str) -> Reference:
        """The earlier clauses of the word's own sentence, or else the sentence before it."""
        sentence = int(self.document.sentence_of[word])
        start = self.document.sentence_starts[sentence]
        verbs = [w for w in range(max(start, word - 80), word) if self.document.tags[w] in ("VERB", "AUX")]
        if verbs and self.document.words[verbs[-1] + 1] != "कि":
            return Reference(letters, (start, verbs[-1] + 1))
        return Reference(letters, self.document.sentences[sentence - 1]) if sentence else Reference("N0RO", None, 0.4)

    def reference(self, word: int, form: Form, modifier: bool, finding: Finding) -> Reference:
        words = self.document.words
        end = self.document.sentences[self.document.sentence_of[word]][1]
        ahead = range(word + 1, min(end, word + _LOOK_AHEAD))
        that = next((w for w in ahead if words[w] == "कि" or words[w] in forms()), None)
        spelled_out = finding.marker == "कि" or finding.category == "fact" and finding.pattern is not None
        if spelled_out and that is not None and words[that] == "कि":
            return Reference("DCRC", (that + 1, end), 0.85)
        abstract = finding.category is not None and (
            not modifier or finding.category not in ("place", *_NAMED_BY_NOUNS)
        )
        if not abstract and (noun := self._noun(word, finding)):
            verb = next((words[w] for w in ahead if self.document.tags[w] in ("VERB", "AUX")), "")
            if (
                modifier
                or form.kind != "direct"
                or not form.proximal
                or form.number == "plural"
                or verb not in self.m.language.sets["copulas"]
            ):
                return noun
        relative = next((w for w in ahead if words[w].startswith(_RELATIVES) and words[w] != "जबकि"), None)
        if relative is not None and (form.kind == "adjectival" or not form.proximal):
            return Reference("DCRC", (relative, end))
        if finding.noun in _CALENDAR and form.proximal:
            return Reference("000O", None, 0.8)
        if finding.category is not None:
            return self._clause_before(word, "IARP" if finding.category in ("fact", "statement") else "IARC")
        if not modifier and form.proximal and form.number != "plural":
            return self._clause_before(word, "DARC")
        return Reference("N0RO", None, 0.4)


class Linker:
    def __init__(self, algorithm: Algorithm) -> None:
        self._algorithm = algorithm
        self._resolver = shared_resolver("hi", (), Runtime())

    def __call__(self, source: str | Document) -> Iterator[Demonstrative]:
        if isinstance(source, Document):
            source = Document(
                source.words, source.name, source.sentence_starts, text=source.text, offsets=source.offsets
            )
        context = _Context(self._resolver.link(Request(self._resolver.recipe, source)), self._algorithm)
        document, analyser = context.document, self._resolver.analyser
        assert isinstance(analyser, HindiAnalyser)
        for word, spelling in enumerate(document.words):
            if (form := forms().get(spelling)) is None:
                continue
            start, end = document.offsets[word]
            modifier = document.tags[word] == "DET"
            odds = analyser.tagger.modifier(document.words, document.tags, word)
            finding = self._algorithm(spelling, following_words(document.text, end, self._algorithm.reach), modifier)
            found = context.reference(word, form, modifier, finding)
            personal = found.person or form.marker == "ने" or (not form.proximal and form.kind != "adjectival")
            deixis = "P" if personal and not modifier and finding.category is None else "D"
            tag = Tag.parse(
                f"{'P' if form.proximal else 'D'}{deixis}{found.letters[:3]}{'M' if modifier else 'H'}{found.letters[3]}"
            )
            antecedent = None
            if found.antecedent and found.antecedent[0] < found.antecedent[1]:
                antecedent = (document.offsets[found.antecedent[0]][0], document.offsets[found.antecedent[1] - 1][1])
            bare = Demonstrative(
                start, end, tag, confidence=max(odds, 1 - odds) * found.confidence, antecedent=antecedent
            )
            yield with_finding(bare, document.text[start:end], finding)
