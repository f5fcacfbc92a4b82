"""Italian: some prepositions take another form before a pronoun than before a name."""

from corefer.languages.romance import RomanceInflection

_WITH_DI = ("contro", "dopo", "senza", "su", "sopra", "sotto", "dietro", "dentro", "verso", "tra", "fra", "presso")


class Inflector(RomanceInflection):
    last_joiner = " e "
    stressed = ("lui", "lei", "egli", "ella", "esso", "essa", "essi", "esse", "loro")
    emphatic = ("stesso", "stessa", "stessi", "stesse")
    contracting_prepositions = ("a", "di", "da", "in", "su")

    def is_whole_phrase(self, word: int) -> bool:
        before = self.word_at(word - 1)
        # "Contro di lui" is "contro Marco", and "ad esso" may be "a Marco".
        for_pronouns_only = before == "ad" or (before == "di" and self.word_at(word - 2) in _WITH_DI)
        if for_pronouns_only or before.endswith("'"):
            return False
        return super().is_whole_phrase(word) and (self.word_at(word) != "loro" or self._is_they(word))

    def _is_they(self, word: int) -> bool:
        """*Loro* is also *their* and *to them*."""
        known = self.language.words
        governed = self.word_at(word - 1) in known.definite | known.indefinite | known.prepositions
        return self.document.relations[word].startswith("nsubj") and not governed
