"""Dutch: a noun phrase has no case, so a personal pronoun can be replaced. A possessive would have to move."""

from collections.abc import Sequence

from corefer.languages.germanic import GermanicInflection
from corefer.languages.inflection import Change, Name, Slot

_SINGULARS = ("hij", "hem", "haar")


class Inflector(GermanicInflection):
    last_joiner = " en "
    she_or_they = ("zij", "ze")
    plural_endings = ("en", "aan", "zijn")
    singular_endings = ("een",)  # verdween

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        form = self.document.lower[slot.head]
        singular = form in (*_SINGULARS, *self.she_or_they) and not self.may_be_several(slot.head)
        agrees = form in ("hen", *self.she_or_they) if name.plural else singular
        # Before a noun, "haar" may be its owner, whatever the tree says.
        modifies = form == "haar" and self.tag_at(slot.head + 1) in ("NOUN", "ADJ")
        counted = name.plural and self.is_counted(slot.head)
        safe = agrees and self.is_definite(name) and not (slot.possessive or modifies or counted)
        return [self.put(slot, name.text)] if safe else None
