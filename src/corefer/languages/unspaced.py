"""What Chinese and Japanese share: a name never changes its form, and no article tells a definite description."""

from collections.abc import Sequence

from corefer.languages.inflection import Change, Inflection, Name, Slot


class UnspacedInflection(Inflection):
    def refers(self, words: range) -> bool:
        """A particle marks a phrase, and is no part of it."""
        last = words[-1]
        return self.document.tags[last] != "ADP" and self.word_at(last) not in self.language.words.clitics

    def cite(self, name: Name) -> str:
        """A person's name is one word here, and is whole without the role before it: 教授陈建国, 社長の佐藤健."""
        if not (name.proper and name.person and name.words):
            return name.text
        known, last = self.language.words, self.document.words[name.words[-1]]
        before = name.text.removesuffix(last).rstrip("".join(known.possessive_markers))
        is_name = len(last) > 1 and self.tag_at(name.words[-1]) == "PROPN"
        return last if is_name and before != name.text and before.endswith(tuple(known.roles)) else name.text

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        """By a proper name, where the pronoun is a whole phrase: not 他俩, nor 她妈妈."""
        known = self.language.pronouns.get(self.word_at(slot.head))
        singular = known is not None and (known.person, known.number) == (3, "singular") and not name.plural
        opens_phrase = self.tag_at(slot.head + 1) in ("NOUN", "PROPN", "NUM")
        return [self.put(slot, name.text)] if singular and name.proper and not opens_phrase else None
