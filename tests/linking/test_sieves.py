import numpy as np
import pytest
from conftest import texts

import corefer
from corefer.analysis.treebank.rules import tree_analysis
from corefer.core.document import Document
from corefer.languages.language import load_language
from corefer.linking.evidence import Evidence
from corefer.linking.pairs import Pairs
from corefer.linking.settings import Settings
from corefer.linking.sieves import SIEVES, TABLE_1, Distances, forms_of, named_sieves
from corefer.mentions.attributes import SemanticClass
from corefer.mentions.table import find_mentions

SUBJECTS = {
    "He": "PRON",
    "She": "PRON",
    "I": "PRON",
    "You": "PRON",
    "We": "PRON",
    "Dog": "NOUN",
    "Ann": "PROPN",
    "Bob": "PROPN",
    "Dogs": "NOUN",
    "Cats": "NOUN",
}


def fires(name, *sentences, speakers=(), classes=None):
    """Whether a sieve fires on the first and the last mention. A word is form/tag/head/relation."""
    rows, starts, voices = [], [], []
    for number, sentence in enumerate(sentences):
        sentence = f"{sentence}/{SUBJECTS[sentence]}/2/nsubj ran/VERB/0/root" if sentence in SUBJECTS else sentence
        starts.append(len(rows))
        for word, tag, head, relation in (item.split("/") for item in sentence.split()):
            rows.append((word, tag, starts[-1] + int(head) - 1 if head != "0" else -1, relation))
            voices += speakers[number : number + 1]
    words, tags, heads, relations = zip(*rows, strict=True)
    fine = [{"Dogs": "NNS", "Cats": "NNS", "Dog": "NN"}.get(word, "X") for word in words]
    document = Document(words, "", starts, speakers=voices, tags=tags, fine_tags=fine, heads=heads, relations=relations)
    m = find_mentions(tree_analysis(document, load_language("en")), load_language("en"))
    if classes:
        m.semantic_class[[0, -1]] = classes
    return bool(SIEVES[name].fires(Pairs(m, np.array([0]), np.array([len(m) - 1])), Distances(1, 1))[0])


def test_table_1_is_complete():
    assert " ".join(TABLE_1) == (
        "Expletive Span Agreement Syntax SpeakerAliasProFalse Pronouns SpeakerAliasPro SpeakerAliasNE SameNE "
        "ProNonpro DistantPro DistantNP DistantNE"
    )


@pytest.mark.parametrize(
    ("name", "yes", "no"),
    [
        ("Expletive", ["Ann", "It/PRON/2/expl rains/VERB/0/root"], ["Ann", "It/PRON/2/nsubj ran/VERB/0/root"]),
        ("Span", ["his/PRON/2/nmod:poss dog/NOUN/0/root"], ["He", "Dogs"]),
        ("Agreement", ["He", "She"], ["Ann", "He"]),
        ("Agreement", ["Dogs", "He"], ["Ann", "They/PRON/2/nsubj ran/VERB/0/root"]),
        (
            "Syntax",
            ["Ann/PROPN/2/nsubj hit/VERB/0/root her/PRON/2/obj"],
            ["Ann/PROPN/2/nsubj hit/VERB/0/root herself/PRON/2/obj"],
        ),
        (
            "Syntax",
            ["Ann/PROPN/2/nsubj came/VERB/0/root and/CCONJ/4/cc hit/VERB/2/conj her/PRON/4/obj"],
            ["Ann/PROPN/2/nsubj asked/VERB/0/root Bob/PROPN/2/obj help/VERB/2/xcomp her/PRON/4/obj"],
        ),
        ("SpeakerAliasProFalse", ["Ann/PROPN/3/vocative I/PRON/3/nsubj ran/VERB/0/root"], ["Ann", "I"]),
        ("Pronouns", ["I", "She"], ["She", "She"]),
        ("SameNE", ["Ann", "Ann"], ["Dogs", "Dogs"]),
        ("ProNonpro", ["She", "Ann"], ["Ann", "She"]),
        ("ProNonproAsPrinted", ["Ann", "She"], ["She", "Ann"]),
        ("DistantPro", ["Ann", "Bob", "She"], ["Ann", "She"]),
        ("DistantProAsPrinted", ["She", "Bob", "She"], ["She", "She"]),
        ("Agreement", ["Dogs", "He"], ["Dogs", "Dog"]),
        ("AgreementAsPrinted", ["Dogs", "Dog"], ["Dogs", "Cats"]),
        ("AgreementAsPrinted", ["He", "She"], ["Ann", "She"]),
        ("PronounsAsPrinted", ["We", "You"], ["We", "I"]),
        ("PronounsAsPrinted", ["I", "Ann"], ["Ann", "I"]),
        ("SpeakerAliasProAsPrinted", ["We", "We"], ["We", "I"]),
        ("SpeakerAliasProAsPrinted", ["You", "You"], ["She", "She"]),
        ("DistantNP", ["Dogs", "Bob", "Cats"], ["Dogs", "Bob", "Dogs"]),
        ("DistantNE", ["Ann", "Dogs", "Bob"], ["Bob", "Dogs", "Bob"]),
    ],
)
def test_sieve(name, yes, no):
    assert fires(name, *yes) and not fires(name, *no)


