"""Self-contained chunks, on written trees. Each sentence is a chunk."""

import pytest
from written import Written

from corefer import InputError
from corefer.rewriting.chunks import ChunkWriter
from corefer.rewriting.style import Style

ANN_LEE = "{Ann/NNP/nsubj+2 Lee/NNP/flat-1} came/VBD . "
LEE_LEFT = "{Lee/NNP/nsubj+1} left/VBD ."
ACME = "{Acme/NNP/nsubj+1} grew/VBD . "
FIRMS, PLACES = ("organization", "organization"), ("place", "place")


def texts(written, **options):
    return [chunk.rewrite.text for chunk in written.sentences(**options)]


def test_a_chunk_names_once_what_was_introduced_outside_it():
    written = Written(
        "{Ada/NNP/nsubj+1} sold/VBD {her/PRP$/nmod:poss+1} pen/NN/obj-2 ."
        " {She/PRP/nsubj+1} sold/VBD {her/PRP$/nmod:poss+1} ink/NN/obj-2 ."
        ' Say/VB " ~find/VB/ccomp-2 {her/PRP/obj-1} ~" .'
        " {Her/PRP$/nmod:poss+1} aunt/NN/nsubj+1 misses/VBZ {Ada/NNP/obj-1} ."
    )
    assert texts(written) == ["Ada sold her pen.", "Ada sold her ink.", 'Say "find her [Ada]".', "Her aunt misses Ada."]
    assert {chunk.names for chunk in written.sentences()} == {("Ada",)}


def test_a_description_is_named_unless_only_pronouns_are_wanted():
    written = Written(
        ACME + "{The/DT/det+1 firm/NN/nsubj+1} sold/VBD {its/PRP$/nmod:poss+1} van/NN/obj-2 .", classes=FIRMS
    )
    assert texts(written)[1] == "Acme sold its van."
    assert texts(written, pronouns_only=True)[1] == "The firm sold Acme's van."
    assert texts(written, gloss=True)[1] == "The firm [Acme] sold its van."


def test_an_unsure_name_is_neither_written_nor_listed():
    _, chunk = Written(ANN_LEE + "{She/PRP/nsubj+1} left/VBD .", sure={"Ann Lee": 0.4}).sentences()
    assert (chunk.rewrite.text, chunk.names) == ("She left.", ())


def test_neither_a_part_of_a_name_nor_a_letter_is_listed():
    bank = "{<Alder/NNP/compound+1> Bank/NNP/nsubj+1} sold/VBD [B/NNP/obj-1] ."
    assert Written(bank, classes=FIRMS).sentences()[0].names == ("Alder Bank",)
    both = "{<Alder/NNP/compound+1> Bank/NNP/nsubj+1} left/VBD <Alder/NNP/obj-1> ."
    assert Written(both, classes=FIRMS).sentences()[0].names == ("Alder Bank", "Alder")


def test_a_name_is_completed_only_where_that_is_sure():
    assert texts(Written(ANN_LEE + LEE_LEFT))[1] == "Ann Lee left."
    assert texts(Written(ANN_LEE + LEE_LEFT, sure={"Ann Lee": 0.4}), min_confidence=0)[1] == "Lee left."


@pytest.mark.parametrize(
    ("tree", "classes"),
    [
        (ANN_LEE + "{Mr./NNP/nsubj+2 Lee/NNP/flat-1} left/VBD .", ("person", "person")),
        (ANN_LEE + "<Tom/NNP/nsubj+2 Lee/NNP/flat-1> came/VBD . " + LEE_LEFT, ("person", "person")),
        (ACME + "{Apex/NNP/nsubj+1} fell/VBD .", FIRMS),
        ("{Kansas/NNP/compound+1 City/NNP} . {Kansas/NNP/nsubj+1} votes/VBZ .", PLACES),
        ("{Greece/NNP} . {Athens/NNP/nsubj+1} votes/VBZ .", PLACES),
    ],
)
def test_a_proper_name_is_never_exchanged_for_another(tree, classes):
    written = Written(tree, classes=classes)
    assert " ".join(texts(written, min_confidence=0)) == written.text == written.rewritten(noun_phrases=True)


def test_a_description_that_holds_a_name_is_glossed():
    written = Written(ACME + "{The/DT/det+2 Athens/NNP/compound+1 firm/NN/nsubj+1} fell/VBD .", classes=FIRMS)
    assert texts(written)[1] == "The Athens firm [Acme] fell."


def test_offsets_beyond_the_text_are_refused():
    with pytest.raises(InputError, match="chunk"):
        ChunkWriter(Written(ACME).rewriter, Style())((0, 999))
