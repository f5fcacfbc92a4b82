"""`cases.jsonl`: small texts, each modelled on a fault of another resolver. Its values are model-labelled."""

import json
import pickle
from pathlib import Path

import pytest

from corefer.formats import conll2012
from corefer.formats.conll2012 import to_conll2012
from corefer.scoring.compare import compare

CASES = {case["id"]: case for case in map(json.loads, Path(__file__).with_name("cases.jsonl").open(encoding="utf-8"))}


def cluster_at(result, span, least):
    def overlap(mention):
        nested = (mention.start - span[0]) * (mention.end - span[1]) <= 0
        lengths = sorted([mention.end - mention.start, span[1] - span[0]])
        return lengths[0] / lengths[1] if nested else 0

    options = [(overlap(mention), number) for number, cluster in enumerate(result.clusters) for mention in cluster]
    share, number = max(options, default=(0, None))
    return number if share > least else None


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case["kind"] != "scorer"])
def test_case(en, name):
    case = CASES[name]
    result = en.resolve(case["text"], speakers=case.get("speakers"))
    for a, b in case.get("same", []):
        assert cluster_at(result, a, 0) is not None
        assert cluster_at(result, a, 0) == cluster_at(result, b, 0)
    for a, b in case.get("different", []):
        assert cluster_at(result, a, 0.5) is None or cluster_at(result, a, 0.5) != cluster_at(result, b, 0.5)
    assert result.resolved == case.get("resolved", result.resolved)
    assert all(case["text"][m.start : m.end] == m.text != "" for cluster in result.clusters for m in cluster)
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize(
    ("name", "resolved"),
    [
        ("nested-possessive", "Daniel phoned Daniel's sister. Daniel's sister did not answer."),
        ("bracket-in-name", "Ingrid Solberg (born 1961 in Bergen) is a sculptor. Ingrid Solberg works in granite."),
        ("name-is-representative", '"I will lock up," Victor promised. Victor forgot.'),
        ("offsets-survive-spacing", "Edith Marlowe (1870--1934) drew ``maps''.\n\n\n  Edith Marlowe never  travelled."),
        ("verb-not-replaced", CASES["verb-not-replaced"]["text"]),
        ("one-word", "Thanks"),
    ],
)
def test_rewritten(en, name, resolved):
    assert en.resolve(CASES[name]["text"]).resolved == resolved


def test_split_antecedent(en):
    (split,) = en.resolve(CASES["split-antecedent"]["text"]).split_antecedents
    assert (split.anaphor.text, [part.text for part in split.antecedents]) == ("they", ["Clara", "Jonas"])


def test_long_document_is_neither_skipped_nor_cut(en):
    case = CASES["long-document"]
    long, short = en.pipe([case["text"] * case["repeat"], case["text"]])
    assert long.resolved == short.resolved * case["repeat"]
    assert [len(cluster) for cluster in long.clusters if cluster.name == "Marta"] == [2 * case["repeat"]]


def documents(name):
    return list(conll2012.read(enumerate(CASES[name]["text"].splitlines(), 1), "file"))


def test_repeated_mentions_are_reported_and_never_written():
    (repeated,) = documents("scorer-repeated-mentions")
    written = to_conll2012(repeated, 1)
    assert "|" not in written
    problems = compare(list(conll2012.read(enumerate(written.splitlines(), 1), "key")), [repeated]).problems
    assert len(problems) == 11
    assert problems[0] == "file, line 2 (document 'd_0'): the mention at 0:1 is repeated"


def test_no_clusters_score_zero():
    summary = compare(documents("scorer-no-clusters"), documents("scorer-no-clusters")).summary()
    assert summary["muc"] == {"recall": 0, "precision": 0, "f1": 0}
    assert summary["conll_f1"] == 0
