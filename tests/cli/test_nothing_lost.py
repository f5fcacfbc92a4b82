"""No command loses a user's file or field, or passes over one. The model is a stored tiny one."""

import csv
import json
import os
import re
import sys
from pathlib import Path

import pyarrow.parquet
import pytest
from conftest import STORED_MODELS

from corefer import InputError
from corefer.cli.app import app
from corefer.cli.terminal import output_stream

TEXT, RESOLVED = "Ann bought a lamp. She liked the lamp.", "Ann bought a lamp. Ann liked the lamp."
SHE = "[[19, 22]]"
MODEL = ["--model", str(STORED_MODELS / "neural"), "--threads", "1"]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def resolve(*words):
    return app(["resolve", *words, *MODEL, "--min-confidence", "0"], standalone_mode=False) or 0


def saved(name, *records):
    with open(name, "w", encoding="utf-8", newline="") as file:
        if name.endswith(".csv"):
            csv.writer(file).writerows([records[0], *(record.values() for record in records)])
        else:
            file.writelines(json.dumps(record) + "\n" for record in records)
    return name


def written(name="out.jsonl"):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


def answer(name, record, *options):
    resolve(saved(name, record), "-o", "out.jsonl", *options)
    return written()[0]


@pytest.mark.parametrize(
    "command",
    [
        ["resolve", "-", "-o", "t.txt"],
        ["resolve", "-", "--rejects", "t.txt"],
        ["entities", "-", "-o", "t.txt", "--to", "jsonl"],
        ["convert", "-", "-o", "t.txt", "--to", "conllu"],
        ["hindi", "annotate", "-", "-o", "t.txt"],
    ],
    ids=" ".join,
)
def test_the_file_behind_standard_input_is_not_overwritten(monkeypatch, command):
    Path("t.txt").write_text(TEXT)
    with open("t.txt") as file, pytest.raises(InputError, match="t.txt is also an input"):
        monkeypatch.setattr(sys, "stdin", file)
        app(command, standalone_mode=False)
    assert Path("t.txt").read_text() == TEXT


def test_standard_output_is_not_appended_to_the_input(monkeypatch):
    with open(saved("a.jsonl", {"text": TEXT}), "a") as file, pytest.raises(InputError, match="also an input"):
        monkeypatch.setattr(sys, "stdout", file)
        resolve("a.jsonl")


@pytest.mark.parametrize(
    ("name", "record"),
    [
        ("corrected.jsonl", {"id": 1, "text": TEXT, "clusters": [[[0, 3], [19, 22]]]}),
        ("sheet.csv", {"letters": "DPDARHN", "key": "v2-0123456789ab-7"}),
    ],
)
@pytest.mark.parametrize("flag", ["-o", "--rejects"])
def test_corrections_are_not_overwritten(name, record, flag):
    before = Path(saved(name, record)).read_bytes()
    with pytest.raises(InputError, match=f"{name} .* never overwritten"):
        resolve(saved("a.jsonl", {"text": TEXT}), flag, name)
    assert Path(name).read_bytes() == before and sorted(os.listdir()) == ["a.jsonl", name]


def test_corrections_that_are_saved_during_a_run_are_not_overwritten():
    with pytest.raises(InputError, match="never overwritten"), output_stream(Path("out.jsonl")) as stream:
        stream.write(b"new")
        saved("out.jsonl", {"text": TEXT, "clusters": []})
    assert written() == [{"text": TEXT, "clusters": []}]


def test_an_output_is_replaced_until_someone_edits_it():
    for text in ("Ann left.", TEXT):
        resolve(saved("a.jsonl", {"text": text}), "-o", "out.txt")
    assert Path("out.txt").read_text() == RESOLVED + "\n"
    if not (sys.platform == "linux" and os.listxattr("out.txt")):
        pytest.skip("needs extended attributes")
    Path("out.txt").write_text("Mended by hand.")
    with pytest.raises(InputError, match="out.txt has been edited since corefer wrote it"):
        resolve("a.jsonl", "-o", "out.txt")
    assert Path("out.txt").read_text() == "Mended by hand."


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
@pytest.mark.parametrize(
    "own",
    [{"resolved": "yes"}, {"resolved": False}, {"clusters": 3}, {"entities": [{"tag": "a"}]}, {"edits": 0}],
    ids=str,
)
def test_a_field_of_the_user_s_own_is_never_replaced(name, own):
    with pytest.raises(InputError, match=f"own {next(iter(own))!r} would be lost.*--prefix"):
        answer(name, {"text": TEXT} | own, "--entities")
    assert answer(name, {"text": TEXT} | own, "--entities", "--prefix", "c_")["c_resolved"] == RESOLVED


