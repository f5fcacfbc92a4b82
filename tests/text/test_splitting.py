import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefer.languages.language import load_language
from corefer.text.turns import labelled_turns
from corefer.text.words import WordSplitter

ENGLISH = load_language("en")
split = WordSplitter(ENGLISH)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Dr. Li's co-op isn’t well-known.", "Dr. Li 's co-op is n’t well - known ."),
        ("I cannot pay $1,200.50 in the U.S. today", "I can not pay $ 1,200.50 in the U.S. today"),
        ("Mail a@b.org (or https://b.org/x?y=1).", "Mail a@b.org ( or https://b.org/x?y=1 ) ."),
    ],
)
def test_words(text, words):
    assert split(text).words == words.split()


@given(st.text(max_size=60))
def test_words_cover_every_letter_at_exact_offsets(text):
    document = split(text)
    assert [text[start:end] for start, end in document.offsets] == document.words
    assert [c for c in "".join(document.words) if c.isalpha()] == [c for c in text if c.isalpha()]


@pytest.mark.parametrize("text", ["From: Ann\nTo: Ben\nI agree.", "Iron: a metal.\nOak: a tree.\nIron: a verb."])
def test_headers_and_glossaries_are_no_turns(text):
    assert labelled_turns(text, ENGLISH) == []


def test_colour_codes_are_no_words_and_a_bare_cr_is_a_line_break():
    document = split("\x1b[1;32mAnn\x1b[0m left\r\rBob came")
    assert (document.words, document.paragraph_starts) == (["Ann", "left", "Bob", "came"], [0, 2])
