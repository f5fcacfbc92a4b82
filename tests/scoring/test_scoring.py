import json
import re
import tracemalloc
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_rel
from typer.testing import CliRunner

from corefer import InputError
from corefer.cli.app import app
from corefer.core.document import Document, Marked
from corefer.scoring import metrics
from corefer.scoring.compare import Comparison, compare
from corefer.scoring.errors import faults
from corefer.scoring.significance import significance

partitions = st.dictionaries(st.integers(0, 11), st.integers(0, 3), min_size=1).map(
    lambda owner: [[m for m in owner if owner[m] == c] for c in set(owner.values())]
)


def scores(key, response):
    return metrics.scores(metrics.count(key, response))


def test_the_worked_example_of_pradhan_et_al():
    found = scores(["abc", "defg"], ["ab", "cd", "fghi"])
    expected = {
        "muc": (40, 40), "bcub": (41.67, 50), "ceafm": (57.14, 50), "ceafe": (65, 43.33), "blanc": (44.44, 32.5),
        "lea": (23.81, 33.33), "mentions": (85.71, 75),
    }  # fmt: skip
    for name, values in expected.items():
        assert found[name][:2] == pytest.approx(values, abs=0.01), name


@given(partitions)
def test_a_perfect_response_scores_100(key):
    for name in ("mentions", "bcub", "ceafm", "ceafe", "lea"):
        assert scores(key, key)[name] == pytest.approx((100, 100, 100))


@given(partitions, partitions)
def test_swapping_sides_swaps_recall_and_precision(key, response):
    for name in ("muc", "bcub", "ceafm", "ceafe", "lea", "links", "non_links"):
        assert scores(key, response)[name].recall == pytest.approx(scores(response, key)[name].precision)


@given(partitions, partitions)
def test_fast_counts_agree_with_the_definitions(key, response):
    counts = dict(zip(metrics.ROWS, metrics.count(key, response)[:, 0], strict=True))
    keys, responses = [set(c) for c in key], [set(c) for c in response]
    padded = responses + [set()] * (len(keys) - len(responses))
    aligned = [list(zip(keys, order, strict=False)) for order in permutations(padded)]
    assert counts["ceafe"] == pytest.approx(max(sum(2 * len(k & r) / (len(k) + len(r)) for k, r in a) for a in aligned))
    assert counts["bcub"] == pytest.approx(sum(len(k & r) ** 2 / len(k) for k in keys for r in responses))

    def apart(clusters):
        return {frozenset((a, b)) for x, y in combinations(clusters, 2) for a in x for b in y}

    assert counts["non_links"] == len(apart(keys) & apart(responses))


def document(*clusters, name="d", words="abcdefgh"):
    return Document(list(words), name, [0], clusters=[[Marked(*mention) for mention in c] for c in clusters])


@pytest.mark.parametrize(
    ("mention", "matching"),
    [
        ((0, 3, 1), "exact partial head overlap"),
        ((1, 3, 1), "partial head overlap"),
        ((0, 4, 1), "head overlap"),
        ((2, 3, 2), "overlap"),
        ((2, 4, 2), ""),
    ],
)
def test_matching(mention, matching):
    key, response = document([(0, 3, 1), (5, 6, 5)]), document([mention, (5, 6, 5)])
    for match in ("exact", "partial", "head", "overlap"):
        assert compare([key], [response], match).summary()["muc"]["f1"] == (100 if match in matching else 0)


def counterparts(key, response, match="overlap"):
    (alignment,) = compare([key], [response], match, singletons=True).alignments
    return {given: wanted.identity for given, wanted in alignment.counterparts.items()}


def test_overlap_takes_the_best_and_each_mention_once():
    key, response = document([(0, 4)], [(0, 2)]), document([(0, 3)], [(2, 4)], [(1, 2)])
    assert counterparts(key, response) == {(0, 3): (0, 4), (1, 2): (0, 2)}


def raw(text, *clusters):
    """Split at spaces."""
    offsets = [found.span() for found in re.finditer(r"\S+", text)]
    return replace(document(*clusters, words=text.split()), text=text, offsets=offsets, raw=True)


def test_raw_text_overlaps_by_characters():
    text = "an extraordinarily big dog barked"
    assert counterparts(raw(text, [(0, 4)]), raw(text, [(1, 2)])) == {(3, 18): (0, 26)}
    assert counterparts(raw(text, [(0, 4)]), raw(text, [(2, 4)])) == {}


