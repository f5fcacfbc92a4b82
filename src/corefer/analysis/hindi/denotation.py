"""Each phrase's number, gender and type: from its noun, its verb, and that noun's other uses in the text."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from corefer.analysis.hindi.clauses import Clause
from corefer.analysis.hindi.phrases import Phrase, is_honorific, is_person
from corefer.analysis.hindi.tree import AGENT, Tree
from corefer.analysis.hindi.words import PERSON, Words
from corefer.languages.facts import Gender, Number
from corefer.languages.hi.lexicon import lexicon
from corefer.languages.hi.nouns import read_noun
from corefer.languages.hi.verbs import Agreement, agreement

_FEATURES = {"masculine": "Gender=Masc", "feminine": "Gender=Fem", "singular": "Number=Sing", "plural": "Number=Plur"}


class Denotations:
    def __init__(self, words: Words, tree: Tree, phrases: Sequence[tuple[Clause, Phrase]]) -> None:
        self._words, self._tree = words, tree
        self._phrases = {phrase.head: phrase for _, phrase in phrases}
        joined = {first.head for first, _ in tree.coordinations}
        self._from_verb = {
            phrase.head: agreement([words.at(verb) for verb in clause.verbs])
            for clause, phrase in phrases
            if tree.relations[phrase.head] == "nsubj" and phrase.head not in joined
        }
        self._agents = {words.at(head) for head in self._phrases if tree.relations[head] == AGENT}
        self._conjunctions = {first.words.stop: first.head for first, _ in tree.coordinations}
        self._name_genders: dict[tuple[str, ...], Counter[Gender]] = defaultdict(Counter)
        for head, (gender, _) in self._from_verb.items():
            if gender and words.tags[head] == "PROPN":
                self._name_genders[self._spelling(head)][gender] += 1

    def _spelling(self, head: int) -> tuple[str, ...]:
        return tuple(map(self._words.at, self._phrases[head].words))

    def entity_type(self, head: int) -> str:
        words, known = self._words, lexicon()
        head = self._conjunctions.get(head, head)
        if words.tags[head] == "PRON":
            return ""
        singular = words.singular(head)
        listed = {
            "organization": known.bodies,
            "animal": known.animals,
            "place": known.places,
            "time": known.times,
            "event": known.happenings,
        }
        if is_person(words, head):
            return PERSON
        kind = next((kind for kind, nouns in listed.items() if singular in nouns or words.at(head) in nouns), "")
        return kind or words.name_types[head] or (PERSON if words.at(head) in self._agents else "")

    def _gender(self, head: int) -> Gender:
        words = self._words
        from_verb = self._from_verb.get(head, Agreement()).gender
        if words.tags[head] == "PRON":
            return from_verb
        if words.tags[head] == "NOUN" and not is_honorific(words, head):
            return read_noun(words.at(head), bool(self._phrases[head].marker)).gender or from_verb
        listed: Gender = next(
            (gender for word in self._spelling(head) if (gender := read_noun(word, False).gender)), ""
        )
        elsewhere = self._name_genders.get(self._spelling(head))
        return from_verb or (elsewhere.most_common(1)[0][0] if elsewhere else listed)

    def _number(self, head: int) -> Number:
        words, known, phrase = self._words, lexicon(), self._phrases[head]
        from_verb = self._from_verb.get(head, Agreement()).number
        if words.tags[head] == "PRON":
            return ""
        if words.tags[head] == "PROPN" or is_honorific(words, head) or phrase.title:
            return "singular"
        modifiers = phrase.words[:-1]
        counted = any(words.tags[word] == "NUM" and words.at(word) != "एक" for word in modifiers)
        if not phrase.marker and (counted or any(words.at(word) in known.plural_quantifiers for word in modifiers)):
            return "plural"
        # A plural verb may show no more than respect.
        honorific = words.at(head) in known.respected and from_verb == "plural"
        return read_noun(words.at(head), bool(phrase.marker)).number or ("" if honorific else from_verb)

    def morphology(self) -> list[str]:
        column = [""] * len(self._words.tags)
        for head in self._phrases:
            column[head] = "|".join(_FEATURES[value] for value in (self._gender(head), self._number(head)) if value)
        return column

    def norms(self) -> list[str]:
        """A common noun is compared in its direct singular, so that लड़के ने matches लड़का."""
        words = self._words
        return [
            words.singular(index) if tag == "NOUN" else words.at(index).lower() for index, tag in enumerate(words.tags)
        ]
