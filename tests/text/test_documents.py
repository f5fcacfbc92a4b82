"""Real documents, from text to result."""

import pickle
import textwrap

import pytest
from conftest import span, texts

import corefer


def together(result, text, first, second):
    """Whether the mentions that hold the last occurrences of two words are in one cluster."""
    places = text.rindex(first), text.rindex(second)
    return any(all(any(m.start <= at < m.end for m in cluster) for at in places) for cluster in result.clusters)


def tied(text, name, pronoun):
    return corefer.Constraints(must_link=[(span(text, name), span(text, pronoun))])


@pytest.mark.parametrize(
    ("markup", "text", "name", "expected"),
    [
        ("markdown", "**Ann** Lee came. She sang.", "Ann** Lee", "**Ann** Lee came. Ann Lee sang."),
        ("markdown", "[Ann](u) came. *She* sang.", "Ann", "[Ann](u) came. *Ann* sang."),
        ("html", "<p>B&amp;B came.</p><p>She sang.</p>", "B&amp;B", "<p>B&amp;B came.</p><p>B&amp;B sang.</p>"),
        (None, "Rosa Del-\ngado came. She sang.", "Rosa Del-\ngado", "Rosa Del-\ngado came. Rosa Delgado sang."),
    ],
)
def test_a_name_is_written_without_its_markup(en, markup, text, name, expected):
    assert en(text, markup=markup, constraints=tied(text, name, "She")).resolved == expected


def test_a_protected_span_is_linked_and_not_edited(en):
    text = "Ann came. She sang."
    result = en(text, protect=[(10, 19)], constraints=tied(text, "Ann", "She"))
    assert (texts(result), result.resolved) == ([["Ann", "She"]], text)


def test_expressions_and_quoted_blocks_give_no_mentions(en):
    result = en("`x + 1` is a sum. It is small.\n\n> Bob left.\n\nHe is back. Use `x + 1`.", markup="markdown")
    mentioned = {mention.text for cluster in result.entities(singletons=True) for mention in cluster}
    assert not mentioned & {"`x + 1`", "x + 1", "Bob"}


def test_no_mention_crosses_a_cell(en):
    result = en("<td>Tom</td><td>Smith</td><td>Tom Smith sold his car.</td>", markup="html")
    mentioned = [mention.text for cluster in result.entities(singletons=True) for mention in cluster]
    assert "Tom Smith" in mentioned
    assert not any("<" in text for text in mentioned)


def test_text_out_of_a_pdf_has_the_clean_texts_links(en):
    clean = "Rosa Delgado renewed her permits in June. She showed them to J. Smith, and he filed them."
    laid_out = textwrap.fill(clean, 22).replace("Delgado", "Del-\ngado").replace("permits", "perm-\nits")
    links = [
        [[m.words for m in cluster] for cluster in en(text).clusters] for text in (clean, laid_out.replace("fi", "ﬁ"))
    ]
    assert links[0] and links[0] == links[1]


@pytest.mark.parametrize("text", ["The printer broke. Ask IT for help.", "The image is small. Run docker -it now."])
def test_lookalikes_are_not_edited(en, text):
    assert en(text).rewrite(min_confidence=0).text == text


CONTRACT = (
    'This lease is made between Acme Inc., a Delaware corporation with offices in Dover ("Landlord"), '
    'and Jane Doe of Leeds (the "Tenant"). The Tenant pays Landlord.'
)


def test_defined_terms_join_their_parties(en):
    result = en(CONTRACT)
    assert together(result, CONTRACT, "Acme", "Landlord")
    assert together(result, CONTRACT, "Jane", "Tenant")
    assert not together(result, CONTRACT, "Landlord", "Tenant")
    assert "DefinedTerm" in str(result.explain(span(CONTRACT, "Acme Inc."), span(CONTRACT, "Landlord", 1)))
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize(
    "definition", ['"Carrier" means Kestrel Air Ltd.', 'Kestrel GmbH (hereinafter called "Carrier") has signed.']
)
def test_a_party_that_is_named_once_is_found(en, definition):
    text = f"{definition} The Carrier ships the goods."
    assert together(en(text), text, "Kestrel", "Carrier")


def test_a_constraint_outranks_a_definition(en):
    apart = corefer.Constraints(cannot_link=[(span(CONTRACT, "Acme Inc."), span(CONTRACT, "Landlord", 1))])
    assert not together(en(CONTRACT, constraints=apart), CONTRACT, "Acme", "Landlord")


@pytest.mark.parametrize("text", ["User: I had lunch.\nUser: She has a new boss.", "Ann: I am here.\nBob: She left."])
def test_a_label_is_no_antecedent(en, text):
    assert en(text).rewrite(min_confidence=0).text == text


def test_another_language_is_left_unchanged(en):
    text = "Eva Brandt kam gestern her. Die Ärztin hatte wenig Zeit und fuhr bald wieder nach Hause."
    result = en(text)
    assert (result.clusters, result.rewrite(min_confidence=0).text) == ((), text)
    assert "German" in result.notice
    assert en("Ann sold her car.").notice is None