def test_a_field_of_the_user_s_own_is_kept_beside_an_earlier_answer():
    earlier = answer("a.jsonl", {"text": TEXT, "entities": ["#lamp"]})
    assert answer("a.jsonl", earlier) == earlier
    with pytest.raises(InputError, match="own 'entities'"):
        answer("a.jsonl", earlier, "--entities")


@pytest.mark.parametrize("ending", ["jsonl", "json", "csv", "tsv", "parquet"])
@pytest.mark.parametrize("record", [{"text": f"- {TEXT}"}, {"turns": [["A", "I sat."], ["B", "I ran."]]}], ids=str)
def test_an_earlier_answer_is_replaced_in_silence_and_by_the_same(capsys, ending, record):
    resolve(saved("a.jsonl", record), "--entities", "--first-and-second-person", "-o", f"once.{ending}")
    resolve(f"once.{ending}", "--entities", "--first-and-second-person", "-o", f"twice.{ending}")
    once, twice = (Path(f"{name}.{ending}") for name in ("once", "twice"))
    content = pyarrow.parquet.read_table if ending == "parquet" else Path.read_bytes
    assert content(twice) == content(once) and not capsys.readouterr().err


def test_no_part_of_an_earlier_answer_outlives_it():
    earlier = answer("a.jsonl", {"text": TEXT}, "--entities")
    assert earlier["edits"]
    assert answer("a.jsonl", earlier | {"text": "Rain."}) == {"text": "Rain.", "clusters": [], "resolved": "Rain."}


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
@pytest.mark.parametrize(
    "field",
    [
        {"protect": SHE},
        {"Protect": " [(19, 22)]"},
        {"constraints": '{"cannot_link": [[[0, 3], [19, 22]]]}'},
        {"CONSTRAINTS": "{'cannot_link': [((0, 3), (19, 22))]}"},
    ],
    ids=str,
)
def test_a_structured_field_may_be_spelled_as_a_string(name, field):
    assert answer(name, {"text": TEXT} | dict.fromkeys(field, ""))["resolved"] == RESOLVED
    assert answer(name, {"text": TEXT} | field)["resolved"] == TEXT


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
@pytest.mark.parametrize(
    "field",
    [
        {"protect": "[[19, 22]"},
        {"protect": "[19, 22]"},
        {"protect": "19-22"},
        {"protect": '{"start": 19, "end": 22}'},
        {"constraints": '{"cannotlink": []}'},
        {"constraints": SHE},
        {"speakers": '[[0, 99, "A"]]'},
        {"speakers": "[[0, 9, A]]"},
    ],
    ids=str,
)
def test_a_structured_field_that_cannot_be_read_is_refused(name, field):
    with pytest.raises(InputError, match=f"{name}, line .: {next(iter(field))}"):
        answer(name, {"text": TEXT} | field)


def test_a_table_s_cells_may_hold_messages_and_words():
    assert answer("a.csv", {"text": "", "messages": json.dumps([["A", TEXT]])})["resolved"] == RESOLVED
    words = [sentence.split() for sentence in ("Ann bought a lamp .", "She liked the lamp .")]
    assert [[0, 0], [5, 5]] in answer("a.csv", {"text": "", "doc_key": "d", "sentences": words})["predicted_clusters"]


def test_offsets_count_a_cell_s_leading_spaces():
    assert answer("a.csv", {"text": f"    {TEXT}", "protect": "[[23, 26]]"})["resolved"] == f"    {TEXT}"


def test_a_column_id_in_capitals_names_the_record():
    resolve(saved("a.csv", {"ID": "post-7", "Text": TEXT}), "-o", "out.conllu")
    assert "# newdoc id = post-7\n" in Path("out.conllu").read_text()
    app(["entities", "a.csv", "-o", "out.jsonl", *MODEL], standalone_mode=False)
    assert written()[0]["mentions"][0]["document"] == "post-7"


def test_an_empty_result_has_its_columns():
    Path("a.csv").write_text("id;body\n")
    for output in ("out.csv", "out.parquet"):
        resolve("a.csv", "--text-column", "body", "--prefix", "c_", "-o", output)
    assert Path("out.csv").read_text("utf-8-sig") == "id,body,c_clusters,c_resolved\n"
    assert pyarrow.parquet.read_schema("out.parquet").names == ["id", "body", "c_clusters", "c_resolved"]


