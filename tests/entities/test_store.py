import csv
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from conftest import STORED_MODELS
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner
from written_entities import OTHER_STORY, STORY, described, firm, linked, named

import corefer
from corefer.cli.app import app
from corefer.entities.digest import Digest
from corefer.entities.store import database, tables

ROOT = Path(__file__).parents[2]


@pytest.fixture
def store(tmp_path):
    with corefer.EntityStore(tmp_path / "entities.db") as opened:
        yield opened


def add(store, document, *entities, context=STORY):
    store.add_digest(document, Digest(entities, context))
    return [entity.id for entity in store.entities([document], singletons=True)]


def test_an_id_lasts_from_one_run_to_the_next(store, tmp_path):
    (ann,) = add(store, "a", named("Ann Lee"))
    with corefer.EntityStore(tmp_path / "entities.db") as later:
        assert add(later, 7, named("Tom Shaw"), named("Dr. Ann Lee"), context=OTHER_STORY) == [ann, ann + 1]
    entity = store.entity(ann)
    assert (entity.name, entity.aliases) == ("Ann Lee", ("Ann Lee", "Dr. Ann Lee"))
    assert [mention.document for mention in entity.mentions] == ["a", "7"]
    assert [(merge.documents, merge.reason) for merge in entity.merges] == [(("a", "7"), "the same name")]
    assert store.find("ÁNN-LEE") == [entity] and store.find("Ann") == []
    assert [mention.document for e in store.entities([7]) for mention in e.mentions] == ["7"]


def test_when_two_merge_the_older_id_stays_and_the_other_points_to_it(store):
    (ibm,), (blue,) = add(store, "a", firm("IBM")), add(store, "b", firm("Big Blue"))
    assert add(store, "c", firm("Big Blue"), linked(firm("IBM"), 0.95)) == [ibm]
    assert store.entity(blue) == store.entity(ibm) and len(store.entity(ibm).mentions) == 4
    assert [entity.id for entity in store.entities()] == [ibm]


def test_one_link_welds_neither_large_entities_nor_those_that_a_document_parts(store):
    for number in range(4):
        add(store, f"b{number}", firm("Boeing"))
        add(store, f"n{number}", firm("NASA"))
    assert len(add(store, "wrong", firm("Boeing"), linked(firm("NASA"), 0.99))) == 2
    add(store, "both", firm("Acme"), firm("Apex"))
    assert len(add(store, "wrong too", firm("Acme"), linked(firm("Apex"), 0.99))) == 2


def test_a_document_given_again_replaces_itself_and_keeps_its_ids(store):
    ann, tom, van = add(store, "a", named("Ann Lee"), named("Tom Shaw"), described("van"))
    assert add(store, "a", described("van"), named("Eve Park"), named("Ann Lee")) == [ann, van, van + 1]
    assert store.entity(tom) is None and store.find("Tom Shaw") == []
    assert len(store.entity(ann).mentions) == 1


def test_removal_takes_what_only_that_document_supplied(store, tmp_path):
    (lee,) = add(store, "a", named("Lee"))
    _, tom = add(store, "b", named("Ann Lee"), named("Tom Shaw"))
    store.remove("b")
    assert (store.entity(lee).name, store.entity(lee).aliases, store.entity(lee).merges) == ("Lee", ("Lee",), ())
    assert add(store, "c", named("Eve Park")) == [tom + 1]
    with pytest.raises(corefer.InputError, match="has no document 'b'"):
        store.remove("b")
    store.close()
    assert b"shaw" not in (tmp_path / "entities.db").read_bytes().lower()


@pytest.mark.parametrize("rest", ["Smith", "J. Smith"])
def test_what_is_left_of_an_entity_never_becomes_another(store, rest):
    (john,) = add(store, "a", named("John Smith"))
    assert add(store, "b", named(rest)) == [john]
    store.remove("a")
    assert add(store, "c", named("Jane Smith")) != [john]
    assert add(store, "a", named("John Smith")) == [john]
    assert add(store, "d", named("John A. Smith")) == [john]


