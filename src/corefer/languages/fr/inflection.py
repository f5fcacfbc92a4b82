"""French: a subject or a stressed pronoun can be replaced. An object clitic or a possessive would have to move."""

from collections.abc import Sequence

from corefer.languages.fr.impersonal import is_impersonal_il
from corefer.languages.inflection import Change, Inflection, Name, Slot

_SUBJECTS = ("il", "elle", "ils", "elles")
_STRESSED = ("lui", "elle", "eux", "elles")
_PLURALS = ("ils", "elles", "eux", "les", "leur", "leurs", "-ils", "-elles", "nous", "notre", "nos")
_UNNAMED = ("on", "-on", "-t-on", "lequel", "laquelle", "lesquels", "lesquelles")
_ELIDED = {"qu'": "que", "lorsqu'": "lorsque", "puisqu'": "puisque", "quoiqu'": "quoique", "d'": "de"}
_VOWELS = tuple("aeiouàâéèêîô")


class Inflector(Inflection):
    last_joiner = " et "
    plural_pronouns = _PLURALS

    def refers(self, words: range) -> bool:
        return len(words) > 1 or not self.is_impersonal(words[0])

    def is_impersonal(self, word: int) -> bool:
        """So is the *y* of *il y a*."""
        if self.word_at(word) != "y":
            return is_impersonal_il(self.document, word)
        subjects = (word - 1, word - 2, word + 3, word + 5)  # il y a, il n'y a, y avait-il, y a-t-il
        return any(self.word_at(il) == "il" and is_impersonal_il(self.document, il) for il in subjects)

    def leaves_alone(self, slot: Slot) -> bool:
        return self.document.lower[slot.head] in _UNNAMED or super().leaves_alone(slot)

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        word = slot.head
        form, before = self.document.lower[word], self.word_at(word - 1)
        if not (form in _SUBJECTS or self._is_stressed(word)) or "-" in (before[-1:], self.word_at(word + 1)[:1]):
            return None
        contracts = before in ("à", "de", "d'") and name.text.lower().startswith(("le ", "les "))
        if contracts or not self.is_definite(name) or name.plural != (form in _PLURALS):
            return None
        return [self.put(slot, name.text), *self._elision(word, name)]

    def _is_stressed(self, word: int) -> bool:
        """*Avec lui*, but not *pour lui dire*."""
        governed = self.word_at(word - 1) in self.language.words.prepositions
        before_verb = not {"VERB", "AUX", "PRON"}.isdisjoint(self.document.tags[word + 1 : word + 2])
        return self.document.lower[word] in _STRESSED and governed and not before_verb

    def _elision(self, word: int, name: Name) -> list[Change]:
        """*Qu'il* becomes *que Paul* or *qu'Anne*, and *s'il* becomes *si Anne*."""
        before = self.word_at(word - 1)
        full = "si" if before == "s'" else None if name.text.lower().startswith(_VOWELS) else _ELIDED.get(before)
        if full is None:
            return []
        start, end = self.document.offsets[word - 1][0], self.document.offsets[word][0]
        return [Change(start, end, f"{self.document.words[word - 1][0]}{full[1:]} ")]
