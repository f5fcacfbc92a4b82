"""The test cases of scorer.pl and corefud-scorer, where a folder `shared` beside the project holds them."""

import json
from pathlib import Path

import pytest

from corefer.formats.records import read_corpus
from corefer.scoring.compare import compare

CASES = Path(__file__).parents[3] / "shared/data/scorer-cases"
pytestmark = pytest.mark.skipif(not CASES.is_dir(), reason="needs the official scorers' cases")


def disagreements(folder, case, scale, **options):
    key, response = (read_corpus(folder / case[side]) for side in ("key", "response"))
    summary = compare(key, response, ignore_words=True, **options).summary()
    return [
        (case["response"], options, metric, summary[metric])
        for metric, wanted in case["recall_precision_f1"].items()
        if list(summary[metric].values()) != pytest.approx([scale * value for value in wanted], abs=0.02)
    ]


@pytest.mark.parametrize("options", [{"perl": True}, {"singletons": True}])
def test_scorer_pl(options):
    cases = json.loads((CASES / "conll/expected.json").read_text())
    assert cases
    assert [found for case in cases for found in disagreements(CASES / "conll", case, 100, **options)] == []


def test_corefud_scorer():
    cases = [json.loads(line) for line in (CASES / "corefud/expected.jsonl").read_text().splitlines()]
    assert cases
    folder = CASES / "corefud"
    found = [disagreements(folder, case, 1, match=case["match"], singletons=case["singletons"]) for case in cases]
    assert list(filter(None, found)) == []
