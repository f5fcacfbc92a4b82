import csv
import gzip
import json
import os
import pty
import signal
import subprocess
import sys
import time

import psutil
import pyarrow
import pyarrow.parquet
import pytest
from conftest import COMMAND

TEXT, RESOLVED, CLUSTERS = "Ann sold her car.", "Ann sold Ann's car.", [[[0, 3], [9, 12]]]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def corpus(path, count):
    path.write_text(
        lines(*({"id": n, "text": f"Ann had {n} hens. She sold them to her uncle. " * 8} for n in range(count)))
    )


def test_json_lines_contract(run):
    given = [
        {"id": 1, "text": TEXT, "kept": [None]},
        {"id": 2, "text": ""},
        {"id": 3, "text": "I ran. I sat.", "speakers": [[0, 6, "A"], [7, 13, "B"]]},
        {"doc_key": "d", "sentences": [["Ann", "sold", "her", "car", "."]], "speakers": [["-"] * 5]},
        {"turns": [["Ann", "I lost my key."]]},
    ]
    assert records(run("resolve", "-", "--from", "jsonl", "--to", "jsonl", stdin=lines(*given)).out) == [
        given[0] | {"clusters": CLUSTERS, "resolved": RESOLVED},
        given[1] | {"clusters": [], "resolved": ""},
        given[2] | {"clusters": [], "resolved": "I ran. I sat."},
        given[3] | {"predicted_clusters": [[[0, 0], [2, 2]]]},
        given[4] | {"text": "I lost my key.", "clusters": [[[0, 1], [7, 9]]], "resolved": "I lost my key."},
    ]


def test_text_keeps_its_line_ends(run):
    assert run("resolve", "-", "--to", "text", stdin=f"\ufeff{TEXT}\r\n").out == f"{RESOLVED}\r\n"


def test_a_terminal_shows_colours_and_entities_but_obeys_no_text(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT + " \x1b]0;title\x07")
    reader, writer = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"TERM": "xterm"}
    subprocess.run([*COMMAND, "resolve", tmp_path / "a.txt"], stdout=writer, check=True, env=environment)
    shown = os.read(reader, 9999).decode()
    assert "\x1b[36m" in shown and "Entities" in shown and "\x1b]0" not in shown


def test_no_command_lets_a_text_command_the_terminal(tmp_path):
    (tmp_path / "a.conll").write_text("#begin document a\n0\tA\x1b]0;title\x07\t(1)\n#end document\n")
    reader, writer = pty.openpty()
    subprocess.run([*COMMAND, "convert", tmp_path / "a.conll", "--to", "conllu"], stdout=writer, check=True)
    shown = os.read(reader, 9999).decode()
    assert "title" in shown and "\x1b" not in shown


def test_a_pipe_gets_utf_8_in_any_locale(tmp_path):
    (tmp_path / "a.jsonl").write_text(lines({"id": "राम", "text": TEXT, "clusters": CLUSTERS}))
    command = [*COMMAND, "score", "a.jsonl", "a.jsonl", "--per-document"]
    assert (
        "राम"
        in subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"}).decode()
    )


def test_a_plugin_s_warning_and_its_missing_import_are_shown_plainly(run, tmp_path):
    (tmp_path / "p.py").write_text(
        "import logging, sys\nlogging.getLogger('corefer.x').warning('Wait')\n"
        "sys.modules['sklearn'] = None\nimport sklearn"
    )
    warning, error = run("resolve", "-", "--plugin", "p.py", status=1).err.splitlines()
    assert warning == "corefer: warning: Wait" and "sklearn" in error and "'.[train]'" in error