def test_raw_text_may_be_split_otherwise_than_the_key_and_gets_heads_from_its_tree():
    key = replace(document([(0, 3)], words=["the", "red", "car"]), heads=[2, 2, -1])
    response = replace(raw("the red car"), words=["the", "red car"], offsets=[(0, 3), (4, 11)])
    response = response.with_clusters([[Marked(1, 2)]])
    assert counterparts(key, response, "exact") == {}
    assert counterparts(key, response, "head") == counterparts(key, response, "partial") == {(4, 11): (0, 11)}


def test_inferred_heads_are_reported():
    unmarked, marked = document([(0, 2), (3, 4)]), document([(0, 2, 1), (3, 4, 3)])
    treed = replace(unmarked, heads=[1, -1, 1, 1, 1, 1, 1, 1])
    (problem,) = compare([treed], [marked], "head").problems
    assert problem.startswith("the key has") and "inferred from the trees" in problem
    assert "first word" in compare([marked], [unmarked], "partial").problems[0]
    assert compare([marked], [marked], "head").problems == compare([treed], [treed]).problems == []


def test_clusters_that_chain_into_one_component_need_little_memory():
    key, response = ([[m, m + 1] for m in range(shift, 6000, 2)] for shift in (0, 1))
    metrics.count(key[:3], response[:3])  # imports the solver
    tracemalloc.start()
    found = scores(key, response)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found["ceafe"].recall == 50 and peak < 10 << 20  # a dense table would take 69 MiB


def test_singletons_count_only_on_request():
    key, response = document([(0, 1), (1, 2)], [(4, 5)]), document([(0, 1), (1, 2)])
    assert compare([key], [response]).conll_f1 == 100
    assert compare([key], [response], singletons=True).summary()["mentions"]["recall"] == pytest.approx(66.6667)


def test_missing_and_extra_documents_are_reported_and_counted():
    a, b, c = (document([(0, 1), (1, 2)], name=name) for name in "abc")
    comparison = compare([a, b], [a, c])
    assert "'b' is missing from the response" in comparison.problems[0]
    assert "'c' is not in the key" in comparison.problems[1]
    assert comparison.conll_f1 == 50


def test_documents_with_no_name_in_common_are_paired_in_order():
    keys, responses = ([document([(0, 1), (n, n + 1)], name=f"{side}{n}") for n in (1, 2)] for side in "kr")
    comparison = compare(keys, responses)
    assert comparison.conll_f1 == 100 and "paired in order" in comparison.problems[0]


def test_different_words_are_refused_unless_ignored():
    key, response = document([(0, 1), (1, 2)]), document([(0, 1), (1, 2)], words="abXdefgh")
    with pytest.raises(InputError, match="word 2 is 'X', but the key has 'c'"):
        compare([key], [response])
    assert compare([key], [response], ignore_words=True).conll_f1 == 100


def test_significance():
    good = np.array([metrics.count(["abcd", "efg"], ["abcd", "efg"[: 2 + n % 2]]) for n in range(12)])
    poor = np.array([metrics.count(["abcd", "efg"], ["abe", "cd"[: 1 + n % 3]]) for n in range(12)])
    first, second = (Comparison(list("abcdefghijkl"), counts, []) for counts in (good, poor))
    test = significance(first, second)
    assert test.t_test == pytest.approx(ttest_rel(metrics.conll_f1(good), metrics.conll_f1(poor)).pvalue)
    assert test.difference > 0 and test.randomisation < 0.01
    assert significance(first, first)[1:] == (1, 1)


def errors(key, response, **options):
    return faults(compare([key], [response], **options).alignments[0])


def test_errors_are_sorted_by_kind():
    key = document([(0, 1), (1, 2), (2, 3)], [(3, 4), (4, 6)], [(6, 7), (7, 8)], words="abcdefghij")
    response = document([(0, 1), (1, 2)], [(2, 3), (3, 4)], [(4, 5), (6, 7), (9, 10)], words="abcdefghij")
    assert {(f.kind.value, f.span) for f in errors(key, response)} == {
        ("wrong edges", (4, 5)), ("extra mention", (9, 10)), ("missing mention", (7, 8)),
        ("wrong link", (3, 4)), ("wrong link", (6, 7)), ("missing link", (2, 3)), ("missing link", (4, 5)),
    }  # fmt: skip


