"""The texts that a teacher labels for the small models."""

import re
from dataclasses import replace

import pytest
from toy_data import write_data

from corefer.languages.language import load_language
from corefer.training.neural.augment import Names
from corefer.training.recipes.given_names import gendered_names
from corefer.training.recipes.prose import rivals, texts_of
from corefer.training.recipes.talk import ANSWERS, FOLLOW_UPS, is_faithful, talk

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


@pytest.fixture(scope="module")
def views(data):
    return list(talk(data, load_language("en"), NAMES, 8000, FOLLOW_UPS | ANSWERS))


def test_talk_leaves_no_mark_of_its_grammar(views):
    assert len(views) > 200
    assert not [view.shown.text for view in views if re.search(r"[<>{}|]|  | \.", view.shown.text)]


def test_talk_marks_a_pronoun_and_keeps_the_genders_of_a_chain_alike(views):
    pronouns = load_language("en").pronouns
    for view in views:
        (entities,) = view.example.entities.values()
        forms = [(view.shown.lower[head], entity) for head, entity in entities.items()]
        assert any(form in pronouns or form == "there" for form, _ in forms), view.shown.text
        gendered = {(pronouns[form].gender, entity) for form, entity in forms if form in ("he", "she", "him", "her")}
        assert len(gendered) == len({entity for _, entity in gendered})


def test_a_couple_has_two_members_and_each_turn_a_speaker(views):
    couples = [view.example.members for view in views if view.example.members]
    assert couples and all(len({group, *parts}) == 3 for members in couples for group, parts in members.items())
    chats = [view.shown for view in views if "\n" in view.shown.text]
    assert chats and all(len(set(chat.speakers)) == 2 and all(chat.speakers) for chat in chats)


def test_labels_that_part_an_entity_or_join_a_speakers_label_to_it_are_not_faithful(views):
    drawn = next(view.example for view in views if re.match(r"User: .*\bIs it\b", view.shown.text, re.DOTALL))
    ((scheme, marked),) = drawn.entities.items()
    name = min(marked)
    assert is_faithful(drawn, drawn)
    assert not is_faithful(drawn, replace(drawn, entities={scheme: marked | {name: 99}}))
    assert not is_faithful(drawn, replace(drawn, entities={scheme: marked | {0: marked[name]}}))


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
