"""Merging is tested on written entities, so that new weights cannot change it."""

import csv
import json
from itertools import combinations, pairwise

import pytest
from conftest import span
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner
from written_entities import OTHER_STORY, STORY, described, firm, linked, named, place

import corefer
from corefer.cli.app import app
from corefer.entities import decoding, digesting
from corefer.entities.digest import Digest
from corefer.entities.digesting import digest_of
from corefer.entities.joining import join_by_name, with_descriptions
from corefer.entities.merging import Collection

TEXTS = {
    "a": "Maria Lopez runs a bakery in Leeds. She bakes bread.",
    "b": "Peter Lopez lives in Madrid. He repairs bicycles.",
    "c": "A prize went to Maria Lopez. She was delighted.",
}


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
        (named("Bob"), named("Robert Hale"), True, False),
        (named("Bob Hale"), named("Robert Hale"), True, False),
        (named("Buzz"), named('Theodore "Buzz" Okonkwo'), True, False),
        (named("Bob Hale"), named("Robert Shaw"), False, False),
        (named("Pope Francis"), named("Francis Shaw"), False, False),
        (named("Acme"), named("Acme's Ann Lee"), False, False),
        (named("Ann Lee"), named("Acme's Ann Lee"), True, True),
        (named("Zhang Min"), named("Zhang Min")._replace(is_namesake=True), False, False),
        (named("John Lewis"), firm("John Lewis"), True, False),
        (firm("the Senate"), firm("Senate"), True, False),
        (named("the President"), named("the Vice President"), False, False),
        (named("King"), named("Martin King"), True, False),
        (firm("2018 Annual Report"), firm("2019 Annual Report"), False, False),
        (firm("Apple"), firm("Apple Inc."), True, True),
        (firm("IBM"), firm("International Business Machines Corp."), True, True),
        (firm("the BBC"), firm("British Broadcasting Corporation"), True, True),
        (place("U.S."), place("the United States"), True, False),
        (firm("Ford"), firm("Ford Motor Company"), True, False),
        (firm("Red Sox"), firm("Boston Red Sox"), True, False),
        (firm("Motors"), firm("Tata Motors"), False, False),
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


def test_a_given_name_is_no_bridge():
    assert len(merged([named("Pope Francis")], [named("Francis")], [named("Francis Shaw")])) == 2
    assert len(merged([named("Pope Francis", "Francis")], [named("Francis Shaw")])) == 2


def test_an_acronym_is_no_bridge_but_an_entity_with_both_names_is():
    assert len(merged([firm("American Bar Association")], [firm("ABA")], [firm("American Bankers Association")])) == 2
    assert len(merged([firm("IBM")], [firm("Big Blue")], [firm("IBM", "Big Blue")])) == 1
    assert len(merged([named("Barack")], [named("Obama")], [named("Barack Obama")])) == 1


@pytest.mark.parametrize(
    ("others", "links", "confidence", "count"),
    [(1, 1, 0.9, 1), (1, 1, 0.6, 2), (5, 1, 0.99, 2), (5, 4, 0.9, 1)],
)
def test_larger_entities_take_more_links_to_join(others, links, confidence, count):
    both = [firm("IBM"), linked(firm("Big Blue"), confidence)]
    entities = merged(*[[firm("IBM")]] * others, *[both] * links, *[[firm("Big Blue")]] * others)
    assert len(entities) == count
    doubtful = [merge.confidence for entity in entities for merge in entity.merges if merge.confidence < 1]
    assert doubtful == ([confidence] if count == 1 else [])


def test_no_link_joins_names_that_conflict_or_that_a_document_keeps_apart():
    assert len(merged([named("John Smith"), linked(named("Jane Smith"), 0.99)])) == 2
    assert len(merged([firm("Boeing"), linked(firm("NASA"), 0.99)], [firm("Boeing"), firm("NASA")])) == 2


def test_one_name_in_two_long_documents_that_share_nothing_else_is_two_people():
    def context(topic, *shared):
        return dict.fromkeys(["zhang", "min", *shared, *(f"{topic}{k}" for k in range(40))], 0.15)

    documents = [named("Zhang Min")], [named("Zhang Min")]
    assert len(merged(*documents, contexts=[context("teeth"), context("goals")])) == 2
    assert len(merged(*documents, contexts=[context("teeth", "leeds"), context("goals", "leeds")])) == 1


def digest(text, *chains, type="person"):
    """Every span is a mention, and those of one chain are given to be linked."""
    spans = [[span(text, *words) for words in chain] for chain in chains]
    mentions = [mention for chain in spans for mention in chain]
    known = corefer.Constraints(
        entities=[(*mention, type) for mention in mentions],
        must_link=[pair for chain in spans for pair in pairwise(chain)],
        detect=False,
    )
    return digest_of(corefer.resolve(text, model="en-fast", constraints=known))


@pytest.fixture
def links_are_the_models(monkeypatch):
    monkeypatch.setattr(digesting._Reader, "_cuts_given_link", lambda *_: False)


