"""Agreement and binding in Hindi. benchmarks/hindi_coreference.py measures each sieve's precision."""

import numpy as np

from corefer.core.document import Document, Ints, Mask
from corefer.languages.facts import Forms
from corefer.languages.hi.demonstratives import ERGATIVE, VERB_TAGS, fused_marker, postposition_after
from corefer.languages.hi.lexicon import lexicon
from corefer.languages.hi.paradigm import form_of
from corefer.languages.hi.verbs import agreement
from corefer.languages.inflection import NumberSign
from corefer.linking.pairs import Pairs, Side
from corefer.linking.sieves.registry import built_in
from corefer.mentions.attributes import SemanticClass
from corefer.mentions.table import Mentions
from corefer.names import Name, compare, read_name
from corefer.names.parts import PERSON

_VERBS, _AGENTS, _THINGS = "verbs of clauses", "agents", "pronouns for things"  # keys of `Mentions.cache`
_MAX_NESTING = 6
_SPEAKER_REACH = 5  # sentences
_RELATIVE_GAP = 2  # words between a noun and its relative pronoun: a postposition and a comma


def _is_third_person(side: Side) -> Mask:
    return side.is_pronoun & (side.person == 3) & ~side.reflexive


def _head_in(mentions: Mentions, words: Forms) -> Mask:
    return np.array([head in words for head in mentions.head_word], np.bool_)


def _is_agent(mentions: Mentions) -> Mask:
    """It has the ergative, or its opinion is told, as in *मंत्री का कहना है*."""
    document, known = mentions.document, lexicon()

    def acts(head: int, end: int, is_pronoun: bool) -> bool:
        fused = fused_marker(document.words[head]) if is_pronoun else ""
        marker = fused or postposition_after(document.words, end - 1)
        owned = "".join(document.lower[end + (not fused) : end + (not fused) + 1])
        return marker == ERGATIVE or (marker in known.genitives and owned in known.opinion_nouns)

    if _AGENTS not in mentions.cache:
        columns = mentions.head.tolist(), mentions.end.tolist(), mentions.is_pronoun.tolist()
        mentions.cache[_AGENTS] = np.array(list(map(acts, *columns)), np.bool_)
    return mentions.cache[_AGENTS]


def _may_describe_thing(document: Document, predicate: int) -> bool:
    """An adjective, a material as in *सोने की थी*, or what befalls a thing. An honorific verb tells a person."""
    word, known = document.lower[predicate], lexicon()
    if agreement(document.lower[predicate : predicate + 2]).number == "plural":
        return False
    if word in known.copulas:
        return document.lower[predicate - 1] in known.genitives
    if document.tags[predicate] == "ADJ":
        return word not in known.states_of_people
    return word.rstrip("ाी") in known.verbs_of_things


def _may_mean_object(mentions: Mentions) -> Mask:
    """A bare singular subject that is described as a thing may be, just after an object that agrees with it."""
    m, document = mentions, mentions.document
    if _THINGS not in m.cache:
        alive = m.is_person | (m.semantic_class == SemanticClass.ANIMAL)
        objects = np.flatnonzero(m.has_relation("obj") & ~m.is_pronoun & ~alive & ~m.is_plural)
        found = m.cache[_THINGS] = np.zeros(len(m), np.bool_)
        for row in np.flatnonzero(m.is_pronoun & m.has_relation("nsubj") & ~m.is_plural).tolist():
            form, gender = form_of(document.words[m.head[row]]), m.concord_gender[row]
            if form and form.kind == "direct" and _may_describe_thing(document, m.governor[row]):
                near = objects[(objects < row) & (m.sentence[objects] >= m.sentence[row] - 1)]
                found[row] = any(not gender or other in (0, gender) for other in m.concord_gender[near].tolist())
    return m.cache[_THINGS]


def _verb_above(document: Document, word: int) -> int:
    """The verb of a word's clause, also for the possessor of a noun in it; or -1."""
    for _ in range(_MAX_NESTING):
        word = document.heads[word]
        if word < 0 or document.tags[word] in VERB_TAGS:
            return word
    return -1


def _verbs(mentions: Mentions) -> Ints:
    if _VERBS not in mentions.cache:
        verbs = [_verb_above(mentions.document, root) for root in mentions.root.tolist()]
        mentions.cache[_VERBS] = np.array(verbs, np.int64)
    return mentions.cache[_VERBS]


