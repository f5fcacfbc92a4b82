"""Corrections, and the loop from resolving through correcting to training."""

import json
import random

import pytest
from playwright.sync_api import expect

import corefer

from .support import TEXT, at, command, entity, mention, press, story, write_records

SELECT = """words => {
    const walker = document.createTreeWalker(document.querySelector("#text"), NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(words));
    const node = walker.currentNode, start = node.data.indexOf(words);
    getSelection().setBaseAndExtent(node, start, node, start + words.length);
}"""
WARNS = "() => !dispatchEvent(new Event('beforeunload', {cancelable: true}))"
AS_RESOLVED = [["Ann", "Her", "she", "Ann"], ["Her brother Tom", "him"]]


def saved(page, path):
    with page.expect_download() as download:
        press(page, "Save")
    download.value.save_as(path)
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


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


def test_the_least_sure_come_first_in_all_documents(show):
    second = story("second")
    second["marks"][1]["confidence"] = 0.6
    page = show(story("first"), second)
    press(page, "Correct")
    press(page, "Least sure ›")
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
