"""The options of `corefer resolve`, in this process."""

import csv
import json
from pathlib import Path

import pyarrow.parquet
import pytest

from corefer import InputError
from corefer.cli.app import app
from corefer.formats.records import read_corpus

TEXT, RESOLVED = "Ann sold her car.", "Ann sold Ann's car."


@pytest.fixture
def resolve(tmp_path, monkeypatch):
    """Resolves a file of this content, and returns the exit status. A list stands for JSON Lines."""
    monkeypatch.chdir(tmp_path)

    def call(name, content, *options, output="out.jsonl"):
        text = "".join(json.dumps(record) + "\n" for record in content) if isinstance(content, list) else content
        Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
        return app(["resolve", name, "-o", output, "--threads", "1", *options], standalone_mode=False) or 0

    return call


def written(name="out.jsonl"):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


def test_a_field_of_the_user_s_own_is_refused_and_a_prefix_keeps_it(resolve, capsys):
    given = [{"text": TEXT, "resolved": True}] * 2
    with pytest.raises(InputError, match="line 1: the record's own 'resolved' would be lost.*--prefix"):
        resolve("a.jsonl", given)
    resolve("a.jsonl", given, "--prefix", "coref_")
    assert written()[0] == given[0] | {"coref_clusters": [[[0, 3], [9, 12]]], "coref_resolved": RESOLVED}
    assert not capsys.readouterr().err


def test_endings_of_the_output(resolve, capsys):
    with pytest.raises(InputError, match="out.xlsx: .xlsx cannot be written"):
        resolve("a.txt", TEXT, output="out.xlsx")
    assert not Path("out.xlsx").exists()
    resolve("a.txt", TEXT, output="out.tmp")
    assert written("out.tmp")[0]["resolved"] == RESOLVED and "--to" in capsys.readouterr().err
    resolve("a.txt", TEXT, output="out.json")
    assert json.loads(Path("out.json").read_text())[0]["resolved"] == RESOLVED
    resolve("a.txt", TEXT, "--to", "jsonl", output="out.json")
    assert written("out.json")[0]["resolved"] == RESOLVED


def test_a_table_s_own_columns_are_not_taken_for_options(resolve):
    names = "Text,sentences,constraints,speakers,markup,protect,doc_key,turns"
    resolve("a.csv", f"{names}\n{TEXT},1,no nuts,Bo,high,yes,k,3\n")
    assert written()[0]["resolved"] == RESOLVED and written()[0]["constraints"] == "no nuts"


def test_a_table_s_cell_may_hold_constraints(resolve):
    resolve("a.csv", f'text,constraints\n{TEXT},"{{""cannot_link"": [[[0, 3], [9, 12]]]}}"\n{TEXT},\n')
    assert [record["resolved"] for record in written()] == [TEXT, RESOLVED]


def test_rejects_take_bad_quotes_bad_bytes_and_what_the_output_cannot_hold(resolve):
    assert resolve("a.csv", b'text\n"a" b\ncaf\xe9\nfine\n', "--rejects", "bad.jsonl") == 3
    assert [record["text"] for record in written()] == ["fine"]
    assert [bad["line"] for bad in written("bad.jsonl")] == [2, 3]
    assert resolve("a.jsonl", [{"text": "a \ud800"}, {"text": "b"}], "--rejects", "bad.jsonl", output="o.parquet") == 3
    assert pyarrow.parquet.read_table("o.parquet")["text"].to_pylist() == ["b"]
    assert written("bad.jsonl")[0]["record"] == {"text": "a \ud800"}


def test_encoding(resolve):
    resolve("a.csv", "text\nZoë\n".encode("cp1252"), "--encoding", "cp1252")
    assert written()[0]["text"] == "Zoë"


