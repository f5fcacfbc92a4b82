"""The number, gender and honour of a mention, as far as its words tell them without tags."""

from collections.abc import Sequence

from corefer.languages.facts import Number
from corefer.languages.hi.demonstratives import ERGATIVE, following, fused_marker, postposition_after
from corefer.languages.hi.lexicon import lexicon
from corefer.languages.hi.nouns import read_noun
from corefer.languages.hi.paradigm import Form, form_of
from corefer.languages.hi.script import normal
from corefer.languages.hi.verbs import Agreement, agreement
from corefer.languages.inflection import Concord, NumberSign

_SIGNS: dict[Number, NumberSign] = {"": NumberSign.NONE, "singular": NumberSign.SINGULAR, "plural": NumberSign.PLURAL}
_CLAUSE_REACH = 20  # words
_VERB_GROUP = 2  # words that are enough to show what a verb agrees with
_TITLE_REACH = 3  # words before a name's last


def _verb_of_subject(words: Sequence[str], subject: int) -> Agreement:
    """The verb ends the clause. After an ergative it agrees with the object, and so tells nothing."""
    clause: list[str] = []
    for word in following(words, subject, _CLAUSE_REACH):
        if word == ERGATIVE or (word in lexicon().pronouns and fused_marker(word) == ERGATIVE):
            return Agreement()
        if word in lexicon().clause_openers or not word[:1].isalnum():
            break
        clause.append(word)
    return agreement(clause[-_VERB_GROUP:]) if len(clause) < _CLAUSE_REACH else Agreement()


def _of_demonstrative(form: Form, words: Sequence[str], head: int) -> Concord:
    verb = _verb_of_subject(words, head) if form.kind == "direct" else Agreement()
    return Concord(_SIGNS[form.number or verb.number], verb.gender)


def _honour(words: Sequence[str], start: int, head: int, singular: str) -> NumberSign:
    known, last = lexicon(), normal(words[head])
    before = [normal(word) for word in words[max(head - _TITLE_REACH, 0) : head]]
    if singular in known.elders:
        return NumberSign.ELDER
    titled = not known.titles.isdisjoint(before)
    if titled or singular in known.respected or last in known.honorifics or last in known.surnames:
        return NumberSign.RESPECTED
    given_name = start == head and (last in known.masculine_names or last in known.feminine_names)
    familiar = given_name or singular in known.animals or singular in known.children
    return NumberSign.FAMILIAR if familiar else NumberSign.NONE


def _of_noun(words: Sequence[str], start: int, head: int) -> Concord:
    known, last = lexicon(), normal(words[head])
    if last in known.and_words:
        return Concord(NumberSign.PLURAL)
    noun = read_noun(last, oblique=bool(postposition_after(words, head)))
    if last in known.surnames or last in known.honorifics:
        # Such a word has neither number nor gender of its own, but the name or the noun before it may.
        leading = read_noun(normal(words[max(head - 1, start)]), oblique=False)
        return Concord(_honour(words, start, head, leading.singular), leading.gender)
    if noun.number == "plural" or normal(words[start]) in known.plural_quantifiers:
        return Concord(NumberSign.PLURAL, noun.gender)
    return Concord(_honour(words, start, head, noun.singular) or _SIGNS[noun.number], noun.gender)


def concord(words: Sequence[str], start: int, head: int) -> Concord:
    if form := form_of(words[head]):
        return _of_demonstrative(form, words, head)
    return Concord() if normal(words[head]) in lexicon().pronouns else _of_noun(words, start, head)
