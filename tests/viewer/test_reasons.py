"""What a result's view says of its links and its pronouns. Written scores take the place of a model."""

import numpy as np
import pytest
from conftest import written_trees

from corefer.analysis.base import Analysis
from corefer.languages.language import load_language
from corefer.linking.evidence import Linked, decode, weigh
from corefer.linking.settings import Settings
from corefer.mentions.table import find_mentions
from corefer.result.describe import Describer
from corefer.result.view import linked_view

MET = "Ann/PROPN/NNP/2/nsubj met/VERB/VBD/0/root {}/PROPN/NNP/2/obj ./PUNCT/./2/punct"
LEFT = "She/PRON/PRP/2/nsubj left/VERB/VBD/0/root ./PUNCT/./2/punct"


def marks_of(*sentences, odds=8.0, **options):
    """By their words. Each name or pronoun is a mention, and only the first and the last are linked."""
    document = written_trees(*sentences)
    words = [word for word, tag in enumerate(document.tags) if tag in ("PROPN", "PRON")]
    types = ["place" if document.words[word] == "Paris" else "person" for word in words]
    analysis = Analysis(document, np.array([(word, word + 1, word) for word in words]), types)
    m, settings = find_mentions(analysis, load_language("en")), Settings(sieves=())

    def classifier(pairs):
        return np.where((pairs.i == 0) & (pairs.j == len(m) - 1), odds, -9.0)

    evidence = weigh(m, settings, classifier)
    linked = Linked(m, evidence, decode(m, evidence, settings), settings)
    view = linked_view(linked, Describer(linked, {}), "", options)
    return {document.text[mark["start"] : mark["end"]]: mark for mark in (*view["marks"], *view["unlinked"])}


def test_reasons_quote_the_words_that_they_are_about():
    traits, position, rivals = marks_of(MET.format("Paris"), LEFT)["She"]["reasons"]
    assert traits.startswith("“Ann” is read as a person") and traits.endswith("“She” as feminine singular.")
    assert position == "“Ann” is the subject of “met”, in the sentence before “She”."
    assert rivals == "Between “Ann” and “She” stands no other mention that agrees."


def test_a_nearer_candidate_is_named():
    assert (
        marks_of(MET.format("Sue"), LEFT)["She"]["reasons"][-1] == "But “Sue” stands nearer, and agrees with “She” too."
    )


def test_a_nearer_form_of_the_same_pronoun_agrees_whatever_it_is_read_as():
    grew = "Paris/PROPN/NNP/2/nsubj grew/VERB/VBD/0/root ./PUNCT/./2/punct"
    praised = "Its/PRON/PRP$/2/nmod:poss mayor/NOUN/NN/3/nsubj praised/VERB/VBD/0/root it/PRON/PRP/3/obj"
    assert marks_of(grew, praised)["it"]["reasons"][-1] == "But “Its” stands nearer, and agrees with “it” too."


def test_a_first_mention_has_its_link_and_its_confidence():
    marks = marks_of(MET.format("Sue"), LEFT, odds=0.4)
    assert marks["Ann"]["antecedent"] == (marks["She"]["start"], marks["She"]["end"])
    assert marks["Ann"]["confidence"] == marks["She"]["confidence"] < 0.7


def test_a_pronoun_that_is_left_says_why():
    doubted = marks_of(MET.format("Sue"), LEFT, odds=0.4, min_confidence=0.999)["She"]["unwritten"]
    assert doubted.startswith("the name “Ann” has a confidence of") and doubted.endswith("asks for 99.9%.")
    assert "gives a name" in marks_of(MET.format("Sue"), LEFT, odds=-9.0)["She"]["unwritten"]


@pytest.mark.parametrize("gloss", [False, True])
def test_a_pronoun_that_is_rewritten_has_no_such_cause(gloss):
    assert "unwritten" not in marks_of(MET.format("Sue"), LEFT, gloss=gloss, min_confidence=0)["She"]
