"""Each quotation shows its speaker."""

from playwright.sync_api import expect

from .support import command, mention, press, saved, written

TEXT = '🙂 Ann met Sue. "Hello," she said. "Who is that?" "A <b>friend</b>," said the porter. Sue left.'


def span(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


def said(words, **more):
    return dict(zip(("start", "end"), span(words), strict=True)) | more


def talk():
    quotes = [
        said('"Hello,"', speaker=span("she"), name="Ann", confidence=0.6),
        said('"Who is that?"'),
        said('"A <b>friend</b>,"', speaker=span("the porter"), name="<i>the porter", confidence=0.97),
    ]
    return written(TEXT, ["Ann", "she"], ["Sue"]) | {"quotes": quotes}


def labels(page):
    return [label.get_attribute("data-name") for label in page.locator(".speaker").all()]


def test_labels_are_no_part_of_the_text_and_lead_to_a_mention(show):
    page = show(talk())
    assert labels(page) == ["Ann?", "?", "<i>the porter"]
    assert "".join(page.locator("#text .cell").all_text_contents()) == TEXT
    page.locator(".speaker").first.click()
    expect(page.locator(".current")).to_have_text("she")


def test_a_label_follows_a_correction_into_the_saved_file(show, tmp_path):
    page = show(talk())
    press(page, "Correct")
    mention(page, "she").click()
    page.locator("[data-action=move]").click()
    mention(page, "Sue").click()
    assert labels(page)[0] == "Sue?"
    saved(page, tmp_path / "corrected.jsonl")
    command("convert", tmp_path / "corrected.jsonl", "-o", tmp_path / "again.html")
    assert labels(show(html=(tmp_path / "again.html").read_text(encoding="utf-8"))) == ["Sue?", "?", "<i>the porter"]
