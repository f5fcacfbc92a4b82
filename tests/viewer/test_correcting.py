"""Corrections, and the loop from resolving through correcting to training."""

import json
import random

import pytest
from playwright.sync_api import expect

import corefer

from .support import (
    PHONE,
    SELECT,
    TEXT,
    WARNS,
    WIDE,
    at,
    command,
    entity,
    mention,
    novel,
    press,
    saved,
    story,
    write_records,
)

AS_RESOLVED = [["Ann", "Her", "she", "Ann"], ["Her brother Tom", "him"]]


@pytest.fixture
def chains(page, tmp_path):
    def save():
        (record,) = saved(page, tmp_path / "corrected.jsonl")
        assert record["text"] == TEXT
        return [[TEXT[start:end] for start, end in cluster] for cluster in record["clusters"]]

    return save


@pytest.fixture
def correcting(show):
    page = show(story())
    press(page, "Correct")
    return page


def test_move_merge_and_undo(correcting, chains):
    page = correcting
    mention(page, "she").click()
    press(page, "Move to…")
    mention(page, "him").click()
    expect(mention(page, "she")).to_have_attribute("data-label", "1")
    expect(page.locator("#card")).not_to_contain_text("Linked to")
    assert chains() == [["Ann", "Her", "Ann"], ["Her brother Tom", "she", "him"]]
    press(page, "Merge with…")
    entity(page, "Ann").click()
    assert chains() == [["Ann", "Her brother Tom", "Her", "she", "him", "Ann"]]
    press(page, "Undo")
    page.keyboard.press("u")
    expect(mention(page, "she")).to_have_attribute("data-label", "2?")
    assert chains() == AS_RESOLVED


def test_a_card_says_that_its_antecedent_has_left(correcting):
    mention(correcting, "Her").click()
    press(correcting, "New entity")
    mention(correcting, "she").click()
    expect(correcting.locator("#card")).to_contain_text(
        "It was linked to “Her”, until your corrections parted the two."
    )


def test_split_detach_and_remove(correcting, chains):
    page = correcting
    for words, action in (("she", "Split from here"), ("him", "New entity"), ("Her", "Remove")):
        mention(page, words).click()
        press(page, action)
    expect(mention(page, "Her")).to_have_count(0)
    assert page.locator(".entity .name").all_text_contents() == ["she", "Tom", "Ann", "him"]
    assert chains() == [["Ann"], ["Her brother Tom"], ["she", "Ann"], ["him"]]
    for _ in range(3):
        page.keyboard.press("Control+z")
    assert chains() == AS_RESOLVED


def test_adding_a_mention(correcting, chains):
    page = correcting
    page.evaluate(SELECT, " The dog ")
    press(page, "Add mention")
    mention(page, "It").click()
    assert chains() == [*AS_RESOLVED, ["It", "The dog"]]


def test_a_runner_up_that_is_no_mention_becomes_one(correcting, chains):
    mention(correcting, "she").click()
    correcting.get_by_role("button", name="Move here").first.click()
    assert chains() == [["Ann", "Her", "Ann"], ["Sue", "she"], ["Her brother Tom", "him"]]


def test_correcting_by_keyboard(correcting, chains):
    page = correcting
    page.locator("#search").fill("sue")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Add mention").press("Enter")
    for key in ("t", "j", "Enter"):
        page.keyboard.press(key)
    assert chains() == [AS_RESOLVED[0], ["Sue", "Her brother Tom", "him"]]


@pytest.mark.parametrize("start", ["Lowest confidence ›", "Move to…"])
def test_enter_completes_a_move_wherever_the_focus_was(correcting, chains, start):
    page = correcting
    if start == "Move to…":
        mention(page, "she").click()
    page.get_by_role("button", name=start).press("Enter")
    for key in ("m", "k", "k", "Enter"):
        page.keyboard.press(key)
    assert chains() == [["Ann", "Her", "Ann"], ["Her brother Tom", "she", "him"]]


@pytest.mark.parametrize("way", ["click", "selection", "search"])
def test_a_mention_moves_to_words_that_are_not_marked(correcting, chains, way):
    page = correcting
    mention(page, "she").click()
    press(page, "Move to…")
    if way == "search":
        for key in ("/", "s", "u", "e", "Enter", "Enter"):
            page.keyboard.press(key)
    else:
        page.evaluate(SELECT, "Sue")
        if way == "click":
            box = page.evaluate("getSelection().getRangeAt(0).getBoundingClientRect().toJSON()")
            page.evaluate(SELECT, "waved")
            page.mouse.click(box["x"] + 2, box["y"] + 8)
        press(page, "Choose “Sue”")
    assert chains() == [["Ann", "Her", "Ann"], ["Sue", "she"], ["Her brother Tom", "him"]]
    press(page, "Undo")
    assert chains() == AS_RESOLVED


