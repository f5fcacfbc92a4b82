"""What a release stored, every later one opens."""

import json
import shutil

import pytest
from release_support import (
    ENCODERS,
    JOB,
    JOB_FOLDER,
    STORED,
    STORED_0_3,
    conll_f1,
    corefer_command,
    json_lines,
    place_job_model,
    read_json,
    word_clusters,
)

import corefer

ANSWERS, ANSWERS_0_3 = read_json(STORED / "answers.json"), read_json(STORED_0_3 / "answers.json")
EACH_RELEASE = pytest.mark.parametrize("stored", [STORED, STORED_0_3], ids=["0.1.0", "0.3.0"])


def as_lists(value):
    return json.loads(json.dumps(value))


@pytest.mark.parametrize("name", ["neural", "linear-raw"])
def test_a_model_for_raw_text_answers_as_it_did(name):
    results = corefer.load(STORED / "models" / name, threads=1).pipe(ANSWERS["texts"])
    assert as_lists([result.spans for result in results]) == ANSWERS[name]["spans"]


@pytest.mark.parametrize("name", ["linear", "boosted", "tree", "own-language", "own-english"])
def test_a_model_for_parsed_text_answers_as_it_did(name):
    assert word_clusters(STORED / "models" / name, STORED / ANSWERS[name]["corpus"]) == ANSWERS[name]["clusters"]


@EACH_RELEASE
def test_an_interrupted_job_resumes(tmp_path, stored):
    """The run was killed after 24 of 30 records. Its answers are marked here, so that one worked out again shows."""
    shutil.copytree(stored / "job", tmp_path, dirs_exist_ok=True)
    place_job_model(tmp_path, stored)
    journal = tmp_path / JOB_FOLDER / "journal.jsonl"
    journal.write_bytes(journal.read_bytes().replace(b'"resolved": "', b'"resolved": "KEPT '))
    corefer_command(*JOB, cwd=tmp_path)
    found, whole = (json_lines((tmp_path / name).read_text(encoding="utf-8")) for name in ("out.jsonl", "whole.jsonl"))
    assert [record["resolved"].startswith("KEPT ") for record in found] == [True] * 24 + [False] * 6
    for record, released in zip(found, whole, strict=True):
        record["resolved"] = record["resolved"].removeprefix("KEPT ")
        assert {key: record[key] for key in released} == released
    assert not (tmp_path / JOB_FOLDER).exists()


@EACH_RELEASE
def test_a_job_with_other_options_starts_again(tmp_path, stored):
    shutil.copytree(stored / "job", tmp_path, dirs_exist_ok=True)
    place_job_model(tmp_path, stored)
    corefer_command(*JOB, "--gloss", cwd=tmp_path)
    found = json_lines((tmp_path / "out.jsonl").read_text(encoding="utf-8"))
    assert len(found) == 30 and all("[" in record["resolved"] for record in found)


@EACH_RELEASE
def test_a_hindi_model_opens_over_todays_network_with_its_owners_sieves(tmp_path, stored):
    folder = shutil.copytree(stored / "models/hindi", tmp_path / "model")
    settings = read_json(folder / "model.json")
    (folder / "model.json").write_text(json.dumps(settings | {"sieves": ["PronounAgreement", *settings["sieves"]]}))
    result = corefer.load(folder).resolve("लड़का आया। उसने खाना खाया। लड़का सोया।")
    assert result.resolved == "लड़का आया। लड़के ने खाना खाया। लड़का सोया।"
    assert result.linked.settings.sieves[0] == "Agreement"


@EACH_RELEASE
def test_an_edited_review_sheet_merges(tmp_path, stored):
    folder = stored / "review"
    corefer_command("hindi", "merge", "annotated.sgm", "sheet.csv", "-o", tmp_path / "corrected.sgm", cwd=folder)
    assert (tmp_path / "corrected.sgm").read_bytes() == (folder / "corrected.sgm").read_bytes()
    done = corefer_command("hindi", "merge", "story.txt", "sheet.csv", "--to", "jsonl", cwd=folder)
    tags = [found["tag"] for found in json.loads(done.stdout)["demonstratives"]]
    assert (tags[0], tags[2]) == ("D,P,I,A,R,H,P,उसने,_,_,_", "P,D,I,A,R,M,P,इस,तरह,से,manner")


@pytest.mark.parametrize("name", ["linear", "boosted", "own-language"])
def test_a_model_of_format_2_scores_within_a_point(name):
    expected = ANSWERS_0_3[name]
    assert conll_f1(STORED_0_3 / "models" / name, STORED / expected["corpus"]) >= expected["conll_f1"] - 1


@pytest.mark.parametrize("name", ["neural", "linear-raw", "frozen"])
def test_a_model_of_format_2_reads_raw_text_as_it_did(name, monkeypatch, tmp_path):
    monkeypatch.setenv("COREFER_ENCODERS", str(shutil.copytree(ENCODERS, tmp_path / "encoders")))
    folder = shutil.copytree(STORED_0_3 / "models" / name, tmp_path / name)
    results = corefer.load(folder, threads=1).pipe(ANSWERS_0_3["texts"])
    assert as_lists([result.spans for result in results]) == ANSWERS_0_3[name]["spans"]


def test_a_saved_session_goes_on():
    saved = (STORED_0_3 / "session.json").read_text(encoding="utf-8")
    chat = corefer.load(STORED_0_3 / "models/neural", threads=1).session(saved)
    assert [entity.to_dict() for entity in chat.entities] == json.loads(saved)["entities"]
    turn = chat.add("user", "She painted the lamp.")
    assert turn.resolved == "Ann painted the lamp."
    assert [entity.id for entity in turn.entities] == [0, 2]
    assert turn.standalone == corefer.load(threads=1).standalone([*json.loads(saved)["turns"], ("user", turn.text)])


def test_corrections_are_read_whole():
    corrected = STORED_0_3 / "corrected.jsonl"
    converted = json_lines(corefer_command("convert", corrected, "--to", "jsonl").stdout)
    for record, saved in zip(converted, json_lines(corrected.read_text(encoding="utf-8")), strict=True):
        assert {key: record[key] for key in saved} == saved
    assert json.loads(corefer_command("score", corrected, corrected, "--json").stdout)["conll_f1"] == 100
