"""The names that a text gives its descriptions, on written trees."""

import pytest
from written import Written

IT_GREW = " {It/PRP/nsubj+1} grew/VBD ."
SHE_LEFT = " {She/PRP/nsubj+1} left/VBD ."
FIRMS, PLACES = ("organization", "organization"), ("place", "place")
A_FIRM, THE_BOSS = "{A/DT/det+1 firm/NN", "{The/DT/det+1 boss/NN/nsubj"


@pytest.mark.parametrize(
    ("tree", "classes", "name"),
    [
        (A_FIRM + " called/VBN/acl-1 [Acme/NNP/xcomp-1]} .", FIRMS, "Acme"),
        (A_FIRM + " , known/VBN/acl-2 as/IN/case+1 [Acme/NNP/obl-2]} .", FIRMS, "Acme"),
        (A_FIRM + ' named/VBN/acl-1 " [~Acme/NNP/xcomp-2] ~"} .', FIRMS, "Acme"),
        (A_FIRM + " named/VBN/acl-1 after/IN/case+1 [Acme/NNP/obl-2]} .", FIRMS, "The firm"),
        (A_FIRM + "/nsubj+1} called/VBD [Acme/NNP/obj-1] .", FIRMS, "The firm"),
        ("{The/DT/det+1 city/NN of/IN/case+1 [Ghent/NNP/nmod-2]} .", PLACES, "Ghent"),
        ("{The/DT/det+2 Belgian/JJ/amod+1 city/NN of/IN/case+1 [Ghent/NNP/nmod-2]} .", PLACES, "Ghent"),
        ("{The/DT/det+2 main/JJ/amod+1 town/NN of/IN/case+1 [Skye/NNP/nmod-2]} .", PLACES, "The main town of Skye"),
        ("{The/DT/det+1 capital/NN of/IN/case+1 [Peru/NNP/nmod-2]} .", PLACES, "The capital of Peru"),
    ],
)
def test_a_name_inside_the_description(tree, classes, name):
    assert Written(tree + IT_GREW, classes=classes).rewritten().endswith(f" {name} grew.")


@pytest.mark.parametrize(
    ("clause", "name"),
    [
        ("+2} is/VBZ/cop+1 [Ann/NNP] .", "Ann"),
        ("+3} is/VBZ/cop+2 not/RB/advmod+1 [Ann/NNP] .", "The boss"),
        ("+3} may/MD/aux+2 be/VB/cop+1 [Ann/NNP] .", "The boss"),
        ("+3} is/VBZ/cop+2 with/IN/case+1 [Ann/NNP] .", "The boss"),
        ("+3} is/VBZ/cop+2 [a/DT/det+1 Democrat/NNP] .", "The boss"),
        ("+2} is/VBZ/cop+1 [Ann/NNP] ?", "The boss"),
    ],
)
def test_a_name_as_the_predicate(clause, name):
    assert Written(THE_BOSS + clause + SHE_LEFT).rewritten().endswith(f" {name} left.")


def test_a_predicate_of_another_class_is_no_name():
    tree = "{The/DT/det+1 town/NN/nsubj+2} is/VBZ/cop+1 <Acme/NNP> ." + IT_GREW
    assert Written(tree, classes=("place", "organization")).rewritten().endswith(" The town grew.")


def test_the_subject_is_not_replaced_by_its_own_predicate():
    written = Written(THE_BOSS + "+2} is/VBZ/cop+1 [Ann/NNP] . {The/DT/det+1 woman/NN/nsubj+1} left/VBD .")
    assert written.rewritten(noun_phrases=True) == "The boss is Ann. Ann left."
