"""Japanese: 彼 and 彼女 are replaced by a proper name."""

from collections.abc import Sequence

from corefer.languages.inflection import Slot
from corefer.languages.unspaced import UnspacedInflection


class Inflector(UnspacedInflection):
    def conjoin(self, names: Sequence[str]) -> str:
        return "と".join(names)

    def leaves_alone(self, slot: Slot) -> bool:
        """With an owner, 彼 and 彼女 are nouns: 僕の彼女 is *my girlfriend*."""
        return self.word_at(slot.head - 1) in self.language.words.possessive_markers or super().leaves_alone(slot)
