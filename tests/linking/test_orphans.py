import numpy as np
import pytest
from conftest import written_trees

from corefer.analysis.treebank.rules import tree_analysis
from corefer.languages.language import load_language
from corefer.linking.evidence import CANNOT_LINK, Evidence, Linked, decode
from corefer.linking.explain import decision
from corefer.linking.settings import Settings
from corefer.linking.sieves import UNDECIDED
from corefer.mentions.table import find_mentions

ENGLISH = load_language("en")
SUMMER, SHE = "Summer/NOUN/NN/2/nsubj slept/VERB/VBD/0/root", "She/PRON/PRP/2/nsubj ran/VERB/VBD/0/root"
ASKING = Settings(second_pass=True, bare_subject=True)


def linked(sentences, settings, odds=-1.0):
    """Two mentions, whose pair the classifier rejects."""
    analysis = tree_analysis(written_trees(*sentences), ENGLISH)
    mentions = find_mentions(analysis, ENGLISH, bare_subjects=settings.bare_subject)
    evidence = Evidence(np.array([0]), np.array([1]), np.array([odds], np.float32), np.array([UNDECIDED]), [])
    return Linked(mentions, evidence, decode(mentions, evidence, settings), settings)


def test_the_second_pass_links_and_says_so():
    found = linked([SUMMER, SHE], ASKING)
    assert found.chains == [[0, 1]]
    assert decision(found, found.support[1]).startswith("as the best for a pronoun with nobody else")


@pytest.mark.parametrize("settings", [Settings(), Settings(bare_subject=True), Settings(second_pass=True)])
def test_it_needs_a_model_that_asks(settings):
    assert linked([SUMMER, SHE], settings).chains == []


def test_it_takes_nobody_who_comes_later_or_is_very_unlikely():
    assert linked([SHE, SUMMER], ASKING).chains == []
    assert linked([SUMMER, SHE], ASKING, odds=-9.0).chains == []


def test_it_obeys_constraints():
    found = linked([SUMMER, SHE], ASKING)
    assert decode(found.mentions, found.evidence.constrained([(0, 1, CANNOT_LINK)]), ASKING).chains() == []