def test_another_text_under_an_old_id_inherits_only_the_ids_of_telling_names(store):
    entities = named("Ann Lee"), named("Shaw"), described("van")
    ann, _, van = add(store, "a", *entities)
    assert add(store, "a", *entities, context=OTHER_STORY) == [ann, van + 1, van + 2]


def test_documents_may_be_removed_during_a_listing(store):
    add(store, "a", named("Ann Lee"), named("Tom Shaw"))
    listing = store.entities(["a"], singletons=True)
    assert next(listing).name == "Ann Lee"
    store.remove("a")
    assert list(listing) == []


PEOPLE = st.lists(st.sampled_from(["John Smith", "Jane Smith", "J. Smith", "Smith", "Ann Lee"]), max_size=3)


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.none() | PEOPLE), max_size=12))
def test_whatever_happens_no_mention_is_lost_and_no_id_changes_its_bearer(steps):
    held, bearers = {}, {}
    with corefer.EntityStore(":memory:") as store:
        for document, names in steps:
            if names is not None:
                add(store, document, *map(named, names))
                held[document] = names
            elif held.pop(document, None) is not None:
                store.remove(document)
            entities = list(store.entities(singletons=True))
            found = sorted((mention.document, mention.text) for entity in entities for mention in entity.mentions)
            assert found == sorted((document, name) for document, names in held.items() for name in names)
            for entity in entities:
                assert set(entity.aliases) == {mention.text for mention in entity.mentions}
                assert len({mention.document for mention in entity.mentions}) == len(entity.mentions)
                bearers.setdefault(entity.id, set()).update(entity.aliases)
                assert len(bearers[entity.id] & {"John Smith", "Jane Smith", "Ann Lee"}) < 2


def test_a_failure_leaves_no_part_of_the_document(store, monkeypatch):
    add(store, "a", named("Ann Lee"))
    before = list(store.entities(singletons=True))
    monkeypatch.setattr(tables.Tables, "sum_up", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        add(store, "a", named("Tom Shaw"))
    assert list(store.entities(singletons=True)) == before


KILLED = """
import os, sys
from corefer import EntityStore
from corefer.entities.digest import Digest, LocalEntity
from corefer.entities.store.tables import Tables

store, digest = EntityStore(sys.argv[1]), Digest([LocalEntity("a van", "", "", (), (), (), [(0, 5, "a van")])], {})
store.add_digest("kept", digest)
Tables.sum_up = lambda _: os._exit(9)
store.add_digest("lost", digest)
"""


def test_a_kill_loses_nothing_that_was_committed(tmp_path):
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path / "s.db"]).returncode == 9
    with corefer.EntityStore(tmp_path / "s.db") as store:
        assert "kept" in store and "lost" not in store
        assert len(list(store.entities(singletons=True))) == 1


def test_a_second_writer_is_refused_after_waiting_and_a_reader_is_not(store, tmp_path, monkeypatch):
    add(store, "a", named("Ann Lee"))
    monkeypatch.setattr(database, "_PATIENCE", 0.01)
    with closing(sqlite3.connect(tmp_path / "entities.db")) as first:
        first.execute("BEGIN IMMEDIATE")
        with corefer.EntityStore(tmp_path / "entities.db") as second:
            assert second.find("Ann Lee")
            with pytest.raises(corefer.InputError, match="another writer"):
                add(second, "b", named("Ann Lee"))


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (None, "not a database"),
        ("CREATE TABLE notes (text)", "another program's database"),
        (f"CREATE TABLE t (x); PRAGMA application_id = {int.from_bytes(b'crfr')}; PRAGMA user_version = 9", "format 9"),
    ],
)
def test_another_file_is_refused_and_left_alone(tmp_path, script, message):
    path = tmp_path / "other.db"
    if script:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(script)
    else:
        path.write_text("Dear diary, " * 20)
    before = path.read_bytes()
    with pytest.raises(corefer.InputError, match=message):
        corefer.EntityStore(path)
    assert path.read_bytes() == before


def test_odd_text_stays_text(store):
    name = "Bob'); DROP TABLE parts; \ud800\0"
    (entity,) = add(store, name, firm(name))
    assert [found.id for found in store.find(name)] == [entity]


