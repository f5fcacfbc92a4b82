import pytest
from conftest import span, texts
from hypothesis import given, settings
from hypothesis import strategies as st

import corefer
from corefer.linking.candidates import candidate_pairs


def mentions(resolver, text):
    return resolver.resolve(text).linked.mentions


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


def test_an_unnamed_he_does_not_become_whomever_he_meets(en):
    text = "He opened the door. Mary smiled at him, and he sat down."
    assert en.resolve(text).resolved == text


def test_turns_as_a_list(en):
    result = en.resolve_turns([("Ann", "I lost my key."), {"role": "Ben", "content": "I have it."}])
    assert result.rewrite(first_and_second_person=True).text == "Ann lost Ann's key.\nBen has Ann's key."


def test_given_words_and_sentences_are_kept(en):
    sentences = [["New York", "grew", ".", "Then"], ["it", "shrank", ""]]
    result = en.resolve_words(sentences)
    document = result.linked.mentions.document
    assert (list(document.words), document.sentence_starts) == (sum(sentences, []), [0, 4])
    assert sorted(m.words for entity in result.entities(singletons=True) for m in entity) == [(0, 1), (4, 5)]


def test_given_words_are_linked(en):
    result = en.resolve_words([["New York", "grew", ".", "Then"], ["it", "shrank", ""]])
    assert [[m.words for m in cluster] for cluster in result.clusters] == [[(0, 1), (4, 5)]]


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
