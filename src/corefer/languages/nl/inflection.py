"""Dutch: a noun phrase has no case, so a personal pronoun can be replaced. A possessive would have to move."""

from collections.abc import Sequence

from corefer.languages.inflection import Change, Inflection, Name, Slot

_SINGULARS = ("hij", "hem", "haar")
_EITHER = ("zij", "ze")  # "she" or "they"
_PLURALS = ("hen", "hun", "hunne", "wij", "we", "ons", "onze")


class Inflector(Inflection):
    last_joiner = " en "
    plural_pronouns = _PLURALS

    def leaves_alone(self, slot: Slot) -> bool:
        return self.document.lower[slot.head] == "men" or super().leaves_alone(slot)

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        form = self.document.lower[slot.head]
        agrees = form in _EITHER or (form == "hen" if name.plural else form in _SINGULARS)
        # Before a noun, "haar" may be its owner, whatever the tree says.
        modifies = form == "haar" and not {"NOUN", "ADJ"}.isdisjoint(self.document.tags[slot.head + 1 : slot.head + 2])
        safe = agrees and self.is_definite(name) and not slot.possessive and not modifies
        return [self.put(slot, name.text)] if safe else None
