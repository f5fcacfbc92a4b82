"""English: the possessive *'s*, articles, clitics, verb agreement, and the preposition that *there* hides."""

import re
from collections.abc import Sequence
from functools import cache, cached_property

from corefer.languages.inflection import Change, Inflection, Name, Slot

_DEFINITE = {"a": "the", "an": "the", "some": "the", "any": "the", "another": "the other"}
_A_FEW = re.compile(r"a few (?!of |more )")
_PLURAL_ENDING = re.compile(r"[^aiosu]s$")  # of *Labs*, but not of *Texas*
# Of a people, a place or a creed. Some plain ones end so too, and keep a capital that they should lose.
_PROPER_ADJECTIVE = re.compile(
    r".*(an|ish|ese|i|ic|ite|ist|ine|o)|Arab|Czech|Dutch|French|Greek|Latin|Soviet|Swiss|Welsh"
)
_SEVERAL = frozenset("they them their theirs 'em we us our ours".split())
_PLURAL_TAGS = ("NNS", "NNPS")
_PLURAL_REFLEXIVES = frozenset({"themselves", "ourselves"})
_COUNTING = ("all", "both", "each")
_SINGULAR_VERBS = {"are": "is", "am": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
_CLITICS = {"'re": ("is", "are"), "'m": ("is", "are"), "'ve": ("has", "have"), "'ll": ("will", "will")}
_PERFECT_PARTICIPLES = ("been", "got", "had")
_OWN_PARTICIPLES = frozenset(
    "become bet cast come cost cut hit hurt let put quit read run set shut split spread upset".split()
)
_VERB_WITHIN = 4  # words after a clitic

# The tagger's log-odds for a possessive that settle whether *her* is one.
_SETTLED_ODDS = 2.0
# Taggers are too sure of *Tom brought her flowers*, so after a verb that takes two objects it needs far more.
_SETTLED_FOR_RECIPIENT = 9.0
_TWO_OBJECTS = """
    afford allow ask assign award bake book cause charge cook deny email fetch grant guarantee hand issue loan mail
    offer order owe pass pour prescribe promise read refuse save serve show spare text toss wish
    bring/brought build/built buy/bought cost feed/fed find/found forgive/forgave/forgiven get/got/getting
    give/gave/given leave/left lend/lent make/made pay/paid sell/sold send/sent sing/sang/sung teach/taught
    tell/told throw/threw/thrown write/wrote/written"""

_MOVING = frozenset(
    """go goes going went gone get gets getting got gotten move moves moving moved come comes coming came
    travel travels travelling traveling travelled traveled fly flies flying flew flown drive drives driving drove
    driven return returns returning returned relocate relocates relocating relocated head heads heading headed
    send sends sending sent take takes taking took taken bring brings bringing brought flee flees fleeing fled
    sail sails sailing sailed rush rushes rushed hurry hurried emigrate emigrated commute commutes commuted
    trip trips journey flight flights way back""".split()
)
_LOCATING = ("in", "at", "on")
_POINTING = ("over", "out", "up", "down", "in", "under", "on", "here", "and")  # "over there", "here and there"


class Inflector(Inflection):
    last_joiner = " and "
    plural_pronouns = _SEVERAL

    def cite(self, name: Name) -> str:
        text = name.text[0].lower() + name.text[1:] if self._has_sentence_capital(name) else name.text
        first, _, rest = text.partition(" ")
        if few := _A_FEW.match(text):
            return f"the {text[few.end() :]}"
        if rest and first in _DEFINITE and self.begins_with(name, "DET"):
            return f"{_DEFINITE[first]} {rest}"
        if rest and first.lower() in self.language.words.vague_numbers and not name.proper:
            return f"the {rest.removeprefix('of ').removeprefix('the ')}"
        return self._counted(name, text) or (f"the {text}" if self._is_narrowed(name) else text)

    def _counted(self, name: Name, text: str) -> str:
        """*45 bugs* are *the 45 bugs*, and *about 300 workers* are *the workers*."""
        document = self.document
        if name.proper or not name.plural or name.head is None:
            return ""
        if text.partition(" ")[0].isalpha() and self.begins_with(name, "NUM"):
            return f"the {text}"
        for number in document.dependents(name.head, "nummod")[:1]:
            if number == name.words[0] and self.begins_with(name, "NUM"):
                return f"the {text}"
            _, _, counted = text.partition(f" {document.words[number]} ")
            if counted and self.begins_with(name, "ADV", "ADP", "ADJ") and document.heads[name.words[0]] != name.head:
                return f"the {counted}"
        return ""

    def without_owner(self, name: Name) -> Name | None:
        rest = name.text.partition(" ")[2]
        return name._replace(text=f"the {rest}") if rest and not rest.startswith("own ") else None

    def leaves_alone(self, slot: Slot) -> bool:
        form = self.document.lower[slot.head]
        if form in self.language.words.place_adverbs:
            return self.word_at(slot.head - 1) in _POINTING
        if form in self.language.words.object_or_possessive:
            return self._reads_both_ways(slot)
        counted = form == "them" and self.word_at(slot.head + 1) in ("all", "both")  # no "saw the boys all"
        had_or_would = (
            self.word_at(slot.head + 1) == "'d" and self.word_at(self._verb_after(slot.head + 1)) in _OWN_PARTICIPLES
        )
        return form.startswith("'") or counted or had_or_would or self._is_question_tag(slot.head)

    def replace_pronoun(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        if self.document.lower[slot.head] in self.language.words.place_adverbs:
            return [self.put(slot, self._place(slot.head, name))]
        if slot.possessive:
            return [self.put(slot, self._possessive(name))]
        if self.document.lower[slot.head] in _SEVERAL and name.head is not None and self._present_verbs(name.head):
            name = name._replace(plural=True)  # the text itself says *the data are*
        return [self.put(slot, name.text), *self._clitic(slot.head, name), *self._agreement(slot.head, name)]

    def replace_phrase(self, slot: Slot, name: Name) -> Sequence[Change] | None:
        document = self.document
        plural = bool(document.fine_tags) and document.fine_tags[slot.head] in _PLURAL_TAGS
        return [self.put(slot, name.text)] if plural == name.plural or not document.fine_tags else None

    def gloss(self, slot: Slot, name: Name) -> Change:
        return super().gloss(slot, name._replace(text=self._possessive(name)) if slot.possessive else name)

    def _possessive(self, name: Name) -> str:
        if name.text.endswith(("'s", "’s", "s'", "s’")):
            return name.text
        # "Ann and James" is plural, but its last word is not.
        joined = " and " in name.text and name.proper
        is_plural = (name.plural and not joined) or (not name.person and self._ends_in_plural(name))
        return name.text + self._apostrophe + ("" if is_plural and name.text.endswith("s") else "s")

    def _ends_in_plural(self, name: Name) -> bool:
        """*General Motors*"""
        fine_tags = self.document.fine_tags
        is_tagged = bool(name.words and fine_tags) and fine_tags[name.words[-1]] in _PLURAL_TAGS
        return is_tagged or (len(name.words) > 1 and bool(_PLURAL_ENDING.search(name.text)))

    def clause_has_other_number(self, pronoun: int, name: Name) -> bool:
        """A plural name for the *it* of *it plays*, or a singular one in *they all call themselves experts*."""
        document, predicate = self.document, self.document.heads[pronoun]
        if not document.fine_tags or predicate < 0 or not document.relations[pronoun].startswith("nsubj"):
            return False
        clause = [predicate, *document.children.get(predicate, ())]
        if document.lower[pronoun] == "it":
            finite = self._finite_verb(predicate)
            return name.plural and (document.fine_tags[finite] == "VBZ" or document.lower[finite] == "was")
        if name.plural or document.lower[pronoun] not in _SEVERAL:
            return False
        are_several = document.fine_tags[predicate] in _PLURAL_TAGS and bool(document.dependents(predicate, "cop"))
        words = [*clause, *document.children.get(pronoun, ())]
        is_counted = any(document.lower[word] in _COUNTING and document.relations[word] != "obj" for word in words)
        _, end = document.sentences[document.sentence_of[pronoun]]
        return are_several or is_counted or not _PLURAL_REFLEXIVES.isdisjoint(document.lower[pronoun:end])

    @cached_property
    def _apostrophe(self) -> str:
        return "’" if self.document.text.count("’") > self.document.text.count("'") else "'"

    @cached_property
    def _common_words(self) -> frozenset[str]:
        return frozenset(word for word in set(self.document.words) if word.islower())

    @cached_property
    def _inner_capitals(self) -> frozenset[str]:
        """The words that have one between two in lower case, or in quotation marks, as a contract's terms do."""
        words = self.document.words
        triples = zip(words, words[1:], words[2:], strict=False)
        return frozenset(word for before, word, after in triples if word.istitle() and _is_running(before, after))

    def _is_narrowed(self, name: Name) -> bool:
        """Without an article, *files that have the magic number* would come to mean all files."""
        if name.proper or not name.plural or name.head is None or not self.begins_with(name, "NOUN", "ADJ", "VERB"):
            return False
        narrowing = self.document.dependents(name.head, "acl", "acl:relcl", "amod", "nmod")
        return any(word >= name.words.stop for word in narrowing)

    def _has_sentence_capital(self, name: Name) -> bool:
        """Whether the name's first word has a capital only because it opens a sentence or stands in a title."""
        if not name.words:
            return False
        word = name.words[0]
        form, tag = self.document.words[word], self.document.tags[word]
        if not form.istitle() or form == "I" or form[-1].isdigit() or not self.begins_with(name, tag):
            return False
        if tag in ("DET", "PRON"):
            return not name.proper or tag == "PRON" or self._opens_sentence(word)
        common = form.lower() in self._common_words
        if tag == "PROPN":
            return common and name.plural and word == name.head and self._opens_sentence(word)
        return not name.proper and (common or (self._opens_sentence(word) and not self._is_always_capital(word)))

    def _is_always_capital(self, word: int) -> bool:
        form, is_adjective = self.document.words[word], self.document.tags[word] == "ADJ"
        return (is_adjective and bool(_PROPER_ADJECTIVE.fullmatch(form))) or form in self._inner_capitals

    def _opens_sentence(self, word: int) -> bool:
        document = self.document
        start = document.sentence_start(word)
        return not any(form[0].isalnum() for form in document.words[start:word])

    def _reads_both_ways(self, slot: Slot) -> bool:
        """*Her* before a noun may own it or receive it, unless she is the subject too."""
        document, word = self.document, slot.head
        odds = document.possessive_odds.get(word)
        if odds is not None and abs(odds) < _SETTLED_ODDS:
            return True
        if not slot.possessive or slot.of_subject or self.word_at(word - 1) not in _giving_forms():
            return False
        phrases = document.dependents(word - 1, "obl")
        marks = [document.lower[mark] for phrase in phrases for mark in document.dependents(phrase, "case")]
        return "to" not in marks and (odds is None or odds < _SETTLED_FOR_RECIPIENT)

    def _is_question_tag(self, word: int) -> bool:
        """*Isn't it?* takes no name."""
        document = self.document
        before = [w for w in range(max(word - 3, 0), word) if document.lower[w] not in ("n't", "not")][-2:]
        after_verb = len(before) == 2 and document.words[before[0]] == "," and document.tags[before[1]] == "AUX"
        return after_verb and document.words[word + 1 : word + 2] in (["?"], ["."])

    def _place(self, word: int, name: Name) -> str:
        """*From Lisbon*, *moved to Lisbon*, *lives in Lisbon*; and *at the inn* where the text said so."""
        document = self.document
        if document.dependents(word, "case") or self.word_at(word - 1) in self.language.words.prepositions:
            return name.text
        governor = document.lower[document.heads[word]] if document.heads[word] >= 0 else ""
        if governor in _MOVING or self.word_at(word - 1) in ("been", "back"):
            return f"to {name.text}"
        marks = (document.lower[mark] for part in name.words for mark in document.dependents(part, "case"))
        return f"{next((mark for mark in marks if mark in _LOCATING), 'in' if name.proper else 'at')} {name.text}"

    def _clitic(self, pronoun: int, name: Name) -> list[Change]:
        """*She's* becomes *Ann is* or *Ann has*."""
        document, clitic = self.document, pronoun + 1
        if clitic == len(document.words) or not (forms := self._spelled_out(clitic)):
            return []
        singular, plural = forms
        start, end = document.offsets[pronoun][1], document.offsets[clitic][1]
        return [Change(start, end, f" {plural if name.plural else singular}")]

    def _verb_after(self, clitic: int) -> int:
        document = self.document
        following = range(clitic + 1, min(clitic + 1 + _VERB_WITHIN, len(document.words)))
        return next((word for word in following if document.tags[word] not in ("ADV", "PART")), clitic)

    def _spelled_out(self, clitic: int) -> tuple[str, str] | None:
        document, form = self.document, self.document.lower[clitic]
        if form not in ("'s", "'d"):
            return _CLITICS.get(form)
        verb = self._verb_after(clitic)
        participle = bool(document.fine_tags) and document.fine_tags[verb] in ("VBN", "VBD")
        if form == "'d":
            perfect = participle or document.lower[clitic + 1 : clitic + 2] == ["better"]
            return ("had", "had") if perfect else ("would", "would")
        perfect = document.lower[verb] in _PERFECT_PARTICIPLES or (participle and document.relations[clitic] == "aux")
        return ("has", "have") if perfect else ("is", "are")

    def _agreement(self, subject: int, name: Name) -> list[Change]:
        """A team or a firm may be *they*, but its name takes a singular verb."""
        document = self.document
        if name.plural or document.lower[subject] in ("he", "she", "it") or document.dependents(subject, "conj"):
            return []
        changes = []
        for verb in self._present_verbs(subject):
            if document.lower[verb].isalpha():
                singular = _third_person(document.lower[verb])
                cased = singular.title() if document.words[verb].istitle() else singular
                changes.append(Change(*document.offsets[verb], cased))
        return changes

    def _finite_verb(self, predicate: int) -> int:
        return min(self.document.dependents(predicate, "aux", "aux:pass", "cop") or [predicate])

    def _present_verbs(self, subject: int) -> list[int]:
        """The finite verbs of a subject that would change for a singular one."""
        document = self.document
        predicate = document.heads[subject]
        if predicate < 0 or not document.relations[subject].startswith("nsubj"):
            return []
        conjuncts = document.dependents(predicate, "conj")
        shared = [verb for verb in conjuncts if not document.dependents(verb, "nsubj", "nsubj:pass", "expl")]
        finite = [self._finite_verb(verb) for verb in (predicate, *shared)]

        def agrees(word: int) -> bool:
            present = bool(document.fine_tags) and document.fine_tags[word] == "VBP"
            return present or document.lower[word] in ("are", "am", "were")

        return [word for word in finite if agrees(word)] if agrees(finite[0]) else []


def _is_running(before: str, after: str) -> bool:
    return (before.islower() and not after[:1].isupper()) or before + after in ('""', "“”")


@cache
def _giving_forms() -> frozenset[str]:
    forms = set()
    for entry in _TWO_OBJECTS.split():
        verb, *irregular = entry.split("/")
        stem, third = verb.removesuffix("e"), _third_person(verb)
        forms |= {verb, third, f"{stem}ing", f"{stem}ed", f"{third.removesuffix('s')}d", *irregular}
    return frozenset(forms)


def _third_person(verb: str) -> str:
    if verb in _SINGULAR_VERBS:
        return _SINGULAR_VERBS[verb]
    if verb.endswith(("s", "sh", "ch", "x", "z", "o")):
        return verb + "es"
    return verb[:-1] + "ies" if verb.endswith("y") and verb[-2:-1] not in "aeiou" else verb + "s"
