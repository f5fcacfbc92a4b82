import numpy as np
import pytest
from conftest import span, texts
from hypothesis import given, settings
from hypothesis import strategies as st
from formats.test_formats import ONTONOTES, parsed

import corefer
from corefer.analysis.neural.trees import best_trees
from corefer.analysis.treebank.rules import tree_analysis
from corefer.formats import conll2012
from corefer.languages.language import load_language
from corefer.linking.candidates import candidate_pairs
from corefer.linking.classifiers.neural import chain_probabilities
from corefer.resolver import Request
from corefer.text.turns import labelled_turns
from corefer.text.words import WordSplitter

ENGLISH = load_language("en")
split = WordSplitter(ENGLISH)


def mentions(resolver, text):
    return resolver.link(Request(resolver.recipe, text)).mentions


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


@given(st.integers(0, 10_000), st.lists(st.integers(1, 9), min_size=1, max_size=4))
def test_any_scores_give_one_tree_for_each_sentence(seed, lengths):
    sentence = np.repeat(np.arange(len(lengths)), lengths)
    parents = best_trees(np.random.default_rng(seed).normal(size=(len(sentence),) * 2), sentence)
    assert sentence[parents < 0].tolist() == list(range(len(lengths)))
    for start in range(len(sentence)):
        word, steps = start, 0
        while parents[word] >= 0 and steps <= len(sentence):
            word, steps = parents[word], steps + 1
        assert parents[word] < 0 and sentence[word] == sentence[start]


def test_chain_probabilities_multiply_along_a_chain():
    i, j, rank = np.array([0, 0, 1]), np.array([1, 2, 2]), np.array([0.0, -30.0, 0.0], np.float32)
    assert chain_probabilities(rank, i, j) == pytest.approx([0.5, 0.25, 0.5])


def test_parse_bits_give_mentions():
    analysis = tree_analysis(parsed(conll2012, ONTONOTES)[0], ENGLISH)
    assert sorted(analysis.spans.tolist()) == [[0, 1, 0], [2, 3, 2], [2, 4, 3]]
    assert list(analysis.document.relations[:4]) == ["nsubj", "root", "nmod:poss", "obj"]


def test_mentions_have_coordinations_and_their_parts_but_no_amounts(en):
    found = list(mentions(en, "Tom and Anna sold 40% of their farm. Tom kept $300, and Anna thanked him.").text)
    assert {"Tom and Anna", "Tom", "Anna", "their", "him"} <= set(found)
    assert not {"40 %", "$ 300", "300"} & set(found)


def test_attributes(en):
    first = en.resolve("Mrs. Diaz called the doctors. She trusts them.").clusters
    name, plural = first[0].mentions[0], first[1].mentions[0]
    assert (name.kind, name.gender, name.number, name.person, name.semantic_class) == (
        "name",
        "feminine",
        "singular",
        3,
        "person",
    )
    assert (name.head, plural.kind, plural.number) == ((5, 9), "nominal", "plural")


def test_speakers_come_from_turns_and_from_attributions(en):
    chat = en.resolve("Ann: I lost my key.\nBen: I found my hat.\nAnn: I am glad.")
    assert [[m.speaker for m in c if m.person == 1] for c in chat.clusters] == [["Ann"] * 3, ["Ben"] * 2]
    quoted = en.resolve('"I am ready," said Omar. "I am not," Lena replied.')
    assert texts(quoted) == [["I", "Omar"], ["I", "Lena"]]
    assert quoted.clusters[1].mentions[0].speaker == "Lena"


@pytest.mark.parametrize("text", ["From: Ann\nTo: Ben\nI agree.", "Iron: a metal.\nOak: a tree.\nIron: a verb."])
def test_headers_and_glossaries_are_no_turns(text):
    assert labelled_turns(text, ENGLISH) == []


