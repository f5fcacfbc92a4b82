"""English rewriting, on written trees."""

import copy
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from written import Written

from corefer import InputError
from corefer.rewriting.edits import Replacement, apply
from corefer.rewriting.naming import Group
from corefer.rewriting.style import MIN_CONFIDENCE, Style

ANN = "{Ann/NNP/nsubj+1} came/VBD . "
TOM = "{Tom/NNP/nsubj+1} came/VBD . "
BOYS = "{The/DT/det+1 boys/NNS/nsubj+1} came/VBD . "
SHE_LEFT = " {She/PRP/nsubj+1} left/VBD ."
HE_LEFT = " {He/PRP/nsubj+1} left/VBD ."
IT_GREW = " {It/PRP/nsubj+1} grew/VBD ."
THEY_LEFT = " {They/PRP/nsubj+1} left/VBD ."
FIRMS = ("organization", "organization")


def last(text):
    """The last sentence."""
    return text.rpartition(". ")[2]


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (ANN + "I/PRP/nsubj+1 washed/VBD {her/PRP$/nmod:poss+1} cup/NN/obj-2 .", "I washed Ann's cup."),
        (ANN + "I/PRP/nsubj+1 gave/VBD {her/PRP/iobj-1} tea/NN/obj-2 .", "I gave Ann tea."),
        (ANN + "It/PRP/nsubj+2 is/VBZ/cop+1 {hers/PRP} .", "It is Ann's."),
        (BOYS + "{Their/PRP$/nmod:poss+1} coach/NN/nsubj+1 smiled/VBD .", "The boys' coach smiled."),
        ("{Thomas/NNPS/nsubj+1} sold/VBD {his/PRP$/nmod:poss+1} car/NN/obj-2 .", "Thomas sold Thomas's car."),
        (TOM + "{He/PRP/nsubj+2} 's/VBZ/cop+1 tired/JJ .", "Tom is tired."),
        (TOM + "{He/PRP/nsubj+2} 's/VBZ/aux+1 left/VBN .", "Tom has left."),
        (TOM + "{He/PRP/nsubj+2} 'd/MD/aux+1 stay/VB .", "Tom would stay."),
        (TOM + "{He/PRP/nsubj+2} 'd/VBD/aux+1 forgotten/VBN .", "Tom had forgotten."),
        (
            BOYS + "{They/PRP/nsubj+3} ’re/VBP/cop+2 {their/PRP$/nmod:poss+1} age/NN .",
            "The boys are the boys’ age.",
        ),
        (TOM + "{They/PRP/nsubj+3} do/VBP/aux+2 n't/RB/advmod+1 care/VB .", "Tom doesn't care."),
        (TOM + "{They/PRP/nsubj+1} try/VBP and/CC/cc+1 miss/VBP/conj-2 .", "Tom tries and misses."),
        (BOYS + "{They/PRP/nsubj+1} try/VBP .", "The boys try."),
    ],
)
def test_inflection(tree, expected):
    assert last(Written(tree).rewritten()) == expected


