"""Search, the lists of entities and documents, the keyboard, and phones."""

import pytest
from playwright.sync_api import expect

from .support import PHONE, WIDE, entity, mention, novel, press, story, written

SHOWN = "[...CSS.highlights.get('shown')].map(String)"


def names(page):
    return page.locator(".entity .name").all_text_contents()


def test_entities_come_by_frequency_or_by_appearance(show):
    page = show(novel())
    assert names(page)[:3] == ["Guest2", "Guest5", "Guest8"] and len(names(page)) == 50
    page.locator("#entity-order").select_option("appearance")
    press(page, "Show all 120")
    assert names(page) == [f"Guest{number}" for number in range(120)]


def test_search_finds_words_and_entities_far_down(show):
    page = show(novel())
    page.keyboard.press("/")
    page.keyboard.insert_text("guest117  WALKED")
    page.keyboard.press("Enter")
    expect(page.locator("#hit-count")).to_have_text("1 of 2")
    assert page.evaluate(SHOWN) == ["Guest117 walked"]
    expect(mention(page, "Guest117")).to_be_in_viewport()
    page.locator("#search").fill("guest60")
    assert names(page) == ["Guest60"]
    entity(page, "Guest60").click()
    expect(page.locator(".current")).to_be_in_viewport()
    page.locator("#search").fill("(.*")
    expect(page.locator("#hit-count")).to_have_text("0 matches")


def test_documents_have_an_index_and_anchors(show):
    page = show(story("a tale"), novel(3), story("a tale"), anchor="#novel")
    assert page.title() == "novel · a tale and others"
    assert page.locator("#index a").all_text_contents() == ["a tale", "novel", "a tale-3"]
    page.get_by_role("link", name="a tale-3").click()
    expect(page.locator("#document-place")).to_have_text("3 of 3")
    assert page.url.endswith("#a%20tale-3")
    page.go_back()
    expect(page.locator("#document-place")).to_have_text("2 of 3")
    page.locator("#search").fill("barked")
    assert page.locator("#index a").all_text_contents() == ["a tale", "a tale-3"]
    page.keyboard.press("Enter")
    expect(page.locator("#document-place")).to_have_text("3 of 3")


def test_search_counts_all_documents_and_their_names(show):
    page = show(novel(3), story("minutes"), story("a tale"))
    page.locator("#search").fill("ann")
    expect(page.locator("#hit-count")).to_have_text("4 matches in 2 documents")
    for _ in range(3):
        page.keyboard.press("Enter")
    expect(page.locator("#hit-count")).to_have_text("3 of 4")
    expect(page.locator("#document-name")).to_have_text("a tale")
    page.locator("#search").fill("minute")
    expect(page.locator("#hit-count")).to_have_text("1 match in 1 document")
    page.keyboard.press("Enter")
    assert page.evaluate(SHOWN) == ["minutes"]


@pytest.mark.parametrize("size", [WIDE, PHONE])
@pytest.mark.parametrize("scroll", [0, 1500])
def test_typing_a_search_moves_no_text(show, page, size, scroll):
    page.set_viewport_size(size)
    show(novel(40), story("second"), story("third"))
    page.evaluate("top => scrollTo(0, top)", scroll)
    place = "new Promise(done => requestAnimationFrame(() => done(text.getBoundingClientRect().top)))"
    before = page.evaluate(place)
    for key in ("/", *"guest1z", "Backspace"):
        page.keyboard.press(key)
        assert page.evaluate(place) == before


@pytest.mark.parametrize(
    ("typed", "spellings", "others"),
    [
        ("जरूर", ["जरूर", "ज\u093cरूर", "\u095bरूर"], "जीरूर"),
        ("\u095bरूर", ["जरूर", "ज\u093cरूर", "\u095bरूर"], "झरूर"),
        ("हिन्दी", ["हिंदी", "हिन्दी"], "हिदी"),
        ("हूं", ["हूँ", "हूं"], "हू"),
        ("लिये", ["लिए", "लिये"], "लिया"),
        ("ये", ["ये"], "एक"),
        ("Zoë's", ["zoe\u0308’s", "ZOË'S"], "Zoe's"),
    ],
)
def test_search_finds_every_spelling(show, typed, spellings, others):
    page = show(written(" ".join([*spellings, others])))
    page.locator("#search").fill(typed)
    assert page.evaluate("[...CSS.highlights.get('found')].map(String)") == spellings


def test_the_keyboard_walks_mentions_and_tab_skips_them(show):
    page = show(story())
    for key in ("Tab", "Enter", "Enter", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.locator(":focus")).to_have_text("Her")
    page.keyboard.press("k")
    expect(page.locator(":focus")).to_have_text("Her brother Tom")
    page.keyboard.press("Tab")
    expect(page.locator("#entity-order")).to_be_focused()
    for key in ("Tab", "Escape"):
        page.keyboard.press(key)
    expect(page.locator(".picked")).to_have_count(0)


def test_alt_left_stays_the_browsers(show):
    page = show(story())
    mention(page, "she").click()
    left = "altKey => !document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowLeft', altKey, bubbles: true, cancelable: true}))"  # noqa: E501
    assert [page.evaluate(left, alt) for alt in (True, False)] == [False, True]
    expect(page.locator(".current")).to_have_text("Her")


def test_on_a_phone_no_bar_hides_the_mention(show, page):
    page.set_viewport_size(PHONE)
    show(novel(12)).keyboard.press("j")
    for key in "k" + "j" * 12:
        page.keyboard.press(key)
        page.wait_for_function("""() => {
            const box = selector => document.querySelector(selector).getBoundingClientRect();
            return box("#toolbar").bottom <= box(".current").top && box(".current").bottom <= box("#card").top;
        }""")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_on_a_phone_the_buttons_stay_in_place_and_the_legend_shows(show, page):
    page.set_viewport_size(PHONE)
    show(story())
    expect(page.locator("#legend")).to_be_in_viewport()
    buttons = page.locator("#toolbar button:visible, #card .group button:not(#back), #corrections button:visible")
    for correcting in (False, True):
        if correcting:
            press(page, "Correct")
        mention(page, "Ann").tap()
        before = [button.bounding_box() for button in buttons.all()]
        for key in "njjjj":
            page.keyboard.press(key)
            assert [button.bounding_box() for button in buttons.all()] == before
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_touch_has_a_way_back(show, page):
    page.set_viewport_size(PHONE)
    show(story())
    page.get_by_role("button", name="Entities", exact=True).tap()
    entity(page, "Tom").tap()
    expect(page.locator("#entities")).to_be_hidden()
    mention(page, "she").tap()
    page.locator("#card").get_by_role("button", name="“Her”").tap()
    expect(page.locator(".current")).to_have_text("Her")
    page.get_by_role("button", name="Back").tap()
    expect(page.locator(".current")).to_have_text("she")
    page.get_by_role("button", name="Close").tap()
    expect(page.locator(".picked")).to_have_count(0)
    expect(page.locator("#card")).to_be_hidden()
