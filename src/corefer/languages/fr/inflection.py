"""French: a subject or a stressed pronoun can be replaced. An object clitic or a possessive would have to move."""

from collections.abc import Sequence

from corefer.languages.fr.impersonal import is_impersonal_il
from corefer.languages.inflection import Change, Name, Slot
from corefer.languages.romance import RomanceInflection

_SUBJECTS = ("il", "elle", "ils", "elles")
_ELIDED = {"qu'": "que", "lorsqu'": "lorsque", "puisqu'": "puisque", "quoiqu'": "quoique", "d'": "de"}
_VOWELS = tuple("aeiouàâéèêîô")


class Inflector(RomanceInflection):
    last_joiner = " et "
    stressed = ("lui", "elle", "eux", "elles")
    contracting_prepositions = ("à", "de", "d'")
    contracting_articles = ("le ", "les ")

    def refers(self, words: range) -> bool:
        return len(words) > 1 or not self.is_impersonal(words[0])

    def is_impersonal(self, word: int) -> bool:
        """So is the *y* of *il y a*."""
        if self.word_at(word) != "y":
            return is_impersonal_il(self.document, word)
        subjects = (word - 1, word - 2, word + 3, word + 5)  # il y a, il n'y a, y avait-il, y a-t-il
        return any(self.word_at(il) == "il" and is_impersonal_il(self.document, il) for il in subjects)

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        changes = super().replace_pronoun(slot, name)
        return changes and [*changes, *self._elision(slot.head, name)]

    def is_whole_phrase(self, word: int) -> bool:
        """A subject that is not inverted, or *avec lui*; but not *pour lui dire*, nor *d'entre eux*."""
        before = self.word_at(word - 1)
        if "-" in (before[-1:], self.word_at(word + 1)[:1]) or (self.word_at(word - 2), before) == ("d'", "entre"):
            return False
        governed = before in self.language.words.prepositions and self.tag_at(word + 1) not in ("VERB", "AUX", "PRON")
        return self.word_at(word) in _SUBJECTS or (governed and super().is_whole_phrase(word))

    def _elision(self, word: int, name: Name) -> list[Change]:
        """*Qu'il* becomes *que Paul* or *qu'Anne*, and *s'il* becomes *si Anne*."""
        before = self.word_at(word - 1)
        full = "si" if before == "s'" else None if name.text.lower().startswith(_VOWELS) else _ELIDED.get(before)
        if full is None:
            return []
        start, end = self.document.offsets[word - 1][0], self.document.offsets[word][0]
        return [Change(start, end, f"{self.document.words[word - 1][0]}{full[1:]} ")]