def _reporting_verb(document: Document, verb: int) -> int:
    """The verb that a run of reported clauses depends on, or -1."""
    for _ in range(_MAX_NESTING):
        if verb < 0 or document.relations[verb] != "ccomp":
            break
        verb = document.heads[verb]
        if document.relations[verb] != "ccomp":
            return verb
    return -1


def _subject_of_clause(pairs: Pairs) -> Mask:
    """The antecedent is the subject of the anaphor's clause."""
    verb = _verbs(pairs.mentions)[pairs.j]
    return pairs.antecedent.has_relation("nsubj") & (pairs.antecedent.governor == verb) & (verb >= 0)


def _reports_clause(pairs: Pairs) -> Mask:
    """The antecedent says or thinks the anaphor's clause."""
    document = pairs.mentions.document
    reporters = np.array([_reporting_verb(document, verb) for verb in _verbs(pairs.mentions).tolist()], np.int64)
    verb = reporters[pairs.j]
    return _is_agent(pairs.mentions)[pairs.i] & (pairs.antecedent.governor == verb) & (verb >= 0)


def _is_relative(pairs: Pairs) -> Mask:
    return pairs.anaphor.is_pronoun & np.isin(pairs.anaphor.head_word, list(lexicon().relatives))


@built_in("negative")
def HindiNumber(pairs: Pairs) -> Mask:
    """An oblique singular pronoun such as *उसने*, and a plural noun."""
    plural_noun = pairs.antecedent.is_plural & ~pairs.antecedent.is_pronoun
    return _is_third_person(pairs.anaphor) & pairs.anaphor.is_singular & plural_noun


@built_in("negative")
def HindiHonorific(pairs: Pairs) -> Mask:
    """A plural pronoun, and a singular that is neither a person nor a name, and so earns no honorific."""
    noun = pairs.antecedent
    thing = (~noun.is_person & ~noun.is_name) | (noun.semantic_class == SemanticClass.ORGANIZATION)
    return _is_third_person(pairs.anaphor) & pairs.anaphor.is_plural & noun.is_singular & thing & ~noun.is_pronoun


@built_in("negative")
def HindiElder(pairs: Pairs) -> Mask:
    """An honorific, and a child or a bare name in whose sentence an elder stands: *रीना ने माँ को बुलाया। उन्होंने*."""
    mentions = pairs.mentions
    one_word = mentions.end - mentions.start == 1
    bare_name = mentions.is_name & mentions.is_person & one_word & (mentions.number_sign <= NumberSign.SINGULAR)
    # News names a person in full, and then by one word, with no loss of respect.
    in_full = mentions.is_name & mentions.is_person & ~mentions.coordination & ~one_word
    spans = zip(mentions.start[in_full].tolist(), mentions.end[in_full].tolist(), strict=True)
    shortened = _head_in(mentions, frozenset(word for span in spans for word in mentions.document.lower[slice(*span)]))
    younger = (bare_name | (mentions.number_sign == NumberSign.FAMILIAR)) & ~shortened
    beside_elder = np.isin(mentions.sentence, mentions.sentence[mentions.number_sign == NumberSign.ELDER])
    honorific = _is_third_person(pairs.anaphor) & pairs.anaphor.is_plural
    return honorific & (younger & beside_elder)[pairs.i] & (pairs.distance <= 1)


@built_in("negative")
def HindiPronounNumber(pairs: Pairs) -> Mask:
    """A singular and a plural pronoun: whoever is *उसने* does not become *उन्होंने*."""
    return _is_third_person(pairs.antecedent) & _is_third_person(pairs.anaphor) & pairs.conflict("number")


@built_in("negative")
def HindiGender(pairs: Pairs) -> Mask:
    """A pronoun whose verb agrees with it in one gender, and a mention of the other."""
    return _is_third_person(pairs.anaphor) & pairs.conflict("concord_gender")


@built_in("negative")
def HindiThing(pairs: Pairs) -> Mask:
    """*वह* is also *it*: no person is what was hot in *गीता ने चाय बनाई। वह गरम थी*."""
    return _may_mean_object(pairs.mentions)[pairs.j] & pairs.antecedent.is_person


@built_in("negative")
def HindiCase(pairs: Pairs) -> Mask:
    """A subject, and a pronoun with another case in its clause, where Hindi would say *अपना* or *खुद*."""
    return _is_third_person(pairs.anaphor) & ~_is_relative(pairs) & _subject_of_clause(pairs)


