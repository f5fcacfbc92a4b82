"""What the Romance languages share: a name can replace a stressed pronoun. A clitic or a possessive is glossed."""

from collections.abc import Collection, Sequence

from corefer.languages.inflection import Change, Inflection, Name, Slot


class RomanceInflection(Inflection):
    stressed: Collection[str] = ()
    emphatic: Collection[str] = ()  # these follow a pronoun, and would not follow a name
    contracting_prepositions: Collection[str] = ()
    contracting_articles: tuple[str, ...] = ()  # each with its space; none where every determiner may contract

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        word = slot.head
        if not self.is_whole_phrase(word) or not self.is_definite(name) or name.plural != self.may_be_several(word):
            return None
        if self._contracts(word, name) or (name.plural and self._is_counted_or_parted(word, name)):
            return None
        return [self.put(slot, name.text)]

    def is_whole_phrase(self, word: int) -> bool:
        """Whether the pronoun stands where a noun phrase could."""
        return self.word_at(word) in self.stressed and self.word_at(word + 1) not in self.emphatic

    def _contracts(self, word: int, name: Name) -> bool:
        may_contract = not self.contracting_articles or name.text.lower().startswith(self.contracting_articles)
        return self.word_at(word - 1) in self.contracting_prepositions and self.has_determiner(name) and may_contract

    def _is_counted_or_parted(self, word: int, name: Name) -> bool:
        """Also in *dos de ellos*, where only a name with an article can stand."""
        picks_some = self.counts(word - 2) or self.tag_at(word - 2) in ("PRON", "DET")
        is_part = picks_some and self.word_at(word - 1) in self.language.words.genitive_prepositions
        return self.is_counted(word) or (is_part and not self.has_determiner(name))