def test_a_plugin_works_in_several_processes(run, tmp_path):
    (tmp_path / "p.py").write_text(
        "import corefer\n@corefer.sieve('negative')\ndef Never(pairs):\n    return pairs.distance >= 0\n"
    )
    done = run("resolve", "-", "--plugin", "p.py", "--sieves", "Never", "--jobs", "2", stdin=lines({"text": TEXT}))
    assert records(done.out)[0]["clusters"] == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b'{"text": "a"}\n{"text": "b', "a.jsonl, line 2: not valid JSON"),
        ("a.jsonl", b'{"text": 7}', "a.jsonl, line 1: 'text' must be a string, not int"),
        ("a.jsonl", b'{"body": "a"}', "line 1: the record has no 'text'; it has: body"),
        ("a.jsonl", b'{"text": "a", "speakers": [[0, 9, "A"]]}', "line 1: speakers: [0, 9] does not lie within"),
        ("a.txt", b"fine\n\x89PNG", "a.txt, line 2: byte 1 is not UTF-8"),
        ("a.txt.gz", gzip.compress(b"some text", mtime=0)[:-9], "a.txt.gz: cannot be read"),
        ("a.conllu", b"1\tword\n", "a.conllu, line 1: a CoNLL-U row has 10 columns"),
        ("a.csv", b"text\na,b\n", "a.csv, line 2: the row has 2 cells"),
        ("a.parquet", b"no", "not a readable Parquet file"),
    ],
)
def test_bad_input_gives_one_message_and_leaves_the_output(run, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "out.jsonl").write_text("old")
    error = run("resolve", name, "-o", "out.jsonl", status=1).err
    assert message in error and error.count("\n") == 1
    assert (tmp_path / "out.jsonl").read_text() == "old" and len(list(tmp_path.iterdir())) == 2


def test_missing_things_and_overwriting(run, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    assert "model 'nope' is neither bundled" in run("resolve", "a.txt", "--model", "nope", status=1).err
    assert "b.txt: no such file" in run("resolve", "b.txt", status=1).err
    assert "never overwritten" in run("resolve", "a.txt", "-o", "a.txt", status=1).err


def test_bad_records_can_be_set_aside(run, tmp_path):
    done = run(
        "resolve",
        "-",
        "--rejects",
        "bad.jsonl",
        stdin=lines({"text": TEXT}, {"text": 1}) + "{\n" + lines({"text": "a"}),
        status=3,
    )
    assert [record["resolved"] for record in records(done.out)] == [RESOLVED, "a"]
    assert [(bad["line"], bad["record"]) for bad in records((tmp_path / "bad.jsonl").read_text())] == [
        (2, {"text": 1}),
        (3, {"raw": "{\n"}),
    ]


def test_folders_gzip_csv_and_parquet(run, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.csv.gz").write_bytes(gzip.compress(f"n;body\n=1+1;{TEXT}\n".encode()))
    pyarrow.parquet.write_table(
        pyarrow.table({"n": pyarrow.array([2], pyarrow.int8()), "body": [TEXT]}), tmp_path / "in/b.parquet"
    )
    run("resolve", "in", "--text-column", "body", "-o", "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").open(encoding="utf-8-sig", newline="")))
    assert [(row["n"], row["resolved"]) for row in rows] == [("'=1+1", RESOLVED), ("2", RESOLVED)]
    run("resolve", "in/b.parquet", "--text-column", "body", "-o", "out.parquet")
    table = pyarrow.parquet.read_table(tmp_path / "out.parquet")
    assert table.schema.field("n").type == pyarrow.int8() and table["clusters"].to_pylist() == [CLUSTERS]


@pytest.fixture(scope="module")
def toy_scores(toy_corpus, tmp_path_factory):
    def f1(*words):
        return json.loads(subprocess.check_output([*COMMAND, *words, "--json"]))["conll_f1"]

    key, response = toy_corpus[1], tmp_path_factory.mktemp("scores") / "out.conllu"
    subprocess.run([*COMMAND, "resolve", key, "-o", response], check=True)
    return {"scored": f1("score", key, response), "evaluated": f1("evaluate", key), "raw": f1("evaluate", key, "--raw")}


