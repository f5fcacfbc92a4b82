"""Spanish: a stressed pronoun can be replaced. A clitic or a possessive would have to move."""

from collections.abc import Sequence

from corefer.languages.inflection import Change, Inflection, Name, Slot

_STRESSED = ("él", "ella", "ellos", "ellas")
_PLURALS = ("ellos", "ellas", "los", "las", "les", "nosotros", "nosotras", "nos")
_EMPHATIC = ("mismo", "misma", "mismos", "mismas")


class Inflector(Inflection):
    plural_pronouns = _PLURALS

    def conjoin(self, names: Sequence[str]) -> str:
        last = names[-1].lower()
        joiner = "e" if last.startswith(("i", "hi")) and not last.startswith(("hie", "hia")) else "y"
        return f"{', '.join(names[:-1])} {joiner} {names[-1]}"

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        form, before = self.document.lower[slot.head], self.word_at(slot.head - 1)
        if form not in _STRESSED or self.word_at(slot.head + 1) in _EMPHATIC:
            return None
        contracts = before in ("a", "de") and name.text.startswith("el ")
        safe = self.is_definite(name) and name.plural == (form in _PLURALS) and not contracts
        return [self.put(slot, name.text)] if safe else None
