"""A saved file opens again as it was left."""

import json
import random
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from corefer.cli.app import app

from .support import SELECT, TEXT, WARNS, at, command, mention, press, saved, story, write_records, written

VERSION_1 = Path(__file__).with_name("corrected-version-1.jsonl")  # saved by the page of release 0.3.0


@pytest.fixture
def reopen(show, tmp_path):
    def open_saved(path):
        command("convert", path, "-o", tmp_path / "again.html")
        return show(html=(tmp_path / "again.html").read_text(encoding="utf-8"))

    return open_saved


def test_the_work_goes_on_where_it_was_left(show, reopen, tmp_path):
    page = show(story("first"), story("second"))
    press(page, "Correct")
    press(page, "Lowest confidence ›")
    page.get_by_role("button", name="Move here").first.click()
    for _ in range(3):
        press(page, "Right, next")
    shown = (
        "#tour-count, #document-title, #index td, .cell, .entity .name, .mention.checked, .mention.loose, #card-body"
    )
    before, records = page.locator(shown).all_text_contents(), saved(page, tmp_path / "corrected.jsonl")
    assert "4 of 6" in before and "second 2 entities · 6 mentions · 1 checked" in before

    reopen(tmp_path / "corrected.jsonl")
    assert page.locator(shown).all_text_contents() == before and not page.evaluate(WARNS)
    assert saved(page, tmp_path / "again.jsonl") == records
    press(page, "Right, next")
    expect(page.locator("#tour-count")).to_have_text("5 of 6")
    mention(page, "They").click()
    expect(page.locator("#card")).to_contain_text("Stands for “Ann” and “Her brother Tom” together.")


def test_the_tour_goes_on_after_a_stop_that_was_removed(show, reopen, tmp_path):
    page = show(story())
    for name in ("Correct", "Lowest confidence ›", "Lowest confidence ›", "Remove"):
        press(page, name)
    saved(page, tmp_path / "corrected.jsonl")
    press(reopen(tmp_path / "corrected.jsonl"), "Lowest confidence ›")
    expect(page.locator(".current")).to_have_text("him")


def test_ids_keep_their_type_and_every_digit(reopen, tmp_path):
    ids = [7, "8", 2**63 + 1, 1.5, "</script>"]
    write_records(tmp_path / "key.jsonl", *({"id": id_, "text": TEXT, "clusters": []} for id_ in ids))
    page = reopen(tmp_path / "key.jsonl")
    press(page, "Correct")
    assert [record["id"] for record in saved(page, tmp_path / "again.jsonl")] == ids


def test_markup_and_edges_stay_though_a_mention_lies_in_code(show, reopen, tmp_path):
    text = "Eve: **Ann** wrote it.\n\n```\nauthor = her\n```\n"
    page = show(written(text, ["her"]) | {"record": {"markup": "markdown"}})
    press(page, "Correct")
    page.evaluate(SELECT, "**Ann**")
    press(page, "Add mention")
    mention(page, "her").click()
    (record,) = saved(page, tmp_path / "corrected.jsonl")
    assert record["markup"] == "markdown" and record["clusters"] == [[[5, 12], [37, 40]]]
    assert saved(reopen(tmp_path / "corrected.jsonl"), tmp_path / "again.jsonl") == [record]


def test_version_1_opens_whole(reopen, tmp_path):
    page = reopen(VERSION_1)
    press(page, "Correct")
    mention(page, "Ann").click()
    press(page, "Right, next")
    expect(page.locator(".current")).to_have_text("Sue")
    records = saved(page, tmp_path / "again.jsonl")
    assert all(record.pop("corefer_review")["version"] == 2 for record in records)
    assert records == [json.loads(line) for line in VERSION_1.read_text(encoding="utf-8").splitlines()]


def test_clusters_that_were_changed_elsewhere_are_not_shown_as_checked(show, reopen, tmp_path):
    page = show(story())
    for name in ("Correct", "Lowest confidence ›", "Right, next"):
        press(page, name)
    (record,) = saved(page, tmp_path / "corrected.jsonl")
    reopen(write_records(tmp_path / "changed.jsonl", record | {"clusters": [[at("Sue"), at("she")]]}))
    expect(page.locator("#unread")).to_contain_text("The clusters were changed")
    expect(page.locator(".mention.checked")).to_have_count(0)


def test_each_save_has_a_name_of_its_own(show):
    page, names = show(story()), []
    press(page, "Correct")
    for _ in range(3):
        with page.expect_download() as download:
            press(page, "Save")
        names.append(download.value.suggested_filename)
    assert names == sorted(set(names)) and all(re.fullmatch(r"corrected-\d{8}-\d{6}\.jsonl", name) for name in names)


EMPTY_REVIEW = {"version": 2, "corrected": True, "entities": [], "unlinked": []}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"corefer_review": EMPTY_REVIEW | {"version": 3}}, "upgrade corefer"),
        ({"corefer_review": "done"}, "delete it to open the clusters alone"),
        ({"corefer_review": EMPTY_REVIEW | {"unlinked": [{"start": 2, "end": 5, "certainty": 7}]}}, "delete it"),
        ({"corefer_review": EMPTY_REVIEW | {"unlinked": [{"start": 2, "end": 999}]}}, "[2, 999] does not lie within"),
        ({"split_antecedents": [[2, 5]]}, "split_antecedents must be"),
        ({"split_antecedents": [{"anaphor": [2, 2], "antecedents": []}]}, "[2, 2] holds no words"),
    ],
)
def test_a_damaged_record_is_refused_with_its_line_and_the_cause(tmp_path, fields, cause):
    plain = {"text": TEXT, "clusters": []}
    path = write_records(tmp_path / "corrected.jsonl", plain, plain | fields)
    done = CliRunner().invoke(app, ["convert", str(path), "-o", str(tmp_path / "page.html")])
    assert "corrected.jsonl, line 2" in str(done.exception) and cause in str(done.exception)


ACT = """([action, numbers]) => {
    const click = (selector, number) => {
        const found = document.querySelectorAll(selector);
        found[number % found.length]?.click();
    };
    click(".mention", numbers[0]);
    click(`[data-action=${action}]`, 0);
    for (const number of numbers.slice(1)) if (!choice.hidden) click(".mention, .entity", number);
    if (!choice.hidden) click(done.hidden ? "[data-action=cancel]" : "#done", 0);
}"""


@pytest.mark.parametrize("seed", range(2))
def test_any_corrections_reopen_as_they_were_and_can_be_undone(show, reopen, tmp_path, seed):
    rng, page = random.Random(seed), show(story())
    press(page, "Correct")
    (untouched,) = saved(page, tmp_path / "untouched.jsonl")
    for _ in range(15):
        action = rng.choice(["confirm", "move", "merge", "group", "group", "detach", "split", "remove", "undo"])
        page.evaluate(ACT, [action, [rng.randrange(1000) for _ in range(4)]])
    (corrected,) = saved(page, tmp_path / "corrected.jsonl")
    page.evaluate("() => { while (!undo.disabled) undo.click() }")
    (undone,) = saved(page, tmp_path / "undone.jsonl")
    fields = ("clusters", "split_antecedents")
    assert [undone[name] for name in fields] == [untouched[name] for name in fields] != list(map(corrected.get, fields))
    assert saved(reopen(tmp_path / "corrected.jsonl"), tmp_path / "again.jsonl") == [corrected]