@pytest.mark.parametrize(
    ("mention", "name"),
    [
        ("A/DT/det+1 baker/NN", "the baker"),
        ("Another/DT/det+1 baker/NN", "the other baker"),
        ("The/DT/det+1 man/NN who/PRP/nsubj+1 sang/VBD/acl:relcl-2", "the man"),
        ("The/DT/det+1 head/NN of/IN/case+1 sales/NNS/nmod-2", "the head of sales"),
        ("Li/NNP Wei/NNP/flat-1 , a/DT/det+1 baker/NN/appos-4 ,", "Li Wei"),
        ("Li/NNP Wei/NNP/flat-1 ( 1961/CD/nmod-3 )", "Li Wei"),
        ("Li/NNP Wei/NNP/flat-1 of/IN/case+1 Acme/NNP/nmod-3", "Li Wei"),
        ("The/DT/det+1 baker/NN , Li/NNP/appos-2 Wei/NNP/flat-1", "Li Wei"),
        ("Thomas/NNP Sam/NNP/flat-1 's/POS/case-2", "Thomas Sam"),
        ("Thomas/NNP Sam/NNP/flat-1 '", "Thomas Sam"),
        ("Patient/NN Rosa/NNP/flat-1 Delgado/NNP/flat-2", "Rosa Delgado"),
        ("Chief/JJ/amod+2 Financial/JJ/amod+1 Officer/NNP David/NNP/flat-1 Osei/NNP/flat-2", "David Osei"),
        ("Secretary/NNP of/IN/case+1 State/NNP/nmod-2 Ann/NNP/flat-3 Lee/NNP/flat-4", "Ann Lee"),
        ('Li/NNP " ~Bo/NNP/appos-2 ~" Wei/NNP/flat-4', 'Li "Bo" Wei'),
        ("Inspector/NNP Voss/NNP/flat-1", "Inspector Voss"),
        ("Pope/NNP John/NNP/flat-1 Paul/NNP/flat-2", "Pope John Paul"),
        ("Martin/NNP Luther/NNP/flat-1 King/NNP/flat-2", "Martin Luther King"),
        ("The/DT/det+1 minister/NN Elena/NNP/appos-1 Torres/NNP/flat:name-1", "Elena Torres"),
        ("The/DT/det+2 Chief/NNP/compound+1 Minister/NNP", "the Chief Minister"),
        ("The/DT/det+2 singer/NN/compound+1 Li/NNP Wei/NNP/flat-1", "Li Wei"),
        ("Bmp2/NN/compound+1 mice/NNS", "Bmp2 mice"),
        ("# Quill/NNP", "Quill"),
        ("** ~Quill/NNP ~**", "Quill"),
        ("and/CC/cc+2 the/DT/det+1 baker/NN", "the baker"),
    ],
)
def test_a_name_is_short_and_fit_to_print(mention, name):
    written = Written(f"{{{mention}}} . I/PRP/nsubj+1 met/VBD {{him/PRP/obj-1}} .")
    assert last(written.rewritten()) == f"I met {name}."
    assert written.rewriter.namer.chain_name(0).text == name


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        ("{pandas/NNP} ." + IT_GREW, "pandas grew."),
        ("{The/DT/det+1 firm/NN} Acme/NNP/appos-1 ." + IT_GREW, "Acme grew."),
        ("Read/VB {this/DT/det+1 License/NNP/obj-2} ." + IT_GREW, "This License grew."),
        ("{eBay/NNP} ." + IT_GREW, "eBay grew."),
        ("{The/DT/det+1 Bank/NNP of/IN/case+1 England/NNP/nmod-2} ." + IT_GREW, "The Bank of England grew."),
        ("{Files/NNS made/VBN/acl-1 by/IN/case+1 zip/NN/obl-2} ." + THEY_LEFT, "The files left."),
        ("{Old/JJ/amod+1 files/NNS} ." + THEY_LEFT, "Old files left."),
        ("{Two/CD/nummod+1 firms/NNS} ." + THEY_LEFT, "The two firms left."),
        ("{The/DT/det+1 firm/NN} . {Acme/NNP} ." + IT_GREW, "Acme grew."),
    ],
)
def test_names_of_things(tree, expected):
    assert last(Written(tree, classes=FIRMS).rewritten()) == expected


@pytest.mark.parametrize(
    "tree",
    [
        "{Ann/NNP/nsubj+1} hurt/VBD {herself/PRP/obj-1} .",
        ANN + '" {~She/PRP/nsubj+1} left/VBD ~" .',
        "{Every/DT/det+1 child/NN/nsubj+1} loves/VBZ {his/PRP$/nmod:poss+1} mother/NN/obj-2 .",
        "{The/DT/det+2 uh/UH/discourse+1 owners/NNS} ." + THEY_LEFT,
        "{Ann/NNP or/CC/cc+1 Eve/NNP/conj-2} ." + THEY_LEFT,
        "{Ann/NNP and/CC/cc+1 Tom/NNP/conj-2 or/CC/cc+1 Eve/NNP/conj-4} ." + THEY_LEFT,
        "{The/DT/det+4 ` ~run/NN/compound+2 ~` call/NN} ." + IT_GREW,
        "It/PRP/nsubj+1 {rained/VBD} ." + IT_GREW,
        "{[Its/PRP$/nmod:poss+1] roof/NN} ." + IT_GREW,
        "Serve/VB as/IN/case+1 {minister/NN/obl-2} ." + HE_LEFT,
        TOM + "Run/VB ` {~he/PRP/obj-2} ~` .",
        TOM + "{He/PRP/nsubj+3} or/CC/cc+1 she/PRP/conj-2 left/VBD .",
        "{Mary/NNP} and/CC/cc+1 {her/PRP/conj-2} .",
        "{Tom/NNP/nsubj+1} came/VBD , did/VBD/aux-2 n't/RB/advmod-1 {he/PRP/nsubj-2} ?",
        "{Tom/NNP/dislocated+3} , {he/PRP/nsubj+1} calls/VBZ .",
        BOYS + "I/PRP/nsubj+1 saw/VBD {them/PRP/obj-1} all/DT/det-1 .",
        TOM + "{We/PRP/nsubj+1} left/VBD .",
    ],
)
def test_what_is_left_alone_at_any_confidence(tree):
    written = Written(tree)
    assert written.rewritten(min_confidence=0, first_and_second_person=True) == written.text


