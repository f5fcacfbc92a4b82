"""The score page, and `explain` on a key."""

import json

import pytest
from playwright.sync_api import expect

from .support import PHONE, at, command, press, style, write_records

TEXT = "Ann met Sue and the old dog. She fed it in Paris."
ANN, SUE, SHE, DOG, OLD_DOG, IT, PARIS = (
    at(words, text=TEXT) for words in ("Ann", "Sue", "She", "the old dog", "old dog", "it", "Paris")
)
KEY = [[ANN, SHE], [DOG, IT], [PARIS]]
RESPONSES = {"right": KEY, "poor": [[OLD_DOG, IT], [SUE, SHE]], "fair": [[ANN, SHE]]}


@pytest.fixture
def scored(show, tmp_path):
    def open_page(*flags):
        key = write_records(tmp_path / "key.jsonl", *({"id": n, "text": TEXT, "clusters": KEY} for n in RESPONSES))
        responses = ({"id": name, "text": TEXT, "clusters": clusters} for name, clusters in RESPONSES.items())
        response = write_records(tmp_path / "response.jsonl", *responses)
        summary = json.loads(command("score", key, response, "--json", "--html", tmp_path / "out.html", *flags))
        return show(html=(tmp_path / "out.html").read_text(encoding="utf-8")), summary

    return open_page


def labels(page, side):
    found = page.locator(f"[data-caption={side}] .mention").all()
    return {mention.text_content(): mention.get_attribute("data-label") for mention in found}


def test_scores_documents_and_errors(scored):
    page, summary = scored()
    assert page.title() == "poor · response.jsonl against key.jsonl"
    expect(page.locator(".headline")).to_have_text(f"{summary['conll_f1']:.2f}")
    assert page.locator("#index a").all_text_contents() == ["poor", "fair", "right"]
    assert labels(page, "Key") == {
        "Ann": "1 missing mention", "the old dog": "2 wrong edges", "She": "1 wrong link", "it": "2",
    }  # fmt: skip
    assert labels(page, "Response") == {
        "Sue": "1 extra mention", "old dog": "2 wrong edges", "She": "1 wrong link", "it": "2",
    }  # fmt: skip
    left, right = page.get_by_text("it", exact=True).all()
    assert style(left, "backgroundColor") == style(right, "backgroundColor")
    for words in ("Ann", "Sue", "old dog", "She"):
        press(page, "Next error ›")
        expect(page.locator(".current")).to_have_text(words)
    expect(page.locator("#card")).to_contain_text("The response links “She” to “Sue”. The key links it to “Ann”.")
    expect(page.locator("[data-caption=Key] [data-tag='right antecedent']")).to_have_text("Ann")
    expect(page.locator("[data-caption=Response] [data-tag='wrong antecedent']")).to_have_text("Sue")
    page.keyboard.press("n")
    expect(page.locator("#document-title")).to_contain_text("fair")


def test_a_card_says_that_the_sides_agree_only_where_they_do(scored):
    page, _ = scored()
    card = page.locator("#card")
    for pronoun in page.get_by_text("it", exact=True).all():
        pronoun.click()
        expect(card).to_contain_text(
            "Only the key puts it with “the old dog”.Only the response puts it with “old dog”."
        )
        expect(card).not_to_contain_text("agree")
    page.get_by_role("link", name="right").click()
    page.get_by_text("it", exact=True).first.click()
    expect(card).to_contain_text("The key and the response agree on it, and on all of its entity.")


def test_the_legend_counts_and_filters(scored):
    page, _ = scored()
    expect(page.locator("#kinds")).to_contain_text("missing mention3")
    for kind in ("missing mention", "extra mention", "wrong edges"):
        page.get_by_label(kind).uncheck()
    assert page.locator(".mention.wrong").all_text_contents() == ["She", "She"]
    press(page, "Next error ›")
    expect(page.locator("#tour-count")).to_have_text("1 of 1")


def test_the_page_follows_match_and_singletons(scored):
    page, _ = scored("--match", "overlap", "--singletons")
    expect(page.locator("#scores")).to_contain_text("--match overlap --singletons")
    assert labels(page, "Response")["old dog"] == "2" and labels(page, "Key")["Paris"] == "3 missing mention"
    page.locator("[data-caption=Response]").get_by_text("old dog").click()
    expect(page.locator("#card")).to_contain_text("The other side has “the old dog”, which counts as a match.")


def test_on_a_phone_the_panels_stack(scored, page):
    page.set_viewport_size(PHONE)
    scored()
    for selector in (".cell", ".panels > *"):
        first, second, *_ = (panel.bounding_box() for panel in page.locator(selector).all())
        assert second["y"] >= first["y"] + first["height"] and min(first["width"], second["width"]) > 340
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_explain_shows_each_error_in_its_sentence_with_its_cause(tmp_path):
    text = "Ann met Bob. She bought a lamp."
    bob, she, bought = (at(words, text=text) for words in ("Bob", "She", "bought"))
    key = write_records(tmp_path / "key.jsonl", {"id": "d", "text": text, "clusters": [[bob, she, bought]]})
    shown = command("explain", key)
    assert "d 13:16  [She] bought a lamp.\n    The response links “She” to “Ann”. The key links it to “Bob”." in shown
    causes = {error["text"]: error["cause"] for error in json.loads(command("explain", key, "--json"))}
    assert causes["She"].startswith("Linked to “Ann” by the") and "The right link was passed over" in causes["She"]
    assert causes["Bob"] == "The model found this mention, and linked no other to it."
    assert causes["bought"] == "The model did not find this mention."


def test_explain_finds_the_causes_in_a_key_of_words(tmp_path):
    sentences = [["Ann", "met", "Bob", "."], ["She", "bought", "a", "lamp", "."]]
    record = {"doc_key": "d", "sentences": sentences, "clusters": [[[2, 2], [4, 4]]]}
    *_, error = json.loads(command("explain", write_records(tmp_path / "key.jsonl", record), "--json"))
    assert (error["kind"], error["span"], error["other_text"]) == ("wrong link", [4, 5], "Ann")
    assert error["cause"].startswith("Linked to “Ann” by the")