def test_a_cluster_is_cut_where_its_names_have_nothing_in_common(links_are_the_models):
    first, second = digest("Ann Lee met Tom Shaw. Lee left.", [["Ann Lee"], ["Tom Shaw"], ["Lee", 1]]).entities
    assert (first.aliases, first.linked_to) == (("Ann Lee", "Lee"), None)
    assert (second.aliases, second.linked_to, second.confidence) == (("Tom Shaw",), 0, 1)


@pytest.mark.parametrize(("first", "count"), [("Northern Ireland", 2), ("the Republic of Ireland", 1)])
def test_a_place_is_cut_from_one_whose_name_ends_in_its_own(links_are_the_models, first, count):
    text = f"We saw {first}. Ireland is green."
    assert len(digest(text, [[first], ["Ireland", 1]], type="place").entities) == count


@pytest.mark.parametrize("region", ["eastern Texas", "Northeast USA"])
def test_a_region_is_cut_from_its_place_for_good(links_are_the_models, region):
    entities = digest(f"Texas is large. We saw {region}.", [["Texas"], [region]], type="place").entities
    assert {entity.name: entity.linked_to for entity in entities} == {"Texas": None, region: None}


@pytest.mark.parametrize(
    ("text", "spans", "count"),
    [
        ("We met the actress Ann Lee there.", ["actress", "Ann Lee"], 1),
        ("Ann Lee, a young actress, sang.", ["Ann Lee", "a young actress"], 1),
        ("We met Ann Lee, who sang well.", ["Ann Lee", "who"], 1),
        ("We showed the actress to Ann Lee.", ["the actress", "Ann Lee"], 2),
        ("We met Ann Lee, an actress and a cook.", ["Ann Lee", "an actress and a cook"], 2),
    ],
)
def test_a_description_joins_what_it_describes(en, text, spans, count):
    given = corefer.Constraints(mentions=[span(text, words) for words in spans], detect=False)
    assert len(digest_of(en.resolve(text, constraints=given)).entities) == count


@pytest.mark.parametrize(("pair", "expected"), [((0, 1), [[1, 0], [2]]), ((1, 2), [[0], [1], [2]])])
def test_only_a_nameless_entity_is_a_description(pair, expected):
    entities = [described("cook"), named("Ann Lee"), named("Tom Shaw")]
    assert with_descriptions([[0], [1], [2]], entities, [pair], [()] * 3) == expected
    assert len(with_descriptions([[0], [1], [2]], entities, [pair], [{1}, {0}, ()])) == 3


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("We met Pope John Paul II in Rome. He smiled.", "John Paul II"),
        ("The court fined 19-year-old Kathleen Jennings. She paid.", "Kathleen Jennings"),
        ("JetBlue Flight 292 landed safely. It was late.", "JetBlue Flight 292"),
    ],
)
def test_a_name_with_a_number_or_an_age_is_a_proper_name(en, text, name):
    assert any(entity.name.endswith(name) for entity in en.entities([text], named=True))


def test_a_section_with_a_number_is_no_proper_name(en):
    assert en.entities(["They cited Section 44 of the act. It allows searches."], named=True) == []


def test_a_part_of_a_longer_name_is_no_named_entity():
    text = "The United States Geological Survey is large."
    entities = digest(
        text, [["The United States Geological Survey"]], [["United States"]], type="organization"
    ).entities
    assert [bool(entity.aliases) for entity in entities] == [True, False]


def test_a_role_of_two_words_is_no_full_name():
    text = "The Head Coach came. Tom Lee smiled."
    (coach,) = digest(text, [["Head Coach"], ["Tom Lee"]]).entities
    assert (coach.name, coach.aliases) == ("Tom Lee", ("Tom Lee",))


def test_a_couple_is_not_the_husband():
    text = "We met Mr. and Mrs. Tom Lee. Later Tom Lee sang."
    assert len(digest(text, [["Mr. and Mrs. Tom Lee"]], [["Tom Lee", 1]]).entities) == 2


def test_several_people_do_not_take_the_name_of_one_of_them(en):
    text = "Three sailors were held. They freed one of the sailors, Ann Lee, on Monday. The sailors were well."
    (ann,) = en.entities([text], singletons=True, named=True)
    assert ann.name == "Ann Lee" and not any(mention.text.lower() == "the sailors" for mention in ann.mentions)


def test_an_owner_in_a_headline_is_not_the_one_owned(links_are_the_models):
    text = "Local player's mother freed\n\nAnn Lee is free."
    assert [entity.name for entity in digest(text, [["Local player's"], ["Ann Lee"]]).entities][1:] == ["Ann Lee"]


def test_a_noun_keeps_its_number(en):
    (people,) = digest_of(en.resolve("Five people sang.")).entities
    assert people.nouns == ("five people",)


def test_what_is_cut_off_goes_to_the_entity_of_its_name(links_are_the_models):
    text = "Ann Lee sang. Tom Shaw danced. Lee left. Tom Shaw stayed."
    entities = digest(text, [["Ann Lee"], ["Tom Shaw"], ["Lee", 1]], [["Tom Shaw", 1]]).entities
    found = [(entity.name, len(entity.mentions), entity.linked_to) for entity in entities]
    assert found == [("Ann Lee", 2, None), ("Tom Shaw", 2, None)]


