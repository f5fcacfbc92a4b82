import numpy as np
import pytest
from formats.test_formats import ONTONOTES, parsed
from hypothesis import given
from hypothesis import strategies as st

from corefer.analysis.neural.trees import best_trees
from corefer.analysis.treebank.rules import tree_analysis
from corefer.formats import conll2012
from corefer.languages.language import load_language
from corefer.linking.classifiers.chaining import Chaining

ENGLISH = load_language("en")


@given(st.integers(0, 10_000), st.lists(st.integers(1, 9), min_size=1, max_size=4))
def test_any_scores_give_one_tree_for_each_sentence(seed, lengths):
    sentence = np.repeat(np.arange(len(lengths)), lengths)
    parents = best_trees(np.random.default_rng(seed).normal(size=(len(sentence),) * 2), sentence)
    assert sentence[parents < 0].tolist() == list(range(len(lengths)))
    for start in range(len(sentence)):
        word, steps = start, 0
        while parents[word] >= 0 and steps <= len(sentence):
            word, steps = parents[word], steps + 1
        assert parents[word] < 0 and sentence[word] == sentence[start]


def test_chain_probabilities_multiply_along_a_chain():
    i, j, rank = np.array([0, 0, 1]), np.array([1, 2, 2]), np.array([0.0, -30.0, 0.0], np.float32)
    assert Chaining()(rank, i, j) == pytest.approx([0.5, 0.25, 0.5])


@pytest.mark.parametrize("seed", range(5))
def test_chain_probabilities_are_the_same_in_blocks(seed):
    j, i = np.tril_indices(30, -1)
    rank = np.random.default_rng(seed).normal(0, 1, len(i)).astype(np.float32)
    chaining = Chaining()
    in_blocks = [chaining(rank[block], i[block], j[block]) for block in (j // 10 == number for number in range(3))]
    assert np.concatenate(in_blocks) == pytest.approx(Chaining()(rank, i, j), abs=1e-6)


def test_parse_bits_give_mentions():
    analysis = tree_analysis(parsed(conll2012, ONTONOTES)[0], ENGLISH)
    assert sorted(analysis.spans.tolist()) == [[0, 1, 0], [2, 3, 2], [2, 4, 3]]
    assert list(analysis.document.relations[:4]) == ["nsubj", "root", "nmod:poss", "obj"]
