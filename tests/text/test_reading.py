"""From a text to the words that a model reads. No model is needed."""

import pytest
from conftest import span
from hypothesis import given
from hypothesis import strategies as st

from corefer.errors import InputError
from corefer.languages.language import load_language, neutral_language
from corefer.rewriting.sources import spell
from corefer.text.definitions import definitions
from corefer.text.detection import foreign_parts
from corefer.text.lookalikes import is_acronym
from corefer.text.markup import markup_of_file
from corefer.text.protection import Protection, escaped
from corefer.text.reading import read_text
from corefer.text.words import cut_words

ENGLISH = load_language("en")
GERMAN = "Der Zug kam gestern sehr spät her, und die Leute mussten lange auf dem Bahnsteig warten."


def read(text, **options):
    return read_text(text, ENGLISH, **options).document


def blocks(document):
    ends = [*document.paragraph_starts[1:], len(document.words)]
    return [spell(document, range(start, end)) for start, end in zip(document.paragraph_starts, ends, strict=False)]


def words_at(document, indexes):
    return [document.words[index] for index in sorted(indexes)]


@pytest.mark.parametrize(
    ("markup", "text", "prose"),
    [
        ("markdown", "Título\n===\nA **bold** [link](http://x.org) ![alt](a.png)", ["Título", "A bold link"]),
        ("markdown", "---\ntitle: x\n---\nOne\n\n    code\n\n```\ncode\n```\n> quote\n\nTwo", ["One", "Two"]),
        ("markdown", "---\n# Copyright Ann\n\ntitle: Her car\n---\nOne", ["One"]),
        ("markdown", "| a | b |\n|---|---|\n| Tom | Smith |", ["a", "b", "Tom", "Smith"]),
        ("markdown", "- [x] one\n- two\n  wrapped", ["one", "two wrapped"]),
        ("markdown", "\ufeff# Ann\r\n\r\nAT&amp;T\\* <b>won</b><!-- no -->\r\r\tcode", ["Ann", "AT&T* won"]),
        ("markdown", "<div>\nOne <pre>\nx</pre>\n</div>\n\nTwo", ["One", "Two"]),
        ("markdown", "One\n\n---\nTwo: a\n\nThree\n\n---\nFour", ["One", "Two: a", "Three", "Four"]),
        ("markdown", "Use <object>\n\n> - a\n>\n> b\n\nTwo", ["Use", "Two"]),
        ("markdown", "It costs $5 or $6.", ["It costs $5 or $6."]),
        ("html", "<!doctype html><style>p{}</style><P>One\n\nline<br>more<p>Two", ["One line more", "Two"]),
        ("html", "<tr><td>Tom</td><td>Smith</td></tr><blockquote><p>no</p></blockquote>", ["Tom", "Smith"]),
        ("html", "<b>A</b>nn&#39;s a &lt; b & c<script>if (a<b) x</script>", ["Ann's a < b & c"]),
        ("html", "<p>Ann<sup>1</sup> <code>unclosed<p>Next", ["Ann 1 unclosed", "Next"]),
    ],
)
def test_only_the_prose_is_read(markup, text, prose):
    assert blocks(read(text, markup=markup)) == prose


@pytest.mark.parametrize(
    ("markup", "text"),
    [("markdown", "É run `for it in x` now"), ("html", "É run <code>for <b>it</b> in x</code> now")],
)
def test_code_in_a_sentence_is_one_verbatim_word(markup, text):
    document = read(text, markup=markup)
    assert document.words == ["É", "run", "for it in x", "now"]
    assert document.verbatim == {2}
    assert document.offsets[3] == span(text, "now")


SIGNS = "Ann é 😀 * ` ``` | [ ](u) < <p> </p> <br> <code> </code> <!-- <![ &amp; & \\ $ ﬁ \ud800 \0".split()
SIGNS += "[[ ]] ![[ <? ?> <table> <a> </b> <b>".split()
SPACINGS = [" it ", "\n", "\n\n", "\r", "\t", "    ", "> ", "- ", "# ", "-\n", "\f"]


@given(st.sampled_from([None, "markdown", "html"]), st.lists(st.sampled_from(SIGNS + SPACINGS)))
def test_offsets_are_in_order_and_point_at_their_words(markup, parts):
    text = "".join(parts)
    document = read(text, markup=markup)
    assert document.text == text
    edges = [0, *(edge for offset in document.offsets for edge in offset), len(text)]
    assert edges == sorted(edges)
    for index, (start, end) in enumerate(document.offsets):
        if document.words[index] == "Ann" and index not in document.verbatim | document.code:
            assert text[start:end] == "Ann"