def test_the_export_is_a_graph(store, tmp_path):
    add(store, "a, b", firm("IBM"), firm('Smith; "Sons"\nLtd'), described("van"))
    add(store, "c", firm("Big Blue"))
    add(store, "d", firm("IBM"), linked(firm("Big Blue"), 0.9))
    store.export(tmp_path / "graph", singletons=True, named=True)
    entities, documents, mentions = (
        list(csv.DictReader((tmp_path / f"graph/{name}.csv").read_text(encoding="utf-8").splitlines()))
        for name in ("entities", "documents", "mentions")
    )
    assert [(row["aliases:string[]"], row["former_ids:string[]"]) for row in entities] == [
        ("IBM;Big Blue", "4"),
        ('Smith, "Sons" Ltd', ""),
    ]
    assert {row[":END_ID(Entity)"] for row in mentions} == {row["id:ID(Entity)"] for row in entities}
    assert {row[":START_ID(Document)"] for row in mentions} == {row["id:ID(Document)"] for row in documents}
    assert len(mentions) == 5


def test_pandas_reads_the_export(store, tmp_path):
    pandas = pytest.importorskip("pandas")
    add(store, "a, b", firm('Núñez "Sons"'), firm("NA"))
    store.export(tmp_path, singletons=True)
    entities, mentions = (
        pandas.read_csv(tmp_path / name, keep_default_na=False) for name in ("entities.csv", "mentions.csv")
    )
    joined = mentions.merge(entities, left_on=":END_ID(Entity)", right_on="id:ID(Entity)")
    assert joined[[":START_ID(Document)", "name"]].values.tolist() == [["a, b", 'Núñez "Sons"'], ["a, b", "NA"]]


def command(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_commands(tmp_path):
    path, news = tmp_path / "s.db", tmp_path / "news.jsonl"
    adding = ("entities", news, "--store", path, "--model", STORED_MODELS / "neural", "--named")
    news.write_text('{"id": 1, "text": "Ann met Bob. Ann bought a lamp."}\n{"text": "Eve left. Eve smiled."}\n')
    ann, eve = first = command(*adding)
    assert (ann["name"], eve["name"]) == ("Ann", "Eve") and command(*adding) == first

    news.write_text("\n" + news.read_text())  # a record with no id is known by its content, on whatever line
    assert command(*adding) == first

    news.write_text('{"id": 2, "text": "Ann met Bob."}\n{"text": "Tom left. Tom smiled."}\n')
    again, *_ = command(*adding)
    assert (again["id"], [mention["document"] for mention in again["mentions"]]) == (ann["id"], ["2"])
    assert command("store", "find", path, "eve") == [eve]

    command("store", "remove", path, "1")
    assert [len(entity["mentions"]) for entity in command("store", "find", path, "Ann")] == [1]
    command("store", "export", path, "-o", tmp_path / "graph")
    assert "Tom" in (tmp_path / "graph/entities.csv").read_text(encoding="utf-8")
    with pytest.raises(corefer.InputError, match="is the store"):
        command(*adding, "-o", path)
    with pytest.raises(corefer.InputError, match="is an entity store"):
        command("entities", news, "--model", STORED_MODELS / "neural", "--to", "jsonl", "-o", path)
    with pytest.raises(corefer.InputError, match="no such store"):
        command("store", "find", tmp_path / "typo.db", "Ann")


def test_the_example_takes_a_folder_to_a_store(tmp_path):
    script = [sys.executable, ROOT / "examples/articles_to_store.py", ROOT / "examples/articles", tmp_path / "s.db"]
    done = subprocess.run([*script, "--model", "en-fast"], capture_output=True, encoding="utf-8", check=True)
    assert "Ingrid Solheim" in done.stdout and "3 documents" in done.stdout


def test_a_stored_file_of_format_1_opens(tmp_path):
    with closing(sqlite3.connect(tmp_path / "s.db")) as connection:
        connection.executescript((ROOT / "tests/release/stored/0.4.0/entities.sql").read_text(encoding="utf-8"))
    with corefer.EntityStore(tmp_path / "s.db") as store:
        (ann,) = store.find("Ann Lee")
        assert ann.id in add(store, "new", named("Ann Lee"))
        store.remove("a")
        assert [mention.document for mention in store.entity(ann.id).mentions] == ["b", "b", "new"]
