import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
TEXT = "Daniel phoned his sister. She did not answer him.\n"
TEXT += "<script>document.title = 'run'</script> {{ 1 + 1 }} &amp; <img src=x>"
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    return browser.new_page(offline=True)


def test_text_stays_text_and_mentions_nest(page, en):
    page.set_content(en.resolve(TEXT).to_html())
    assert page.locator(".text").text_content() == TEXT
    assert page.title() == "corefer" and page.locator("img").count() == 0
    inner, outer = page.locator(".mention .mention").first, page.locator(".mention:has(.mention)").first
    assert (inner.text_content(), inner.get_attribute("data-label"), outer.get_attribute("data-label")) == (
        "his",
        "1",
        "2",
    )


def test_a_click_on_an_entity_walks_and_one_on_a_mention_explains(page, en):
    page.set_content(en.resolve(TEXT).to_html())
    for words in ("Daniel", "his", "him", "Daniel"):
        page.locator("nav button").first.click()
        expect(page.locator(".current")).to_have_text(words)
    page.locator(".mention", has_text="She").click()
    expect(page.get_by_role("status")).to_contain_text("Linked to “his sister” (14:24) by the classifier")


def test_keyboard(page, en):
    page.set_content(en.resolve(TEXT).to_html())
    for key in ("Tab", "Enter", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.locator(":focus")).to_have_text("his")
    expect(page.get_by_role("status")).to_contain_text("Daniel, mention 2 of 3")
    page.keyboard.press("Escape")
    assert page.locator(".chosen").count() == 0


def test_a_notebook_shows_the_same(page, en):
    page.set_content(en.resolve(TEXT)._repr_html_())
    frame = page.frame_locator("iframe")
    frame.locator("nav button").first.click()
    expect(frame.locator(".current")).to_have_text("Daniel")


def test_a_key_beside_a_response(page, run, tmp_path):
    for name, pronoun in (("key", [8, 11]), ("response", [4, 7])):
        (tmp_path / f"{name}.jsonl").write_text(
            json.dumps({"id": "d", "text": "Ann fed her cat", "clusters": [[[0, 3], pronoun]]})
        )
    run("score", "key.jsonl", "response.jsonl", "--html", "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    labels = [mention.get_attribute("data-label") for mention in page.locator(".flagged").all()]
    assert labels == ["1 missing mention", "1 extra mention"]


def test_hindi_tags_show(page, run):
    page.set_content(run("hindi", "annotate", "-", "--to", "html", stdin="मंत्री ने भाषण दिया। उन्होंने पानी पिया।").out)
    page.locator(".flagged").click()
    expect(page.get_by_role("status")).to_contain_text("D,P,D,A,R,H,N,उन्होंने,_,_,_; ergative case")
