import csv
import json
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet
import pytest

from corefer import InputError
from corefer.cli.app import app

EXAMPLES = Path(__file__).parents[2] / "examples"
MESSAGES = [
    {"role": "user", "content": "Who is Maria Lopez?"},
    {"type": "function_call_output", "call_id": "1", "output": "A baker."},
    {"role": "user", "content": "Where was she born?"},
]
CHAT, RESOLVED = {"id": "a", "messages": MESSAGES}, "Where was Maria Lopez born?"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def standalone(*words):
    return app(["standalone", *words, "--threads", "1"], standalone_mode=False) or 0


def saved(*records):
    Path("in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return "in.jsonl"


def written(name="out.jsonl"):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


def test_a_chat_gains_the_value(en):
    standalone(saved(CHAT, {"turns": [["Ann", "What is\na comet?"]]}), "-o", "out.jsonl")
    assert written()[0] == CHAT | en.standalone(MESSAGES).to_dict()
    standalone("in.jsonl", "-o", "out.txt")
    assert Path("out.txt").read_text() == f"{RESOLVED}\nWhat is a comet?\n"


@pytest.mark.parametrize("table", ["a.csv", "a.tsv", "a.parquet", "a.json"])
def test_an_earlier_answer_is_read_again_and_replaced(table):
    standalone(saved(CHAT | {"resolved": "Old", "query": "Old", "added": [], "unresolved": True}), "-o", table)
    standalone(table, "-o", "out.jsonl")
    (answer,) = written()
    assert list(answer) == ["id", "messages", "resolved", "query", "added", "unresolved"]
    assert (answer["resolved"], answer["unresolved"]) == (RESOLVED, False)


def test_a_field_of_the_users_own_is_kept():
    with pytest.raises(InputError, match="line 1: the record's own 'query' would be lost"):
        standalone(saved(CHAT | {"query": "mine"}), "-o", "out.jsonl")
    standalone("in.jsonl", "--prefix", "c_", "-o", "out.jsonl")
    assert (written()[0]["query"], written()[0]["c_resolved"]) == ("mine", RESOLVED)
    with pytest.raises(InputError, match="input"):
        standalone("in.jsonl", "-o", "in.jsonl")


def test_bad_records_are_set_aside_with_their_causes():
    bad = {
        "has no 'messages'": {"text": "Hi"},
        "this is one message": MESSAGES[0],
        "must be a list": {"messages": "Hi"},
        "at least one message": {"messages": []},
        "turn 2 is neither": {"messages": [MESSAGES[0], 7]},
    }
    assert standalone(saved(*bad.values(), CHAT), "-o", "out.jsonl", "--rejects", "bad.jsonl") == 3
    assert [cause in reject["cause"] for cause, reject in zip(bad, written("bad.jsonl"), strict=True)] == [True] * 5
    assert [answer["resolved"] for answer in written()] == [RESOLVED]


def test_another_column_and_a_table_with_no_rows():
    with open("a.csv", "w", newline="") as file:
        csv.writer(file).writerows([["input"], [json.dumps(MESSAGES)]])
    standalone("a.csv", "--messages-column", "input", "-o", "out.jsonl")
    assert written()[0]["resolved"] == RESOLVED
    Path("b.csv").write_text("id,messages\n")
    standalone("b.csv", "-o", "out.parquet")
    assert pyarrow.parquet.read_schema("out.parquet").names[2:] == ["resolved", "query", "added", "unresolved"]


def test_the_example_chats_over_an_index():
    script = [sys.executable, EXAMPLES / "chat_over_index.py", EXAMPLES / "help_centre.md"]
    typed = 'What is the Studio plan?\nHow much does it cost?\n"NOT (\n'
    shown = subprocess.run(script, input=typed, capture_output=True, text=True, check=True).stdout
    second = shown.split("Searched for: ")[2]
    assert second.startswith("How much does the Studio plan cost?") and "$45" in second
