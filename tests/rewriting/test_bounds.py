"""Where a name starts and ends, and which names a pronoun may not take, on written trees."""

import re

import numpy as np
import pytest
from written import Written

from corefer.analysis.base import Analysis
from corefer.core.document import Document
from corefer.languages.language import load_language
from corefer.mentions.attributes import SemanticClass
from corefer.mentions.table import find_mentions
from corefer.rewriting.cores import core_words
from corefer.rewriting.sources import spell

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


@pytest.mark.parametrize(
    "mention",
    [
        "Which/DT/det+1 plans/NNS",
        "How/RB/advmod+1 many/JJ/amod+1 seats/NNS",
        "One/CD/nummod+3 in/IN/case+1 five/CD/nmod-2 adults/NNS",
        "The/DT/det+1 latter/NNS",
    ],
)
def test_a_phrase_that_picks_out_nothing_is_no_name(mention):
    assert last(f"{{{mention}}}{THEY_LEFT}") == "They left."


@pytest.mark.parametrize(
    ("mention", "name"),
    [
        ("Yesterday/NNP/compound+2 Zeta/NNP/compound+1 Corp/NNP", "Zeta Corp"),
        ("Tomorrow/NNP/compound+1 Corp/NNP", "Tomorrow Corp"),
    ],
)
def test_a_day_is_no_part_of_the_name_that_follows(mention, name):
    assert last(f"{{{mention}}}{IT_GREW}", "organization") == f"{name} grew."


@pytest.mark.parametrize(("words", "expected"), [(["Ember", ".", "js"], "Ember.js"), (["Ember", ".", "So"], "Ember")])
def test_a_dotted_name_is_whole(words, expected):
    document = Document(
        words, text="".join(words), offsets=[(0, 5), (5, 6), (6, 8)], sentence_starts=[0],
        tags=["PROPN", "PUNCT", "NOUN"], heads=[-1, 0, 0], relations=["root", "punct", "dep"],
    )  # fmt: skip
    mentions = find_mentions(Analysis(document, np.array([[0, 1, 0]]), ["object"]), load_language("en"))
    assert spell(document, core_words(mentions, 0)) == expected


@pytest.mark.parametrize(
    ("mention", "name"),
    [
        ("Hundreds/NNS of/IN/case+1 nurses/NNS/nmod-2", "The nurses"),
        ("Many/JJ/amod+1 Danes/NNPS", "The Danes"),
    ],
)
def test_a_loose_count_is_left_out_of_a_name(mention, name):
    assert last(f"{{{mention}}}{THEY_LEFT}") == f"{name} left."


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("said/VBD {they/PRP/nsubj+1} left/VBD/ccomp-2 .", "Many voters said they left."),
        (
            "rang/VBD and/CC/cc+2 we/PRP/nsubj+1 paid/VBD/conj-3 {them/PRP/obj-1} .",
            "Many voters rang and we paid the voters.",
        ),
    ],
)
def test_a_pronoun_in_the_clause_of_a_loose_count_is_left(rest, expected):
    assert last("{Many/JJ/amod+1 voters/NNS/nsubj+1} " + rest) == expected


@pytest.mark.parametrize(
    ("opener", "again"), [("Older", "older"), ("Such", "such"), ("Danish", "Danish"), ("Dutch", "Dutch")]
)
def test_an_adjective_keeps_only_a_capital_of_its_own(opener, again):
    tree = f"{{{opener}/JJ/amod+1 users/NNS/nsubj+1}} say/VBP {{they/PRP/nsubj+1}} pay/VBP/ccomp-2 ."
    assert last(tree) == f"{opener} users say {again} users pay."


def test_a_term_keeps_the_capital_that_it_has_inside_a_sentence():
    told = "We/PRP/nsubj+1 told/VBD [Tenant/NN/obj-1] so/RB/advmod-2 . "
    pays = "{Tenant/NN/nsubj+1} pays/VBZ if/IN/mark+2 {it/PRP/nsubj+1} stays/VBZ/advcl-3 ."
    assert last(told + pays, "organization") == "Tenant pays if Tenant stays."
    assert last(pays, "organization") == "Tenant pays if tenant stays."


@pytest.mark.parametrize(("surname", "expected"), [("Hale", "Hale left."), ("Moss", "Tom Hale left.")])
def test_a_surname_that_a_later_person_shares_leads_to_no_full_name(surname, expected):
    tree = f"{{Tom/NNP Hale/NNP/flat-1}} . <Peter/NNP {surname}/NNP/flat-1> . {{Hale/NNP}}"
    assert last(tree + HE_LEFT) == expected


def test_part_of_a_persons_name_that_was_taken_for_a_thing_does_not_replace_it():
    written = Written("{Ada/NNP} . {Ada/NNP Lee/NNP/flat-1}" + HE_LEFT)
    written.rewriter.namer.mentions.semantic_class[0] = SemanticClass.ABSTRACT
    assert written.rewritten().endswith("Ada Lee left.")


@pytest.mark.parametrize(("name", "expected"), [("Kingdom", "The land grew."), ("Midlands", "The Midlands grew.")])
def test_a_sort_of_place_with_a_capital_replaces_no_description(name, expected):
    written = Written(f"{{The/DT/det+1 {name}/NNP}} . {{The/DT/det+1 land/NN/nsubj+1}} grew/VBD .", classes=["place"])
    assert written.rewritten(noun_phrases=True).endswith(expected)
