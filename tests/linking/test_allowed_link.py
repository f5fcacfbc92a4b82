import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corefer.linking.decoders import DECODERS, Decisions

RULE = 100  # in these tables, for a pair that a sieve decided


def decode(decoder, count, pairs):
    i, j, score = np.array(pairs, float).reshape(-1, 3).T
    ruled = np.abs(score) == RULE
    decisions = Decisions(i.astype(np.int64), j.astype(np.int64), score > 0, np.abs(score) * ~ruled, ruled.astype(int))
    return DECODERS[decoder](count, decisions)


def test_an_anaphor_that_is_barred_from_its_best_chain_takes_the_next():
    pairs = [(0, 2, 5), (1, 2, 1), (0, 3, 3), (1, 3, 2), (2, 3, -RULE)]
    assert decode("best-link", 4, pairs).chains() == [[0, 2, 3]]
    assert decode("allowed-link", 4, pairs).chains() == [[0, 2], [1, 3]]


def test_a_second_good_antecedent_merges_nothing_but_a_second_rule_does():
    assert decode("allowed-link", 3, [(0, 2, 5), (1, 2, 4)]).chains() == [[0, 2]]
    assert decode("allowed-link", 3, [(0, 2, RULE), (1, 2, RULE)]).chains() == [[0, 1, 2]]


PAIRS = st.sampled_from([(i, j) for j in range(7) for i in range(j)])


@given(st.dictionaries(PAIRS, st.integers(-9, 9)))
def test_without_rules_it_is_best_link(scores):
    pairs = [(*pair, score) for pair, score in scores.items()]
    assert decode("allowed-link", 7, pairs).chains() == decode("best-link", 7, pairs).chains()


@given(st.dictionaries(PAIRS, st.integers(-9, 9) | st.just(-RULE)))
def test_a_barred_pair_never_shares_a_chain(scores):
    chain = decode("allowed-link", 7, [(*pair, score) for pair, score in scores.items()]).chain
    assert all(chain[i] != chain[j] for (i, j), score in scores.items() if score == -RULE)