@pytest.mark.parametrize(("name", "pronoun"), [("Summer", "She"), ("Dawn", "She"), ("Chance", "He"), ("Honor", "She")])
@pytest.mark.parametrize("deed", ["overslept on Friday", "returned in May"])
def test_a_name_may_be_a_common_noun(en, name, pronoun, deed):
    assert en.resolve(f"{name} {deed}. {pronoun} took a taxi.").resolved == f"{name} {deed}. {name} took a taxi."


def test_an_unnamed_he_does_not_become_whomever_he_meets(en):
    text = "He opened the door. Mary smiled at him, and he sat down."
    assert en.resolve(text).resolved == text


def test_the_second_pass_explains_itself_and_obeys_constraints(en):
    text = "Summer overslept on Friday. She took a taxi."
    result = en.resolve(text)
    assert "Summer" in result.clusters[0].mentions[1].reason
    assert result.explain("Summer", "She").together
    apart = corefer.Constraints(cannot_link=[((0, 6), (28, 31))])
    assert en.resolve(text, constraints=apart).resolved == text


def test_turns_as_a_list(en):
    result = en.resolve_turns([("Ann", "I lost my key."), {"role": "Ben", "content": "I found it."}])
    assert result.rewrite(first_and_second_person=True).text == "Ann lost Ann's key.\nBen found Ann's key."


def test_given_words_and_sentences_are_kept(en):
    sentences = [["New York", "grew", ".", "Then"], ["it", "shrank", ""]]
    result = en.resolve_words(sentences)
    document = result._request.linked.mentions.document
    assert (list(document.words), document.sentence_starts) == (sum(sentences, []), [0, 4])
    assert [m.words for m in result.clusters[0]] == [(0, 1), (4, 5)]


def test_pairs_grow_linearly(en):
    sizes = []
    for repeats in (60, 240):
        m = mentions(en, "Marta met Ivo at the mill. She gave him the key. " * repeats)
        sizes.append(sum(len(i) for i, _ in candidate_pairs(m)) / len(m))
    assert sizes[1] < 1.15 * sizes[0]


def test_bom_and_crlf_change_no_mention(en):
    text = "Ines wrote a play.\nShe staged it.\n\nHer friends came."
    assert texts(en.resolve("\ufeff" + text.replace("\n", "\r\n"))) == texts(en.resolve(text)) != []


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "Thanks",
        "x" * 300_000,
        "she saw it and " * 400,
        "😀\u200d" * 900,
        "Ann\0 ran\x1b. She\ud800 fell",
        "他 saw её; वह",
        '"' * 900,
        "a." * 2000,
    ],
    ids=lambda text: ascii(text[:10]),
)
def test_strange_text_keeps_its_offsets(en, text):
    result = en.resolve(text)
    assert result.text == text and all(text[m.start : m.end] == m.text for c in result.clusters for m in c)
    assert result.clusters or result.resolved == text


@settings(max_examples=40)
@given(
    st.lists(
        st.sampled_from("Ann she her they it I you 's 're the cat and said , . \" ( ) ` \n".split(" ")), max_size=25
    )
)
def test_any_word_salad_is_rewritten_by_its_edits(en, words):
    text = " ".join(words)
    rewritten = en.resolve(text).rewrite(noun_phrases=True, first_and_second_person=True)
    for edit in reversed(rewritten.edits):
        text = text[: edit.start] + edit.replacement + text[edit.end :]
    assert text == rewritten.text


def test_text_over_the_limit_is_refused(en):
    with pytest.raises(corefer.InputError, match="limit of 20,000,000"):
        en.resolve("a" * 20_000_001)


def test_pipe_is_lazy_and_silent(en, capfd):
    def source():
        yield "Ann sold her car."
        raise AssertionError("read too far")

    assert next(en.pipe(source())).spans == [[span("Ann sold her", "Ann"), span("Ann sold her", "her")]]
    assert capfd.readouterr() == ("", "")


def test_colour_codes_are_no_words_and_a_bare_cr_is_a_line_break(en):
    document = en.analyser.split("\x1b[1;32mAnn\x1b[0m left\r\rBob came")
    assert (document.words, document.paragraph_starts) == (["Ann", "left", "Bob", "came"], [0, 2])