def test_a_bare_role_is_no_alias():
    (entity,) = digest("Ann Lee spoke. The Vice President left.", [["Ann Lee"], ["The Vice President"]]).entities
    assert entity.aliases == entity.spellings == ("Ann Lee",)


def test_a_surname_that_is_also_a_role_is_an_alias():
    (entity,) = digest("Martin King spoke. We heard King.", [["Martin King"], ["King", 1]]).entities
    assert entity.aliases == ("Martin King", "King")


def test_a_link_that_the_caller_gave_is_never_cut():
    (entity,) = digest("Ann Lee sang. Tom Shaw danced.", [["Ann Lee"], ["Tom Shaw"]]).entities
    assert set(entity.aliases) == {"Ann Lee", "Tom Shaw"}


@pytest.mark.parametrize(
    ("entities", "expected"),
    [
        ([named("Emma"), named("Emma Woodhouse"), named("Miss Woodhouse")], [[0, 1, 2]]),
        ([named("Emma"), named("Emma")], [[0, 1]]),
        ([named("Bob"), named("Robert Hale")], [[0, 1]]),
        ([firm("WHO"), firm("World Health Organization")], [[0, 1]]),
        ([named("Ann Lee"), named("Ann M. Lee")], [[0, 1]]),
        ([named("Ann Lee", "Lee"), named("Ann Morgan Lee")], [[0], [1]]),
        ([named("Ann"), named("Ann and Tom"), named("Ann and Tom")], [[0], [1, 2]]),
        ([named("Miss Taylor"), named("Miss Woodhouse")], [[0], [1]]),
        ([named("Mr. Weston"), named("Mrs. Weston"), named("Mr. Weston")], [[0, 2], [1]]),
        ([named("Miss Bates"), named("Mrs. Bates")], [[0], [1]]),
        ([named("Lee", gender="masculine"), named("Ann Lee", gender="feminine")], [[0], [1]]),
        ([named("John Smith"), named("Jane Smith"), named("Smith")], [[0], [1], [2]]),
        ([named("John Smith"), named("Jane Smith", "Smith"), named("Smith")], [[0], [1, 2]]),
        ([place("Washington"), named("George Washington")], [[0], [1]]),
        ([place("Jordan"), named("Jordan")], [[0], [1]]),
        ([firm("the Senate"), firm("the Senate")], [[0], [1]]),
        ([described("van"), described("van")], [[0], [1]]),
    ],
)
def test_which_entities_of_one_document_are_joined_by_their_names(entities, expected):
    assert sorted(map(sorted, join_by_name(entities, [()] * len(entities)))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Zhang Min sang. Later a different Zhang Min danced.", [False, True]),
        ("Zhang Min sang. Later Zhang Min (no relation) danced.", [False, True]),
        ("Zhang Min sang. Later Zhang Min danced with another man.", [False]),
    ],
)
def test_the_text_may_say_that_someone_is_a_namesake(text, expected):
    entities = digest(text, [["Zhang Min"]], [["Zhang Min", 1]]).entities
    assert [entity.is_namesake for entity in entities] == expected


def test_a_digest_of_release_0_3_is_read():
    stored = [
        [["Ann Lee", "person", "", ["Ann Lee"], [["ann lee", "", False, ""]], ["lee"], [[0, 7, "Ann Lee"]], False]],
        {},
    ]
    assert Digest.from_json(stored).entities == [
        named("Ann Lee")._replace(nouns=("lee",), mentions=((0, 7, "Ann Lee"),))
    ]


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


def test_pairs_grow_linearly_and_still_join_every_namesake(monkeypatch):
    def pairs(documents):
        asked = []
        with monkeypatch.context() as patch:
            patch.setattr(decoding, "ground_of", lambda a, b: asked.append(a))
            merged(*[[named("Ann Lee")]] * documents)
        return len(asked)

    assert 0 < pairs(800) < 2.1 * pairs(400)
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


def test_only_named_entities_or_some_types_are_listed_under_the_same_ids(collection):
    resolver = corefer.load("en-fast", threads=1)
    everything = resolver.entities(TEXTS, singletons=True)
    people = [entity for entity in everything if entity.type == "person" and entity.aliases]
    assert 0 < len(people) < len(resolver.entities(TEXTS, singletons=True, named=True)) < len(everything)
    assert resolver.entities(TEXTS, singletons=True, named=True, types=["person"]) == people
    path = collection({"id": name, "text": text} for name, text in TEXTS.items())
    done = command(path, "--model", "en-fast", "--singletons", "--named", "--type", "person,animal")
    assert list(map(json.loads, done.stdout.splitlines())) == [entity.to_dict() for entity in people]
    record = resolver.resolve(TEXTS["a"]).to_dict(singletons=True, named=True, types="place")
    assert [entity["name"] for entity in record["entities"]] == ["Leeds"]
    with pytest.raises(corefer.InputError, match="type 'people' is not one of: person"):
        resolver.entities(TEXTS, types=["people"])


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
