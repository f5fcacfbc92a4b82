"""A written vocabulary and written tags stand in for the encoder's."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefer.analysis.neural.unspaced import whole_words
from corefer.languages.language import language_for
from corefer.text.words import split_words

VOCABULARY = re.compile("国会|他的|公司的|的价格|目的|在北京|在线|医院|さんは|もの|東京|.", re.DOTALL)
TAGS = dict.fromkeys("李娜田中華陈建国", "PROPN") | dict.fromkeys("手机", "NOUN")


def tagged(document):
    count = len(document.words)
    tags = [TAGS.get(word, "VERB") for word in document.words]
    return replace(document, tags=tags, heads=[-1] * count, relations=["root"] * count)


def split(text, code, pieces=VOCABULARY.findall):
    language = language_for(code)
    return whole_words(split_words(text, language), language, pieces, tagged)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("zh", "李娜 说 医院 好"),
        ("zh", "买 手机"),
        ("zh", "他 的 公司 的 人"),
        ("zh", "它 的 价格"),
        ("zh", "目的"),
        ("zh", "陈建国 会见 他"),
        ("zh", "国会 开"),
        ("zh", "在 北京 在线"),
        ("zh", "他们 和 其他 人"),
        ("zh", "李 ， 娜"),
        ("ja", "田中 さん は もの を トヨタ"),
        ("ja", "彼女 と 彼氏"),
        ("und", "医院 Ann 東京"),
    ],
)
def test_whole_words(code, words):
    assert split(words.replace(" ", ""), code).words == words.split()


def test_a_space_parts_two_names():
    assert split("李娜 田中", "zh").words == ["李娜", "田中"]


def test_pieces_that_the_text_does_not_spell_leave_the_characters():
    assert split("医院", "zh", lambda text: ["<unk>", ""]).words == ["医", "院"]


@given(st.sampled_from(["zh", "ja", "th"]), st.text("他们的在北京李娜彼女はさんトーซื้อ a。\n", max_size=30))
def test_no_character_is_lost(code, text):
    document = split(text, code)
    assert [text[start:end] for start, end in document.offsets] == document.words
    assert "".join(document.words) == "".join(split_words(text, language_for(code)).words)
