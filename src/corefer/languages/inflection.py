"""How a language puts a name where a pronoun stood. Rewriting asks this, and spells no word itself.

A language overrides what it can do in `CODE/inflection.py`, as a subclass of `Inflection` with the name
`Inflector`. The base class replaces nothing, so a language without that file is glossed.
"""

from collections.abc import Collection, Sequence
from enum import IntEnum
from functools import cache
from importlib import import_module
from typing import NamedTuple

from corefer.core.document import Document, Ints
from corefer.languages.facts import Gender
from corefer.languages.language import FOLDER, Language

_OPENERS = '.!?:"„“«»¿¡'


class Name(NamedTuple):
    """What an entity is called."""

    text: str
    words: range = range(0)  # the words that spell it; none for a speaker's label, a caller's name or "A and B"
    head: int | None = None  # the head among those words
    proper: bool = True
    plural: bool = False
    person: bool = False


class Slot(NamedTuple):
    """The mention that a name is to stand for: a pronoun, or the core of a noun phrase."""

    words: range
    head: int
    possessive: bool = False
    of_subject: bool = False  # it refers to the subject of the verb before it: *Ann sold her car*


class Change(NamedTuple):
    """The characters `start` to `end` become `text`."""

    start: int
    end: int
    text: str


class NumberSign(IntEnum):
    """Whether a singular or a plural pronoun suits a mention. Stored models know these numbers."""

    NONE = 0
    SINGULAR = 1
    PLURAL = 2
    FAMILIAR = 3  # one who seldom gets an honorific plural, such as a child
    RESPECTED = 4  # one who mostly does
    ELDER = 5  # one who does, and sooner than any other of the family


class Concord(NamedTuple):
    """What a pronoun must agree with."""

    number: NumberSign = NumberSign.NONE
    gender: Gender = ""


