"""Which quotations are speech, who says them, and what a caller gets of that. The values are model-labelled."""

import csv
import json
import pickle
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corefer

NEWS = '"Sales rose sharply," said Ann Lee, the firm\'s chief.'


@cache
def resolver(model):
    return corefer.load(model, threads=1)


def speakers(result):
    return [quote.speaker and quote.speaker.name for quote in result.quotes]


@pytest.mark.parametrize("model", ["en", "en-fast"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (NEWS, ["Ann Lee"]),
        ("“We will appeal”, Omar Haddad told reporters.", ["Omar Haddad"]),
        ('Omar Haddad said in a statement: "We will appeal."', ["Omar Haddad"]),
        ('Omar Haddad said the bridge "will not open before spring".', ["Omar Haddad"]),
        ('According to Omar Haddad, "the bridge is safe."', ["Omar Haddad"]),
        ('Omar Haddad said:\n\n"The bridge is safe.\n\n"It opens in May."', ["Omar Haddad"] * 2),
        ('"Well," sighed Nora, "we had better go. It is late." "Yes," said Felix.', ["Nora", "Nora", "Felix"]),
        ('"Doctor Hale," broke in Nora, "we must go."', ["Nora", "Nora"]),
        ('Felix turned to Nora and said, "Run!"', ["Felix"]),
        ('Nora came in. "Who is there?" she asked.', ["Nora"]),
        ("'Come here,' said Nora, and Felix came.", ["Nora"]),
        ('"It is too late," was Nora\'s answer.', ["Nora"]),
        ('Felix knocked, and Nora\'s reply was, "It is too late."', ["Nora"]),
        ('Felix was startled by Nora\'s saying, "It is too late."', ["Nora"]),
        ('Nora took the opportunity of whispering, "It is too late."', ["Nora"]),
        ('"He talks of you," cried Felix, "in such terms--" Nora interrupted him.', ["Felix", "Felix"]),
    ],
)
def test_a_tag_gives_the_speaker(model, text, expected):
    assert speakers(resolver(model).resolve(text)) == expected


def test_a_tag_of_another_language_gives_the_speaker():
    assert speakers(resolver("hi").resolve('राम ने कहा, "मैं घर जा रहा हूँ।"')) == ["राम"]


@pytest.mark.parametrize(
    "text",
    [
        'Nora said the so-called "experts" were wrong.',
        'Nora wrote "The Long Road Back."',
        'Her first novel, "The Long Road," sold well.',
        '"Jaws" was a hit.',
        'Critics called the plan "a disaster."',
        'Acme Limited (the "Seller") agrees to the terms.',
        'Theodore "Buzz" Okonkwo said nothing.',
    ],
)
def test_titles_terms_and_scare_quotes_are_not_speech(en, text):
    assert en.resolve(text).quotes == ()


@pytest.mark.parametrize("text", ['"Go away!" Felix left the room.', '"Go away." Felix said nothing more that day.'])
def test_without_a_tag_or_a_head_the_speaker_is_unknown(text):
    (quote,) = resolver("en-fast").resolve(text).quotes
    assert (quote.speaker, quote.speaker_id, quote.confidence) == (None, None, 0)


def test_a_speaker_who_is_named_once_is_listed_under_its_lasting_id(en):
    result = en.resolve(f"The bridge is shut. It is old. {NEWS}")
    record, (quote,) = result.to_dict(), result.quotes
    assert result.text[quote.start : quote.end] == quote.text == '"Sales rose sharply,"'
    assert record["quotes"] == [{"start": 31, "end": 52, "speaker": quote.speaker_id, "confidence": quote.confidence}]
    assert {entity["id"]: entity["name"] for entity in record["entities"]}[quote.speaker_id] == "Ann Lee"
    assert result.entities(singletons=True)[quote.speaker_id] == quote.speaker
    assert result.to_dict(singletons=True)["quotes"] == record["quotes"]
    assert result.to_dict(types=["place"])["quotes"][0]["speaker"] is None


def test_quotes_follow_a_renaming_and_pickle(en):
    result = en.resolve(NEWS)
    assert pickle.loads(pickle.dumps(result)).quotes == result.quotes
    assert speakers(result.renamed(lambda cluster: cluster.name.upper())) == ["ANN LEE"]


@pytest.mark.parametrize("form", ["jsonl", "csv", "parquet"])
def test_the_command_adds_quotes_and_replaces_its_own(run, tmp_path, form):
    flags = ["--model", "en-fast", "--entities"]
    (tmp_path / "in.jsonl").write_text(json.dumps({"text": NEWS}) + "\n" + json.dumps({"text": "Rain fell."}))
    run("resolve", "in.jsonl", "-o", f"first.{form}", *flags)
    run("resolve", f"first.{form}", "-o", "second.csv", *flags)
    with (tmp_path / "second.csv").open(newline="") as file:
        spoken, silent = ([json.loads(row[name]) for name in ("quotes", "entities")] for row in csv.DictReader(file))
    assert [quote["speaker"] for quote in spoken[0]] == [entity["id"] for entity in spoken[1]]
    assert silent[0] == []


PIECES = [
    '"',
    '"',
    "“",
    "”",
    "'",
    ",",
    ".",
    "?",
    ":",
    "\n\n",
    " ",
    " said ",
    " Ann ",
    " I ",
    " you ",
    " told Tom ",
    "Go",
]


@given(st.lists(st.sampled_from([*PIECES, " according ", " at Acme ", " we ", " I am "]), max_size=24).map("".join))
def test_any_text_gives_quotes_in_order_with_listed_speakers(en, text):
    record = en.resolve(text).to_dict()
    edges = [quote[edge] for quote in record["quotes"] for edge in ("start", "end")]
    assert edges == sorted(edges)
    assert {quote["speaker"] for quote in record["quotes"]} <= {None, *(entity["id"] for entity in record["entities"])}
    assert all(0 <= quote["confidence"] <= 1 for quote in record["quotes"])
