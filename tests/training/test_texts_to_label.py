"""The texts that a teacher labels."""

import pytest
from toy_data import write_data

from corefer.languages.language import load_language
from corefer.training.neural.augment import Names
from corefer.training.recipes.dialogue import dialogues
from corefer.training.recipes.given_names import gendered_names
from corefer.training.recipes.prose import rivals, short_prose, texts_of

NAMES = Names(
    given={"masculine": ["bob"], "feminine": ["ann", "eve"]},
    gender_of={"ann": "feminine", "eve": "feminine", "bob": "masculine"},
    family=["lee"],
    ordinary=["fern"],
    roles=["pilot"],
)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_data(tmp_path_factory.mktemp("texts"))


def test_a_dialogue_keeps_its_speakers_and_opens_a_sentence_with_each_turn(data):
    document = next(dialogues(data, load_language("en"), 100)).document
    assert document.text == "I met Ann.\nIs she well?"
    assert document.speakers == ["user"] * 4 + ["assistant"] * 4
    assert document.sentence_starts == [0, 4]


def test_a_short_text_does_not_open_with_a_pronoun(data):
    found = [example.document.text for example in short_prose(data, load_language("en"), 1000)]
    assert found and not any(text.startswith(("She", "He", "It", "They")) for text in found)


def test_rivals_are_two_names_of_one_gender_before_its_pronoun(data):
    found = [example.document.text for example in rivals(data, load_language("en"), NAMES, 1000)]
    assert any("Eve met Ann in Rome. She flew home." in text for text in found)
    assert not any("Ann married Bob" in text for text in found)


def test_an_articles_headings_stand_alone(data):
    assert any("\n\nLife\n\nEve met Ann in Rome. She" in text for text in texts_of(data, "wikipedia-2021"))


def test_only_given_names_of_one_gender_are_listed(data):
    assert dict(gendered_names(data / "gender/counts.tsv.gz")) == {
        "ann": "feminine",
        "eve": "feminine",
        "bob": "masculine",
    }
