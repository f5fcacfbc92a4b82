"""A caller's constraints, and the explanations that name them."""

import pickle

import pytest
from conftest import span, texts

import corefer
from corefer import Constraints


def test_constraints_come_before_every_other_decision(en):
    text = "Paris is big. Paris is vain. Big Blue hired staff, and IBM grew."
    apart = Constraints(cannot_link=[(span(text, "Paris"), span(text, "Paris", 1))], aliases=[["IBM", "Big Blue"]])
    assert ["Paris", "Paris"] in texts(en.resolve(text))
    assert texts(en.resolve(text, constraints=apart)) == [["Big Blue", "IBM"]]


def test_given_spans_are_kept_to_the_character(en):
    result = en.resolve("The supermodel smiled. She left.", constraints=Constraints(must_link=[((9, 14), (23, 26))]))
    assert texts(result) == [["model", "She"]]


def test_contradictory_constraints_are_refused(en):
    a, b, c = (0, 3), (8, 11), (16, 19)
    with pytest.raises(corefer.InputError, match="contradict"):
        en.resolve("Ann met Bob and Eve.", constraints=Constraints(must_link=[(a, b), (b, c)], cannot_link=[(a, c)]))


def test_explanations(en):
    text = "Mrs. Okafor thanked Mr. Brandt for his advice. She then left."
    result = pickle.loads(pickle.dumps(en.resolve(text)))
    together, apart = result.explain("Mr. Brandt", span(text, "his")), result.explain("Mr. Brandt", "She")
    assert together.together and together.score > 0 and len(together.features) == 5
    assert together.settled_by[0].startswith("link “Mr. Brandt” (20:30) and “his” (35:38), by the classifier")
    assert (apart.together, apart.sieve) == (False, "Agreement")


def test_an_explanation_names_the_unlink_that_came_first(en):
    blocked = en.resolve("Ann sold her car.", constraints=Constraints(cannot_link=[((0, 3), (9, 12))]))
    assert blocked.explain("Ann", "her").settled_by[0] == "unlink “Ann” (0:3) and “her” (9:12), by your constraint"