@pytest.mark.parametrize(
    ("markup", "text", "protected"),
    [
        ("markdown", "So **it** is", False),
        ("markdown", "So [it](u) is", True),
        ("markdown", "So [it] is\n\n[it]: u", True),
        ("markdown", "> So it is", True),
        ("html", "<p>So <i>it</i> is", False),
        ("html", '<img alt="it">', True),
        ("html", "<p>So `it` is", False),
        (None, "So `it` is", True),
        (None, "    So it is", False),
    ],
)
def test_protection(markup, text, protected):
    assert Protection(read(text, markup=markup)).touches(*span(text, "it")) == protected


def test_a_callers_spans_may_overlap():
    protection = Protection(read("one two three four", protect=[(0, 13), (4, 7)]))
    assert (protection.touches(8, 9), protection.touches(13, 18)) == (True, False)


@pytest.mark.parametrize("markup", ["markdown", "html"])
@pytest.mark.parametrize("name", ["AT&T", "<script>", "a*b*c", "_x_ snake_case", "[a](b)", "&amp;"])
def test_an_escaped_name_reads_as_itself(markup, name):
    assert blocks(read(escaped(name, markup), markup=markup)) == [name]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"markup": "rst"}, "markup 'rst' is not one of"),
        ({"protect": [(0, 99)]}, "protect: .0, 99. does not lie"),
        ({"protect": (0, 2)}, "protect: 0 is not a pair"),
        ({"protect": 3}, "protect: give a list"),
        ({"language": "de"}, "use the model multi"),
        ({"language": "../en"}, "is not a code"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        read("Ann left.", **options)


def test_markup_by_ending():
    assert list(map(markup_of_file, ["a/README.MD", "x.htm.gz", "md", "x.txt"])) == ["markdown", "html", None, None]


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("its perm-\nits", "its permits"),
        ("Rosa Del- \r\n  gado", "Rosa Delgado"),
        ("the ﬁrm's of\u00adfice was re\u00ad\nbuilt", "the firm's office was rebuilt"),
        ("a well-\nknown UK-\nmade 12-\nyear e-\nmail", "a well-known UK-made 12-year e-mail"),
        ("Smith-\nJones is self-\nish", "Smith-Jones is selfish"),
        ("state-of-\nthe-art", "state-of-the-art"),
        ("a user-\nfacing or user-facing part", "a user-facing or user-facing part"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("she went to\n\n12\n\n\fLeeds and re-\n\f13\nturned", "she went to Leeds and returned"),
        (
            "The company was founded in Leeds on May\n12. It grew.",
            "The company was founded in Leeds on May 12. It grew.",
        ),
    ],
)
def test_laid_out_text_has_the_clean_texts_words(text, clean):
    document = read(text)
    assert (document.words, blocks(document)) == (read(clean).words, [clean])


@pytest.mark.parametrize("text", ["It ended.\n\fNew page", "These are the things that you will need\n- tea\n- milk"])
def test_real_breaks_stay(text):
    assert len(blocks(read(text))) > 1


def test_cutting_keeps_a_mended_word_and_what_is_known_of_the_others():
    text = "AnnLee has perm-\nits at a@b.org"
    document = cut_words(read(text), [3, 13])
    assert document.words == ["Ann", "Lee", "has", "permits", "at", "a@b.org"]
    assert (blocks(document), document.verbatim) == (["AnnLee has permits at a@b.org"], {5})


@pytest.mark.parametrize(
    ("text", "verbatim"),
    [
        ("Run docker -it or --it now", ["it", "it"]),
        ("A do-it-yourself Fix-it in /usr/it and it.next()", ["it", "it", "it", "it"]),
        ("See https://x.org or a@b.org", ["https://x.org", "a@b.org"]),
        ("He left--it rained - it did. I saw it.Then he- he ran.\n-He did", []),
    ],
)
def test_verbatim_words(text, verbatim):
    document = read(text)
    assert words_at(document, document.verbatim) == verbatim


@pytest.mark.parametrize(
    ("text", "acronym"),
    [("Ask IT to", True), ("IT fixed this", True), ("THE IT TEAM", True), ("DO IT NOW", False), ("It is", False)],
)
def test_acronyms(text, acronym):
    document = read(text)
    assert is_acronym(document, ENGLISH, document.lower.index("it")) == acronym


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("user: which shop sells tyres\nuser: how much are they", ["user", "user"]),
        ("User: Irene called.", ["User"]),
        ("Ann: where is the shop\nAnn: is it open", ["Ann", "Ann"]),
        ("Ann: Tom called.\nBen: What did he want?\nAnn: Money.", ["Ann", "Ben", "Ann"]),
        ("From: Ann\nTo: Ben\nI agree.", []),
        ("Iron: a metal.\nOak: a tree.\nIron: a verb.", []),
        ("Warning: it is hot.\nWarning: you may burn.", []),
        ("Quill: a job queue that you will like.", []),
        ("Help for you\nForums: ask us.\nChat: talk.\nBlog: read.\nNews: see.\nChat: again.", []),
    ],
)
def test_labels(text, labels):
    document = read(text)
    assert words_at(document, document.labels) == labels


