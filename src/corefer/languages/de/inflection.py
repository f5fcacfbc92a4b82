"""German: a bare proper name serves for every case but the genitive. Any other name keeps the case that it has."""

from collections.abc import Sequence

from corefer.languages.de.nominative import nominative
from corefer.languages.germanic import GermanicInflection
from corefer.languages.inflection import Change, Name, Slot

_PERSONAL = ("er", "ihn", "ihm", "sie", "ihnen")
_SINGULARS = ("er", "ihn", "ihm")
_COPULAS = ("ist", "war", "sei", "wäre", "wird", "wurde", "bleibt", "blieb", "scheint", "schien")
_SUBJECT_CLAUSES = ("dass", "daß", "ob")
_ADVERBIAL_INFINITIVES = ("um", "ohne", "statt", "anstatt")
_OBJECTS = ("obj", "iobj", "obl:arg")
_DECLINED_TITLES = ("herr", "herrn", "präsident", "präsidenten", "graf", "grafen")


class Inflector(GermanicInflection):
    last_joiner = " und "
    plural_pronouns = ("ihnen",)
    she_or_they = ("sie",)
    plural_endings = ("en", "ern", "eln", "sind", "tun")
    singular_endings = ("schien",)

    def is_impersonal(self, word: int) -> bool:
        is_es = self.word_at(word) == "es" and self.document.relations[word] != "obj"
        stands_in = is_es and (self._holds_the_subjects_place(word) or self._announces_a_clause(word))
        return stands_in or super().is_impersonal(word)

    def _holds_the_subjects_place(self, es: int) -> bool:
        """Before its verb, with the real subject after it: *es kamen drei Gäste*."""
        document = self.document
        predicate = document.heads[es]
        subjects = document.dependents(predicate, "nsubj", "nsubj:pass") if predicate > es else ()
        return self.tag_at(es + 1) in ("VERB", "AUX") and any(subject > es + 1 for subject in subjects)

    def _announces_a_clause(self, es: int) -> bool:
        """With a copula, and then *dass*, *ob* or an infinitive with *zu*: *es ist schön, dich zu sehen*."""
        document = self.document
        _, end = document.sentences[document.sentence_of[es]]
        if not any(self.word_at(word) in _COPULAS for word in (es - 1, es + 1)):
            return False
        comma = next((word for word in range(es, end) if document.words[word] == ","), end)
        if self.word_at(comma + 1) in _SUBJECT_CLAUSES:
            return comma < end
        stop = next((word for word in range(comma + 1, end) if document.tags[word] == "PUNCT"), end)
        return comma < end and self.word_at(comma + 1) not in _ADVERBIAL_INFINITIVES and self.word_at(stop - 2) == "zu"

    def may_be_polite(self, pronoun: int) -> bool:
        return self.document.words[pronoun][0].isupper() and super().may_be_polite(pronoun)

    def cite(self, name: Name) -> str:
        parts = super().cite(name).split(" ")
        if name.head is not None and len(parts) == len(name.words):
            end = name.head + 1 - name.words.start
            parts[:end] = nominative(parts[:end], name, self.language.words)
        return " ".join(parts)

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        form = self.document.lower[slot.head]
        agrees = form not in _SINGULARS if name.plural else not self.may_be_several(slot.head)
        if form not in _PERSONAL or not agrees or not self.is_definite(name):
            return None
        if name.plural and self.is_counted(slot.head):
            return None
        both_subjects = self.is_subject(slot.words) and self.is_subject(name.words)
        return [self.put(slot, name.text)] if both_subjects or self._is_uninflected(name) else None

    def _is_uninflected(self, name: Name) -> bool:
        bare = all(part[0].isupper() or part == "und" for part in name.text.split())
        titled = name.text.split()[0].lower() in _DECLINED_TITLES
        return name.proper and bare and not titled and not self._may_be_genitive(name)

    def _may_be_genitive(self, name: Name) -> bool:
        """As *Peters* is beside a noun. A verb's argument is none, nor what follows *mit*."""
        if not name.words or not name.text.endswith("s") or self.is_subject(name.words):
            return False
        is_object = any(self.document.relations[root] in _OBJECTS for root in self.roots(name.words))
        governed = is_object or self.word_at(name.words[0] - 1) in self.language.words.prepositions
        return not governed or self.tag_at(name.words.stop) in ("NOUN", "ADJ", "NUM")
