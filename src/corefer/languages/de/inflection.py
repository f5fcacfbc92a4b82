"""German: a bare proper name serves for every case but the genitive. Any other name keeps the case that it has."""

from collections.abc import Sequence

from corefer.languages.inflection import Change, Inflection, Name, Slot

_PERSONAL = ("er", "ihn", "ihm", "sie", "ihnen")
_SINGULARS = ("er", "ihn", "ihm")
_PLURALS = ("ihnen", "wir", "uns")
_POLITE = ("Sie", "Ihnen", "Ihr", "Ihre", "Ihrem", "Ihren", "Ihrer", "Ihres")
_RELATIVES = ("der", "die", "das", "dem", "den", "wer", "was", "man")
_PLURAL_VERBS, _SINGULAR_VERBS = ("en", "ern", "eln", "sind", "tun"), ("schien",)  # their endings
_COPULAS = ("ist", "war", "sei", "wäre", "wird", "wurde", "bleibt", "blieb", "scheint", "schien")
_SUBJECT_CLAUSES = ("dass", "daß", "ob")
_ADVERBIAL_INFINITIVES = ("um", "ohne", "statt", "anstatt")
_DECLINED_TITLES = ("herr", "herrn", "präsident", "präsidenten", "graf", "grafen")


class Inflector(Inflection):
    last_joiner = " und "
    plural_pronouns = _PLURALS

    def is_impersonal(self, word: int) -> bool:
        if self.word_at(word) != "es" or self.document.relations[word] == "obj":
            return super().is_impersonal(word)
        return super().is_impersonal(word) or self._holds_the_subjects_place(word) or self._announces_a_clause(word)

    def _holds_the_subjects_place(self, es: int) -> bool:
        """Before its verb, with the real subject after it: *es kamen drei Gäste*."""
        document = self.document
        predicate = document.heads[es]
        subjects = document.dependents(predicate, "nsubj", "nsubj:pass") if predicate > es else ()
        before_verb = not {"VERB", "AUX"}.isdisjoint(document.tags[es + 1 : es + 2])
        return before_verb and any(subject > es + 1 for subject in subjects)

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

    def may_be_several(self, pronoun: int) -> bool:
        """*Sie können* is "they" or the polite "you", and never "she"."""
        verb = self.verb_after_opening(pronoun)
        plural_verb = verb.endswith(_PLURAL_VERBS) and not verb.endswith(_SINGULAR_VERBS)
        return super().may_be_several(pronoun) or (self.word_at(pronoun) == "sie" and plural_verb)

    def leaves_alone(self, slot: Slot) -> bool:
        document, word = self.document, slot.head
        polite = document.words[word] in _POLITE and self.word_at(word - 1)[-1:] not in '.!?:"„»'
        return polite or document.lower[word] in _RELATIVES or super().leaves_alone(slot)

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        form = self.document.lower[slot.head]
        agrees = form not in _SINGULARS if name.plural else not self.may_be_several(slot.head)
        if form not in _PERSONAL or not agrees or not self.is_definite(name):
            return None
        both_subjects = self.is_subject(slot.words) and self.is_subject(name.words)
        return [self.put(slot, name.text)] if both_subjects or self._is_uninflected(name) else None

    def _is_uninflected(self, name: Name) -> bool:
        """*Peters*, unless it is a subject, may be a genitive."""
        bare = all(part[0].isupper() or part == "und" for part in name.text.split())
        titled = name.text.split()[0].lower() in _DECLINED_TITLES
        genitive = bool(name.words) and name.text.endswith("s") and not self.is_subject(name.words)
        return name.proper and bare and not titled and not genitive