@built_in("negative")
def HindiNamesakes(pairs: Pairs) -> Mask:
    """Two people with one surname and different given names."""
    m = pairs.mentions
    is_full = m.is_name & m.is_person & ~m.coordination & (m.head > m.start)
    fires = is_full[pairs.i] & is_full[pairs.j] & pairs.same("head_form")

    def name_from(start: int, row: int) -> Name:
        return read_name(" ".join(m.document.words[start : m.head[row] + 1]), m.language, PERSON)

    def has_other_given_name(own: int, other: int) -> bool:
        """No capital tells a role from a name, so only the last two words of `own` count as its name."""
        is_initial = m.document.words[m.head[own] - 1].endswith(".")  # spelled as in English, so unlike its word
        return not is_initial and compare(name_from(m.head[own] - 1, own), name_from(m.start[other], other)).conflicts

    namesakes = zip(pairs.i[fires].tolist(), pairs.j[fires].tolist(), strict=True)
    fires[fires] = [has_other_given_name(i, j) and has_other_given_name(j, i) for i, j in namesakes]
    return fires


@built_in("positive")
def HindiReflexive(pairs: Pairs) -> Mask:
    """*अपना* or *खुद*, and the subject of its clause."""
    return pairs.anaphor.reflexive & _subject_of_clause(pairs)


@built_in("positive")
def HindiRelative(pairs: Pairs) -> Mask:
    """A relative pronoun, and the noun phrase just before it."""
    gap = pairs.anaphor.start - pairs.antecedent.end
    nearest = pairs.antecedent.end == pairs.mentions.end[pairs.j - 1]
    argument = ~pairs.antecedent.has_relation("compound", "conj")
    return _is_relative(pairs) & (pairs.distance == 0) & (gap <= _RELATIVE_GAP) & nearest & argument


@built_in("positive")
def HindiReported(pairs: Pairs) -> Mask:
    """*मैं* in a clause with *कि*, and whoever said or thought it: Hindi reports speech without shifting person."""
    return (pairs.anaphor.person == 1) & pairs.anaphor.is_singular & _reports_clause(pairs)


@built_in("positive")
def HindiReportedWe(pairs: Pairs) -> Mask:
    """*हम* in such a clause, and whoever said it: people call themselves so, and so do parties and governments."""
    return (pairs.anaphor.person == 1) & pairs.anaphor.is_plural & _reports_clause(pairs)


@built_in("positive")
def HindiTitle(pairs: Pairs) -> Mask:
    """An office, and the name that follows it: *मुख्यमंत्री बाबूलाल मरांडी*."""
    mentions = pairs.mentions
    office = _head_in(mentions, lexicon().respected)[pairs.i]
    return office & pairs.anaphor.is_name & pairs.anaphor.is_person & (pairs.antecedent.end == pairs.anaphor.start)


@built_in("positive")
def HindiGeneralNoun(pairs: Pairs) -> Mask:
    """A phrase such as *यह मामला*, and the latest act or event of its own sentence or the one before."""
    mentions = pairs.mentions
    happening = mentions.semantic_class == SemanticClass.EVENT
    count = np.cumsum(happening)
    latest = happening[pairs.i] & (count[pairs.j - 1] == count[pairs.i])
    lower, demonstratives = mentions.document.lower, mentions.language.words.demonstrative
    pointed = np.array([lower[start] in demonstratives for start in mentions.start], np.bool_)
    general = pointed & _head_in(mentions, lexicon().general_happenings)
    return general[pairs.j] & latest & (pairs.distance <= 1)


@built_in("positive")
def HindiSpeaker(pairs: Pairs) -> Mask:
    """*उन्होंने कहा*, and the person who last acted or spoke outside reported speech."""
    mentions, known = pairs.mentions, lexicon()
    document = mentions.document
    reported = np.array([verb >= 0 and document.relations[verb] == "ccomp" for verb in _verbs(mentions)], np.bool_)
    honorific = mentions.is_pronoun & (mentions.person == 3) & mentions.is_plural
    agent = _is_agent(mentions) & ~reported & (mentions.quote == 0) & (mentions.is_person | honorific)
    saying = known.speech_verbs | known.opinion_nouns
    speaks = np.array([word >= 0 and document.lower[word] in saying for word in mentions.governor], np.bool_)
    count = np.cumsum(agent)
    latest = agent[pairs.i] & (count[pairs.j - 1] == count[pairs.i])
    return (agent & honorific & speaks)[pairs.j] & latest & (pairs.distance <= _SPEAKER_REACH)
