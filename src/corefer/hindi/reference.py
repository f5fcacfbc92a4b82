"""Features 1 to 7: each demonstrative of a text, and what it refers to.

A noun antecedent is always the nearest noun of the chain that `resolve` gives with the same model. Only a
demonstrative that has none there may get a clause.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from corefer.core.document import Document, Span
from corefer.errors import InputError
from corefer.hindi.algorithm import Algorithm, Finding, following_words
from corefer.hindi.annotation import Demonstrative
from corefer.hindi.tags import AntecedentType, Deixis, Direction, Distance, Function, PhoricType, Recoverability, Tag
from corefer.languages.hi import demonstratives as grammar
from corefer.languages.hi.lexicon import lexicon
from corefer.languages.hi.paradigm import Form, form_of
from corefer.languages.hi.script import normal
from corefer.languages.language import UNDETERMINED
from corefer.linking.evidence import Linked
from corefer.linking.identity import Identity
from corefer.model import ModelSpec, shared_model
from corefer.resolver import Resolver

DEFAULT_MODEL = "hi"
_LOOK_AHEAD, _LONGEST_CLAUSE = 25, 80  # words
_PROPOSITIONS = ("fact", "statement")  # categories


class Sureness:
    """How far each kind of answer is trusted, for the order of review. A noun has its link's probability."""

    THAT_CLAUSE = 0.85
    CALENDAR = 0.8
    OTHER_CLAUSE = 0.6
    NOTHING_FOUND = 0.4
    DOUBTFUL_FUNCTION = 0.85  # a factor, where grammar leaves open whether the word modifies a noun


class Reference(NamedTuple):
    recoverability: Recoverability
    direction: Direction
    antecedent_type: AntecedentType
    confidence: float
    antecedent: Span | None = None  # in words
    person: bool = False


_NOTHING = Reference(
    Recoverability.NON_RECOVERABLE, Direction.NOT_APPLICABLE, AntecedentType.NONE, Sureness.NOTHING_FOUND
)
_OUTSIDE_THE_TEXT = _NOTHING._replace(recoverability=Recoverability.NOT_APPLICABLE, confidence=Sureness.CALENDAR)


class _Context:
    def __init__(self, linked: Linked) -> None:
        self._linked, self._mentions = linked, linked.mentions
        self.document = linked.mentions.document
        spans = enumerate(zip(linked.mentions.start.tolist(), linked.mentions.head.tolist(), strict=True))
        # A later mention is a shorter one, and wins.
        self._mention_of = {word: index for index, (start, head) in spans for word in self._own_words(start, head)}
        self._identity = Identity(linked)
        self._noun_of: dict[int, int] = {}
        for chain in linked.chains:
            nouns = [mention for mention in chain if not linked.mentions.is_pronoun[mention]]
            latest = None
            for mention in chain if nouns else ():
                if latest is not None or mention != nouns[0]:
                    self._noun_of[mention] = nouns[0] if latest is None else latest
                latest = latest if linked.mentions.is_pronoun[mention] else mention

    def _own_words(self, start: int, head: int) -> range:
        """The head and its modifiers, without a genitive before them."""
        first = head
        while first > start and normal(self.document.words[first - 1]) not in lexicon().postpositions:
            first -= 1
        return range(first, head + 1)

    def modifies(self, word: int, form: Form) -> bool:
        sure = grammar.surely_modifies(form, self.document.words, word)
        if sure is not None:
            return sure
        mention = self._mention_of.get(word)
        if mention is not None and self._mentions.head[mention] == word:
            return False
        return self.document.tags[word] in ("DET", "ADJ")

    def _noun(self, word: int, modifier: bool) -> Reference | None:
        mentions, mention = self._mentions, self._mention_of.get(word, -1)
        if mention not in self._noun_of or modifier == (mentions.head[mention] == word):
            return None
        noun = self._noun_of[mention]
        return Reference(
            Recoverability.DIRECT,
            Direction.ANAPHORIC if noun < mention else Direction.CATAPHORIC,
            AntecedentType.NOMINAL,
            float(self._identity.of_links[mention]),
            (int(mentions.start[noun]), int(mentions.end[noun])),
            bool(mentions.is_person[noun]),
        )

    def _clause_from(self, word: int, confidence: float) -> Reference:
        _, end = self.document.sentences[self.document.sentence_of[word - 1]]
        span = word, min(end, word + _LONGEST_CLAUSE)
        return Reference(Recoverability.DIRECT, Direction.CATAPHORIC, AntecedentType.CLAUSAL, confidence, span)

    def _clause_before(self, word: int, recoverability: Recoverability, kind: AntecedentType) -> Reference:
        """The earlier clauses of the word's own sentence, or else the sentence before it."""
        document, sentence = self.document, int(self.document.sentence_of[word])
        start = max(document.sentence_starts[sentence], word - _LONGEST_CLAUSE)
        verbs = [earlier for earlier in range(start, word) if document.tags[earlier] in grammar.VERB_TAGS]
        if verbs and document.words[verbs[-1] + 1] != grammar.THAT:
            end = verbs[-1] + 1
        elif sentence:
            start, end = document.sentences[sentence - 1]
        else:
            return _NOTHING
        span = max(start, end - _LONGEST_CLAUSE), end
        return Reference(recoverability, Direction.ANAPHORIC, kind, Sureness.OTHER_CLAUSE, span)

    def _clause_after(self, word: int, form: Form, finding: Finding) -> Reference | None:
        """One that spells the demonstrative out, with कि or with a relative word."""
        known, ahead = lexicon(), list(enumerate(grammar.following(self.document.words, word, _LOOK_AHEAD), word + 1))
        spelled_out = finding.marker == grammar.THAT or (finding.category == "fact" and finding.pattern is not None)
        if spelled_out or grammar.clause_of_pronoun(form, self.document, word) is grammar.Clause.AFTER:
            place, stop = next(((p, w) for p, w in ahead if w == grammar.THAT or form_of(w)), (0, ""))
            if stop == grammar.THAT:
                return self._clause_from(place + 1, Sureness.THAT_CLAUSE)
        if form.kind == "adjectival" or not form.proximal:
            relatives = (place for place, w in ahead if w in known.relatives or w in known.relative_adverbs)
            if (relative := next(relatives, None)) is not None:
                return self._clause_from(relative, Sureness.OTHER_CLAUSE)
        return None

    def reference(self, word: int, form: Form, modifier: bool, finding: Finding) -> Reference:
        if noun := self._noun(word, modifier):
            return noun
        looks_back = not modifier and grammar.clause_of_pronoun(form, self.document, word) is grammar.Clause.BEFORE
        if not looks_back and (clause := self._clause_after(word, form, finding)):
            return clause
        if form.proximal and finding.noun in lexicon().calendar:
            return _OUTSIDE_THE_TEXT
        if finding.category is not None:
            kind = AntecedentType.PROPOSITIONAL if finding.category in _PROPOSITIONS else AntecedentType.CLAUSAL
            return self._clause_before(word, Recoverability.INDIRECT, kind)
        if looks_back or (not modifier and form.proximal and form.number != "plural"):
            return self._clause_before(word, Recoverability.DIRECT, AntecedentType.CLAUSAL)
        return _NOTHING


