import pytest
from conftest import texts
from hypothesis import example, given
from hypothesis import strategies as st

import corefer

# Where a mention is missed, `explain` raises an InputError.
MISS = pytest.mark.xfail(strict=True, reason="a known miss", raises=(AssertionError, corefer.InputError))


@pytest.fixture(scope="module")
def hi():
    return corefer.load("hi")


def mentions(hi, text):
    return hi.resolve(text).linked.mentions


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("सीता बाज़ार गई।", ["सीता", "बाज़ार"]),
        pytest.param("मोहन सुबह उठा।", ["मोहन", "सुबह"], marks=MISS),
        ("बच्चे मैदान में खेल रहे थे।", ["बच्चे", "मैदान"]),
        ("किसान खेत में गया।", ["किसान", "खेत"]),
        ("राम सीता को देखता है।", ["राम", "सीता"]),
        ("पुलिस गांव में पहुंची।", ["पुलिस", "गांव"]),
        ("मुख्यमंत्री राकेश वर्मा ने कहा।", ["मुख्यमंत्री राकेश वर्मा"]),
        pytest.param("रेणु देवी आईं।", ["रेणु देवी"], marks=MISS),
        pytest.param("किसान नेता ने कहा।", ["किसान नेता"], marks=MISS),
        pytest.param("वह किसान मेले में गया।", ["वह", "किसान मेले"], marks=MISS),
        pytest.param("मंत्री ने किसान मेले में कहा।", ["मंत्री", "किसान मेले"], marks=MISS),
        ("राम और सीता आए।", ["राम और सीता", "राम", "सीता"]),
        ("राम और सीता बाज़ार गए।", ["राम और सीता", "राम", "सीता", "बाज़ार"]),
    ],
)
def test_where_one_noun_phrase_ends(hi, text, phrases):
    assert mentions(hi, text).text.tolist() == phrases


def test_roles_and_attributes(hi):
    found = mentions(hi, "प्रिया ने अमित को फ़ोन किया। वह उसके घर गई।")
    assert found.relation.tolist() == ["nsubj", "iobj", "obj", "nsubj", "nmod:poss", "obl"]
    assert found.is_person.tolist()[:3] == [True, True, False]


def test_words_keep_their_spelling(hi):
    assert list(hi.resolve("लड़का बाज़ार गया।").to_document().words) == ["लड़का", "बाज़ार", "गया", "।"]


@pytest.mark.parametrize(
    ("text", "first", "second", "sieve"),
    [
        ("सीता गाती है। मोहन सोता है। वह हंसती है।", "मोहन", "वह", "HindiGender"),
        ("राम ने उसे देखा।", "राम", "उसे", "HindiCase"),
        ("राम उसकी बहन से मिला।", "राम", "उसकी", "HindiCase"),
        ("राम ने किताबें खरीदीं। उसने पढ़ा।", "किताबें", "उसने", "HindiNumber"),
        ("मंत्री पुल पर गए। उन्होंने भाषण दिया।", "पुल", "उन्होंने", "HindiHonorific"),
        pytest.param("सुनीता वर्मा आईं। राकेश वर्मा आए।", "सुनीता वर्मा", "राकेश वर्मा", "HindiNamesakes", marks=MISS),
        ("मैंने अपनी किताब पढ़ी।", "मैंने", "अपनी", "HindiReflexive"),
        ("राम ने कहा कि मैं आऊंगा।", "राम", "मैं", "HindiReported"),
        ("मंत्री ने कहा कि हम आएंगे।", "मंत्री", "हम", "HindiReportedWe"),
        ("मंत्री ने पुल देखा और हम आए।", "मंत्री", "हम", None),
        ("राम आया। उसने खाया। उन्होंने देखा।", "उसने", "उन्होंने", "HindiPronounNumber"),
        ("गांव में एक घटना हुई। यह मामला पुराना है।", "एक घटना", "यह मामला", "HindiGeneralNoun"),
        ("मंत्री ने किसानों को बुलाया। उन्होंने कहा कि बारिश होगी।", "मंत्री", "उन्होंने", "HindiSpeaker"),
        ("मंत्री ने किसानों को बुलाया। उन्होंने कहा कि बारिश होगी।", "किसानों", "उन्होंने", None),
        ("राम आया और सीता ने उसे देखा।", "राम", "उसे", None),
        ("मंत्री ने पुल देखा। उन्होंने भाषण दिया।", "मंत्री", "उन्होंने", None),
        ("राकेश वर्मा आए। श्री वर्मा बोले।", "राकेश वर्मा", "श्री वर्मा", None),
        ("राम आया और सीता ने अपनी किताब पढ़ी।", "राम", "अपनी", None),
    ],
)
def test_which_sieve_decides(hi, text, first, second, sieve):
    assert (hi.resolve(text).explain(first, second).sieve or None) == sieve


