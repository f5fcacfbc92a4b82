"""What German and Dutch share: one pronoun is "she" or "they", and the verb in second place tells which."""

from collections.abc import Collection

from corefer.languages.inflection import Inflection


class GermanicInflection(Inflection):
    she_or_they: Collection[str] = ()
    plural_endings: tuple[str, ...] = ()  # of verbs
    singular_endings: tuple[str, ...] = ()  # that only look like those

    def may_be_several(self, pronoun: int) -> bool:
        verb = self._verb_after_opening(pronoun) if self.word_at(pronoun) in self.she_or_they else ""
        is_plural = verb.endswith(self.plural_endings) and not verb.endswith(self.singular_endings)
        return is_plural or super().may_be_several(pronoun)

    def is_counted(self, pronoun: int) -> bool:
        """Not in *kauften sie drei Äpfel*, where the number has a noun of its own."""
        return self.counts(pronoun + 1) and self.tag_at(pronoun + 2) not in ("NOUN", "ADJ")

    def _verb_after_opening(self, word: int) -> str:
        """The verb that follows a sentence's first word, which is the finite one; or ""."""
        opens = not self.word_at(word - 1)[-1:].isalnum() and self.word_at(word - 1) != ","
        return self.word_at(word + 1) if opens and self.tag_at(word + 1) in ("VERB", "AUX") else ""
