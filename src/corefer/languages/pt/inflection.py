"""Portuguese: a stressed pronoun can be replaced. A clitic, a possessive and *dele* are glossed."""

from collections.abc import Sequence

from corefer.languages.inflection import Change, Inflection, Name, Slot

_STRESSED = ("ele", "ela", "eles", "elas")
_PLURALS = ("eles", "elas", "deles", "delas", "neles", "nelas", "os", "as", "los", "las", "lhes", "nós", "nos")
_EMPHATIC = ("mesmo", "mesma", "mesmos", "mesmas", "próprio", "própria", "próprios", "próprias")
_CONTRACTING = ("a", "de", "em", "por")


class Inflector(Inflection):
    last_joiner = " e "
    plural_pronouns = _PLURALS

    def leaves_alone(self, slot: Slot) -> bool:
        """*O que* is one pronoun, and in *dir-lhe-ei* there is no room for a gloss."""
        following = self.word_at(slot.head + 1)
        opens_phrase = self.word_at(slot.head) in self.language.words.definite and following in ("que", "qual", "de")
        inside_verb = self.word_at(slot.head - 1) == following == "-"
        return opens_phrase or inside_verb or super().leaves_alone(slot)

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        form, before = self.word_at(slot.head), self.word_at(slot.head - 1)
        if form not in _STRESSED or self.word_at(slot.head + 1) in _EMPHATIC or before in ("todos", "todas"):
            return None
        contracts = before in _CONTRACTING and self.has_determiner(name)
        safe = self.is_definite(name) and name.plural == (form in _PLURALS) and not contracts
        return [self.put(slot, name.text)] if safe else None