@pytest.mark.parametrize(
    ("text", "first", "second", "sieve"),
    [
        ("राम ने एक लड़के को, जो भूखा था, बुलाया।", "एक लड़के", "जो", "HindiRelative"),
        ("मुख्यमंत्री राकेश वर्मा आए।", "मुख्यमंत्री", "राकेश वर्मा", "HindiTitle"),
        ("सुनीता वर्मा आईं। राकेश वर्मा आए।", "सुनीता वर्मा", "राकेश वर्मा", "HindiNamesakes"),
    ],
)
def test_a_sieve_that_is_chosen_decides_mentions_that_are_given(text, first, second, sieve):
    given = [(text.index(words), text.index(words) + len(words)) for words in (first, second)]
    result = corefer.load("hi", sieves=[sieve]).resolve(text, constraints=corefer.Constraints(mentions=given))
    assert result.explain(first, second).sieve == sieve


@pytest.mark.parametrize(
    ("text", "is_person"),
    [
        ("गीता ने चाय बनाई। वह बहुत गरम थी।", False),
        ("मोहन ने आम खाया। वह मीठा था।", False),
        ("मीना को एक अंगूठी मिली। वह सोने की थी।", False),
        ("अमित ने गिलास उठाया। वह टूट गया।", False),
        ("राम ने एक घर खरीदा। वह बहुत खुश था।", True),
        ("रवि ने पत्र लिखा। वह सो गया।", True),
        ("राधा ने गाना गाया। वह बहुत सुंदर थी।", True),
    ],
)
def test_what_may_be_said_of_a_thing_is_not_said_of_the_person(hi, text, is_person):
    person = text.split()[0]
    assert hi.resolve(text).resolved.split("। ")[1].startswith(person) == is_person


def test_a_bare_quantifier_is_no_name(hi):
    assert "दोनों ही" not in hi.resolve("दो छात्र आए। उन दोनों ने पानी पिया। उन्हीं ने बताया।").resolved


def test_an_office_is_no_part_of_the_name(hi):
    assert hi.resolve("मुख्यमंत्री राकेश वर्मा आए। उन्होंने भाषण दिया।").resolved.endswith("। राकेश वर्मा ने भाषण दिया।")


def test_agreement_decides_links(hi):
    result = hi.resolve("राम ने किताबें खरीदीं। उसने सीता को बुलाया।")
    assert (texts(result), result.resolved) == ([["राम", "उसने"]], "राम ने किताबें खरीदीं। राम ने सीता को बुलाया।")
    assert texts(hi.resolve("मंत्री ने पुल देखा। उन्होंने भाषण दिया।")) == [["मंत्री", "उन्होंने"]]


WORDS = "राम और सीता ने को का के की - , । वह उस इस यह जो अपना कि है गया किया लड़के बच्चों मंत्री जी एक बाद ों े \u200d 12".split()


@given(st.lists(st.sampled_from(WORDS), max_size=14))
def test_any_words_can_be_resolved_and_rewritten(hi, words):
    text = " ".join(words)
    result = hi.resolve(text)
    assert all(text[mention.start : mention.end] == mention.text for cluster in result.clusters for mention in cluster)
    assert bool(result.rewrite(min_confidence=0, noun_phrases=True).text) == bool(text)


def has_cycle(heads):
    for word in range(len(heads)):
        for _ in heads:
            word = heads[word] if word >= 0 else word
        if word >= 0:
            return True
    return False


@given(st.lists(st.sampled_from([*WORDS, "मांग", "दावा", "कहना", "अनुसार"]), max_size=14))
@example("राम ने मांग की ।".split())
def test_the_tree_has_no_cycle(hi, words):
    assert not has_cycle(hi.resolve(" ".join(words)).linked.mentions.document.heads)


def test_a_verb_that_looks_like_the_genitive(hi):
    assert mentions(hi, "राम ने मदद की।").document.tags[3] == "VERB"


@pytest.mark.parametrize(
    ("text", "antecedent", "fires"),
    [
        ("मोहन ने दादी को बुलाया। उन्होंने खाना बनाया।", "मोहन", True),
        ("एक लड़की नाना के घर गई। वे सो रहे थे।", "एक लड़की", True),
        ("मोहन ने दादी को बुलाया। उन्होंने खाना बनाया।", "दादी", False),
        ("मोहन ने दादी को बुलाया। उसने खाना बनाया।", "मोहन", False),
        ("मोहन वर्मा ने दादी को बुलाया। उन्होंने खाना बनाया।", "मोहन वर्मा", False),
        ("मोहन ने मंत्री को बुलाया। उन्होंने खाना बनाया।", "मोहन", False),
        ("मोहन ने दादी को बुलाया। उन्होंने खाना बनाया। मोहन वर्मा मंत्री हैं।", "मोहन", False),
    ],
)
def test_an_honorific_goes_to_the_elder(text, antecedent, fires):
    result = corefer.load("hi", sieves=["HindiElder"]).resolve(text)
    assert bool(result.explain(antecedent, text.split("। ")[1].split()[0]).sieve) == fires


@pytest.mark.parametrize("names", [["मोहन लाल वर्मा", "मोहन वर्मा"], ["कोच मोहन वर्मा", "विख्यात मोहन वर्मा"]])
def test_a_middle_name_or_another_role_makes_no_namesake(names):
    text = f"{names[0]} आए। {names[1]} बोले।"
    given = corefer.Constraints(mentions=[(text.index(name), text.index(name) + len(name)) for name in names])
    assert corefer.load("hi").resolve(text, constraints=given).explain(*names).sieve != "HindiNamesakes"
