"""Each word is form/tag. The name stands in [brackets], and the pronoun has the tag PRON."""

import pytest

from corefer.core.document import Document
from corefer.languages.hi.verbs import Agreement, agreement
from corefer.languages.inflection import Name, Slot, inflection_of
from corefer.languages.language import load_language

TAGS = {"N": "NOUN", "P": "PROPN", "A": "ADJ", "V": "VERB", "D": "DET", "": "ADP", "R": "PRON", ".": "PUNCT"}


def prepared(written, person=True):
    parts = [part.partition("/") for part in written.replace("।", "।/.").split()]
    words, tags = [word.strip("[]") for word, _, _ in parts], [TAGS[tag.strip("]")] for _, _, tag in parts]
    first, last = (next(k for k, part in enumerate(parts) if mark in "".join(part)) for mark in "[]")
    relations = ["nsubj" if word == last else "dep" for word in range(len(words))]
    inflection = inflection_of(Document(words, tags=tags, relations=relations).with_text(), load_language("hi"))
    name = Name(" ".join(words[first : last + 1]), range(first, last + 1), last, tags[last] == "PROPN", person=person)
    pronoun = len(tags) - 1 - tags[::-1].index("PRON")
    return inflection, Slot(range(pronoun, pronoun + 1), pronoun), name._replace(text=inflection.cite(name))


def replacement(written, **options):
    inflection, slot, name = prepared(written, **options)
    changes = inflection.replace_pronoun(slot, name)
    return changes and changes[0].text


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("[लड़का/N] आया/V । उसने/R", "लड़के ने"),
        ("[लड़का/N] आया/V । उस/R ने", "लड़के"),
        ("[लड़का/P] आया/V । उसने/R", "लड़के ने"),  # whatever the tagger says
        ("[कुत्ते/P] आए/V । उन्हें/R", "कुत्तों को"),
        ("[तारा/P] आई/V । उसने/R", "तारा ने"),
        ("[रमेश/P तोता/P] आया/V । उसने/R", "रमेश तोता ने"),
        ("[लड़के/N] ने देखा/V । वह/R गया/V", "लड़का"),
        ("[कौआ/N] आया/V । उसे/R", "कौए को"),
        ("[भेड़िया/N] आया/V । उसकी/R", "भेड़िए की"),
        ("[राजा/N] आया/V । उसने/R", "राजा ने"),
        ("[चिड़िया/N] आई/V । उसका/R", "चिड़िया का"),
        ("[लड़की/N] आई/V । उसके/R", "लड़की के"),
        ("[बच्चे/N] आए/V । उन्हें/R", "बच्चों को"),
        ("[बच्चों/N] ने देखा/V । वे/R गए/V", "बच्चे"),
        ("[लड़कियाँ/N] आईं/V । उनसे/R", "लड़कियों से"),
        ("[लड़कियों/N] ने देखा/V । वे/R गईं/V", "लड़कियाँ"),
        ("[किताबें/N] आईं/V । उनमें/R", "किताबों में"),
        ("[किताबों/N] को देखा/V । वे/R गईं/V", "किताबें"),
        ("[महिलाएं/N] आईं/V । उन्होंने/R", "महिलाओं ने"),
        ("[किसान/N] आए/V । उन्होंने/R", "किसानों ने"),
        ("[आदमी/N] आए/V । उन्हें/R", "आदमियों को"),
        ("[किसानों/N] ने देखा/V । वे/R गए/V", "किसान"),
        ("[लोग/N] आए/V । उनकी/R", "लोगों की"),
        ("[रेणु/P देवी/P] आईं/V । उन्होंने/R", "रेणु देवी ने"),
        ("[राकेश/P वर्मा/P] आया/V । उसने/R", "राकेश वर्मा ने"),
        ("[राम/P] आया/V । उसी/R ने", "राम ही"),
        ("[राम/P] आया/V । मुझे/R", "राम को"),
        ("[राम/P] आया/V । मेरी/R", "राम की"),
    ],
)
def test_the_name_takes_the_pronouns_case(written, expected):
    assert replacement(written) == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("[मंत्री/N] आए/V । उन्होंने/R", "मंत्री ने"),
        ("[किसान/N] ने देखा/V । उन्होंने/R", "किसान ने"),
        ("[एक/D किसान/N] आए/V । उन्होंने/R", "किसान ने"),
        ("[बेटे/N] ने देखा/V । वे/R गए/V", "बेटे"),
        ("[बेटे/N] ने देखा/V । वह/R गए/V", "बेटे"),
        ("[राम/P के पिता/N] ने देखा/V । वे/R गए/V", "राम के पिता"),
        ("[मास्टर/N जी/N] आए/V । उन्हें/R", "मास्टर जी को"),
    ],
)
def test_an_honorific_plural_leaves_one_person_one(written, expected):
    assert replacement(written) == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("[एक/D छोटा/A लड़का/N] आया/V । उसने/R", "छोटे लड़के ने"),
        ("[इस/D छोटे/A लड़के/N] ने देखा/V । वह/R गया/V", "छोटा लड़का"),
        ("[राम/P का बड़ा/A भाई/N] आया/V । उसे/R", "राम के बड़े भाई को"),
        ("[छोटे/A गांव/N के लड़के/N] ने देखा/V । वह/R गया/V", "छोटे गांव का लड़का"),
        ("[राम/P की छोटी/A बहन/N] आई/V । उसने/R", "राम की छोटी बहन ने"),
        ("[मेरा/D नया/A दोस्त/N] आया/V । उसने/R", "मेरे नए दोस्त ने"),
        ("[बढ़िया/A घोड़ा/N] आया/V । उसे/R", "बढ़िया घोड़े को"),
    ],
)
def test_what_agrees_with_the_noun_follows_it(written, expected):
    assert replacement(written) == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("[खटोला/N] गिरा/V । उसे/R", "खटोले को"),
        ("[पाठशाला/N] खुली/V । उसमें/R", "पाठशाला में"),
        ("[खटोला/N] है/V । उसे/R", None),
        ("[खटोलों/N] को देखा/V । वे/R गिरे/V", None),
        ("खटोला/N [खटोलों/N] को देखा/V । वे/R गिरे/V", "खटोले"),
    ],
)
def test_a_noun_that_the_lexicon_lacks_is_declined_only_on_evidence(written, expected):
    assert replacement(written, person=False) == expected


