"""Russian: a name keeps the case that it has in the text, so only a subject replaces a pronoun, in the nominative."""

from collections.abc import Sequence

from corefer.languages.inflection import Change, Inflection, Name, Slot

# For each nominative pronoun, endings that show another case. The tagger takes many an object for the subject.
_OBLIQUE_ENDINGS = {
    "он": ("а", "я", "у", "ю", "е", "ы", "и", "ом", "ем", "ым", "им", "ого", "его"),
    "она": ("у", "ю", "е", "ы", "и", "ой", "ей"),
    "оно": ("а", "я", "у", "ю", "и", "м"),
    "они": ("ов", "ев", "ей", "м", "ми", "х"),
}
_COUNTING = ("все", "оба", "обе")


class Inflector(Inflection):
    last_joiner = " и "

    def refers(self, words: range) -> bool:
        """In *министр Иван Соколов*, the role is no second person."""
        known = self.language.words
        is_role = len(words) == 1 and self.word_at(words[0]) in known.roles | known.titles
        before_name = self.document.tags[words.stop : words.stop + 2] == ["PROPN", "PROPN"]
        return not (is_role and before_name and self.is_subject(range(words.stop, words.stop + 2)))

    def cite(self, name: Name) -> str:
        """With no article before it, a common noun may owe its capital to its sentence."""
        opens_sentence = bool(name.words) and name.words[0] in self.document.sentence_starts
        if opens_sentence and not name.proper and self.begins_with(name, "NOUN", "ADJ") and name.text[1:2].islower():
            return name.text[0].lower() + name.text[1:]
        return super().cite(name)

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        form = self.word_at(slot.head)
        counted = self.word_at(slot.head - 1) in _COUNTING or self.word_at(slot.head + 1) in _COUNTING
        agrees = name.plural == self.may_be_several(slot.head)
        if form not in _OBLIQUE_ENDINGS or counted or name.head is None or not agrees:
            return None
        nominative = self._names_subject(name) and not self.word_at(name.head).endswith(_OBLIQUE_ENDINGS[form])
        indefinite = self.begins_with(name, "NUM", "DET")
        return [self.put(slot, name.text)] if nominative and not indefinite else None

    def _names_subject(self, name: Name) -> bool:
        """It is the subject, or shares the case of a role that is: *министр Иван Соколов*."""
        document, known = self.document, self.language.words
        apposed = (root for root in self.roots(name.words) if document.relations[root].startswith(("appos", "flat")))
        nouns = (document.heads[root] for root in apposed)
        roles = (noun for noun in nouns if self.word_at(noun) in known.roles | known.titles)
        return self.is_subject(name.words) or any(self.is_subject(range(role, role + 1)) for role in roles)