def test_resolving_a_corpus_and_scoring_it_is_evaluating(toy_scores):
    assert toy_scores["scored"] == toy_scores["evaluated"] > 80 and toy_scores["raw"] > 80


def test_the_default_model_resolves_the_toy_corpus_well(toy_scores):
    assert toy_scores["evaluated"] > 90 and toy_scores["raw"] > 90


def test_explain(run, tmp_path, toy_corpus):
    assert "are in one cluster" in run("explain", "-", "Ann", "9:12", stdin=TEXT).out
    assert "missing mention" in run("explain", toy_corpus[1]).out


JOB = ["resolve", "in.jsonl", "-o", "out.jsonl", "--model", "en-fast"]  # the texts are long


def started(tmp_path, *options):
    """A run that has finished some records, and has more to do."""
    process = subprocess.Popen([*COMMAND, *JOB, *options], cwd=tmp_path, stderr=subprocess.PIPE)
    journal = tmp_path / ".out.jsonl.job/journal.jsonl"
    while not journal.exists() or journal.read_bytes().count(b"\n") < 25:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.02)
    return process


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    path = tmp_path_factory.mktemp("expected") / "in.jsonl"
    corpus(path, 160)
    return subprocess.check_output([*COMMAND, "resolve", path, "--model", "en-fast", "--threads", "1"])


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_goes_on_with_nothing_lost_or_doubled(run, tmp_path, expected, stop):
    corpus(tmp_path / "in.jsonl", 160)
    process = started(tmp_path, "--jobs", "2")
    process.send_signal(stop)
    assert b"Traceback" not in process.communicate()[1] and not (tmp_path / "out.jsonl").exists()
    with open(tmp_path / ".out.jsonl.job/journal.jsonl", "a") as journal:
        journal.write('["cut in the mid')
    assert "taken over from an earlier run" in run(*JOB, "--jobs", "2").err
    assert (tmp_path / "out.jsonl").read_bytes() == expected
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]


def test_changed_input_is_not_taken_from_an_earlier_run(run, tmp_path):
    corpus(tmp_path / "in.jsonl", 160)
    process = started(tmp_path)
    process.kill()
    process.communicate()
    (tmp_path / "in.jsonl").write_text(lines({"id": 0, "text": TEXT}))
    run(*JOB)
    assert [record["resolved"] for record in records((tmp_path / "out.jsonl").read_text())] == [RESOLVED]


def test_an_early_interrupt_of_several_jobs_is_quiet(tmp_path):
    corpus(tmp_path / "in.jsonl", 160)
    command = [*COMMAND, "resolve", "in.jsonl", "-o", "out.jsonl", "--jobs", "2"]
    process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, start_new_session=True)
    while len(psutil.Process(process.pid).children()) < 2:
        assert process.poll() is None
        time.sleep(0.01)
    time.sleep(0.1)  # the workers are importing
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate()[1] == b"" and process.returncode == 130


def test_a_closed_pipe_is_silent(tmp_path):
    corpus(tmp_path / "in.jsonl", 50)
    process = subprocess.Popen(
        [*COMMAND, "resolve", tmp_path / "in.jsonl"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.close()
    assert process.stderr.read() == b"" and process.wait() == 1


@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of files to stand in for a full disk")
def test_a_full_disk_leaves_no_file(tmp_path):
    import resource

    corpus(tmp_path / "in.jsonl", 15)
    done = subprocess.run(
        [*COMMAND, "resolve", "in.jsonl", "-o", "out.jsonl"],
        cwd=tmp_path,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)),
    )
    assert done.stderr == b"corefer: error: out.jsonl: cannot be written: File too large\n"
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]


def test_inference_imports_no_training_code():
    code = "import corefer, sys; corefer.resolve('Ann sold her car.').resolved; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "sklearn", "scipy", "corefer.training"} & set(modules)
