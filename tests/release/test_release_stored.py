"""What the release stored, every later one opens."""

import json
import shutil

import pytest
from release_support import (
    JOB,
    JOB_FOLDER,
    STORED,
    corefer_command,
    json_lines,
    pair_scores,
    place_job_model,
    read_json,
    word_clusters,
)

import corefer

ANSWERS = read_json(STORED / "answers.json")


@pytest.mark.parametrize("name", ["neural", "linear-raw"])
def test_a_model_for_raw_text_answers_as_it_did(name):
    results = corefer.load(STORED / "models" / name, threads=1).pipe(ANSWERS["texts"])
    for result, spans, confidences in zip(results, ANSWERS[name]["spans"], ANSWERS[name]["confidences"], strict=True):
        assert [[list(span) for span in cluster] for cluster in result.spans] == spans
        assert [m.confidence for cluster in result.clusters for m in cluster] == pytest.approx(confidences, abs=0.03)


@pytest.mark.parametrize("name", ["neural", "linear-raw"])
def test_a_model_scores_pairs_as_it_did(name):
    """Clusters can survive weights that are read wrongly. The margin is for int8 sums on another processor."""
    result = corefer.load(STORED / "models" / name, threads=1).resolve(ANSWERS["texts"][0])
    assert pair_scores(result) == pytest.approx(ANSWERS[name]["scores"], rel=0.05, abs=0.1)


@pytest.mark.parametrize("name", ["linear", "boosted", "tree", "own-language", "own-english"])
def test_a_model_for_parsed_text_answers_as_it_did(name):
    assert word_clusters(STORED / "models" / name, STORED / ANSWERS[name]["corpus"]) == ANSWERS[name]["clusters"]


def test_an_interrupted_job_resumes(tmp_path):
    """The run was killed after 24 of 30 records. Its answers are marked here, so that one worked out again shows."""
    shutil.copytree(STORED / "job", tmp_path, dirs_exist_ok=True)
    place_job_model(tmp_path)
    journal = tmp_path / JOB_FOLDER / "journal.jsonl"
    journal.write_bytes(journal.read_bytes().replace(b'"resolved": "', b'"resolved": "KEPT '))
    corefer_command(*JOB, cwd=tmp_path)
    found, whole = (json_lines((tmp_path / name).read_text(encoding="utf-8")) for name in ("out.jsonl", "whole.jsonl"))
    assert [record["resolved"].startswith("KEPT ") for record in found] == [True] * 24 + [False] * 6
    for record, released in zip(found, whole, strict=True):
        record["resolved"] = record["resolved"].removeprefix("KEPT ")
        assert {key: record[key] for key in released} == released
    assert not (tmp_path / JOB_FOLDER).exists()


def test_a_job_with_other_options_starts_again(tmp_path):
    shutil.copytree(STORED / "job", tmp_path, dirs_exist_ok=True)
    place_job_model(tmp_path)
    corefer_command(*JOB, "--gloss", cwd=tmp_path)
    found = json_lines((tmp_path / "out.jsonl").read_text(encoding="utf-8"))
    assert len(found) == 30 and all("[" in record["resolved"] for record in found)


def test_an_edited_review_sheet_merges(tmp_path):
    folder = STORED / "review"
    corefer_command("hindi", "merge", "annotated.sgm", "sheet.csv", "-o", tmp_path / "corrected.sgm", cwd=folder)
    assert (tmp_path / "corrected.sgm").read_bytes() == (folder / "corrected.sgm").read_bytes()
    done = corefer_command("hindi", "merge", "story.txt", "sheet.csv", "--to", "jsonl", cwd=folder)
    tags = [found["tag"] for found in json.loads(done.stdout)["demonstratives"]]
    assert (tags[0], tags[2]) == ("D,P,I,A,R,H,P,उसने,_,_,_", "P,D,I,A,R,M,P,इस,तरह,से,manner")