class Inflection:
    """Made for one document. Its tags and trees may be predicted, and `fine_tags` or `morphology` may be empty."""

    last_joiner = ", "  # before the last of several names
    plural_pronouns: Collection[str] = ()  # beside those to which the language's file gives that number

    def __init__(self, document: Document, language: Language) -> None:
        self.document, self.language = document, language

    def norms(self) -> Sequence[str]:
        """Each word in its normal spelling and in lower case. Empty where writers agree on how to spell."""
        return ()

    def refers(self, words: range) -> bool:
        """False for a candidate that stands for no entity, and so is no mention: इसके बाद points to a clause."""
        return True

    def concords(self, starts: Ints, heads: Ints) -> Sequence[Concord]:
        """For each mention, from the words alone. Empty where the language's lists of words tell all that is known."""
        return ()

    def is_impersonal(self, word: int) -> bool:
        """A pronoun that only fills the subject's place, as the words of its clause show: *es regnet*."""
        document, known = self.document, self.language.words
        if document.lower[word] not in known.impersonal_pronouns or document.relations[word] in ("obj", "det"):
            return False
        predicate = document.heads[word]
        return self.word_at(predicate) in known.impersonal_predicates or bool(document.dependents(predicate, "csubj"))

    def cite(self, name: Name) -> str:
        """The name out of its sentence, as a cluster is called: *a lamp* is *the lamp*, and लड़के is लड़का."""
        if self.begins_with(name, "DET", "PRON") and not name.text[1:2].isupper():
            return name.text[0].lower() + name.text[1:]
        return name.text

    def without_owner(self, name: Name) -> Name | None:
        """With an article for the possessive that opens it. None if that is not safe."""
        return None

    def conjoin(self, names: Sequence[str]) -> str:
        """One name for several entities."""
        return ", ".join(names[:-1]) + self.last_joiner + names[-1]

    def may_be_several(self, pronoun: int) -> bool:
        """Whether this word can stand for several people, so that one person's name might leave the others out."""
        form = self.word_at(pronoun)
        known = self.language.pronouns.get(form)
        return form in self.plural_pronouns or (known is not None and known.number == "plural")

    def may_be_polite(self, pronoun: int) -> bool:
        """Whether this word can be the polite *you*, as Italian *lei* can."""
        return self.word_at(pronoun) in self.language.words.polite_pronouns

    def is_polite(self, pronoun: int) -> bool:
        """It surely is, by a capital that opens no sentence."""
        has_capital = self.document.words[pronoun][0].isupper()
        return has_capital and self.may_be_polite(pronoun) and not self.opens_sentence(pronoun)

    def leaves_alone(self, slot: Slot) -> bool:
        """The pronoun gets neither a name nor a gloss, like a relative pronoun or the *'s* of *let's*."""
        form, known = self.document.lower[slot.head], self.language.words
        return form in known.relativisers or form in known.unnamed_pronouns or self.is_polite(slot.head)

    def clause_has_other_number(self, pronoun: int, name: Name) -> bool:
        """Other words would disagree with the name, and `replace_pronoun` cannot change them."""
        return False

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        """The pronoun's own change, then those of the words that agree with it. None if that is not safe.

        `name.text` is as `cite` gave it. The caller gives a capital to a name that opens a sentence.
        """
        return None

    def replace_phrase(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        """As `replace_pronoun`, for a noun phrase. A possessive marker or a postposition is outside the slot."""
        return None

    def gloss(self, slot: Slot, name: Name) -> Change:
        """The name in brackets, after the slot and whatever is written in one with it: *she's*, *l'a*."""
        document, last = self.document, slot.words[-1]
        while last + 1 < len(document.words) and self._is_attached(last + 1):
            last += 1
        end = document.offsets[last][1]
        return Change(end, end, f" [{name.text}]")

    def _is_attached(self, word: int) -> bool:
        document = self.document
        touches = document.offsets[word - 1][1] == document.offsets[word][0]
        apostrophe = document.lower[word].startswith("'") or document.lower[word - 1].endswith("'")
        return touches and apostrophe and (document.words[word][-1].isalpha() or self.word_at(word - 1).endswith("s"))

    def word_at(self, word: int) -> str:
        """In lower case; "" beyond the document."""
        return self.document.lower[word] if 0 <= word < len(self.document.words) else ""

    def tag_at(self, word: int) -> str:
        return self.document.tags[word] if 0 <= word < len(self.document.tags) else ""

    def opens_sentence(self, word: int) -> bool:
        """Or a quotation, or what follows a colon."""
        return word == self.document.sentence_start(word) or self.word_at(word - 1)[-1] in _OPENERS

    def counts(self, word: int) -> bool:
        """A numeral or a quantifier. A year is neither: *en 2020 ils partent*."""
        is_numeral = self.tag_at(word) == "NUM" and self.word_at(word).isalpha()
        return is_numeral or self.word_at(word) in self.language.words.quantifiers

    def is_counted(self, pronoun: int) -> bool:
        """*Todos ellos*, *sie beide*"""
        return self.counts(pronoun - 1) or self.counts(pronoun + 1)

    def is_definite(self, name: Name) -> bool:
        """A proper name, or a description that can be said again as it is: *a lamp* would be a second lamp."""
        first = self.word_at(name.words[0]) if name.words else ""
        return name.proper or first in self.language.words.definite or first in self.language.words.demonstrative

    def has_determiner(self, name: Name) -> bool:
        """One that a preposition might contract with."""
        openers = self.language.words.definite | self.language.words.demonstrative
        text = name.text.lower().replace("’", "'")
        return any(text.startswith(word if word.endswith("'") else f"{word} ") for word in openers)

    def roots(self, words: range) -> list[int]:
        """Those by which the words hang in the tree."""
        return [word for word in words if self.document.heads[word] not in words]

    def is_subject(self, words: range) -> bool:
        return any(self.document.relations[root].startswith("nsubj") for root in self.roots(words))

    def begins_with(self, name: Name, *tags: str) -> bool:
        """Whether the name still opens with its first word in the text, and that word has one of the tags."""
        if not name.words or self.document.tags[name.words[0]] not in tags:
            return False
        first = self.document.words[name.words[0]]
        return name.text.startswith(first) and not (first[-1].isalpha() and name.text[len(first) :][:1].isalpha())

    def put(self, slot: Slot, text: str) -> Change:
        """The change that writes `text` over the slot."""
        offsets = self.document.offsets
        return Change(offsets[slot.words[0]][0], offsets[slot.words[-1]][1], text)


def inflection_of(document: Document, language: Language) -> Inflection:
    return _inflector(language.code)(document, language)


@cache
def _inflector(code: str) -> type[Inflection]:
    if code not in {path.parent.name for path in FOLDER.glob("*/inflection.py")}:
        return Inflection
    return import_module(f"corefer.languages.{code}.inflection").Inflector
