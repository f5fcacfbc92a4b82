"""Italian: a stressed pronoun can be replaced. A clitic or a possessive would have to move."""

from collections.abc import Sequence

from corefer.languages.inflection import Change, Inflection, Name, Slot

_STRESSED = ("lui", "lei", "egli", "ella", "esso", "essa", "essi", "esse", "loro")
_PLURALS = ("essi", "esse", "loro", "li", "noi", "ci")
_POLITE = ("Lei", "La", "Le", "Suo", "Sua", "Suoi", "Sue", "Loro")
_EMPHATIC = ("stesso", "stessa", "stessi", "stesse", "due", "tre")
_CONTRACTING = ("a", "di", "da", "in", "su")
_WITH_DI = ("contro", "dopo", "senza", "su", "sopra", "sotto", "dietro", "dentro", "verso", "tra", "fra", "presso")


class Inflector(Inflection):
    last_joiner = " e "
    plural_pronouns = _PLURALS

    def leaves_alone(self, slot: Slot) -> bool:
        polite = self.document.words[slot.head] in _POLITE and slot.head not in self.document.sentence_starts
        return polite or super().leaves_alone(slot)

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        word = slot.head
        form, before = self.word_at(word), self.word_at(word - 1)
        if form not in _STRESSED or self.word_at(word + 1) in _EMPHATIC or before.endswith("'"):
            return None
        if form == "loro" and not self._is_they(word):
            return None
        contracts = before in _CONTRACTING and self.has_determiner(name)
        # "Contro di lui" is "contro Marco", and "ad esso" may be "a Marco".
        for_pronouns_only = before == "ad" or (before == "di" and self.word_at(word - 2) in _WITH_DI)
        safe = self.is_definite(name) and name.plural == (form in _PLURALS) and not (contracts or for_pronouns_only)
        return [self.put(slot, name.text)] if safe else None

    def _is_they(self, word: int) -> bool:
        """*Loro* is also *their* and *to them*."""
        known = self.language.words
        governed = self.word_at(word - 1) in known.definite | known.indefinite | known.prepositions
        return self.document.relations[word].startswith("nsubj") and not governed
