import pytest

import corefer
from corefer.hindi import annotate

NEWS = (
    "मुख्यमंत्री सुनीता वर्मा ने नई योजना शुरू की। इसके बाद किसान खुश हुए। उन्होंने कहा कि इस योजना से गांव बदलेंगे। "
    "यह सच है कि उनकी सरकार ने इस तरह काम किया। राम आया और उसने उन्हें देखा। इसके अलावा वह घर गया।"
)
INQUIRY = "मुख्यमंत्री ने सदन में एक घटना का जिक्र किया। उन्होंने कहा कि यह मामला पुराना है, लेकिन यह जांच का विषय है।"


def antecedents(text):
    return {
        text[found.start : found.end]: found.antecedent and text[slice(*found.antecedent)] for found in annotate(text)
    }


def test_all_seven_letters_from_plain_text():
    found = annotate(INQUIRY)[:2]
    assert [item.tag.letters for item in found] == ["DPDARHN", "PDDARMN"]
    assert [INQUIRY[slice(*item.antecedent)] for item in found] == ["मुख्यमंत्री", "एक घटना"]


@pytest.mark.xfail(strict=True, reason="a known miss: it is taken for a modifier", raises=AssertionError)
def test_a_subject_before_a_noun_is_a_head():
    assert annotate(INQUIRY)[2].tag.letters == "PDDARHC"


def test_a_clause_that_follows_is_the_antecedent():
    text = "यह सच है कि बारिश हुई।"
    (found,) = annotate(text)
    assert (found.tag.letters[2:5], found.tag.marker, text[slice(*found.antecedent)]) == ("DCR", "कि", "बारिश हुई।")


def test_spellings_are_found_but_other_words_are_not():
    text = "उन्होँने इस\u200dका इस्तेमाल वहन इन्हीं ऐसी यहूदी"
    assert [text[item.start : item.end] for item in annotate(text)] == ["उन्होँने", "इस\u200dका", "इन्हीं", "ऐसी"]


def test_annotate_and_resolve_agree():
    nearest = {}
    for cluster in corefer.load("hi").resolve(NEWS).clusters:
        for place, mention in enumerate(cluster):
            if nouns := [earlier for earlier in cluster.mentions[:place] if earlier.kind != "pronoun"]:
                nearest[mention.start] = nouns[-1].span
    found = annotate(NEWS)
    nominal = {item.start: item.antecedent for item in found if item.tag.letters.endswith("N")}
    assert nominal == {item.start: nearest[item.start] for item in found if item.start in nearest}
    assert 3 <= len(nominal) < len(found)


@pytest.mark.parametrize(
    "phrase", ["इसके बाद", "उसके बाद", "इससे पहले", "इसके अलावा", "इस के बावजूद", "इसकी वजह से", "इस कारण"]
)
def test_a_demonstrative_that_points_to_a_clause_gets_no_name(phrase):
    text = f"सरकार ने नई योजना शुरू की। {phrase} किसान खुश हुए।"
    result = corefer.load("hi").resolve(text)
    assert result.clusters == () and result.rewrite(min_confidence=0).text == text
    assert antecedents(text)[phrase.split()[0]] == "सरकार ने नई योजना शुरू की।"


@pytest.mark.parametrize(
    ("sentence", "stands_for_noun"),
    [
        ("यह सुनकर किसान खुश हुए।", False),
        ("यह देख कर किसान खुश हुए।", False),
        ("यह कहते हुए किसान हंसे।", False),
        ("यह संभव नहीं था।", False),
        ("यह गलत है।", False),
        ("इससे किसान खुश हुए।", False),
        ("किसान इससे जुड़े।", True),
        ("यह कहती है।", True),
        ("यह सफल रही।", True),
    ],
)
def test_a_bare_demonstrative_is_no_mention_if_it_stands_for_a_clause(sentence, stands_for_noun):
    mentions = corefer.load("hi").resolve(f"सरकार ने नई योजना शुरू की। {sentence}").linked.mentions
    assert mentions.is_pronoun.any() == stands_for_noun


def test_a_repeated_noun_is_recoverable():
    text = "सरकार ने नई योजना शुरू की। इस योजना से किसानों को लाभ होगा।"
    assert (annotate(text)[0].tag.letters, antecedents(text)["इस"]) == ("PDDARMN", "नई योजना")


@pytest.mark.parametrize(
    ("word", "relative"), [("जो", True), ("जिसने", True), ("जोशी", False), ("जबलपुर", False), ("जिन्ना", False)]
)
def test_a_word_that_only_begins_like_a_relative_is_none(word, relative):
    (found,) = annotate(f"वह आदमी {word} से मिला।" if not relative else f"वह आदमी आया {word} मुझे देखा।")
    assert (found.tag.letters[3] == "C") == relative


@pytest.mark.parametrize("text", [None, 3, b"bytes", ["list"]])
def test_only_a_string_is_annotated(text):
    with pytest.raises(corefer.InputError, match="must be a string"):
        annotate(text)


@pytest.mark.parametrize("text", ["", " ", "।", "वह", "इसके", "कि यह", "यह कि", "उस -", "जो", "और", "राम और"])
def test_scraps_of_text(text):
    assert [text[found.start : found.end] for found in annotate(text)] == [w for w in text.split() if w[0] in "वइयउ"]
