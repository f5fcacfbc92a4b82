"""The main uses of the page, in a second browser."""

import json

import pytest

from corefer.viewer.page import page

from . import firefox
from .support import TEXT, at, command, novel, story, write_records, written

pytestmark = pytest.mark.skipif(not firefox.COMMAND, reason="needs Firefox on PATH")


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with firefox.started(tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


@pytest.fixture
def show(tab, tmp_path):
    def open_file(view):
        (tmp_path / "page.html").write_text(page([view]), encoding="utf-8")
        tab.open(tmp_path / "page.html")

    return open_file


def test_the_rewrite_picking_and_reasons(tab, show):
    show(story())
    assert "".join(tab.texts(".cell:first-child")) == TEXT and tab.texts("ins") == ["Ann's", "Tom"]
    boxes = tab.each(".mention", "element.getBoundingClientRect()")
    tab.click(".entity .name", "Tom")
    assert tab.texts(".mention.picked") == ["Her brother Tom", "him"]
    background = "getComputedStyle(element).backgroundColor"
    assert set(tab.each(".mention:not(.picked)", background)) == set(tab.each("body", background))
    assert tab.each(".mention", "element.getBoundingClientRect()") == boxes
    tab.click(".mention", "she")
    (card,) = tab.texts("#card")
    assert all(words in card for words in ("Linked to “Her”.", "55% confidence", "Both are feminine.", "“Sue”35%"))
    assert tab.texts("[data-tag=antecedent]") == ["Her"]


def test_the_keyboard_and_the_search(tab, show):
    show(novel())
    tab.press("j", "ArrowRight", "j")
    assert tab.texts(".current") == ["Guest1"]
    tab.press("Escape", "/", *"guest117", "Enter")
    assert tab.texts("#hit-count") == ["1 of 2"] and tab.texts(".entity .name") == ["Guest117"]
    top = "[...CSS.highlights.get('shown')][0].getBoundingClientRect().top"
    firefox.eventually(lambda: 0 < tab.evaluate(top) < 800)


def test_the_score_page(tab, tmp_path):
    for name, antecedent in (("key", "Ann"), ("response", "Sue")):
        write_records(tmp_path / f"{name}.jsonl", {"id": "d", "text": TEXT, "clusters": [[at(antecedent), at("she")]]})
    command("score", tmp_path / "key.jsonl", tmp_path / "response.jsonl", "--html", tmp_path / "page.html")
    tab.open(tmp_path / "page.html")
    tab.press("n", "n", "n")
    assert tab.texts("[data-tag='right antecedent']") == ["Ann"]
    assert tab.texts("[data-tag='wrong antecedent']") == ["Sue"]


def test_correcting_saving_and_opening_again(tab, show, tmp_path):
    show(story())
    tab.click("button", "Correct")
    tab.press("n", "m")
    tab.click(".mention", "him")
    tab.click(".mention", "Her")
    tab.click("button", "Remove")
    tab.press("u")
    tab.click("button", "Save")
    (saved,) = firefox.eventually(lambda: [path for path in tab.downloads.glob("*.jsonl") if path.stat().st_size])
    record = json.loads(saved.read_text(encoding="utf-8"))
    chains = [[TEXT[start:end] for start, end in cluster] for cluster in record["clusters"]]
    assert chains == [["Ann", "Her", "Ann"], ["Her brother Tom", "she", "him"]]
    command("convert", saved, "-o", tmp_path / "again.html")
    tab.open(tmp_path / "again.html")
    assert tab.texts(".mention.checked") == tab.texts(".current") == ["she"] and tab.texts("#tour-count") == ["1 of 3"]


def test_a_plural_is_corrected_by_keyboard_with_words_that_are_not_marked(tab, show):
    show(story())
    tab.click("button", "Correct")
    tab.click(".mention", "They")
    tab.press("s", "k", "Enter", "/", *"sue", "Enter", "Enter", "Enter")
    assert "Stands for “Sue” and “Her brother Tom” together." in tab.texts("#card")[0]
    tab.press("u")


def test_right_to_left_text_and_hindi_spellings(tab, show):
    show(written("Google הודיעה על מוצר. היא שמחה.\n\nज\u093cरूर", ["Google", "היא"]))
    first, later = tab.each(".mention", "element.getBoundingClientRect().x")
    assert later < first
    tab.press("/", *"जरूर")
    assert tab.texts("#hit-count") == ["1 match"]
