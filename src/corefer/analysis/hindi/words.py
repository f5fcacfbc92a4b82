"""A document's words with their tags: the tagger's, corrected by the lexicon and by the rest of the text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from corefer.analysis.hindi.tagger import Tagger
from corefer.languages.hi.demonstratives import ERGATIVE, NOUN_TAGS, VERB_TAGS, fused_marker, surely_modifies
from corefer.languages.hi.lexicon import lexicon
from corefer.languages.hi.nouns import read_noun
from corefer.languages.hi.paradigm import forms
from corefer.languages.hi.script import SENTENCE_ENDS, normal
from corefer.languages.hi.verbs import verb_forms

PERSON = "person"


@dataclass(frozen=True)
class Words:
    spellings: Sequence[str]  # normal ones
    tags: list[str]
    name_types: list[str]  # of the name that the word is part of, or ""

    def at(self, index: int) -> str:
        return self.spellings[index] if 0 <= index < len(self.spellings) else ""

    def tag(self, index: int) -> str:
        return self.tags[index] if 0 <= index < len(self.tags) else ""

    def singular(self, index: int) -> str:
        """As the lexicon lists a noun."""
        return read_noun(self.spellings[index], oblique=True).singular

    def fine_tags(self) -> list[str]:
        """The tags, with the kinds of pronoun told apart."""
        pairs = zip(self.spellings, self.tags, strict=True)
        return [f"PRON-{_pronoun_kind(word)}" if tag == "PRON" else tag for word, tag in pairs]


def _pronoun_kind(word: str) -> str:
    if form := forms().get(word):
        return "proximal" if form.proximal else "distal"
    if word in lexicon().relatives:
        return "relative"
    pronoun = lexicon().pronouns.get(word)
    return "other" if pronoun is None else "reflexive" if pronoun.role == "reflexive" else "personal"


def _is_listed_noun(singular: str) -> bool:
    known = lexicon()
    lists = (known.people, known.animals, known.bodies, known.places, known.times, known.declining)
    return any(singular in nouns for nouns in lists)


def _is_listed_name(word: str) -> bool:
    known = lexicon()
    return word in known.surnames or word in known.masculine_names or word in known.feminine_names


def _is_final_verb(words: Words, index: int) -> bool:
    """A verb's form at the end of its sentence, or before an auxiliary."""
    form, after = verb_forms().get(words.at(index)), words.at(index + 1)
    if form is None:
        return words.at(index).endswith(("ता", "ती", "ते")) and after in lexicon().copulas and words.tags[index] == "ADJ"
    return form.shape in ("copula", "future") or (form.shape != "stem" and after in SENTENCE_ENDS)


def _is_plural(words: Words, index: int) -> bool:
    return words.at(index).endswith(("ों", "ओं"))


def _follows_marker(words: Words, index: int) -> bool:
    before, known = words.at(index - 1), lexicon()
    return before in known.postpositions or (before in known.pronouns and bool(fused_marker(before)))


def _listed_tag(words: Words, index: int) -> tuple[str, str] | None:
    """The tag and the type of name, where the lexicon is surer than the tagger."""
    known, word, tag = lexicon(), words.at(index), words.tags[index]
    if not any(character.isalnum() for character in word):
        return "PUNCT", ""
    if word in known.relators and _follows_marker(words, index):
        return "ADP", ""
    if word in known.tags and not (known.tags[word] == "ADJ" and words.name_types[index]):
        return known.tags[word], ""
    if word in forms() or word in known.pronouns:
        return "PRON", ""
    if word in known.genitives and words.at(index + 1) in known.relators:
        return "ADP", ""
    if _is_listed_name(word):
        return "PROPN", words.name_types[index] or PERSON
    if _is_final_verb(words, index):
        return tag if tag in VERB_TAGS else "VERB", ""
    if tag in VERB_TAGS and word in verb_forms():
        return tag, ""
    if word in known.titles or word.endswith("."):
        return "PROPN", words.name_types[index] or PERSON
    if _is_listed_noun(words.singular(index)) and words.name_types[index] != "organization":
        return "NOUN", ""
    return None


def _spread_names(words: Words) -> None:
    """A word that is mostly a name in this text is one throughout, and an unknown agent is somebody."""
    uses, as_name = Counter(words.spellings), Counter(zip(words.spellings, words.name_types, strict=True))
    agents = {word for index, word in enumerate(words.spellings) if words.at(index + 1) == ERGATIVE}
    types = {word: kind for (word, kind), count in reversed(as_name.most_common()) if kind and 3 * count >= uses[word]}
    for index, word in enumerate(words.spellings):
        if words.name_types[index] or not (word in types or word in agents) or _listed_tag(words, index):
            continue
        if word in types:
            words.tags[index], words.name_types[index] = "PROPN", types[word]
        elif words.tags[index] not in NOUN_TAGS:
            words.tags[index] = "NOUN"


def _mark_determiners(words: Words, tagger: Tagger) -> None:
    known = lexicon()
    for index, word in enumerate(words.spellings):
        if form := forms().get(word):
            sure = surely_modifies(form, words.spellings, index)
            modifies = tagger.modifies(words.spellings, words.tags, index) if sure is None else sure
            words.tags[index] = "DET" if modifies else "PRON"
        elif word in known.relativisers and word != "जो" and words.at(index + 1) not in known.postpositions:
            words.tags[index] = "DET"


def tagged(written: Sequence[str], tagger: Tagger) -> Words:
    spellings = [normal(word) or word for word in written]
    words = Words(spellings, *tagger(spellings))
    for index in range(len(spellings)):
        if listed := _listed_tag(words, index):
            words.tags[index], words.name_types[index] = listed
        elif words.name_types[index] and words.tags[index] not in ("ADP", "CCONJ") and not _is_plural(words, index):
            words.tags[index] = "PROPN"
        else:
            words.name_types[index] = ""
    _spread_names(words)
    _mark_determiners(words, tagger)
    return words