def _tag(form: Form, modifier: bool, finding: Finding, reference: Reference) -> Tag:
    personal = reference.person or form.marker == grammar.ERGATIVE or not (form.proximal or form.kind == "adjectival")
    applies = reference.recoverability is not Recoverability.NOT_APPLICABLE
    return Tag(
        Distance.PROXIMAL if form.proximal else Distance.DISTAL,
        Deixis.PRONOUN if personal and not modifier and finding.category is None else Deixis.DEMONSTRATIVE,
        reference.recoverability,
        reference.direction,
        PhoricType.REFERENTIAL if applies else PhoricType.NOT_APPLICABLE,
        Function.MODIFIER if modifier else Function.HEAD,
        reference.antecedent_type,
    )


class Finder:
    """Gives each demonstrative its seven letters and its antecedent."""

    def __init__(self, algorithm: Algorithm, model: str | Path) -> None:
        spec = ModelSpec(model)
        if (code := spec.read()[1].code) not in ("hi", UNDETERMINED):
            raise InputError(f"the model {str(model)!r} reads {code!r}, not Hindi; use hi, multi or your own for Hindi")
        self._algorithm, self._resolver = algorithm, Resolver(shared_model(spec))

    def __call__(self, source: str | Document) -> Iterator[Demonstrative]:
        if isinstance(source, Document):
            source = source.with_clusters(())
        context = _Context(self._resolver.run(source, language="hi").linked)
        for word, spelling in enumerate(context.document.words):
            if form := form_of(spelling):
                yield self._demonstrative(context, word, form)

    def _demonstrative(self, context: _Context, word: int, form: Form) -> Demonstrative:
        document, modifier = context.document, context.modifies(word, form)
        start, end = document.offsets[word]
        following = following_words(document.text, end, self._algorithm.reach)
        finding = self._algorithm(document.words[word], following, modifier)
        reference = context.reference(word, form, modifier, finding)
        doubtful = grammar.surely_modifies(form, document.words, word) is None
        found = Demonstrative(
            start,
            end,
            _tag(form, modifier, finding, reference),
            confidence=reference.confidence * (Sureness.DOUBTFUL_FUNCTION if doubtful else 1),
            noted=self._resolver.spec.model != DEFAULT_MODEL,
        )
        first, last = reference.antecedent or (0, 0)
        return (
            replace(found, antecedent=(document.offsets[first][0], document.offsets[last - 1][1]))
            if first < last
            else found
        )
