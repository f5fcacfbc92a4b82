"""A name in the case of a Hindi pronoun: लड़का and उसने give लड़के ने, and बच्चे and उन्हें give बच्चों को.

A plural pronoun may be an honorific for one person. The noun then stays singular, and what agrees with it is plural.
Where a noun's declension or gender cannot be told, the pronoun is glossed.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from corefer.core.document import Ints
from corefer.languages.facts import Number
from corefer.languages.hi.concord import concord
from corefer.languages.hi.demonstratives import (
    NOUN_TAGS,
    VERB_TAGS,
    following,
    fused_marker,
    points_to_clause,
    postposition_after,
    surely_modifies,
)
from corefer.languages.hi.lexicon import lexicon
from corefer.languages.hi.nouns import (
    Noun,
    ends_in_a,
    ends_in_e,
    feminine_plural,
    oblique_plural,
    read_noun,
    with_a,
    with_e,
)
from corefer.languages.hi.paradigm import form_of
from corefer.languages.hi.script import normal
from corefer.languages.hi.verbs import Agreement, agreement
from corefer.languages.inflection import Change, Concord, Inflection, Name, Slot

_AND, _EMPHATIC = "और", "ही"
_VERB_REACH = 20  # words


class Cell(NamedTuple):
    """A place in a noun's paradigm."""

    oblique: bool = False
    plural: bool = False
    honorific: bool = False


