"""What Chinese and Japanese share: a name never changes its form, and no article tells a definite description."""

from collections.abc import Sequence

from corefer.languages.inflection import Change, Inflection, Name, Slot


class UnspacedInflection(Inflection):
    def refers(self, words: range) -> bool:
        """A particle marks a phrase, and is no part of it."""
        last = words[-1]
        return self.document.tags[last] != "ADP" and self.word_at(last) not in self.language.words.clitics

    def may_be_several(self, pronoun: int) -> bool:
        known = self.language.pronouns.get(self.word_at(pronoun))
        return known is not None and known.number == "plural"

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        """By a proper name, where the pronoun is a whole phrase: not 他俩, nor 她妈妈."""
        known = self.language.pronouns.get(self.word_at(slot.head))
        singular = known is not None and (known.person, known.number) == (3, "singular") and not name.plural
        following = self.document.tags[slot.head + 1 : slot.head + 2]
        opens_phrase = not {"NOUN", "PROPN", "NUM"}.isdisjoint(following)
        return [self.put(slot, name.text)] if singular and name.proper and not opens_phrase else None