def test_a_chain_with_no_name_is_called_neither_by_a_bare_verb_nor_by_a_conjunction():
    event = Written("Ann/NNP/nsubj+1 {sold/VBD} cars/NNS/obj-1 ." + IT_GREW, classes=("event", "event"))
    assert event.rewriter.namer.chain_name(0).text == "Ann sold cars"
    assert (
        Written("{Ann/NNP or/CC/cc+1 Eve/NNP/conj-2} ." + THEY_LEFT).rewriter.namer.chain_name(0).text == "Ann or Eve"
    )


@pytest.mark.parametrize(("uses", "name"), [(20, "Mr. Lee"), (2, "Tom Lee")])
def test_a_character_is_called_by_a_name_that_the_book_often_uses(uses, name):
    written = Written("{Mr./NNP Lee/NNP/flat-1} . " * uses + "{Tom/NNP Lee/NNP/flat-1} ." + HE_LEFT)
    assert written.rewriter.namer.chain_name(0).text == name


def test_a_coordination_never_names_one_person_twice():
    tree = "<{Mary/NNP} and/CC/cc+1 {she/PRP/conj-2}> . <They/PRP/nsubj+1> left/VBD ."
    assert Written(tree).rewritten(min_confidence=0) == "Mary and she. They left."


AUNT = "{Dan/NNP/nsubj+1} saw/VBD <{his/PRP$/nmod:poss+1} aunt/NN/obj-2> . <She/PRP/nsubj+1> left/VBD ."


def test_a_name_is_no_surer_than_the_owner_in_it():
    edits = Written(AUNT, sure={"Dan": 0.9, "his aunt": 0.9}).rewriter.rewrite(Style()).edits
    assert [(edit.replacement, edit.confidence) for edit in edits] == [("Dan's", 0.9), ("Dan's aunt", 0.81)]
    unsure = Written(AUNT, sure={"Dan": 0.5})
    assert unsure.rewritten() == unsure.text


def test_my_mother_is_not_carried_out_of_a_quotation():
    written = Written('" {<~My/PRP$/nmod:poss+1> mother/NN} ~" .' + SHE_LEFT)
    assert written.rewritten() == written.text


@pytest.mark.parametrize(
    ("verb", "odds", "expected"),
    [
        ("brought", 5.0, "her"),
        ("baked", 5.0, "her"),
        ("offers", None, "her"),
        ("brought", 12.0, "Ann's"),
        ("watered", 5.0, "Ann's"),
        ("watered", None, "Ann's"),
        ("watered", 0.5, "her"),
    ],
)
def test_her_is_an_owner_only_where_the_tagger_is_sure(verb, odds, expected):
    tree = ANN + f"Tom/NNP/nsubj+1 {verb}/VBD {{her/PRP$/nmod:poss+1}} flowers/NNS/obj-2 ."
    written = Written(tree, possessive_odds={} if odds is None else {5: odds})
    assert last(written.rewritten()) == f"Tom {verb} {expected} flowers."


@pytest.mark.parametrize(
    ("word", "share", "subject"),
    [("Lunch", 0.8, "She"), ("Lunch", 0.99, "Lunch"), ("Maria", 0.8, "Maria"), ("Mother", 0.1, "Mother")],
)
def test_a_first_word_that_may_be_a_common_noun_names_no_person(word, share, subject):
    tree = f"{{{word}/NNP/nsubj+1}} came/VBD . {{She/PRP/nsubj+1}} sat/VBD ."
    written = Written(tree, sure={word: 0.95}, name_shares={0: share})
    assert last(written.rewritten()) == f"{subject} sat."
    assert last(written.rewritten(min_confidence=0)) == f"{word} sat."


