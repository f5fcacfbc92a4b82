import json
import math
import shutil
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import corefer
from corefer.evaluation import predict
from corefer.formats.records import read_corpus
from corefer.linking.features.binarise import Binariser
from corefer.linking.features.registry import named_features
from corefer.linking.pairs import Pairs
from corefer.model import BUNDLED
from corefer.scoring.compare import compare
from corefer.training.features import learners
from corefer.training.features.config import Config, read_config
from corefer.training.features.efi import efi, paths
from corefer.training.features.experiment import Bench, soon_sample
from corefer.training.features.jim import MEASURES, JimParameters, eclat, jaccard_index, jim, reranked


@pytest.fixture(scope="module")
def bench(toy_corpus):
    return Bench(*map(read_corpus, toy_corpus), Config())


@given(
    st.lists(st.frozensets(st.integers(0, 9)), max_size=7),
    st.sampled_from(sorted(MEASURES)),
    st.sampled_from([0.1, 0.3, 0.6]),
)
def test_eclat_finds_what_brute_force_finds(covers, name, least):
    def index(items):
        chosen = [covers[item] for item in items]
        shared = len(frozenset.intersection(*chosen))
        return shared and MEASURES[name](shared, len(frozenset.union(*chosen)), max(map(len, chosen)), 10)

    every = (items for size in (2, 3, 4) for items in combinations(range(len(covers)), size))
    bitsets = [sum(1 << transaction for transaction in cover) for cover in covers]
    assert dict(eclat(bitsets, 10, least, 4, MEASURES[name])) == {
        items: index(items) for items in every if index(items) >= least
    }


def test_reranking_divides_the_indexes_even_by_zero():
    assert jaccard_index([0b0111, 0b1110]) == 0.5
    positive, negative = [0b1111, 0b0111, 0b0011], [0b0011, 0b0110, 0b1100]
    found = reranked(positive, negative, (4, 4), JimParameters(max_size=2), 2.1, MEASURES["jaccard"])
    assert [(mined.items, mined.score) for mined in found] == [((0, 2), math.inf), ((0, 1), 2.25)]


@pytest.fixture(scope="module")
def exclusive_or():
    table = dict(zip("abc", np.random.default_rng(0).integers(0, 2, (3, 3000)), strict=True))
    return table, table["a"] != table["b"]


def test_induction_finds_the_conjunction_that_matters(exclusive_or):
    assert jim(*exclusive_or, JimParameters(max_size=2)) == [("a", "b")]
    assert all({"a", "b"} <= set(template) or "c" in template for template in efi(*exclusive_or, samples=2))
    assert any({"a", "b"} <= set(template) for template in efi(*exclusive_or))


def test_efi_takes_every_path_from_the_root():
    left, right, asked = [1, 3, 5, -1, -1, -1, -1], [2, 4, 6, -1, -1, -1, -1], ["a", "b", "c", "", "", "", ""]
    assert list(paths(left, right, asked)) == [("a",), ("a", "b"), ("a", "c")]


@pytest.mark.parametrize("learn", [learners.tree, learners.boosted])
def test_trees_as_plain_arrays_still_predict(exclusive_or, learn):
    table, labels = exclusive_or
    binariser = Binariser.fit([(name,) for name in table], table, 1)
    trees = learn(binariser, learners.sparse_rows(binariser, table), labels, 0)
    assert ((trees._sums(binariser.grid(table)) > 0) == labels).all()


def test_breadth_of_features():
    assert len(named_features(["all"])) >= 170 and len(named_features(["soon"])) == 12


def test_soon_samples_the_nearest_antecedent_and_what_lies_between(bench):
    pairs = Pairs(bench.train[0].mentions, np.array([0, 1, 2, 3, 0]), np.array([4, 4, 4, 4, 5]))
    assert soon_sample(pairs, np.array([1, 0, 1, 0, 0], bool)).tolist() == [False, False, True, True, False]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"learner": "tree", "decoder": "first-link"},
        {"learner": "boosted", "decoder": "best-link"},
        {"decoder": "ilp", "induction": "efi"},
    ],
)
def test_a_trained_model_loads_and_scores_as_it_did(bench, toy_corpus, tmp_path, changes):
    bench.save(fitted := bench.fit(Config(**changes)), tmp_path / "model")
    resolver, keys = corefer.load(tmp_path / "model"), read_corpus(toy_corpus[1])
    assert compare(keys, [predict(resolver, key) for key in keys]).conll_f1 == fitted.dev_f1
    # Soon's sampling teaches only distance on so regular a corpus.
    assert fitted.dev_f1 > (30 if changes.get("decoder") == "first-link" else 90)
    assert resolver.run(keys[0]).explain((16, 20), (30, 38)).features
    assert {path.suffix for path in (tmp_path / "model").iterdir()} == {".json", ".npz", ".toml"}
    with pytest.raises(corefer.InputError, match="no raw text"):
        resolver.resolve("Ann ran.")