def test_speaker_sieves():
    assert fires("SpeakerAliasPro", "I", "I", speakers=["A", "A"]) and not fires(
        "SpeakerAliasPro", "I", "I", speakers=["A", "B"]
    )
    assert fires("SpeakerAliasProFalse", "I", "I", speakers=["A", "B"])
    assert fires("SpeakerAliasProFalse", "I", "You", speakers=["A", "A"])
    assert fires("SpeakerAliasNE", "Ann", "I", speakers=["Bob", "Ann"])
    assert not fires("SpeakerAliasNE", "Ann", "I", speakers=["Ann", "Bob"])


@pytest.mark.parametrize(
    ("tree", "commands"),
    [
        ("She/PRON/2/nsubj said/VERB/0/root Mary/PROPN/4/nsubj left/VERB/2/ccomp", True),
        ("She/PRON/2/nsubj sat/VERB/0/root near/ADP/4/case Mary/PROPN/2/obl", True),
        ("Tell/VERB/0/root her/PRON/1/iobj Mary/PROPN/4/nsubj left/VERB/1/ccomp", True),
        ("Mary/PROPN/2/nsubj said/VERB/0/root she/PRON/4/nsubj left/VERB/2/ccomp", False),
        ("When/SCONJ/3/mark she/PRON/3/nsubj left/VERB/5/advcl Mary/PROPN/5/nsubj cried/VERB/0/root", False),
        ("She/PRON/2/nsubj came/VERB/0/root and/CCONJ/5/cc Mary/PROPN/5/nsubj left/VERB/2/conj", False),
        ("Call/VERB/0/root her/PRON/1/obj if/SCONJ/5/mark Mary/PROPN/5/nsubj wakes/VERB/1/advcl", False),
        ("She/PRON/3/nsubj is/AUX/3/cop Mary/PROPN/0/root", False),
    ],
)
def test_c_command(tree, commands):
    assert fires("SyntaxAsPrinted", tree) == commands
    assert not fires("Syntax", tree)


def test_which_forms_of_agreement_trust_the_semantic_class():
    dawn = {"classes": [SemanticClass.TIME, SemanticClass.UNKNOWN]}
    assert not fires("Agreement", "Dog", "She", **dawn)
    apart = {"classes": [SemanticClass.ANIMAL, SemanticClass.PLACE]}
    assert fires("AgreementAsPrinted", "Dogs", "Cats", **apart) and not fires("Agreement", "Dogs", "Cats", **apart)
    assert forms_of("Agreement") == {"Agreement", "AgreementAsPrinted"}
    assert forms_of("Span") == {"Span"}