@pytest.mark.parametrize(("tag", "name"), [("JJ", "Norda Bank"), ("NNP", "Mighty Norda Bank")])
def test_an_adjective_that_opens_the_sentence_is_no_part_of_a_name(tag, name):
    tree = f"{{Mighty/{tag}/amod+2 Norda/NNP/compound+1 Bank/NNP/nsubj+1}} fell/VBD . {{It/PRP/nsubj+1}} rose/VBD ."
    assert last(Written(tree, classes=("organization",)).rewritten()) == f"{name} rose."


@pytest.mark.parametrize(("bracketed", "name"), [("person", "Li Wei"), ("place", "The caller")])
def test_a_persons_name_in_brackets_names_the_role_before_it(bracketed, name):
    first = "{The/DT/det+1 caller/NN/nsubj+5} ( <Li/NNP/appos-2 Wei/NNP/flat-1> ) rang/VBD . "
    written = Written(first + "{She/PRP/nsubj+1} sat/VBD .", classes=("person", bracketed))
    assert last(written.rewritten()) == f"{name} sat."


def test_a_name_after_its_noun_is_given_whole():
    first = "{The/DT/det+1 band/NN/nsubj+4 Mind/NNP/appos-1 the/DT/det+1 Gap/NNP/obj-2} played/VBD . "
    written = Written(first + "{It/PRP/nsubj+1} left/VBD .", classes=("organization",))
    assert last(written.rewritten()) == "Mind the Gap left."


def test_a_label_is_no_subject_that_a_pronoun_resumes():
    tree = ANN + "Note/NN/nsubj+3 : {she/PRP/nsubj+1} sat/VBD ."
    assert last(Written(tree).rewritten()).endswith(": Ann sat.")


def test_the_subject_is_not_her_own_recipient():
    tree = "{Ann/NNP/nsubj+1} brought/VBD {her/PRP$/nmod:poss+1} flowers/NNS/obj-2 ."
    assert Written(tree, possessive_odds={2: 5.0}).rewritten() == "Ann brought Ann's flowers."


@pytest.mark.parametrize(
    ("place", "sentence", "expected"),
    [
        ("{Lisbon/NNP/obj-1}", "live/VBP {there/RB/advmod-1}", "live in Lisbon"),
        ("{Lisbon/NNP/obj-1}", "moved/VBD {there/RB/advmod-1}", "moved to Lisbon"),
        ("{Lisbon/NNP/obj-1}", "wrote/VBD from/IN/case+1 {there/RB/obl-2}", "wrote from Lisbon"),
        ("{Lisbon/NNP/obj-1}", "live/VBP over/RB/advmod+1 {there/RB/advmod-2}", "live over there"),
        ("on/IN/case+1 {Crete/NNP/obl-2}", "live/VBP {there/RB/advmod-1}", "live on Crete"),
        ("{an/DT/det+1 inn/NN/obj-2}", "slept/VBD {there/RB/advmod-1}", "slept at the inn"),
    ],
)
def test_there(place, sentence, expected):
    written = Written(f"We/PRP/nsubj+1 stayed/VBD {place} . I/PRP/nsubj+1 {sentence} .", classes=("place", "place"))
    assert last(written.rewritten()) == f"I {expected}."


def test_they_is_never_one_of_two_people():
    couple = "{Fiona/NNP/nsubj+1} married/VBD <Kwame/NNP/obj-1> . "
    assert last(Written(couple + "{They/PRP/nsubj+1} live/VBP .").rewritten(min_confidence=0)) == "They live."


@pytest.mark.parametrize(
    ("second", "confidence", "expected"),
    [("Kwame", 0.9, "Fiona and Kwame live."), ("Kwame", 0.5, "They live."), ("Fiona", 0.9, "They live.")],
)
def test_a_split_antecedent(second, confidence, expected):
    tree = f"[Fiona/NNP/nsubj+1] married/VBD [{second}/NNP/obj-1] . {{They/PRP/nsubj+1}} live/VBP ."
    written = Written(tree, groups=[Group(2, (0, 1), confidence)])
    assert last(written.rewritten()) == expected


KEEPER = "{Rui/NNP Baptista/NNP/flat-1} . {The/DT/det+1 keeper/NN/nsubj+1} dived/VBD ." + HE_LEFT