def test_turns_are_found_under_markup():
    document = read("<p><b>Ann:</b> I left.</p><p><b>Ben:</b> I stayed.</p>", markup="html")
    assert document.speakers == ["Ann"] * 5 + ["Ben"] * 5


@pytest.mark.parametrize(
    ("text", "uses"),
    [
        ('Acme ("Supplier") sells. The Supplier\'s van is red. If Supplier stops', ["The Supplier's", "Supplier"]),
        ("Acme (hereinafter called the “Main Buyer”) buys. Main Buyer pays.", ["Main Buyer"]),
        ('Acme Inc. ("Acme" or the "Company") grew. Acme is the Company.', ["Acme", "the Company"]),
        ('"Site" shall mean the yard. Keep this Site clean.', ["this Site"]),
        ('Acme ("Supplier") has Supplier Materials, a Supplier and the Lead Supplier.', []),
        ("Acme ('Seller') sells. Seller left.", ["Seller"]),
        ('They (each a "Party") agree. The Party pays.', []),
        ('He sang (see "Yesterday"). Yesterday it rained.', []),
        ('A ("Seller") sold. B ("Seller") sold. Seller left.', []),
    ],
)
def test_uses_of_defined_terms(text, uses):
    document = read(text)
    assert [spell(document, range(*use)) for found in definitions(document, ENGLISH) for use in found.uses] == uses


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (GERMAN, "German"),
        ("Marie est partie hier soir. Elle dort chez sa sœur.", "French"),
        ("लड़का आया। उसने खाना खाया।", "Hindi"),
        ("他买了一本书。", "Chinese"),
    ],
)
def test_another_language_is_named(text, name):
    reading = read_text(text, ENGLISH)
    assert not reading.readable
    assert name in reading.notice and "multi" in reading.notice
    assert read_text(text, ENGLISH, language="en").readable


@pytest.mark.parametrize(
    "text",
    [
        "",
        "alcatraz island",
        "I think I'll stop there.",
        "Radek Šimůnek met Kwame Nkrumah. He left.",
        "Ana ordered paella de mariscos y una cerveza. She liked it.",
        'Hans said: "Ich habe heute leider keine Zeit und komme morgen wieder her." He left.',
    ],
)
def test_short_or_mixed_english_is_read(text):
    reading = read_text(text, ENGLISH)
    assert (reading.readable, reading.notice) == (True, None)


@pytest.mark.parametrize(
    "text",
    [
        "Ann sold her car.",
        "Zoë Müller met José.",
        "# Release notes\n\nBug fixes only",
        "No, I was at the door, um.",
    ],
)
def test_plain_english_needs_no_identifier(text, monkeypatch):
    monkeypatch.setattr("corefer.text.detection._identifier", None)
    assert read_text(text, ENGLISH).readable


def test_a_text_of_which_a_tenth_is_english_is_read():
    text = f"{GERMAN} " * 6 + "Ann sold her car on Monday, and she has been walking to the office since then."
    assert foreign_parts(text, ENGLISH).language is None
    assert foreign_parts(f"{GERMAN} " * 30 + text, ENGLISH).language.name == "German"


def test_a_foreign_paragraph_in_english_text_is_protected():
    text = f"Ann sold her car on Monday, and she has been walking to the office since then.\n\n{GERMAN}"
    reading = read_text(text, ENGLISH)
    protection = Protection(reading.document)
    assert reading.readable and "One paragraph" in reading.notice
    assert [protection.touches(*span(text, " her", k)) for k in (0, 1)] == [False, True]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (GERMAN, "de"),
        ("Ana kam. Sie lachte.", "de"),
        ("Ana llegó. Ella canta.", "es"),
        ("Jan kwam laat. Hij was moe.", "nl"),
        ("रेणु देवी आईं। उन्होंने भाषण दिया।", "hi"),
        ("Radek Šimůnek met Kwame Nkrumah. He left.", "en"),
        ("Maria è arrivata tardi. Lei ha perso il treno.", "it"),
        ("Maria ama Luca. Lei lo sposa.", "it"),
        ("Ana chegou. Ela canta.", "pt"),
        ("Иван пришёл. Он устал.", "ru"),
        ("Той е в София и тя го чака.", "bg"),
        ("No, do not do that.", "en"),
        ("12345", "und"),
    ],
)
def test_a_model_of_many_languages_gets_the_texts(text, code):
    assert read_text(text, neutral_language()).language.code == code
