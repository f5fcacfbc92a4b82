"""Merging is tested on written entities, so that new weights cannot change it."""

import csv
import json
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import corefer
from corefer.cli.app import app
from corefer.entities.blocking import candidate_pairs
from corefer.entities.digest import Digest, LocalEntity
from corefer.entities.merging import Collection
from corefer.entities.names import read_name
from corefer.languages.language import load_language

STORY = dict.fromkeys(["bank", "fire", "street", "night", "police", "smoke"], 6**-0.5)
OTHER_STORY = dict.fromkeys(["goal", "match", "coach", "season", "league", "fans"], 6**-0.5)
TEXTS = {
    "a": "Maria Lopez runs a bakery in Leeds. She bakes bread.",
    "b": "Peter Lopez lives in Madrid. He repairs bicycles.",
    "c": "A prize went to Maria Lopez. She was delighted.",
}


def named(*aliases, type="person", gender=""):
    names = [read_name(alias, load_language("en"), personal=type == "person") for alias in aliases]
    return LocalEntity(aliases[0], type, gender, aliases, names, (), [(0, len(alias), alias) for alias in aliases])


def firm(*aliases):
    return named(*aliases, type="organization")


def place(*aliases):
    return named(*aliases, type="place")


def described(noun):
    return LocalEntity(f"the {noun}", "object", "", (), (), (noun,), [(0, len(noun), noun)])


def merged(*documents, contexts=None, singletons=True):
    contexts = contexts or [STORY] * len(documents)
    digests = [Digest(entities, context) for entities, context in zip(documents, contexts, strict=True)]
    return list(Collection(range(len(digests)), digests).merged(singletons))