@pytest.mark.parametrize(
    ("least", "expected"), [(0, "Rui Baptista left."), (MIN_CONFIDENCE, "The keeper left."), (0.95, "He left.")]
)
def test_a_sure_description_stands_in_for_an_unsure_name(least, expected):
    written = Written(KEEPER, sure={"Rui Baptista": 0.3, "The keeper": 0.9})
    assert last(written.rewritten(min_confidence=least)) == expected


def test_a_callers_name_is_written_as_it_is():
    written = Written(KEEPER, sure={"Rui Baptista": 0.3})
    assert written.rewriter.rewrite(Style(), {0: "R_B (1990)"}).text.endswith("dived. R_B (1990) left.")
    nameless = Written(SHE_LEFT + SHE_LEFT)
    assert nameless.rewriter.rewrite(Style(), {1: "Ann"}).text == "Ann left. Ann left."


@pytest.mark.parametrize("least", [-0.1, 70, float("nan")])
def test_min_confidence_is_a_probability(least):
    with pytest.raises(InputError, match="min_confidence"):
        Written(ANN).rewritten(min_confidence=least)


def test_an_edit_has_a_confidence_and_a_source_beside_its_five_values():
    (edit,) = Written(ANN + SHE_LEFT, sure={"Ann": 0.8}).rewriter.rewrite(Style()).edits
    for same in (edit, pickle.loads(pickle.dumps(edit)), copy.deepcopy(edit)):
        assert same == (10, 13, "Ann", 10, 13)
        assert (same.confidence, same.source) == (0.8, (0, 3, "Ann"))
    assert edit.to_dict()["source"] == {"start": 0, "end": 3, "text": "Ann"}
    assert edit._replace(end=12).end == 12


def test_options():
    written = Written(
        "{Acme/NNP/nsubj+1} grew/VBD . {The/DT/det+1 firm/NN/nsubj+1} paid/VBD {its/PRP$/nmod:poss+1} staff/NN/obj-2 ."
        " {It/PRP/nsubj+1} sold/VBD {its/PRP$/nmod:poss+1} van/NN/obj-2 .",
        classes=FIRMS,
    )
    assert written.rewritten(noun_phrases=True) == "Acme grew. Acme paid Acme's staff. Acme sold Acme's van."
    assert written.rewritten(once_per_sentence=True) == "Acme grew. The firm paid its staff. Acme sold its van."
    assert last(written.rewritten(gloss=True)) == "It [Acme] sold its [Acme's] van."
    assert last(Written(TOM + "{He/PRP/nsubj+2} 's/VBZ/cop+1 ill/JJ .").rewritten(gloss=True)) == "He's [Tom] ill."


def test_a_speaker():
    written = Written("{I/PRP/nsubj+1} have/VBP {my/PRP$/nmod:poss+1} key/NN/obj-2 .", speaker="Ben")
    assert written.rewritten() == written.text
    assert written.rewritten(first_and_second_person=True) == "Ben has Ben's key."


def test_a_name_is_written_as_the_markup_spells_it():
    written = Written("{AT&T/NNP} ." + IT_GREW, classes=FIRMS, markup="html")
    assert last(written.rewritten()) == "AT&amp;T grew."


def test_a_pronoun_stays_if_its_verb_is_protected():
    written = Written(TOM + "{They/PRP/nsubj+1} try/VBP .", protected=[(15, 18)])
    assert written.rewritten() == written.text


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 4), st.text("XY", min_size=1, max_size=5)), max_size=5))
def test_offsets_map_both_ways(changes):
    text = "abcdefghijklmnopqrstuvwxyz"
    rewritten = apply(text, [Replacement(start, start + length, new) for start, length, new in changes], 0, len(text))
    for offset, letter in enumerate(text):
        if letter in rewritten.text:
            assert rewritten.to_rewritten(offset) == rewritten.text.index(letter)
            assert rewritten.to_original(rewritten.text.index(letter)) == offset
    assert all(rewritten.text[e.new_start : e.new_end] == e.replacement for e in rewritten.edits)


def test_the_last_of_a_pair_keeps_the_name_after_its_role():
    pair = Written("{Voss/NNP and/CC/cc+1 pathologist/NN/conj-2 Hugh/NNP/dep-3 Marlow/NNP/flat-1} ." + THEY_LEFT)
    assert last(pair.rewritten()) == "Voss and pathologist Hugh Marlow left."
