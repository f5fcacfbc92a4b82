"""An English name must fit the number of its clause, and have the article that it needs. On written trees."""

import pytest
from written import Written

from corefer.rewriting.naming import Group

FIRMS, THINGS, PLACES = ((kind, kind) for kind in ("organization", "object", "place"))
ACME = "{Acme/NNP} . "
LAKERS = "{The/DT/det+1 Lakers/NNPS} . "
IT_BROKE = " {It/PRP/nsubj+1} broke/VBD ."
THEY_LEFT = " {They/PRP/nsubj+1} left/VBD ."


def last(tree, **options):
    return Written(tree, **options).rewritten().partition(". ")[2]


@pytest.mark.parametrize(
    ("tree", "classes", "expected"),
    [
        (LAKERS + "{It/PRP/nsubj+1} plays/VBZ .", FIRMS, "It [the Lakers] plays."),
        (LAKERS + "{It/PRP/nsubj+1} played/VBD .", FIRMS, "The Lakers played."),
        (LAKERS + "{Its/PRP$/nmod:poss+1} coach/NN .", FIRMS, "The Lakers' coach."),
        ("{The/DT/det+1 Netherlands/NNPS} . {It/PRP/nsubj+1} grows/VBZ .", PLACES, "The Netherlands grows."),
        ("{Eos/NNP/compound+1 Airlines/NNPS} . {It/PRP/nsubj+1} grows/VBZ .", FIRMS, "Eos Airlines grows."),
        ("{Eos/NNP/compound+1 Airlines/NNPS} . {Its/PRP$/nmod:poss+1} fleet/NN .", FIRMS, "Eos Airlines' fleet."),
        ("{Layoffs/NNS} . {It/PRP/nsubj+2} was/VBD/cop+1 sad/JJ .", THINGS, "It was sad."),
        (ACME + "{They/PRP/nsubj+1} praise/VBP themselves/PRP/obj-1 .", FIRMS, "They [Acme] praise themselves."),
        (ACME + "{They/PRP/nsubj+2} are/VBP/cop+1 crooks/NNS .", FIRMS, "They [Acme] are crooks."),
        (ACME + "{They/PRP/nsubj+2} all/DT/det-1 agree/VBP .", FIRMS, "They [Acme] all agree."),
        (ACME + "{They/PRP/nsubj+1} sell/VBP both/DT/obj-1 .", FIRMS, "Acme sells both."),
    ],
)
def test_number(tree, classes, expected):
    assert last(tree, classes=classes) == expected


@pytest.mark.parametrize(
    ("tree", "classes", "expected"),
    [
        ("{A/DT/det+1 Kindle/NNP} ." + IT_BROKE, THINGS, "The Kindle broke."),
        ("{A/DT/det+2 new/JJ/amod+1 Kindle/NNP} ." + IT_BROKE, THINGS, "The new Kindle broke."),
        ("{A/DT/det+2 divided/JJ/amod+1 Germany/NNP} ." + IT_BROKE, PLACES, "Germany broke."),
        ("{45/CD/nummod+1 ships/NNS} ." + THEY_LEFT, THINGS, "The 45 ships left."),
        ("{About/RB/advmod+1 45/CD/nummod+1 ships/NNS} ." + THEY_LEFT, THINGS, "The ships left."),
        ("{Several/JJ/amod+1 ships/NNS} ." + THEY_LEFT, THINGS, "The ships left."),
        ("{Few/JJ/amod+1 ships/NNS} ." + THEY_LEFT, THINGS, "They left."),
        ("{Anyone/NN} ." + THEY_LEFT, THINGS, "They left."),
        ("{Just/RB/advmod+2 any/DT/det+1 ship/NN} ." + IT_BROKE, THINGS, "The ship broke."),
        (
            "We/PRP/nsubj+1 saw/VBD Meet/VB/xcomp-1 {the/DT/det+1 Press/NNP/obj-2} ." + IT_BROKE,
            FIRMS,
            "Meet the Press broke.",
        ),
        ("Meet/VB {the/DT/det+1 Press/NNP/obj-2} ." + IT_BROKE, FIRMS, "The Press broke."),
        (
            "Give/VB to/IN/case+1 [Tom/NNP/obl-2] {the/DT/det+1 Kindle/NNP/obj-4} ." + IT_BROKE,
            THINGS,
            "The Kindle broke.",
        ),
        ("{Chipmaker/NN/nmod+1 Intel/NNP} ." + IT_BROKE, FIRMS, "Intel broke."),
        ("{The/DT/det+2 oil/NN/compound+1 Ministry/NNP} ." + IT_BROKE, FIRMS, "The oil Ministry broke."),
    ],
)
def test_articles(tree, classes, expected):
    assert last(tree, classes=classes) == expected


def test_a_title_keeps_its_capital_and_is_not_edited_into_itself():
    tree = "Read/VB {The/DT/det+1 Lord/NNP/obj-2 of/IN/case+2 the/DT/det+1 Rings/NNP/nmod-3} . Buy/VB {it/PRP/obj-1} ."
    rewritten = Written(tree, classes=THINGS).rewritten(noun_phrases=True)
    assert rewritten == "Read The Lord of the Rings. Buy The Lord of the Rings."


def test_a_collective_is_not_one_person():
    tree = "<Tom/NNP/nsubj+1> met/VBD {the/DT/det+1 NOUN/NN/obj-2} ." + THEY_LEFT
    assert last(tree.replace("NOUN", "crew")) == "The crew left."
    assert last(tree.replace("NOUN", "cook")) == "They left."


def test_a_person_among_several_is_named():
    tree = "{One/CD of/IN/case+1 us/PRP/nmod-2 , Li/NNP/appos-2 Wei/NNP/flat-1} . {She/PRP/nsubj+1} left/VBD ."
    assert last(tree) == "Li Wei left."


@pytest.mark.parametrize(("classes", "expected"), [(THINGS, "The helper broke."), (("person", "person"), "It broke.")])
def test_a_speakers_own_thing_gets_an_article_in_anothers_turn(classes, expected):
    tree = "{[My/PRP$/nmod:poss+1] helper/NN} ." + IT_BROKE
    assert last(tree, classes=classes, speakers=["user"] * 3 + ["agent"] * 3) == expected


def test_joined_descriptions_own_nothing():
    tree = "{The/DT/det+1 cook/NN/nsubj+1} met/VBD <Ann/NNP/obj-1> . [Their/PRP$/nmod:poss+1] mother/NN ."
    assert last(tree, groups=[Group(2, [0, 1], 1.0)]) == "Their mother."