def test_a_link_to_a_mention_that_the_key_lacks_is_wrong_and_names_the_right_one():
    ann, sue, she = (0, 1), (2, 3), (4, 5)
    *_, link = errors(document([ann, she]), document([sue, she]))
    assert (link.kind, link.span, link.antecedent, link.right) == ("wrong link", she, sue, ann)


def test_a_stray_mention_is_one_error():
    key = document([(0, 1), (2, 3), (4, 5)], [(1, 2), (6, 7)])
    response = document([(0, 1), (1, 2), (2, 3), (3, 4), (4, 5)])
    assert [(f.kind.value, f.span) for f in errors(key, response)] == [
        ("wrong link", (1, 2)), ("extra mention", (3, 4)), ("missing mention", (6, 7)),
    ]  # fmt: skip


def test_errors_follow_the_matching_and_the_singletons():
    key, response = document([(0, 3), (5, 6)], [(7, 8)]), document([(1, 3), (5, 6)])
    assert [f.kind for f in errors(key, response)] == ["wrong edges"]
    assert errors(key, response, match="overlap") == []
    assert [f.kind for f in errors(key, response, match="overlap", singletons=True)] == ["missing mention"]


@given(partitions, partitions)
def test_there_are_errors_exactly_where_the_clusters_differ(key, response):
    sides = [document(*([(m, m + 1) for m in c] for c in side), words="abcdefghijkl") for side in (key, response)]
    same = set(map(frozenset, key)) == set(map(frozenset, response))
    assert (errors(*sides, singletons=True) == []) == same
    assert errors(sides[0], sides[0]) == []


def conll(*cells, name="d"):
    rows = "".join(f"{name}\t0\t{number}\tw\t{cell}\n" for number, cell in enumerate(cells))
    return f"#begin document ({name}); part 000\n{rows}\n#end document\n"


def test_perl_mode_prints_what_scorer_pl_prints(run, tmp_path):
    (tmp_path / "key").write_text(conll("(0)", "(0)", "(0)", "(1)", "(1)"))
    (tmp_path / "response").write_text(conll("(0)", "(0)", "(1)", "(1)", "(1)"))
    assert run("score", "key", "response", "--perl", "muc").out.split("\n")[1:] == [
        "",
        "====== TOTALS =======",
        "Identification of Mentions: Recall: (5 / 5) 100%\tPrecision: (5 / 5) 100%\tF1: 100%",
        "-" * 74,
        "Coreference: Recall: (2 / 3) 66.66%\tPrecision: (2 / 3) 66.66%\tF1: 66.66%",
        "-" * 74,
        "",
    ]
    everything = run("score", "key", "response", "--perl", "all").out
    assert "\nMETRIC bcub:\n" in everything and everything.split("\n")[-3].startswith("BLANC: Recall: (")


@pytest.mark.parametrize(
    ("arguments", "recall"),
    [
        (["--perl", "muc", "key", "response"], "(1 / 2) 50%"),
        (["muc", "key", "response"], "(1 / 2) 50%"),
        (["muc", "key", "response", "none"], "(1 / 2) 50%"),
        (["--perl", "muc", "key", "response", "d_0"], "(1 / 1) 100%"),
        (["muc", "key", "response", "(d); part 000"], "(1 / 1) 100%"),
    ],
)
def test_perl_mode_takes_its_arguments_and_leaves_out_extra_documents(arguments, recall, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "key").write_text(conll("(0)", "(0)") + conll("(0)", "(0)", name="missed"))
    (tmp_path / "response").write_text(conll("(0)", "(0)") + conll("(0)", "(0)", name="extra"))
    done = CliRunner().invoke(app, ["score", *arguments], catch_exceptions=False)
    assert f"Coreference: Recall: {recall}\tPrecision: (1 / 1) 100%" in done.stdout


def test_an_e2e_file_is_scored_by_its_predictions(run, tmp_path):
    record = {"doc_key": "d", "sentences": [list("abc")], "clusters": [[[0, 0], [1, 1], [2, 2]]]}
    (tmp_path / "both.jsonl").write_text(json.dumps(record | {"predicted_clusters": [[[0, 0], [1, 1]]]}))
    summary = json.loads(run("score", "both.jsonl", "both.jsonl", "--json", "--per-document").out)
    assert summary["muc"]["recall"] == 50 == summary["per_document"]["d"]["muc"]["recall"]
