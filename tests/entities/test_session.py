import json

import pytest

import corefer
from corefer.entities.name_index import NameIndex
from corefer.languages.language import load_language

CHAT = [
    ("user", "I had lunch with Irene Walsh today."),
    ("assistant", "That sounds nice."),
    ("user", "She has a new job."),
]
SMALL_TALK = [("user", "Thanks."), ("assistant", "Sure.")]


def entity_of(turn, text):
    return next(mention.entity for mention in turn.mentions if mention.text == text)


def after(session, turns):
    return [session.add(*turn) for turn in turns][-1]


def test_a_turn_is_resolved_and_ids_stay(en):
    session = en.session()
    first, _, last = (session.add(*turn) for turn in CHAT)
    assert (last.speaker, last.text, last.resolved) == ("user", "She has a new job.", "Irene Walsh has a new job.")
    assert entity_of(last, "She") == entity_of(first, "Irene Walsh")
    assert session.entities[entity_of(last, "She")] in last.entities
    assert last.entities[0].name == "Irene Walsh"
    assert all(last.text[mention.start : mention.end] == mention.text for mention in last.mentions)
    assert json.loads(json.dumps(last.to_dict())) == last.to_dict()


def test_a_name_and_a_speaker_keep_their_ids_after_a_long_silence(en):
    session = en.session()
    first = session.add(*CHAT[0])
    after(session, SMALL_TALK * 6)
    assert "Irene" not in json.dumps(json.loads(session.to_json())["turns"])
    late = session.add("user", "I saw Irene Walsh and Peter Walsh again.")
    assert entity_of(late, "Irene Walsh") == entity_of(first, "Irene Walsh") != entity_of(late, "Peter Walsh")
    assert entity_of(late, "I") == entity_of(first, "I") != entity_of(session.add("assistant", "I see."), "I")


@pytest.mark.parametrize(
    ("name", "present", "expected"),
    [
        ("Dr. Irene Walsh", [0], 0),
        ("Walsh", [], 0),
        ("Walsh", [0], None),
        ("Tom Walsh", [], None),
        ("Smith", [], None),
    ],
)
def test_whom_a_name_that_returns_belongs_to(name, present, expected):
    known = ["Irene Walsh", "John Smith", "Jane Smith"]
    index = NameIndex(load_language("en"), [corefer.Entity(id, full, "", (full,)) for id, full in enumerate(known)])
    assert index.bearer(corefer.Cluster(name, (), None, "", (name,)), present) == expected


def test_a_chain_of_pronouns_keeps_its_name_beyond_the_window(en):
    session = en.session(min_confidence=0)
    session.add(*CHAT[0])
    last = after(session, [("assistant", "Is she well?"), ("user", "She is well.")] * 7)
    assert last.resolved == "Irene Walsh is well."


def test_what_is_read_again_does_not_grow(en):
    read = []
    session = corefer.Session(lambda turns: read.append(len(turns)) or en.resolve_turns(turns), en.standalone, None, {})
    after(session, SMALL_TALK * 10)
    assert read[9] == read[-1] == max(read)


def test_a_saved_session_goes_on_as_the_first_would(en):
    session = en.session(gloss=True)
    after(session, CHAT[:2])
    continued = en.session(session.to_json())
    turn = continued.add(*CHAT[2])
    assert turn == session.add(*CHAT[2])
    assert turn.resolved == "She [Irene Walsh] has a new job."
    assert continued.to_json() == session.to_json()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "format 2 is unknown"),
        ({"entities": []}, r"entity \d is missing"),
        ({"turns": [{"speaker": "user", "text": "Hi"}]}, "'entity_at' is missing"),
        ({"turns": 3}, "cannot be read"),
        ({"history": {"messages": [], "places": [0], "length": 1}}, "places do not fit"),
    ],
)
def test_a_damaged_session_is_refused(en, change, cause):
    session = en.session()
    session.add(*CHAT[0])
    with pytest.raises(corefer.InputError, match=cause):
        en.session(json.dumps(json.loads(session.to_json()) | change))
    with pytest.raises(corefer.InputError, match="cannot be read"):
        en.session(session.to_json()[:-5])


def test_a_bad_turn_changes_nothing_and_an_empty_one_is_only_counted(en):
    session = en.session()
    session.add(*CHAT[0])
    before = session.to_json()
    with pytest.raises(corefer.InputError, match="must be a string"):
        session.add("user", 7)
    with pytest.raises(corefer.InputError, match="neither"):
        session.add("a text without a speaker")
    assert session.to_json() == before
    assert session.add({"role": "assistant", "content": None}).resolved == ""
    assert session.to_json() == before.replace('"length": 1}', '"length": 2}')


def test_a_foreign_turn_silences_no_other(en):
    spanish = (
        "La ciudad tiene muchos museos y parques, y sus habitantes pasean por las calles durante toda la noche. " * 3
    )
    turns = [
        ("assistant", spanish),
        ("user", "Irene Walsh is the head of the school."),
        ("user", "Where was she born?"),
    ]
    assert after(en.session(min_confidence=0), turns).resolved == "Where was Irene Walsh born?"


def test_a_session_may_be_saved_as_bytes(en):
    session = en.session()
    session.add(*CHAT[0])
    assert en.session(session.to_json().encode()).to_json() == session.to_json()


@pytest.mark.parametrize(
    ("name", "expected"), [("R. Hale", 0), ("Bob Hale", 0), ("Chris Moss", 1), ("T. Hale", None), ("Rita Hale", None)]
)
def test_an_initial_or_a_nickname_returns_to_its_person(name, expected):
    known = [corefer.Entity(id, full, "", (full,)) for id, full in enumerate(["Robert Hale", "Christopher Moss"])]
    assert NameIndex(load_language("en"), known).bearer(corefer.Cluster(name, (), None, "", (name,)), ()) == expected