def test_an_empty_parquet_file_has_the_types_of_a_full_one():
    table = pyarrow.table({"id": pyarrow.array([7], pyarrow.int16()), "text": [TEXT]}, metadata={"owner": "Ann"})
    for name, rows in (("full", table), ("empty", table.slice(0, 0))):
        pyarrow.parquet.write_table(rows, f"{name}.parquet")
        resolve(f"{name}.parquet", "-o", f"{name}-out.parquet")
    full, empty = (pyarrow.parquet.read_schema(f"{name}-out.parquet") for name in ("full", "empty"))
    assert empty.equals(full, check_metadata=True) and empty.field("id").type == pyarrow.int16()


def test_an_empty_list_of_entities_has_the_columns_of_a_full_one():
    tables = []
    for text in ("", TEXT):
        app(["entities", saved("a.jsonl", {"text": text}), "-o", "out.csv", *MODEL], standalone_mode=False)
        tables.append(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert len(tables[1]) > 1 and tables[0] == tables[1][:1]


def test_a_very_large_integer_is_set_aside():
    saved("a.jsonl", *({"text": "a", "n": n} for n in (2**60 + 1, 0.5, 10**30, 1)))
    assert resolve("a.jsonl", "-o", "out.parquet", "--rejects", "bad.jsonl") == 3
    assert pyarrow.parquet.read_table("out.parquet")["n"].to_pylist() == [2**60 + 1, 1]
    assert [bad["line"] for bad in written("bad.jsonl")] == [2, 3]


MARKED = {"text": TEXT, "clusters": [[[0, 3], [19, 22]]]}
REVIEW = {"corefer_review": {"version": 2, "entities": [], "unlinked": [], "corrected": True}}


def convert(name, record, form):
    app(["convert", saved(name, record), "--to", form, "-o", "out"], standalone_mode=False)


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
@pytest.mark.parametrize("own", [{"sentences": 2}, {"speakers": ["Ann"]}, {"speakers": "two"}], ids=str)
def test_converting_to_e2e_replaces_no_field_of_the_user_s_own(name, own):
    with pytest.raises(InputError, match=f"{name}, line .: the record's own {next(iter(own))!r} would be lost"):
        convert(name, MARKED | own, "e2e")


def test_converting_to_e2e_restates_turns_and_reports_what_counts_characters(capsys):
    convert("a.jsonl", MARKED | REVIEW | {"doc_key": 7, "speakers": [[0, 18, "A"]], "protect": [[0, 3]]}, "e2e")
    (record,) = written("out")
    assert record["doc_key"] == 7 and record["speakers"] == [["A"] * 5, ["-"] * 5]
    assert record.keys() == {"text", "clusters", "doc_key", "sentences", "speakers"}
    assert re.findall(r"(\w+) is left out", capsys.readouterr().err) == ["protect", "corefer_review"]


@pytest.mark.parametrize("form", ["e2e", "conllu", "html"])
def test_a_corpus_s_turns_that_do_not_fit_its_text_are_refused(form):
    with pytest.raises(InputError, match="a.jsonl, line 1: speakers"):
        convert("a.jsonl", MARKED | {"speakers": [[0, 99, "A"]]}, form)


def test_a_table_opens_in_the_viewer_as_json_does():
    split = {"anaphor": [19, 22], "antecedents": [[0, 3], [11, 17]]}
    pages = []
    for name in ("a.jsonl", "a.csv"):
        convert(name, MARKED | {"id": "d", "speakers": [[0, 18, "A"]], "split_antecedents": [split]}, "html")
        pages.append(Path("out").read_text("utf-8"))
    assert pages[0] == pages[1]


def test_protect_is_refused_beside_given_words():
    with pytest.raises(InputError, match="line 1: protect counts the characters"):
        answer("a.jsonl", {"sentences": [TEXT.split()], "protect": [[19, 22]]})


def test_the_viewer_s_review_stays_only_beside_the_clusters_that_it_describes():
    assert "corefer_review" not in answer("a.jsonl", MARKED | REVIEW)
    assert answer("a.jsonl", MARKED | REVIEW, "--prefix", "new_").items() >= (MARKED | REVIEW).items()
    app(["chunks", "a.jsonl", "--size", "100", "-o", "out.jsonl", *MODEL], standalone_mode=False)
    assert "corefer_review" not in written()[0]
