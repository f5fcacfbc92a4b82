import pytest
from conftest import span, texts

import corefer
from corefer import Constraints

TEXT = "Ann met Bob. Ann bought a lamp. She painted the lamp."
ANN, BOB, SHE = span(TEXT, "Ann"), span(TEXT, "Bob"), span(TEXT, "She")


@pytest.mark.parametrize(
    "constraints",
    [
        Constraints(aliases=(group for group in [["Ann", "Bob"]])),
        Constraints(aliases=[iter(["Ann", "Bob"])]),
        Constraints(must_link=zip([ANN], [BOB], strict=True)),
    ],
)
def test_a_generator_counts_each_time(tiny, constraints):
    for _ in range(2):
        assert BOB in tiny.resolve(TEXT, constraints=constraints).spans[0]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"aliases": {"IBM": ["Big Blue"]}}, "aliases: give a list"),
        ({"aliases": "IBM"}, "aliases: give a list"),
        ({"aliases": ["IBM", "Big Blue"]}, "aliases: give a list of groups"),
        ({"aliases": [["Ann"], ["Ann"]]}, "in two groups"),
        ({"mentions": 3}, "mentions: give a list, not int"),
        ({"mentions": [(3, 4)]}, "holds no word"),
        ({"must_link": [ANN]}, "must_link: 0 is not a pair"),
        ({"entities": [ANN]}, r"entities: .* is not \[start, end, type\]"),
        ({"must_link": [(ANN, BOB)], "cannot_link": [(BOB, ANN)]}, "contradict"),
    ],
)
def test_bad_constraints_say_what_is_wrong(tiny, given, message):
    with pytest.raises(corefer.InputError, match=message):
        tiny.resolve(TEXT, constraints=Constraints(**given))


@pytest.mark.parametrize("given", [{"aliases": [["Ann", "Bob"]]}, {}])
def test_a_dict_is_refused_with_the_remedy(tiny, given):
    with pytest.raises(corefer.InputError, match=r"corefer.Constraints\(...\), not dict"):
        tiny.resolve(TEXT, constraints=given)


def test_the_first_alias_is_the_name_even_if_the_text_lacks_it(tiny):
    known = Constraints(aliases=[["Robert Hale", "Bob"]], must_link=[(BOB, SHE)], detect=False)
    result = tiny.resolve(TEXT, constraints=known)
    assert texts(result) == [["Bob", "She"]]
    assert (result.clusters[0].name, result.clusters[0].aliases) == ("Robert Hale", ("Robert Hale", "Bob"))
    assert result.resolved.endswith("Robert Hale painted the lamp.")


def test_a_callers_entity_becomes_a_name(tiny):
    result = tiny.resolve(TEXT, constraints=Constraints(entities=[(*span(TEXT, "lamp"), "ORG")], detect=False))
    (entity,) = result.entities(singletons=True)
    assert (entity.main.text, entity.main.kind, entity.type) == ("lamp", "name", "organization")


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
