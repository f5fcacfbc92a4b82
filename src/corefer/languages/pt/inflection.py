"""Portuguese: *dele* holds its preposition, and is glossed."""

from corefer.languages.inflection import Slot
from corefer.languages.romance import RomanceInflection


class Inflector(RomanceInflection):
    last_joiner = " e "
    stressed = ("ele", "ela", "eles", "elas")
    emphatic = ("mesmo", "mesma", "mesmos", "mesmas", "próprio", "própria", "próprios", "próprias")
    contracting_prepositions = ("a", "de", "em", "por")

    def leaves_alone(self, slot: Slot) -> bool:
        """*O que* is one pronoun, and in *dir-lhe-ei* there is no room for a gloss."""
        following = self.word_at(slot.head + 1)
        opens_phrase = self.word_at(slot.head) in self.language.words.definite and following in ("que", "qual", "de")
        inside_verb = self.word_at(slot.head - 1) == following == "-"
        return opens_phrase or inside_verb or super().leaves_alone(slot)