def test_entities_and_singletons(resolve):
    resolve("a.txt", TEXT, "--entities", "--singletons")
    (record,) = written()
    assert [entity["name"] for entity in record["entities"]][0] == "Ann" and len(record["edits"]) == 1
    assert record["clusters"] == [[[0, 3], [9, 12]], [[9, 16]]] and len(record["entities"]) == 2
    resolve("a.txt", TEXT, "--singletons", output="out.conllu")
    assert list(map(len, read_corpus("out.conllu")[0].clusters)) == [2, 1]
    resolve("a.jsonl", [{"text": ""}, {"text": TEXT}], "--entities", output="out.parquet")
    assert [len(edits) for edits in pyarrow.parquet.read_table("out.parquet")["edits"].to_pylist()] == [0, 1]


def test_conllu_has_the_split_antecedents_that_json_has(resolve):
    text = "Ann met Bob. They left together."
    resolve("a.txt", text)
    resolve("a.txt", text, output="out.conllu")
    (document,) = read_corpus("out.conllu")
    spans = [list(document.character_span(cluster[0])) for cluster in document.clusters]
    found = [
        {"anaphor": spans[group], "antecedents": [spans[part] for part in parts]}
        for group, parts in document.split_antecedents.items()
    ]
    assert found == written()[0]["split_antecedents"] != []


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.md", f"{TEXT} `her` stays.", []),
        ("a.html", f"<p>{TEXT} <code>her</code> stays.</p>", []),
        ("a.txt", f"{TEXT} `her` stays.", ["--markup", "Markdown"]),
        ("a.jsonl", [{"text": f"{TEXT} `her` stays.", "markup": "markdown"}], ["--markup", "html"]),
        ("a.jsonl", [{"text": f"{TEXT} It was her car.", "protect": [[25, 28]]}], []),
    ],
)
def test_markup_and_protected_spans(resolve, name, content, options):
    resolve(name, content, *options)
    (record,) = written()
    assert RESOLVED in record["resolved"] and record["resolved"].count("her") == 1


def test_another_language_is_left_unchanged_with_a_notice(resolve, capsys):
    german = (
        "Anna kam gestern spät nach Hause, weil der Zug nicht fuhr. Sie lief hin und her und konnte nicht schlafen."
    )
    assert resolve("a.jsonl", [{"text": TEXT}, {"text": german}]) == 0
    assert written()[1]["resolved"] == german and "German" in written()[1]["notice"]
    warning = " ".join(capsys.readouterr().err.split())
    assert "a.jsonl, line 2: The text is in German" in warning and "Add --model multi." in warning
    resolve("a.jsonl", [{"text": TEXT}, {"text": german}], output="out.csv")
    assert len(list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))) == 2


def test_a_page_shows_the_rewrite_that_was_asked_for(resolve):
    pages = []
    for options in ([], ["--gloss"]):
        resolve("a.txt", TEXT, *options, output="out.html")
        pages.append(Path("out.html").read_text("utf-8"))
    assert ["[Ann" in page for page in pages] == [False, True]


def test_a_bad_option_is_no_records_fault(run, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "Ann sold her car."}\n')
    (tmp_path / "out.jsonl").write_text("earlier\n")
    run("resolve", "in.jsonl", "--alias", "IBM=", "--rejects", "bad.jsonl", "-o", "out.jsonl", status=1)
    assert (tmp_path / "out.jsonl").read_text() == "earlier\n"


def test_an_empty_object_goes_into_parquet(run, tmp_path):
    import pyarrow.parquet

    run("resolve", "-", "--model", "en-fast", "-o", "out.parquet", stdin='{"text": "Ann left.", "metadata": {}}\n')
    assert pyarrow.parquet.read_table(tmp_path / "out.parquet")["metadata"].to_pylist() == [None]


def test_offsets_skip_the_apostrophe_that_guards_a_cell(run, tmp_path):
    record = '{"text": "- Ann sold her car.", "constraints": {"must_link": [[[2, 5], [11, 14]]]}}\n'
    run("resolve", "-", "--model", "en-fast", "-o", "out.csv", stdin=record)
    words = [
        line.split("\t")[1]
        for line in run("convert", "out.csv", "--to", "conllu").out.splitlines()
        if "Entity=" in line and "\t" in line
    ]
    assert words == ["Ann", "her"]
