"""The text, one entity at a time, the reasons and the rewrite."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from corefer.viewer.page import framed
from corefer.viewer.page import page as whole_page
from corefer.viewer.view import mark

from .support import TEXT, at, command, entity, mention, press, story, style, written

HOSTILE = "</script><script>document.title = 'run'</script><!-- {{ 1 + 1 }} &amp; <img src=x>\r\n\r\n\x00 \u2028 end"
BOXES = "elements => elements.map(element => [...element.getClientRects()].map(box => [box.x, box.width]))"


def column(page, side):
    return "".join(page.locator(f"#text .cell:nth-child({side})").all_text_contents())


def test_text_stays_text(show):
    marked = mark((0, 9), 0, HOSTILE, HOSTILE) | {"reasons": [HOSTILE], "details": [(HOSTILE, HOSTILE)]}
    page = show({"title": "</title><img src=x>", "text": HOSTILE, "entities": [HOSTILE], "marks": [marked]})
    page.locator(".entity").click()
    assert column(page, 1) == HOSTILE
    assert page.title() == "</title><img src=x>" and page.locator("img").count() == 0


def test_mentions_nest_and_cross(show):
    marks = [mark((0, 7), 0), mark((0, 3), 1), mark((4, 13), 2)]
    page = show({"title": "", "text": "one two three", "entities": list("abc"), "marks": marks})
    assert page.title() == "one two three"
    assert page.locator(".mention .mention").all_text_contents() == ["one", "two"]
    entity(page, "c").click()
    assert "".join(page.locator(".current").all_text_contents()) == "two three"


def test_picking_an_entity_fades_the_rest_and_moves_nothing(show):
    page = show(story())
    her, ann = mention(page, "Her"), mention(page, "Ann")
    coloured, boxes = style(her, "backgroundColor"), page.locator(".mention").evaluate_all(BOXES)
    entity(page, "Tom").click()
    assert page.locator(".mention.picked").all_text_contents() == ["Her brother Tom", "him"]
    paper = style(page.locator("body"), "backgroundColor")
    assert style(her, "backgroundColor") == style(ann, "backgroundColor") == paper != coloured
    assert page.locator(".mention").evaluate_all(BOXES) == boxes
    for words in ("him", "Her brother Tom"):
        entity(page, "Tom").click()
        expect(page.locator(".current")).to_have_text(words)


def test_a_link_is_explained_in_plain_words(show):
    page = show(story())
    card = page.locator("#card")
    mention(page, "she").click()
    for words in ("mention 3 of 4", "Linked to “Her”.", "55% confidence", "Low", "Both are feminine."):
        expect(card).to_contain_text(words)
    assert card.locator(".rivals li").all_text_contents() == ["“Sue”35%", "1 “Her brother Tom”2%"]
    expect(page.locator("[data-tag=antecedent]")).to_have_text("Her")
    expect(card.get_by_text("By the sieve Pronouns.")).to_be_hidden()
    card.get_by_text("Technical reason").click()
    expect(card.get_by_text("By the sieve Pronouns.")).to_be_visible()
    assert page.locator(".mention.unsure").all_text_contents() == ["she"]
    assert [style(mention(page, words), "borderBottomStyle") for words in ("she", "him")] == ["dashed", "solid"]


def test_split_antecedents_and_unlinked_pronouns(show):
    page = show(story())
    mention(page, "They").click()
    expect(page.locator("#card")).to_contain_text("Stands for “Ann” and “Her brother Tom” together.")
    assert page.locator(".pointed").all_text_contents() == ["Ann", "Her brother Tom"]
    assert mention(page, "They").get_attribute("data-label") == "2+1"
    mention(page, "It").click()
    expect(page.locator("#card")).to_contain_text("Left unlinked")


def test_the_rewrite_stands_beside_the_original(show):
    page = show(story())
    assert column(page, 1) == TEXT and column(page, 2) == TEXT.replace("Her", "Ann's").replace("him", "Tom")
    assert page.locator("ins").all_text_contents() == ["Ann's", "Tom"]
    expect(page.locator("#captions")).to_contain_text("2 changes · --min-confidence 0.6")
    page.locator("ins").last.click()
    expect(page.locator(".current")).to_have_text("him")
    press(page, "Rewrite")
    expect(page.locator("ins")).to_have_count(0)
    expect(page.locator(".current")).to_have_text("him")


def test_the_page_says_what_was_left_unread_and_that_every_edit_was_asked_for(show, en):
    german = en("Eva kam gestern her. Die Ärztin hatte wenig Zeit und fuhr bald wieder nach Hause.")
    page = show(german.view(min_confidence=0))
    expect(page.get_by_text(german.notice)).to_be_visible()
    expect(page.locator("#captions")).to_contain_text("--min-confidence 0")


def test_the_command_passes_its_options_to_the_page(show, tmp_path):
    (tmp_path / "ann.txt").write_text("Ann met Bob. She bought a lamp.")
    command("resolve", tmp_path / "ann.txt", "--gloss", "--min-confidence", "0.1", "-o", tmp_path / "out.html")
    page = show(html=(tmp_path / "out.html").read_text(encoding="utf-8"))
    expect(page.locator("#captions")).to_contain_text("--gloss --min-confidence 0.1")
    assert "She [Ann] bought" in column(page, 2)
    mention(page, "She").click()
    expect(page.locator("#card")).to_contain_text("Linked to “Ann”.")
    expect(page.locator(".reasons")).to_contain_text("in the sentence before")


def test_a_hindi_tag_is_spelled_out(show, tmp_path):
    (tmp_path / "hi.txt").write_text("मंत्री ने भाषण दिया। उन्होंने पानी पिया।", encoding="utf-8")
    command("hindi", "annotate", tmp_path / "hi.txt", "-o", tmp_path / "out.html")
    page = show(html=(tmp_path / "out.html").read_text(encoding="utf-8"))
    mention(page, "उन्होंने").click()
    expect(page.locator("#card dl")).to_contain_text("anaphoric", ignore_case=True)
    expect(page.locator("#text")).to_have_attribute("lang", "hi")
    expect(page.locator("#correct-toggle")).to_be_hidden()


def test_a_notebook_shows_the_same_and_stays_on_its_page(show):
    page = show(html='<meta charset="utf-8">' + framed(whole_page([story("first"), story("second")])))
    frame = page.frame_locator("iframe")
    frame.get_by_role("link", name="second").click()
    expect(frame.locator("#document-title")).to_contain_text("second")
    frame.locator(".entity").first.click()
    expect(frame.locator(".current")).to_have_text("Ann")
    press(frame, "Correct")
    with page.expect_download():
        press(frame, "Save")


def test_a_card_says_why_a_pronoun_was_not_rewritten(show):
    view = story()
    view["marks"][4]["unwritten"] = "it stands in a quotation."
    page = show(view)
    mention(page, "she").click()
    expect(page.locator("#card")).to_contain_text("Not rewritten: it stands in a quotation.")


def test_neighbours_get_unlike_colours(show):
    """Entities 1, 9 and 14 meet again at the end."""
    names = [f"N{number}x" for number in range(14)]
    view = written(" ".join([*names, "a0 a8 a13"]), *([name] for name in names))
    view["marks"] += [mark(at(f"a{number}", text=view["text"]), number) for number in (0, 8, 13)]
    hues = show(view).locator(".mention").evaluate_all("all => all.map(one => +one.style.getPropertyValue('--hue'))")
    assert len(hues) == 17 and min(180 - abs(abs(a - b) - 180) for a, b in pairwise(hues)) >= 90


@pytest.mark.parametrize("before", ["", "An English line.\n"])
def test_a_right_to_left_line_starts_on_the_right_whatever_its_first_word(show, before):
    page = show(written(before + "Google הודיעה על מוצר. היא שמחה.", ["Google", "היא"]))
    first, later = (mention(page, words).bounding_box() for words in ("Google", "היא"))
    cell = page.locator(".cell").last.bounding_box()
    assert later["x"] < first["x"] and first["x"] + first["width"] == pytest.approx(cell["x"] + cell["width"], abs=1)


def test_a_page_with_nothing_to_show_says_so(show):
    expect(show().locator("#counts")).to_have_text("No documents.")
    page = show({"title": "", "text": "", "entities": [], "marks": []})
    page.keyboard.press("j")
    expect(page.locator("#entities")).to_contain_text("No two words refer to the same thing.")


def test_a_view_of_the_first_release_opens(show):
    old = {"start": at("Ann")[0], "end": at("Ann")[1], "entity": 0, "note": "Confidence 90%.", "flag": ""}
    page = show({"title": "old", "text": TEXT, "entities": ["Ann"], "marks": [old]})
    mention(page, "Ann").click()
    expect(page.locator("#card")).to_contain_text("Confidence 90%.")
