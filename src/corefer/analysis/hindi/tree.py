"""A shallow tree: each phrase hangs on its clause's verb, with the role that its postposition gives it."""

from collections.abc import Sequence

from corefer.analysis.hindi.clauses import Clause
from corefer.analysis.hindi.phrases import Phrase, can_act, is_light_verb_host, is_person, may_be_subject
from corefer.analysis.hindi.words import Words
from corefer.languages.hi.demonstratives import ERGATIVE, THAT
from corefer.languages.hi.lexicon import lexicon

AGENT = "nsubj:erg"
_INSIDE = {"DET": "det", "ADJ": "amod", "NUM": "nummod", "PUNCT": "punct"}


class Tree:
    def __init__(self, words: Words) -> None:
        self._words = words
        self.heads = [-1] * len(words.tags)
        self.relations = ["dep"] * len(words.tags)
        self.coordinations: list[tuple[Phrase, Phrase]] = []  # one word lies between the two

    def _hang(self, word: int, head: int, relation: str) -> None:
        self.heads[word], self.relations[word] = head, relation

    def add_clause(self, clause: Clause, phrases: Sequence[Phrase], verb_before: int) -> None:
        """`verb_before` is the verb of the sentence's previous clause, or -1."""
        verb = clause.verbs.start if clause.verbs else -1
        if verb >= 0:
            reported = verb_before >= 0 and (
                THAT in map(self._words.at, clause.words[:2]) or self.relations[verb_before] == "ccomp"
            )
            self._hang(verb, verb_before, "ccomp" if reported else "conj" if verb_before >= 0 else "root")
            for auxiliary in clause.verbs[1:]:
                self._hang(auxiliary, verb, "aux")
        for phrase in phrases:
            self._join(phrase)
        arguments = self._arguments(phrases)
        subject = self._subject(clause, arguments)
        for phrase, following in zip(arguments, [*arguments[1:], None], strict=False):
            relation = "nsubj" if phrase is subject else self._role(phrase)
            if relation == AGENT and phrase.marker != ERGATIVE:
                self._hang(phrase.head, self._after(phrase), relation)
            elif relation == "nmod:poss" and following:
                self._hang(phrase.head, following.head, relation)
            else:
                self._hang(phrase.head, verb, relation)

    def _subject(self, clause: Clause, arguments: Sequence[Phrase]) -> Phrase | None:
        """The bare one, unless the clause has an ergative: somebody if there is anybody, or else the first thing."""
        words = self._words
        if any(phrase.marker == ERGATIVE for phrase in arguments):
            return None
        bare = [phrase for phrase in arguments if may_be_subject(words, phrase)]
        if somebody := next((phrase for phrase in bare if can_act(words, phrase.head)), None):
            return somebody
        # A thing just before a verb is its object, if the verb has its subject from another clause.
        continues = any(words.at(word) in lexicon().and_words for word in clause.words[:2])

        def is_object(phrase: Phrase) -> bool:
            after = phrase.head + 1
            return words.tag(after) == "VERB" and (continues or after not in clause.verbs)

        return next((phrase for phrase in bare if not is_object(phrase)), None)

    def _after(self, phrase: Phrase) -> int:
        """The word after the phrase and its postposition."""
        return phrase.head + 1 + (self._words.at(phrase.head + 1) == phrase.marker)

    def _join(self, phrase: Phrase) -> None:
        for word in phrase.words[:-1]:
            self._hang(word, phrase.head, _INSIDE.get(self._words.tags[word], "compound"))
        if phrase.marker and self._words.at(phrase.head + 1) == phrase.marker:
            self._hang(phrase.head + 1, phrase.head, "case")

    def _arguments(self, phrases: Sequence[Phrase]) -> list[Phrase]:
        """Titles hang on their names, and a second conjunct on the first, which takes over its postposition."""
        arguments: list[Phrase] = []
        titles: list[Phrase] = []
        for phrase in phrases:
            if phrase.title:
                titles.append(phrase)
                continue
            for title in titles:
                self._hang(title.head, phrase.head, "appos")
            start, titles = (titles or [phrase])[0].words.start, []
            if arguments and self._are_joined(arguments[-1], phrase, start):
                first = arguments.pop()
                self._hang(phrase.head, first.head, "conj")
                self._hang(start - 1, phrase.head, "cc")
                self.coordinations.append((first, phrase))
                phrase = first._replace(marker=phrase.marker)
            arguments.append(phrase)
        return arguments

    def _are_joined(self, first: Phrase, second: Phrase, start: int) -> bool:
        words = self._words
        adjacent = first.head + 2 == start and words.at(start - 1) in lexicon().and_words and not first.marker
        return adjacent and is_person(words, first.head) == is_person(words, second.head)

    def _role(self, phrase: Phrase) -> str:
        words, known = self._words, lexicon()
        if phrase.marker == ERGATIVE:
            return AGENT
        if phrase.marker in known.genitives:
            owned = words.at(self._after(phrase))
            if owned in known.opinion_nouns:
                return AGENT  # in "X का कहना है", X speaks
            return "obl" if owned in known.relators else "nmod:poss"
        if phrase.marker:
            return "obj" if phrase.marker == "को" and words.singular(phrase.head) not in known.times else "obl"
        if is_light_verb_host(words, phrase.head):
            return "compound:lvc"
        return "obj" if may_be_subject(words, phrase) else "obl"