def test_a_search_for_an_antecedent_starts_at_the_nearest_match(correcting):
    page = correcting
    mention(page, "him").click()
    for key in ("m", "/", "e", "d", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#hit-count")).to_have_text("3 of 4")
    for key in ("ArrowUp", "ArrowUp", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("#hit-count")).to_have_text("2 of 4")


@pytest.fixture
def groups(page, tmp_path):
    def save():
        (record,) = saved(page, tmp_path / "corrected.jsonl")
        splits = record.get("split_antecedents", [])
        return [[TEXT[start:end] for start, end in (split["anaphor"], *split["antecedents"])] for split in splits]

    return save


def test_a_plural_gets_other_antecedents(correcting, groups):
    page = correcting
    mention(page, "They").click()
    press(page, "Stands for…")
    mention(page, "she").click()  # any mention of Ann takes her out
    page.evaluate(SELECT, "Sue")
    press(page, "Choose “Sue”")
    expect(page.locator("#notice")).to_contain_text("So far “Her brother Tom” and “Sue”.")
    press(page, "Done")
    expect(mention(page, "They")).to_have_attribute("data-label", "3+1")
    assert groups() == [["They", "Sue", "Her brother Tom"]]
    press(page, "Undo")
    expect(mention(page, "Sue")).to_have_count(0)
    assert groups() == [["They", "Ann", "Her brother Tom"]]


def test_a_plural_with_one_antecedent_or_none_is_no_group(correcting, groups, chains):
    page = correcting
    mention(page, "They").click()
    for names, last in ((["Ann"], ["Her brother Tom", "They", "him"]), (["Ann", "Tom"], AS_RESOLVED[1])):
        page.keyboard.press("s")
        for name in names:
            entity(page, name).click()
        press(page, "Done")
        assert groups() == [] and chains() == [AS_RESOLVED[0], last]
        press(page, "Undo")
    entity(page, "Ann").click()
    press(page, "Remove")
    assert groups() == []


def test_a_linked_pronoun_becomes_a_group_by_keyboard(correcting, groups, chains):
    page = correcting
    mention(page, "him").click()
    for key in ("s", "k", "k", "k", "Enter", "k", "k", "Enter", "Enter"):
        page.keyboard.press(key)
    assert groups()[1] == ["him", "Her brother Tom", "she"]
    assert chains() == [AS_RESOLVED[0], ["Her brother Tom"], ["him"]]


def test_cancelling_a_choice_changes_nothing(correcting):
    page = correcting
    mention(page, "They").click()
    for key in ("s", "k", "Enter", "y", "Escape"):
        page.keyboard.press(key)
    expect(page.locator(".current")).to_have_text("They")
    assert page.locator(".pointed").all_text_contents() == ["Ann", "Her brother Tom"] and not page.evaluate(WARNS)


def test_counts_follow_each_correction(show):
    page = show(story("first"), story("second"))

    def counts():
        return page.locator("#document-counts, #tour-count, #index tbody tr:first-child td").all_text_contents()

    press(page, "Correct")
    press(page, "Lowest confidence ›")
    assert counts() == ["2", "6", "0", "1 of 6", "2 entities · 6 mentions"]
    press(page, "New entity")
    assert counts() == ["3", "6", "1", "1 of 6", "3 entities · 6 mentions · 1 checked"]
    mention(page, "him").click()
    press(page, "Remove")
    assert counts() == ["3", "5", "1", "1 of 5", "3 entities · 5 mentions · 1 checked"]


@pytest.mark.parametrize("size", [WIDE, PHONE])
def test_right_next_stays_under_the_pointer(show, page, size):
    long = novel(40)
    for place, doubted in enumerate(long["marks"][::25]):
        doubted["confidence"] = 0.5 + place / 10
    page.set_viewport_size(size)
    show(story("first"), long)
    press(page, "Correct")
    press(page, "Lowest confidence ›")
    press(page, "New entity")  # its message makes the toolbar taller
    box = page.get_by_role("button", name="Right, next").bounding_box()
    for stop in range(2, 9):
        page.mouse.click(box["x"] + 5, box["y"] + 5)
        expect(page.locator("#tour-count")).to_have_text(f"{stop} of 8")
        assert page.get_by_role("button", name="Right, next").bounding_box() == box
        expect(page.locator(".current")).to_be_in_viewport()


def test_a_link_that_two_mentions_share_is_checked_once(show):
    view = story()
    view["marks"][0] |= {"antecedent": at("him"), "confidence": 0.4}
    view["marks"][1]["confidence"] = 0.4
    page = show(view)
    entity(page, "Tom").click()
    for words in ("Linked to the later “him”.", "40% confidence", "Low"):
        expect(page.locator("#card")).to_contain_text(words)
    expect(page.locator("[data-tag=linked]")).to_have_text("him")
    assert page.locator(".mention.unsure").all_text_contents() == ["Her brother Tom", "she", "him"]
    press(page, "Correct")
    press(page, "Lowest confidence ›")
    press(page, "Right, next")
    expect(page.locator("#tour-count")).to_have_text("2 of 3")
    assert page.locator(".mention.unsure").all_text_contents() == ["she"]


def test_the_least_sure_come_first_in_all_documents(show):
    second = story("second")
    second["marks"][1]["confidence"] = 0.6
    page = show(story("first"), second)
    press(page, "Correct")
    press(page, "Lowest confidence ›")
    for title, words in [("first", "she"), ("second", "she"), ("second", "him"), ("first", "Her")]:
        expect(page.locator("#document-title")).to_contain_text(title)
        expect(page.locator(".current")).to_have_text(words)
        page.keyboard.press("y")


def test_leaving_warns_of_unsaved_changes_only(correcting, chains):
    page = correcting
    assert not page.evaluate(WARNS)
    mention(page, "she").click()
    press(page, "Remove")
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    chains()
    assert not page.evaluate(WARNS)
    press(page, "Undo")
    assert page.evaluate(WARNS)


def test_saving_keeps_ids_speakers_and_split_antecedents(show, tmp_path):
    page = show(story() | {"record": {"id": 7, "speakers": [[0, 14, "Eve"]]}}, story("other"))
    press(page, "Correct")
    first, second = saved(page, tmp_path / "corrected.jsonl")
    assert (first["id"], first["speakers"], second["id"]) == (7, [[0, 14, "Eve"]], "other")
    (split,) = first["split_antecedents"]
    assert split == {"anaphor": list(at("They")), "antecedents": [list(at("Ann")), list(at("Her brother Tom"))]}


def test_resolve_correct_score_convert_and_train(show, tmp_path):
    rng, names, things = random.Random(0), ["Ann", "Mary", "Susan", "Emma"], ["lamp", "book", "kite", "boat"]
    texts = [
        "{0} met Bob. She bought a {1}. He painted the {1}.".format(*map(rng.choice, (names, things)))
        for _ in range(12)
    ]
    records = write_records(tmp_path / "texts.jsonl", *({"id": f"d{n}", "text": text} for n, text in enumerate(texts)))
    resolved, corrected, model = (tmp_path / name for name in ("resolved.jsonl", "corrected.jsonl", "model"))
    command("resolve", records, "-o", resolved)
    command("resolve", records, "-o", tmp_path / "out.html")

    page = show(html=(tmp_path / "out.html").read_text(encoding="utf-8"))
    press(page, "Correct")
    mention(page, "He").click()
    press(page, "Move to…")
    mention(page, "She").click()
    assert [record["text"] for record in saved(page, corrected)] == texts

    scores = json.loads(command("score", corrected, resolved, "--json", "--per-document"))["per_document"]
    assert [name for name, row in scores.items() if row["conll_f1"] < 100] == ["d0"]
    command("convert", corrected, "-o", tmp_path / "corrected.conllu")
    assert json.loads(command("score", corrected, tmp_path / "corrected.conllu", "--json"))["conll_f1"] == 100
    lines = corrected.read_text(encoding="utf-8").splitlines(keepends=True)
    (tmp_path / "train.jsonl").write_text("".join(lines[:9]), encoding="utf-8")
    (tmp_path / "dev.jsonl").write_text("".join(lines[9:]), encoding="utf-8")
    command("train", tmp_path / "train.jsonl", "--dev", tmp_path / "dev.jsonl", "-o", model)
    assert "Emma bought" in corefer.load(model).resolve("Emma met Bob. She bought a kite.").resolved
