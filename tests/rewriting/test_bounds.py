"""Where a name starts and ends, and which names a pronoun may not take, on written trees."""

import re

import pytest
from written import Written

SENTENCE_END = re.compile(r"(?<!Mr)\. ")
IT_GREW = " . {It/PRP/nsubj+1} grew/VBD ."
HE_LEFT = " . {He/PRP/nsubj+1} left/VBD ."
THEY_LEFT = " . {They/PRP/nsubj+1} left/VBD ."


def last(tree, kind="person", other="person", **options):
    return SENTENCE_END.split(Written(tree, classes=(kind, other), **options).rewritten())[-1]


@pytest.mark.parametrize(
    ("mention", "name"),
    [
        ("The/DT/det+1 line/NN , Nordic/NNP/amod+1 Ferries/NNP/appos-3 ,", "Nordic Ferries"),
        ("The/DT/det+1 paper/NN , the/DT/det+2 Daily/NNP/amod+1 Post/NNP/appos-4 ,", "The Daily Post"),
        ("The/DT/det+1 lender/NN , Bank/NNP/appos-2 of/IN/case+1 Malta/NNP/nmod-2 ,", "Bank of Malta"),
        ("The/DT/det+1 lender/NN , Norda/NNP/appos-2 in/IN/case+1 town/NN/nmod-2 ,", "The lender"),
        ("U.S./NNP/compound+1 carmaker/NN Zeta/NNP/flat-1 Corp/NNP/flat-2", "Zeta Corp"),
        (
            "The/DT/det+1 Office/NNP of/IN/case+1 Roads/NNP/nmod-2 and/CC/cc+1 Rail/NNP/conj-2",
            "The Office of Roads and Rail",
        ),
        ("The/DT/det+1 Committee/NNP on/IN/case+1 <Finance/NNP/nmod-2>", "The Committee on Finance"),
        ("Order/NNP #/NNP/flat-1 ~4471/CD/flat-2", "Order #4471"),
        ("90/CD/nummod+1 Degrees/NNP", "90 Degrees"),
    ],
)
def test_a_things_name_is_whole(mention, name):
    assert last(f"{{{mention}}}{IT_GREW}", "organization", "abstract") == f"{name} grew."


@pytest.mark.parametrize(
    ("kind", "expected"), [("abstract", "Storms over Malta grew."), ("organization", "Storms grew.")]
)
def test_a_place_belongs_to_a_title_but_only_locates_a_firm(kind, expected):
    assert last("{Storms/NNP over/IN/case+1 <Malta/NNP/nmod-2>}" + IT_GREW, kind, "place") == expected


@pytest.mark.parametrize(
    ("tree", "name"),
    [
        ("{Gino/NNP/nsubj+2 's/POS/case-1} closed/VBD", "Gino's"),
        ("{Sotheby/NNP/nmod:poss+2 's/POS/case-1} profit/NN/nsubj+1 rose/VBD", "Sotheby's"),
        ("{Norda/NNP/nmod:poss+2 's/POS/case-1} profit/NN/nsubj+1 rose/VBD", "Norda"),
        ("Ask/VB Norda/NNP/obj-1 . {Norda/NNP/nsubj+2 's/POS/case-1} rose/VBD", "Norda"),
    ],
)
def test_a_firm_keeps_a_possessive_marker_that_is_part_of_its_name(tree, name):
    assert last(tree + IT_GREW, "organization") == f"{name} grew."


@pytest.mark.parametrize(
    ("mention", "name"),
    [
        ("Vice/NNP/compound+1 President/NNP Okafor/NNP/flat-1", "Vice President Okafor"),
        ("Dutch/JJ/amod+1 President/NNP Okafor/NNP/flat-1", "President Okafor"),
        ("My/PRP$/nmod:poss+1 lawyer/NN , Mr./NNP/nmod:desc+1 Okafor/NNP/appos-3 ,", "Mr. Okafor"),
        ("My/PRP$/nmod:poss+1 lawyer/NN , Mr./NNP/nmod:desc+1 Li/NNP/appos-3 Wei/NNP/flat-1 ,", "Li Wei"),
    ],
)
def test_a_lone_surname_keeps_its_title(mention, name):
    assert last(f"{{{mention}}}{HE_LEFT}") == f"{name} left."


def test_a_surname_in_apposition_keeps_its_title_and_the_article():
    tree = "{La/DT/det+1 señora/NN/nsubj+2 Ruiz/NNP/appos-1} llegó/VBD . {Ella/PRP/nsubj+1} canta/VBD ."
    assert last(tree, language="es") == "La señora Ruiz canta."


def test_an_office_goes_with_its_genitive():
    tree = "{[Президент/NNP Кипра/NNP/flat-1] Иван/NNP/flat-2 Петров/NNP/flat-3} . {Он/PRP/nsubj+1} ушёл/VBD ."
    assert Written(tree, language="ru").rewriter.namer.chain_name(0).text == "Иван Петров"


def test_a_name_never_opens_with_a_particle():
    tree = "{社長/NN ~の/IN/case-1 ~佐藤健/NNP/flat-2} . {彼/PRP/nsubj+1} ~来た/VBD ."
    assert Written(tree, language="ja").rewriter.namer.chain_name(0).text == "佐藤健"


@pytest.mark.parametrize(("met", "expected"), [("<Paul/NNP/obj-1>", "He left."), ("<Nora/NNP/obj-1>", "Maria left.")])
def test_he_takes_no_womans_name_with_a_man_about(met, expected):
    assert last("{Maria/NNP/nsubj+1} met/VBD " + met + HE_LEFT) == expected


@pytest.mark.parametrize(("part", "expected"), [("Half", "They left."), ("One", "The boys left.")])
def test_a_group_gives_no_name_where_the_pronoun_may_mean_a_part(part, expected):
    tree = f"{part}/NN/nsubj+4 of/IN/case+2 {{the/DT/det+1 boys/NNS/nmod-3}} came/VBD"
    assert last(tree + THEY_LEFT) == expected


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        ("{A/DT/det+2 few/JJ/amod+1 boys/NNS}" + THEY_LEFT, "The boys left."),
        ("{The/DT/det+1 data/NN/nsubj+1} vary/VBP . {They/PRP/nsubj+1} differ/VBP .", "The data differ."),
        ("{The/DT/det+1 staff/NN/nsubj+1} varies/VBZ . {They/PRP/nsubj+1} differ/VBP .", "The staff differs."),
        ("{Tom/NNP} . {He/PRP/nsubj+2} 'd/MD/aux+1 put/VB it/PRP/obj-1 .", "He'd put it."),
        ("{Nimbus/NNP/compound+1 Labs/NNP} . {Its/PRP$/nmod:poss+1} chief/NN .", "Nimbus Labs' chief."),
        ("{West/NNP/compound+1 Texas/NNP} . {Its/PRP$/nmod:poss+1} chief/NN .", "West Texas's chief."),
    ],
)
def test_the_name_is_written_as_the_text_would(tree, expected):
    assert last(tree, "organization") == expected