def test_the_seed_decides_the_model(bench):
    def weights(seed):
        return bench.fit(Config(seed=seed, max_pairs=600)).classifier.weights.tolist()

    assert weights(1) != weights(2)
    assert weights(1) == weights(1)


PLUGIN = """
import corefer

@corefer.feature
def same_initial(pairs):
    return [a[0] == b[0] for a, b in zip(pairs.antecedent.text, pairs.anaphor.text)]

@corefer.sieve("negative")
def NoKites(pairs):
    return pairs.anaphor.head_word == "kite"
"""


def test_training_from_the_command_line_with_a_plugin(run, toy_corpus, tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    (tmp_path / "run.toml").write_text('parse = "analyser"\nlearner = "tree"\nfeatures = ["soon", "same_initial"]\n')
    run("convert", toy_corpus[0], "-o", "train.jsonl")
    run(
        "train",
        "train.jsonl",
        "--dev",
        toy_corpus[1],
        "-o",
        "model",
        "--config",
        "run.toml",
        "--learner",
        "svm",
        "--plugin",
        "mine.py",
    )
    text = "Ann bought a kite. She liked the kite."
    done = run("resolve", "-", "--model", "model", "--plugin", "mine.py", stdin=text)
    assert json.loads(done.out)["clusters"] == [[[0, 3], [19, 22]]]
    assert "--plugin" in run("resolve", "-", "--model", "model", stdin=text, status=1).err


def test_training_refuses_what_it_cannot_use(run, toy_corpus, tmp_path):
    (tmp_path / "plain.conllu").write_text("1\tRain\t_\tNOUN\t_\t_\t0\troot\t_\t_\n")
    assert (
        "plain.conllu, line 1 (document 'plain'): no document"
        in run("train", "plain.conllu", "--dev", toy_corpus[1], "-o", "m", status=1).err
    )
    assert "is not a model folder" in run("train", toy_corpus[0], "--dev", toy_corpus[1], "-o", ".", status=1).err


@pytest.mark.parametrize(
    ("text", "message"), [("sed = 1", "'sed' is no option"), ('seed = "1"', "wrong type"), ("seed = ", "line 1")]
)
def test_bad_configuration(tmp_path, text, message):
    (tmp_path / "run.toml").write_text(text + "\n")
    with pytest.raises(corefer.InputError, match=f"run.toml: .*{message}"):
        read_config(tmp_path / "run.toml", {})


def test_reproduce_writes_the_report(run, toy_corpus, tmp_path):
    (tmp_path / "quick.toml").write_text("[jim]\nmax_size = 2\n")
    run("reproduce", toy_corpus[0], "--dev", toy_corpus[1], "-o", "report", "--config", "quick.toml")
    report = (tmp_path / "report/report.md").read_text(encoding="utf-8")
    for part in (
        "## Table 2",
        "| EFMP + JIM | 100.00 | 100.00 | 59.14 |",
        "| fernandes | 60.65 |",
        "| DistantNE | irrelevant |",
    ):
        assert part in report
    assert (tmp_path / "report/figure-1.png").read_bytes()[1:4] == b"PNG"


def test_the_bundled_linear_model_explains_itself():
    result = corefer.load("en-paper").resolve("Alice is tired. She wrote the paper.")
    assert result.resolved == "Alice is tired. Alice wrote the paper."
    assert " = " in result.explain("Alice", "She").features[0][0]


def test_damaged_and_newer_models_are_refused(tmp_path):
    folder = shutil.copytree(BUNDLED / "hi", tmp_path / "model")
    np.savez(folder / "classifier.npz", keys=np.array([replace], object))
    with pytest.raises(corefer.ModelError, match="damaged"):
        corefer.load(folder)
    (folder / "model.json").write_text('{"format": 2}')
    with pytest.raises(corefer.ModelError, match="format 2 is unknown"):
        corefer.load(folder)
