"""Dutch: a noun phrase has no case, so a personal pronoun can be replaced. A possessive would have to move."""

from collections.abc import Sequence

from corefer.languages.inflection import Change, Inflection, Name, Slot

_SINGULARS = ("hij", "hem", "haar")
_EITHER = ("zij", "ze")  # "she" or "they"
_PLURALS = ("hen", "hun", "hunne", "wij", "we", "ons", "onze")
_PLURAL_VERBS, _SINGULAR_VERBS = ("en", "aan", "zijn"), ("een",)  # their endings: *komen*, but *verdween*


class Inflector(Inflection):
    last_joiner = " en "
    plural_pronouns = _PLURALS

    def may_be_several(self, pronoun: int) -> bool:
        verb = self.verb_after_opening(pronoun)
        plural_verb = verb.endswith(_PLURAL_VERBS) and not verb.endswith(_SINGULAR_VERBS)
        return super().may_be_several(pronoun) or (self.word_at(pronoun) in _EITHER and plural_verb)

    def leaves_alone(self, slot: Slot) -> bool:
        return self.document.lower[slot.head] == "men" or super().leaves_alone(slot)

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        form = self.document.lower[slot.head]
        singular = form in (*_SINGULARS, *_EITHER) and not self.may_be_several(slot.head)
        agrees = form in ("hen", *_EITHER) if name.plural else singular
        # Before a noun, "haar" may be its owner, whatever the tree says.
        modifies = form == "haar" and not {"NOUN", "ADJ"}.isdisjoint(self.document.tags[slot.head + 1 : slot.head + 2])
        safe = agrees and self.is_definite(name) and not slot.possessive and not modifies
        return [self.put(slot, name.text)] if safe else None
