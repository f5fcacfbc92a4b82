import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefer.languages.language import language_for
from corefer.text.quotes import quotations
from corefer.text.sentences import likely_sentence_starts
from corefer.text.words import split_words


@pytest.mark.parametrize(
    ("code", "text", "words"),
    [
        ("en", "Dr. Li's co-op isn’t well-known.", "Dr. Li 's co-op is n’t well - known ."),
        ("en", "I cannot pay $1,200.50 in the U.S. today", "I can not pay $ 1,200.50 in the U.S. today"),
        ("en", "Mail a@b.org (or https://b.org/x?y=1).", "Mail a@b.org ( or https://b.org/x?y=1 ) ."),
        ("en", "J.\nSmith and I. Then", "J. Smith and I . Then"),
        ("en", "C# and C++ run on .NET, unlike Disney+.", "C# and C++ run on .NET , unlike Disney+ ."),
        ("en", "A+B is tagged #1.NET", "A + B is tagged # 1 . NET"),
        ("fr", "L’homme qu'il voit aujourd'hui", "L’ homme qu' il voit aujourd'hui"),
        ("fr", "C'est M. Roy lui-même, dit-il", "C' est M. Roy lui-même , dit - il"),
        ("es", "Dámelo. Quiero dárselo e irme diciéndole", "Dá me lo . Quiero dár se lo e ir me diciéndo le"),
        ("es", "Hacerlo es parte de la charla de Iparte", "Hacer lo es parte de la charla de Iparte"),
        ("es", "los primeros gobiernos modernos", "los primeros gobiernos modernos"),
        ("de", "Geht's z.B. Dr. Groß gut?", "Geht 's z.B. Dr. Groß gut ?"),
        ("nl", "'t Zijn z'n auto's", "'t Zijn z'n auto's"),
        ("hi", "लड़के ने क्\u200dषमा माँगी। ३६वें", "लड़के ने क्\u200dषमा माँगी । ३६वें"),
        ("ta", "அவள் வந்தாள்.", "அவள் வந்தாள் ."),
        ("fa", "او می\u200cرود، نه؟", "او می\u200cرود ، نه ؟"),
        ("zh", "他买了iPhone。", "他 买 了 iPhone 。"),
        ("ja", "コーヒーを飲む", "コーヒー を 飲 む"),
    ],
)
def test_words(code, text, words):
    assert split_words(text, language_for(code)).words == words.split()


@given(
    st.sampled_from(["en", "es", "fr", "de", "nl", "und"]), st.text(max_size=60) | st.text("İlL'’ -.aersodá他\u0301\n")
)
def test_words_cover_every_letter_at_exact_offsets(code, text):
    document = split_words(text, language_for(code))
    assert [text[start:end] for start, end in document.offsets] == document.words
    assert all(document.words)
    assert "".join(filter(str.isalpha, "".join(document.words))) == "".join(filter(str.isalpha, text))


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("Er rief „Komm her“ und ging.", ["„ Komm her “"]),
        ("Er rief »Komm her« und ging.", ["» Komm her «"]),
        ("Il dit « Viens » et part.", ["« Viens »"]),
        ('"One\n\n"Two," he said.', ['" One', '" Two , "']),
        ("Home » Docs » Install", []),
        ('A stray " mark' + " word" * 500, []),
    ],
)
def test_quotations(text, quoted):
    document = split_words(text, language_for("und"))
    assert [" ".join(document.words[start:end]) for start, end in quotations(document)] == quoted


def test_other_scripts_have_their_own_stops():
    assert likely_sentence_starts(["他", "。", "वह", "॥", "هو", "؟", "x"]) == [0, 2, 4, 6]


def test_colour_codes_are_no_words_and_a_bare_cr_is_a_line_break():
    document = split_words("\x1b[1;32mAnn\x1b[0m left\r\rBob came", language_for("en"))
    assert (document.words, document.paragraph_starts) == (["Ann", "left", "Bob", "came"], [0, 2])