@pytest.mark.parametrize(
    "written",
    [
        "[राम/P] आया/V । मैं/R हूं/V",
        "[बच्चे/N] आए/V । वे/R दोनों/D गए/V",
        "[बच्चे/N] आए/V । उसने/R",
        "[टीम/N] आई/V । वे/R जीते/V",
    ],
)
def test_a_name_that_would_break_agreement_is_not_put_in(written):
    assert replacement(written, person=False) is None


@pytest.mark.parametrize(
    ("after", "alone"),
    [
        ("उसके/R बाद", True), ("इससे/R पहले", True), ("यह/R सच/A है/V कि", True), ("अपना/R घर/N", True),
        ("जिसने/R देखा/V", True), ("उसके/R घर/N", False), ("उसके/R लिए", False), ("उनके/R बाद", False),
        ("यह/R गया/V", False),
    ],
)  # fmt: skip
def test_pronouns_that_get_no_name(after, alone):
    inflection, slot, _ = prepared(f"[राम/P] आया/V । {after}")
    assert inflection.leaves_alone(slot) == alone


@pytest.mark.parametrize(
    ("group", "gender", "number"),
    [
        ("गई", "feminine", "singular"), ("आईं", "feminine", "plural"), ("खेल रहे थे", "masculine", "plural"),
        ("लौटी", "feminine", "singular"), ("जाएगा", "masculine", "singular"), ("देंगी", "feminine", "plural"),
        ("होगा", "masculine", "singular"), ("गाती हैं", "feminine", "plural"), ("है", "", "singular"),
    ],
)  # fmt: skip
def test_what_a_verb_says_of_its_subject(group, gender, number):
    assert agreement(group.split()) == Agreement(gender, number)