class Inflector(Inflection):
    def norms(self) -> Sequence[str]:
        return [(normal(word) or word).lower() for word in self.document.words]

    def refers(self, words: range) -> bool:
        form = form_of(self.document.words[words[0]])
        determiner = form is not None and len(words) == 1 and surely_modifies(form, self.document.words, words[0])
        return not determiner and not points_to_clause(self.document, words)

    def concords(self, starts: Ints, heads: Ints) -> Sequence[Concord]:
        return [concord(self.document.words, *mention) for mention in zip(starts.tolist(), heads.tolist(), strict=True)]

    def cite(self, name: Name) -> str:
        name = self._checked(name)
        noun = self._noun(name)
        if noun is None:
            return name.text
        respected = normal(noun.singular) in lexicon().respected or self._has_honorific(name)
        return self._declined(name, noun, Cell(plural=noun.number == "plural", honorific=respected)) or name.text

    def conjoin(self, names: Sequence[str]) -> str:
        return f"{', '.join(names[:-1])} {_AND} {names[-1]}" if len(names) > 1 else names[0]

    def may_be_several(self, pronoun: int) -> bool:
        """Only हम. The plurals of the other persons are as often honorifics."""
        known = self.language.pronouns.get(self.document.lower[pronoun])
        return known is not None and known.person == 1 and known.number == "plural"

    def leaves_alone(self, slot: Slot) -> bool:
        word = normal(self.document.words[slot.head])
        known = self.language.pronouns.get(word)
        bound = word in lexicon().relatives or (known is not None and known.role == "reflexive")
        return bound or not self.refers(slot.words)

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        words = self.document.words
        form, marker = form_of(words[slot.head]), fused_marker(words[slot.head])
        oblique = bool(marker or postposition_after(words, slot.head))
        next_word = "".join(following(words, slot.head, 1))
        heads_phrase = not marker and (next_word in lexicon().totals or next_word in lexicon().relatives)
        # The verb of a bare मैं or तुम would have to change its person.
        if heads_phrase or not (form or oblique):
            return None
        number = (form.number or self._verb_after(slot.head).number) if form else ""
        text = self._in_case(name, oblique, number)
        if text is None:
            return None
        emphasis = _EMPHATIC if form and form.emphatic else ""
        return [self.put(slot, " ".join(filter(None, (text, marker, emphasis))))]

    def replace_phrase(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        text = self._in_case(name, bool(postposition_after(self.document.words, slot.words[-1])), "")
        return None if text is None else [self.put(slot, text)]

    def _in_case(self, name: Name, oblique: bool, number: Number) -> str | None:
        """`number` is that of the pronoun that the name replaces."""
        name = self._checked(name)
        noun = self._noun(name)
        if noun is None:
            return name.text if name.proper or not oblique or _never_declines(name.text) else None
        one = name.proper or noun.number == "singular" or any(map(self._is_indefinite, name.words))
        respected = normal(noun.singular) in lexicon().respected or self._has_honorific(name)
        plural = noun.number == "plural" or (not one and (name.plural or (number == "plural" and not respected)))
        honorific = number == "plural" and not plural
        if (plural and number == "singular") or (honorific and not oblique and not (name.person or respected)):
            return None
        return self._declined(name, noun, Cell(oblique, plural, honorific))

    def _checked(self, name: Name) -> Name:
        """With no capitals to go by, a tagger may take लड़का for a proper name, which would not decline."""
        if not name.proper or name.head is None:
            return name
        known, noun = lexicon(), normal(read_noun(self.document.words[name.head], oblique=False).singular)
        is_common = noun in known.declining and (noun in known.people or noun in known.animals)
        has_more_names = any(self.document.tags[word] == "PROPN" for word in name.words if word != name.head)
        return name._replace(proper=has_more_names or not is_common)

    def _noun(self, name: Name) -> Noun | None:
        """The name's last word, if that is its head and a noun."""
        document, head = self.document, name.head
        if head is None or head != name.words[-1] or document.tags[head] not in NOUN_TAGS:
            return None
        word = document.words[head]
        if name.proper or self._has_honorific(name):
            return Noun(word, "singular", declines=False)
        oblique = bool(postposition_after(document.words, head))
        noun = read_noun(word, oblique)
        if noun.declines is not None:
            return noun
        if noun.number == "plural" and not ends_in_e(word):
            return self._from_other_uses(noun)
        if ends_in_e(word):
            # Loans such as रेलवे end in -ए in every case.
            return noun._replace(declines=True) if self._is_used(noun.singular) else Noun(word, declines=None)
        gender = self._verb_after(head).gender if document.relations[head] == "nsubj" else ""
        declines = True if self._is_used(with_e(word)) else {"masculine": True, "feminine": False}.get(gender)
        return noun._replace(declines=declines)

    def _from_other_uses(self, noun: Noun) -> Noun:
        """For an oblique plural that the lexicon lacks: its other forms in the text tell its declension."""
        if self._is_used(noun.singular + "े") or self._is_used(noun.singular + "ा"):
            return Noun(noun.singular + "ा", "plural", "masculine", declines=True)
        return (
            noun._replace(gender="feminine", declines=False) if self._is_used(feminine_plural(noun.singular)) else noun
        )

    def _head(self, name: Name, noun: Noun, cell: Cell) -> str | None:
        written = self.document.words[name.words[-1]]
        was_oblique = bool(postposition_after(self.document.words, name.words[-1]))
        if cell.oblique == was_oblique and cell.plural == (noun.number == "plural") and not cell.honorific:
            return written
        if noun.declines is None:
            return None
        if cell.plural and cell.oblique:
            return oblique_plural(noun.singular, noun.declines)
        if noun.declines:
            return with_e(noun.singular) if any(cell) else noun.singular
        if not cell.plural or not was_oblique:
            return written
        if noun.gender == "feminine":
            return feminine_plural(noun.singular)
        known = lexicon()
        masculine = noun.gender or normal(noun.singular) in known.people or normal(noun.singular) in known.plurals
        return noun.singular if masculine else None

    def _declined(self, name: Name, noun: Noun, cell: Cell) -> str | None:
        head = self._head(name, noun, cell)
        if head is None:
            return None
        *before, last = name.text.split(" ")
        prefix = last.rpartition("-")[0]
        modifiers = self._modifiers(name, before, with_e if any(cell) else with_a)
        return " ".join([*modifiers, f"{prefix}-{head}" if prefix else head])

    def _modifiers(self, name: Name, words: list[str], ending: Callable[[str], str]) -> list[str]:
        """The adjectives and the genitive before the noun agree with it. A determiner is dropped."""
        known = lexicon()
        start = max((place for place, word in enumerate(words) if normal(word) in known.postpositions), default=-1)
        if start < 0 and words and (form_of(words[0]) or self._is_indefinite(name.words[0])):
            words = (
                words[1:] if words[0] == self.document.words[name.words[0]] and not fused_marker(words[0]) else words
            )
        agreeing = {_stem(self.document.words[word]) for word in name.words if self._agrees(word)}
        if name.proper and start < 0:
            return words

        def agreed(place: int, word: str) -> str:
            genitive = place == start and normal(word) in known.genitives
            changes = ends_in_a(word) if ending is with_e else ends_in_e(word)
            return ending(word) if changes and (genitive or (place >= start and _stem(word) in agreeing)) else word

        return [agreed(place, word) for place, word in enumerate(words)]

    def _agrees(self, word: int) -> bool:
        spelling, tag = normal(self.document.words[word]), self.document.tags[word]
        if tag in ("PRON", "DET") and fused_marker(spelling) in lexicon().genitives:
            return True
        participle = tag in VERB_TAGS and not spelling.endswith(("ने", "के"))
        return (
            tag == "ADJ" or participle or spelling.startswith("वाल")
        ) and spelling not in lexicon().unchanging_adjectives

    def _is_indefinite(self, word: int) -> bool:
        return self.document.lower[word] in self.language.words.indefinite

    def _has_honorific(self, name: Name) -> bool:
        return bool(name.words) and normal(self.document.words[name.words[-1]]) in lexicon().honorifics

    def _verb_after(self, word: int) -> Agreement:
        """What the last verb group of the word's clause agrees with."""
        group: list[str] = []
        for place, spelling in enumerate(following(self.document.words, word, _VERB_REACH), word + 1):
            tag = self.document.tags[place]
            if group and (tag in ("PUNCT", "CCONJ", "SCONJ") or spelling in lexicon().clause_openers):
                break
            group = [*group, spelling] if tag in VERB_TAGS else []
        return agreement(group)

    def _is_used(self, word: str) -> bool:
        return normal(word) in self._vocabulary

    @cached_property
    def _vocabulary(self) -> frozenset[str]:
        return frozenset(map(normal, set(self.document.words)))


def _stem(word: str) -> str:
    return normal(with_a(word) if ends_in_e(word) else word)


def _never_declines(text: str) -> bool:
    """No word of it has an ending that a postposition would change."""
    nouns = [read_noun(word, oblique=False) for word in text.split()]
    return all(noun.declines is False and noun.number != "plural" for noun in nouns)
