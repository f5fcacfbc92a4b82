"""Why a pronoun is left as it is."""

import pytest
from written import Written

from corefer.rewriting.obstacles import Obstacle, Unwritten
from corefer.rewriting.style import Style

ANN = "{Ann/NNP/nsubj+1} came/VBD . "


@pytest.mark.parametrize(
    ("tree", "style", "obstacle"),
    [
        ("{Ann/NNP/nsubj+1} hurt/VBD {herself/PRP/obj-1} .", {}, Obstacle.REFLEXIVE),
        (ANN + "{I/PRP/nsubj+1} left/VBD .", {}, Obstacle.SPEAKER_OR_LISTENER),
        (ANN + "“ {She/PRP/nsubj+1} left/VBD ” .", {}, Obstacle.QUOTED),
        ("{She/PRP/nsubj+1} came/VBD . {She/PRP/nsubj+1} left/VBD .", {}, Obstacle.NO_NAME),
        (ANN + "{Ann/NNP/dislocated+3} , {she/PRP/nsubj+1} left/VBD .", {}, Obstacle.GRAMMAR),
        (ANN + "Ask/VB {Ann/NNP/obj-1} and/CC/cc+1 {her/PRP/conj-2} .", {}, Obstacle.JOINED_TO_ITSELF),
        ("{Ann/NNP/nsubj+1} sold/VBD {hers/PRP/obj-1} .", {"once_per_sentence": True}, Obstacle.ALREADY_NAMED),
    ],
)
def test_each_obstacle_is_told(tree, style, obstacle):
    written = Written(tree)
    assert written.rewritten(**style) == written.text
    assert written.rewriter.unwritten([tree.count("{") - 1], Style(**style)) == [Unwritten(obstacle)]


def test_low_confidence_comes_with_the_closest_name_and_only_where_it_alone_decides():
    tree = ANN + "{She/PRP/nsubj+1} left/VBD ."
    doubted, protected = Written(tree, sure={"Ann": 0.6}), Written(tree, sure={"Ann": 0.6}, protected=[(10, 13)])
    assert doubted.rewriter.unwritten([1], Style()) == [Unwritten(Obstacle.LOW_CONFIDENCE, "Ann", 0.6)]
    assert protected.rewriter.unwritten([1], Style()) == [Unwritten(Obstacle.PROTECTED)]