def test_printed_speaker_sieves_respect_the_speaker():
    assert fires("SpeakerAliasProAsPrinted", "You", "I", speakers=["A", "B"])
    assert not fires("SpeakerAliasProAsPrinted", "You", "I", "I", speakers=["A", "B", "C"])
    assert not fires("SpeakerAliasProAsPrinted", "We", "We", speakers=["A", "B"])
    assert not fires("PronounsAsPrinted", "You", "I", speakers=["A", "B"])


def test_sieves_outrank_every_classified_pair():
    odds, fired = np.array([1e9, -1e9, -5, 5], np.float32), np.array([-1, -1, 1, 0])
    decisions = Evidence(np.zeros(4), np.zeros(4), odds, fired, named_sieves(["SameNE", "Span"])).decisions(Settings())
    assert decisions.link.tolist() == [True, False, True, False]
    assert decisions.easiest_first(np.arange(4)).tolist() == [3, 2, 0, 1]


def test_each_sieve_can_be_switched(en):
    text = "Ann sold her car."
    assert texts(en.resolve(text)) == [["Ann", "her"]]
    assert texts(corefer.load(sieves=["ProNonproAsPrinted"]).resolve(text)) == []
    with pytest.raises(corefer.InputError, match="no sieve is called 'Nope'"):
        corefer.load(sieves=["Nope"])


@pytest.mark.parametrize(
    ("first", "second", "apart"),
    [
        ("Ann Lee", "Mr. Lee", True),
        ("John Smith", "Mrs Smith", True),
        ("John Smith", "Jane Smith", True),
        ("Ann Lee", "Ms. Lee", False),
        ("Ann Lee", "Dr. Lee", False),
        ("Alex Morgan", "Ms. Morgan", False),
        ("Mary James", "Dr. James", False),
        ("Mary King", "Mrs King", False),
        ("Ann Lee", "Mr. Ruiz", True),
        ("Apollo 11", "Apollo 13", True),
    ],
)
def test_names_that_conflict_are_an_unlink(first, second, apart):
    def sentence(name):
        leading, surname = name.split()
        return f"{leading}/PROPN/3/nsubj {surname}/PROPN/1/flat ran/VERB/0/root"

    assert fires("ConflictingNames", sentence(first), sentence(second)) == apart


@pytest.mark.parametrize(("given", "surname"), [("Karen", "Davis"), ("Mary", "King"), ("Tom", "Lindsay")])
def test_a_bare_surname_tells_no_gender(given, surname):
    full = f"{given}/PROPN/3/nsubj {surname}/PROPN/1/flat ran/VERB/0/root"
    assert not fires("ConflictingNames", full, f"{surname}/PROPN/2/nsubj ran/VERB/0/root")


@pytest.mark.parametrize(
    ("other", "kind", "expected"), [("Bob", "PLACE", True), ("Ann", "PLACE", False), ("Bob", "PERSON", False)]
)
def test_a_persons_name_is_parted_from_a_places(other, kind, expected):
    assert fires("PersonAndPlace", "Ann", other, classes=[SemanticClass.PERSON, SemanticClass[kind]]) is expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Bob/PROPN/4/nsubj was/AUX/4/cop his/PRON/4/nmod:poss son/NOUN/0/root", True),
        ("Bob/PROPN/5/nsubj was/AUX/5/cop his/PRON/5/nmod:poss own/ADJ/5/amod boss/NOUN/0/root", False),
        ("Bob/PROPN/5/nsubj was/AUX/5/cop in/ADP/5/case his/PRON/5/nmod:poss room/NOUN/0/root", False),
        ("Bob/PROPN/2/nsubj met/VERB/0/root his/PRON/4/nmod:poss son/NOUN/2/obj", False),
    ],
)
def test_a_subject_does_not_own_its_predicate(sentence, expected):
    assert fires("OwnPredicate", sentence) is expected


def test_a_distant_acronym_is_still_weighed(en):
    text = "The Department of Justice opened an inquiry. " + "It rained. " * 8 + "The DOJ later closed the inquiry."
    assert en(text).explain("The Department of Justice", "The DOJ").sieve != "DistantNE"
    assert ["The Department of Justice", "The DOJ"] in texts(en(text))