@pytest.mark.parametrize(
    ("a", "b", "related", "unrelated"),
    [
        (named("Ann Lee"), named("Dr. Ann Lee"), True, True),
        (named("José Núñez"), named("JOSE NUNEZ's"), True, True),
        (named("J.K. Rowling"), named("J. K. Rowling"), True, True),
        (named("Ann Lee"), named("Lee"), True, False),
        (named("Lee"), named("Lee"), True, False),
        (named("Christopher J. Smith"), named("Chris Smith"), True, False),
        (named("John Smith"), named("Jane Smith"), False, False),
        (named("John Smith", "Smith"), named("Jane Smith", "Smith"), False, False),
        (named("Daniel Ruiz"), named("Daniela Ruiz"), False, False),
        (named("John Smith Jr."), named("John Smith Sr."), False, False),
        (named("Mr Lee", gender="masculine"), named("Mrs Lee", gender="feminine"), False, False),
        (firm("Apple"), firm("Apple Inc."), True, True),
        (firm("IBM"), firm("International Business Machines Corp."), True, True),
        (firm("the BBC"), firm("British Broadcasting Corporation"), True, True),
        (place("U.S."), place("the United States"), True, False),
        (firm("Ford"), firm("Ford Motor Company"), True, False),
        (firm("Ford"), named("Henry Ford"), False, False),
        (firm("Bank of Spain"), firm("Bank of Italy"), False, False),
        (place("York"), place("New York"), False, False),
        (place("Mexico"), place("Mexico City"), False, False),
        (place("Jordan"), named("Jordan"), True, False),
        (firm("Apollo 11"), firm("Apollo 13"), False, False),
        (described("warehouse"), described("warehouse"), True, False),
        (described("warehouse"), described("van"), False, False),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_which_pairs_merge(a, b, related, unrelated):
    for first, second in ((a, b), (b, a)):
        assert (len(merged([first], [second])) == 1) == related
        assert (len(merged([first], [second], contexts=[STORY, OTHER_STORY])) == 1) == unrelated


def test_a_name_alone_is_no_context_for_merging_two_types():
    contexts = [{"jordan": 0.8, "kingdom": 0.6}, {"jordan": 0.8, "points": 0.6}]
    assert len(merged([place("Jordan")], [named("Jordan")], contexts=contexts)) == 2
    assert len(merged([named("Jordan")], [named("Jordan")], contexts=contexts)) == 1


def test_of_two_entities_with_a_noun_the_one_described_most_alike_is_joined():
    shed, store = described("shed"), described("shed")._replace(name="the store", nouns=("shed", "store", "depot"))
    entities = merged([store, shed], [shed])
    assert [len(entity.mentions) for entity in entities if entity.name == "the shed"] == [2]


def test_a_surname_joins_the_namesake_whose_story_it_shares_and_is_no_bridge():
    nearly = {word: weight * 0.8 for word, weight in STORY.items()} | {"goal": 0.6}
    documents = [named("John Smith")], [named("Jane Smith")], [named("Smith")]
    entities = merged(*documents, contexts=[nearly, STORY, STORY])
    assert {entity.aliases for entity in entities} == {("John Smith",), ("Jane Smith", "Smith")}


def test_an_acronym_is_no_bridge_but_an_entity_with_both_names_is():
    assert len(merged([firm("American Bar Association")], [firm("ABA")], [firm("American Bankers Association")])) == 2
    assert len(merged([firm("IBM")], [firm("Big Blue")], [firm("IBM", "Big Blue")])) == 1
    assert len(merged([named("Barack")], [named("Obama")], [named("Barack Obama")])) == 1


def test_an_entity_has_its_fullest_name_and_a_reason_for_each_merge():
    (entity,) = merged([named("Lee")], [named("Lee")], [named("Ann Lee")])
    assert entity.name == "Ann Lee"
    assert [mention.document for mention in entity.mentions] == [0, 1, 2]
    assert len(entity.merges) == 2
    assert all("in related documents" in merge.reason for merge in entity.merges)


def test_singletons_are_those_of_the_collection_and_change_no_id():
    documents = [place("Oslo"), named("Ann Lee")], [named("Ann Lee")]
    assert [(e.id, e.name) for e in merged(*documents, singletons=False)] == [(0, "Ann Lee")]
    assert [(e.id, e.name) for e in merged(*documents)] == [(0, "Ann Lee"), (1, "Oslo")]


PEOPLE = st.sampled_from(["John Smith", "Jane Smith", "J. Smith", "Smith", "John", "Ann Lee"])


@given(st.lists(st.lists(PEOPLE, max_size=4), max_size=12))
def test_no_mention_is_lost_and_no_unlink_is_broken(documents):
    entities = merged(*([named(name) for name in names] for names in documents))
    found = sorted((mention.document, mention.text) for entity in entities for mention in entity.mentions)
    assert found == sorted((number, name) for number, names in enumerate(documents) for name in names)
    for entity in entities:
        assert all(a.document != b.document for a, b in combinations(entity.mentions, 2))
        assert not {"John Smith", "Jane Smith"} <= set(entity.aliases)
        assert len(entity.merges) == len(entity.mentions) - 1


def test_pairs_grow_linearly_and_still_join_every_namesake():
    def pairs(documents):
        return sum(1 for _ in candidate_pairs([Digest([named("Ann Lee")], STORY)] * documents))

    assert pairs(800) < 2.1 * pairs(400)
    assert len(merged(*[[named("Ann Lee")]] * 200)) == 1


def test_a_resolver_merges_texts(en):
    maria, *others = en.entities(TEXTS)
    assert (maria.name, maria.type) == ("Maria Lopez", "person")
    assert [(m.document, m.text) for m in maria.mentions] == [
        ("a", "Maria Lopez"), ("a", "She"), ("c", "Maria Lopez"), ("c", "She"),
    ]  # fmt: skip
    assert [entity.name for entity in others] == ["Peter Lopez"]
    by_index = corefer.merge_entities(en.pipe(TEXTS.values()))
    assert {mention.document for mention in by_index[0].mentions} == {0, 2}
    assert en.entities([]) == en.entities([""]) == []
    with pytest.raises(corefer.InputError, match="takes results, not str"):
        corefer.merge_entities(["a text"])


@pytest.fixture
def collection(tmp_path):
    def write(records):
        path = tmp_path / "texts.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        return str(path)

    return write


def command(*arguments):
    done = CliRunner().invoke(app, ["entities", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done


def test_the_command_writes_what_the_library_gives(en, collection, run):
    path = collection({"id": name, "text": text} for name, text in TEXTS.items())
    expected = [entity.to_dict() for entity in en.entities(TEXTS, singletons=True)]
    assert list(map(json.loads, command(path, "--singletons").stdout.splitlines())) == expected
    assert list(map(json.loads, run("entities", path, "--singletons", "--jobs", 2).out.splitlines())) == expected


def test_the_command_writes_tables(collection, tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    path = collection({"id": name, "text": text} for name, text in zip([7, "b", 9], TEXTS.values(), strict=True))
    command(path, "-o", tmp_path / "out.csv")
    command(path, "-o", tmp_path / "out.parquet")
    with open(tmp_path / "out.csv", encoding="utf-8-sig", newline="") as file:
        row = next(csv.DictReader(file))
    assert json.loads(row["mentions"])[0] == {"document": 7, "start": 0, "end": 11, "text": "Maria Lopez"}
    assert parquet.read_table(tmp_path / "out.parquet").to_pylist()[0]["mentions"][0]["document"] == "7"


def test_the_command_obeys_constraints_and_aliases_and_warns_of_repeated_ids(collection):
    apart = {"mentions": [[0, 7], [12, 19]], "cannot_link": [[[0, 7], [12, 19]]], "detect": False}
    records = [
        {"text": "Ann Lee met Ann Lee.", "constraints": apart},
        {"text": "Big Blue grew."},
        {"text": "IBM fell."},
    ]
    done = command(collection(record | {"id": 1} for record in records), "--alias", "IBM=Big Blue", "--singletons")
    found = [(entity["name"], len(entity["mentions"])) for entity in map(json.loads, done.stdout.splitlines())]
    assert found == [("IBM", 2), ("Ann Lee", 1), ("Ann Lee", 1)]
    assert "several records have the id 1" in done.stderr


def test_an_alias_group_merges_whatever_the_types(run):
    records = '{"id": 1, "text": "Madonna sang."}\n{"id": null, "text": "Madge danced."}\n'
    done = run("entities", "-", "--alias", "Madonna=Madge", "--singletons", "--to", "jsonl", stdin=records)
    (entity,) = map(json.loads, done.out.splitlines())
    assert [mention["text"] for mention in entity["mentions"]] == ["Madonna", "Madge"]
    assert "None" not in [mention["document"] for mention in entity["mentions"]]
