from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import corefer
from corefer.linking.decoders import Decisions, best_link, easy_first, first_link
from corefer.linking.decoders.ilp import solve


def algorithm_1(pairs):
    """The paper's pseudocode, line by line."""
    chain = {mention: mention for ana, ante, _, _ in pairs for mention in (ana, ante)}
    unlinked = set()
    for ana, ante, coreferent, _ in sorted(pairs, key=lambda pair: -pair[3]):
        first, second = chain[ana], chain[ante]
        if first == second or frozenset((first, second)) in unlinked:
            continue
        if not coreferent:
            unlinked.add(frozenset((first, second)))
            continue
        for other in set(chain.values()):
            if frozenset((other, second)) in unlinked:
                unlinked.add(frozenset((other, first)))
        for mention in chain:
            if chain[mention] == second:
                chain[mention] = first
    return {frozenset(m for m in chain if chain[m] == name) for name in chain.values()}


def test_alice_and_zoe():
    pairs = [("Zoe", "her", True, 0.6), ("Alice", "her", True, 0.7), ("Alice", "Zoe", False, 0.9)]
    assert corefer.efmp(pairs) == [["Zoe"], ["her", "Alice"]]


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11), st.booleans(), st.integers(0, 9)), max_size=60))
def test_efmp_is_algorithm_1(pairs):
    assert set(map(frozenset, corefer.efmp(pairs))) == algorithm_1(pairs)


def test_confidence_must_be_a_number():
    with pytest.raises(corefer.InputError, match="pair 0"):
        corefer.efmp([("a", "b", True, float("nan"))])


def test_decoders_differ_as_they_should():
    i, j, score = np.array([0, 0, 1]), np.array([1, 2, 2]), np.array([-3.0, 2.0, 1.0])
    assert best_link(3, Decisions.of_scores(i, j, score)).chains() == [[0, 2]]
    assert first_link(3, Decisions.of_scores(i, j, score)).chains() == [[1, 2]]
    assert easy_first(3, Decisions.of_scores(i, j, score)).refused == {2: 0}


def partitions(items):
    if not items:
        yield []
        return
    for rest in partitions(items[1:]):
        yield [[items[0]], *rest]
        for place in range(len(rest)):
            yield [*rest[:place], [items[0], *rest[place]], *rest[place + 1 :]]


@given(st.lists(st.integers(-9, 9).filter(bool), min_size=15, max_size=15))
def test_ilp_finds_the_best_partition(scores):
    pairs = list(combinations(range(6), 2))
    weight = dict(zip(pairs, scores, strict=True))

    def total(clusters):
        return sum(weight[pair] for cluster in clusters for pair in combinations(sorted(cluster), 2))

    found = solve(6, Decisions.of_scores(*np.array(pairs).T, np.array(scores, float)), seconds=60)
    assert total(found.chains()) == max(map(total, partitions(list(range(6)))))


def test_ilp_out_of_time_keeps_efmp():
    i, j, score = np.array([0, 0, 1]), np.array([1, 2, 2]), np.array([-3.0, 2.0, 1.0])
    assert solve(3, Decisions.of_scores(i, j, score), seconds=0).chains() == [[0, 2]]
