"""Characters are sorted from written names, so that new weights cannot change these tests."""

from itertools import count

import pytest

from corefer.languages.language import load_language
from corefer.names import read_name
from corefer.names.cast import Called, Character, cast_of, may_be_one

SENTENCES = count()


class Text(dict[str, Called]):
    """Each name with its number of uses, every use in a sentence of its own."""

    def __init__(self, uses):
        for spelling, times in uses.items():
            name, places = read_name(spelling, load_language("en"), "person"), [next(SENTENCES) for _ in range(times)]
            self[spelling] = Called(name, name.gender, places, {(place, 0) for place in places})

    def scored(self, a, b, probability):
        self[a].scored[self[b]] = self[b].scored[self[a]] = [probability] * 4
        return self

    def side_by_side(self, a, b, times):
        self[a].passages |= set(sorted(self[b].passages)[:times])
        return self

    def quoted(self, spelling):
        self[spelling].passages = {(sentence, 1) for sentence, _ in self[spelling].passages}
        return self

    def cast(self):
        spellings = {called: spelling for spelling, called in self.items()}
        return sorted(sorted(spellings[called] for called in one.called) for one in cast_of(self.values()))

    def leaves_open(self, a, b):
        return may_be_one(Character(self[a]), Character(self[b]))


@pytest.mark.parametrize(
    "expected",
    [
        [["Ann", "Ann Lee", "Miss Ann", "Miss Lee"], ["Mr. Lee", "Tom", "Tom Lee"], ["Mrs. Lee"]],
        [["Miss Shaw"], ["Mr. Shaw", "Shaw"], ["Mrs. Shaw"]],
        [["Mrs. Tom Lee"], ["Tom", "Tom Lee"]],
        [["Dr. Lee", "Dr. Tom Lee", "Lee"]],
        [["Sir Robert", "Sir Robert Hale"], ["Sir Tom", "Sir Tom Hale"]],
        [["Bob Hale", "Robert Hale"], ["Robert Hale Shaw"]],
        [["John Lee"], ["Mr. Lee"], ["Tom Lee"]],
        [["Ann Lee"], ["Judge Lee"]],
        [["Dr. Lee"], ["Mr. Lee"]],
        [["Ann Lee", "Miss Lee"], ["Lady Lee"]],
        [["Ted", 'Tom "Ted" Lee', "Tom J. Lee"]],
        [["Joe", "Joe Hale"], ["Smoky Joe"]],
    ],
    ids=str,
)
def test_which_names_are_one_characters(expected):
    assert Text({spelling: 6 for names in expected for spelling in names}).cast() == expected


def test_a_name_that_two_may_bear_goes_to_the_one_who_is_named_far_more():
    text = Text({"Ann Lee": 2, "Eve Lee": 3, "Ann": 90, "Eve": 10, "Miss Lee": 20})
    assert text.cast() == [["Ann", "Ann Lee", "Miss Lee"], ["Eve", "Eve Lee"]]


def test_names_that_stand_side_by_side_are_two_peoples():
    uses = {"John Lee": 30, "Tom Lee": 2, "Mr. Lee": 90}
    assert Text(uses).side_by_side("Mr. Lee", "John Lee", 1).cast() == [["John Lee", "Mr. Lee"], ["Tom Lee"]]
    assert Text(uses).side_by_side("Mr. Lee", "John Lee", 5).cast() == [["John Lee"], ["Mr. Lee", "Tom Lee"]]


def test_a_given_name_may_stand_beside_its_full_name():
    assert len(Text({"Ann Lee": 30, "Ann": 90}).side_by_side("Ann", "Ann Lee", 8).cast()) == 1


def test_a_given_name_of_two_main_characters_joins_neither():
    assert len(Text({"Tom Lee": 40, "Tom Hale": 6, "Tom": 90}).cast()) == 3
    assert Text({"Tom Lee": 40, "Tom Hale": 1, "Tom": 90}).cast() == [["Tom", "Tom Lee"], ["Tom Hale"]]


def test_a_title_does_not_fall_to_the_one_sister_who_never_stands_beside_it():
    text = Text({"Ann Lee": 60, "Eve Lee": 50, "Miss Lee": 40}).side_by_side("Miss Lee", "Ann Lee", 8)
    assert len(text.cast()) == 3


def test_a_narrator_who_keeps_to_a_title_and_to_a_given_name_means_two_men():
    uses = {"Tom Lee": 4, "Tom": 60, "Mr. Lee": 40}
    assert Text(uses).cast() == [["Mr. Lee"], ["Tom", "Tom Lee"]]
    assert len(Text(uses).quoted("Mr. Lee").cast()) == len(Text(uses).quoted("Tom").cast()) == 1


def test_a_fathers_name_does_not_fall_to_the_next_son():
    text = Text({"Tom Lee": 4, "Tom": 60, "Paul Lee": 1, "Paul": 10, "St. Paul": 1, "Mr. Lee": 40})
    assert ["Mr. Lee"] in text.cast()


def test_two_names_that_are_run_together_join_nobody():
    text = Text({"Dr. Bull": 30, "Bull": 9, "Shaw": 90, "Bull Shaw": 1})
    assert text.cast() == [["Bull", "Dr. Bull"], ["Bull Shaw"], ["Shaw"]]


def test_a_nickname_with_a_title_follows_the_nickname():
    text = Text({"Elizabeth Lee": 2, "Elizabeth": 50, "Lizzy": 20, "Miss Lizzy": 2}).scored("Elizabeth", "Lizzy", 0.2)
    assert len(text.cast()) == 1


@pytest.mark.parametrize("other", ["Lizzy", "Mrs. Lee"])
def test_a_nickname_or_a_wifes_title_needs_the_classifiers_leave(other):
    uses = {"Elizabeth Lee": 2, "Elizabeth": 50, other: 20}
    assert len(Text(uses).scored("Elizabeth", other, 0.2).cast()) == 1
    assert len(Text(uses).scored("Elizabeth", other, 0.0).cast()) == len(Text(uses).cast()) == 2


def test_unrelated_names_are_kept_apart_unless_the_classifier_tends_to_link_them():
    text = Text({"Clark Kent": 9, "Superman": 9, "Lois": 9, "Mr. Kent": 9, "Mrs. Kent": 9})
    text.scored("Clark Kent", "Superman", 0.6).scored("Superman", "Lois", 0.1).scored("Mr. Kent", "Mrs. Kent", 0.9)
    assert text.leaves_open("Clark Kent", "Superman") and text.leaves_open("Clark Kent", "Mr. Kent")
    assert not text.leaves_open("Superman", "Lois") and not text.leaves_open("Mr. Kent", "Mrs. Kent")
