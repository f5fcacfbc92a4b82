"""Spanish: a clitic that doubles a stressed pronoun is one mention with it, and so gets no name of its own."""

from collections.abc import Sequence

from corefer.languages.inflection import Change, Name, Slot
from corefer.languages.romance import RomanceInflection

_DOUBLES = {"él": ("lo", "le"), "ella": ("la", "le"), "ellos": ("los", "les"), "ellas": ("las", "les")}
_DATIVES = ("le", "les")


def _before(word: str, name: str) -> str:
    """*Y* is *e* before the sound of i, and *o* is *u* before that of o."""
    sound = name.lower()
    if word == "y" and sound.startswith(("i", "í", "hi")) and not sound.startswith(("hie", "hia")):
        return "e"
    return "u" if word == "o" and sound.startswith(("o", "ó", "ho")) else word


class Inflector(RomanceInflection):
    stressed = tuple(_DOUBLES)
    emphatic = ("mismo", "misma", "mismos", "mismas")
    contracting_prepositions = ("a", "de")
    contracting_articles = ("el ",)

    def conjoin(self, names: Sequence[str]) -> str:
        return f"{', '.join(names[:-1])} {_before('y', names[-1])} {names[-1]}"

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        changes, word = super().replace_pronoun(slot, name), slot.head - 1
        if not changes or (joiner := _before(self.word_at(word), name.text)) == self.word_at(word):
            return changes
        spelled = joiner.upper() if self.document.words[word].isupper() else joiner
        return [*changes, Change(*self.document.offsets[word], spelled)]

    def leaves_alone(self, slot: Slot) -> bool:
        start, end = self.document.sentences[self.document.sentence_of[slot.head]]
        return any(slot.head in self._doubles(word) for word in range(start, end)) or super().leaves_alone(slot)

    def is_whole_phrase(self, word: int) -> bool:
        """*A ella la miró* and *le habló a ella* can take a name, but *la miró a ella* cannot."""
        earlier = {self.word_at(clitic) for clitic in self._doubles(word) if clitic < word}
        return super().is_whole_phrase(word) and earlier.issubset(_DATIVES)

    def _doubles(self, word: int) -> list[int]:
        """The clitics that agree with the pronoun in *a ella*, on its verb or on the one that governs it."""
        if self.word_at(word) not in _DOUBLES or self.word_at(word - 1) != "a":
            return []
        document = self.document
        verb = document.heads[word]
        verbs = (verb, document.heads[verb]) if document.relations[verb] == "xcomp" else (verb,)
        dependents = (child for verb in verbs for child in document.children.get(verb, ()))
        return [child for child in dependents if self.word_at(child) in _DOUBLES[self.word_at(word)]]
