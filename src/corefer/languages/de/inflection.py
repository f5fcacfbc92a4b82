"""German: a bare proper name serves for every case but the genitive. Any other name keeps the case that it has."""

from collections.abc import Sequence

from corefer.languages.inflection import Change, Inflection, Name, Slot

_PERSONAL = ("er", "ihn", "ihm", "sie", "ihnen")
_SINGULARS = ("er", "ihn", "ihm")
_PLURALS = ("ihnen", "wir", "uns")
_POLITE = ("Sie", "Ihnen", "Ihr", "Ihre", "Ihrem", "Ihren", "Ihrer", "Ihres")
_RELATIVES = ("der", "die", "das", "dem", "den", "wer", "was", "man")
_DECLINED_TITLES = ("herr", "herrn", "präsident", "präsidenten", "graf", "grafen")


class Inflector(Inflection):
    last_joiner = " und "
    plural_pronouns = _PLURALS

    def leaves_alone(self, slot: Slot) -> bool:
        document, word = self.document, slot.head
        polite = document.words[word] in _POLITE and self.word_at(word - 1)[-1:] not in '.!?:"„»'
        return polite or document.lower[word] in _RELATIVES or super().leaves_alone(slot)

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        form = self.document.lower[slot.head]
        if form not in _PERSONAL or form in (_SINGULARS if name.plural else _PLURALS) or not self.is_definite(name):
            return None
        both_subjects = self.is_subject(slot.words) and self.is_subject(name.words)
        return [self.put(slot, name.text)] if both_subjects or self._is_uninflected(name) else None

    def _is_uninflected(self, name: Name) -> bool:
        """*Peters*, unless it is a subject, may be a genitive."""
        bare = all(part[0].isupper() or part == "und" for part in name.text.split())
        titled = name.text.split()[0].lower() in _DECLINED_TITLES
        genitive = bool(name.words) and name.text.endswith("s") and not self.is_subject(name.words)
        return name.proper and bare and not titled and not genitive
