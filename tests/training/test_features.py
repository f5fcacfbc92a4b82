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
from corefer.linking.evidence import weigh
from corefer.linking.features.binarise import Binariser, in_ranges, range_edges
from corefer.linking.features.registry import FEATURES, named_features
from corefer.linking.pairs import Pairs
from corefer.linking.settings import Settings
from corefer.linking.sieves import SIEVES, TABLE_1
from corefer.model import BUNDLED
from corefer.scoring.compare import compare
from corefer.training.features import learners
from corefer.training.features.config import Config, read_config
from corefer.training.features.efi import CRITERIA, DEPTH, efi, paths
from corefer.training.features.experiment import Bench
from corefer.training.features.jim import (
    MEASURES,
    NO_CAP,
    Database,
    JimParameters,
    TooMany,
    eclat,
    jaccard_index,
    jim,
    reranked,
)
from corefer.training.features.sampling import soon_sample
from corefer.training.paper.reproduce import splits
from corefer.training.sieve_choice import ScoredPairs, choose_sieves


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

    every = (items for size in range(2, 8) for items in combinations(range(len(covers)), size))
    bitsets = [sum(1 << transaction for transaction in cover) for cover in covers]
    assert dict(eclat(Database(bitsets, 10), least, NO_CAP, MEASURES[name])) == {
        items: index(items) for items in every if index(items) >= least
    }


def test_reranking_divides_the_indexes_even_by_zero():
    assert jaccard_index([0b0111, 0b1110]) == 0.5
    positive, negative = [0b1111, 0b0111, 0b0011], [0b0011, 0b0110, 0b1100]
    found = reranked(Database(positive, 4), Database(negative, 4), JimParameters(max_size=2), 2.1, MEASURES["jaccard"])
    assert [(mined.items, mined.score) for mined in found] == [((0, 2), math.inf), ((0, 1), 2.25)]


@pytest.fixture(scope="module")
def exclusive_or():
    table = dict(zip("abc", np.random.default_rng(0).integers(0, 2, (3, 3000)), strict=True))
    return table, table["a"] != table["b"]


def test_jim_finds_the_conjunction_that_matters(exclusive_or):
    assert jim(*exclusive_or, JimParameters.uncapped(min_index=0.4)) == [("a", "b")]


def test_jim_is_bounded_only_by_its_thresholds_unless_capped():
    rng = np.random.default_rng(0)
    labels, hidden = rng.random((2, 4000)) < 0.5

    def alike_where_coreferent(count):
        noisy = hidden ^ (rng.random((count, 4000)) < 0.01)
        return {f"f{n}": np.where(labels, row, rng.random(4000) < 0.5) for n, row in enumerate(noisy)}

    table = alike_where_coreferent(7)
    every_subset = 2**7 - 7 - 1
    assert len(jim(table, labels, JimParameters.uncapped(min_index=0.7))) == every_subset
    assert jim(table, labels, JimParameters.uncapped(min_index=0.7, thr_plus=1e4)) == []
    capped = jim(table, labels, JimParameters(min_index=0.7, max_size=3, max_templates=5))
    assert len(capped) == 5 and max(map(len, capped)) == 3
    with pytest.raises(TooMany, match="raise min_index"):
        jim(alike_where_coreferent(11), labels, JimParameters.uncapped(min_index=0.7))


@pytest.mark.parametrize("criterion", CRITERIA)
def test_efi_has_a_branch_for_each_value(criterion):
    """Each of 40 values of the root leaves the answer to another feature. A binary tree of depth 5 asks 31 times."""
    rng = np.random.default_rng(0)
    root, others = rng.integers(0, 41, 6000), rng.random((41, 6000)) < 0.5
    root[:3000] = 40
    labels = others[root, np.arange(6000)] & (root < 40)
    table = {"root": root} | {f"f{n}": row for n, row in enumerate(others)}
    assert list(paths(table, labels, criterion)) == [("root",), *(("root", f"f{n}") for n in range(40))]
    assert set(efi(table, labels, criterion, samples=2)) == {(f"f{n}", "root") for n in range(40)}


def test_efi_stops_at_its_depth():
    rng = np.random.default_rng(0)
    table = dict(zip("abcdefgh", rng.integers(0, 2, (8, 2000)), strict=True))
    assert max(map(len, efi(table, rng.random(2000) < 0.5, "gain"))) == DEPTH


@pytest.mark.parametrize("learn", [learners.tree, learners.boosted])
def test_trees_as_plain_arrays_still_predict(exclusive_or, learn):
    table, labels = exclusive_or
    binariser = Binariser.fit([(name,) for name in table], table, 1)
    trees = learn(binariser, learners.sparse_rows(binariser, table), labels, 0)
    assert ((trees._sums(binariser.grid(table)) > 0) == labels).all()


def test_breadth_of_features():
    assert [len(named_features([name])) for name in ("all", "atomic", "soon")] == [174, 151, 12]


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
    assert {path.suffix for path in (tmp_path / "model").iterdir()} == {".json", ".npz"}
    with pytest.raises(corefer.InputError, match="no raw text.*--parse analyser"):
        resolver.resolve("Ann ran.")


def test_the_seed_decides_the_model(bench):
    def weights(seed):
        return bench.fit(Config(seed=seed, max_pairs=600)).classifier.weights.tolist()

    assert weights(1) != weights(2)
    assert weights(1) == weights(1)


def test_pairs_that_are_scored_once_give_the_evidence_of_any_narrower_sieving(bench):
    fitted, mentions = bench.fit(Config(features=("soon",))), bench.dev[0].mentions
    scored = ScoredPairs(mentions, replace(fitted.settings, sieves=()), fitted.classifier)
    settings = replace(fitted.settings, thr1=1, thr2=2)
    cheap, direct = scored.evidence(settings), weigh(mentions, settings, fitted.classifier)
    assert len(cheap.i) < len(scored.pairs)
    assert (cheap.i.tolist(), cheap.j.tolist()) == (direct.i.tolist(), direct.j.tolist())
    assert cheap.decisions(settings).confidence == pytest.approx(direct.decisions(settings).confidence, abs=1e-4)
    assert (cheap.decisions(settings).link == direct.decisions(settings).link).all()


@pytest.fixture
def own_declarations():
    """Whatever a test declares is gone after it."""
    before = [(declared, dict(declared)) for declared in (SIEVES, FEATURES)]
    yield
    for declared, entries in before:
        declared.clear()
        declared.update(entries)


def test_dev_drops_a_harmful_sieve_and_keeps_the_others(bench, own_declarations):
    @corefer.sieve("negative")
    def NoRepeats(pairs):
        return pairs.same("head_form")

    fitted = bench.fit(Config(sieves=TABLE_1))
    given = replace(fitted.settings, sieves=(*TABLE_1, "NoRepeats"))
    assert choose_sieves(bench.dev, fitted.classifier, given) == replace(given, sieves=TABLE_1)
    assert "NoRepeats" in bench.fit(Config(features=("soon",))).settings.sieves


def test_dev_may_choose_a_printed_form(bench):
    """A classifier that links all it is asked about is best left with the widest negative sieves."""

    def with_classes(sample):
        return replace(sample, mentions=replace(sample.mentions, semantic_class=sample.entity + 1, cache={}))

    samples = [with_classes(sample) for sample in bench.dev]
    chosen = choose_sieves(samples, lambda pairs: np.ones(len(pairs)), Settings(sieves=("Agreement", "Span")))
    assert chosen.sieves == ("AgreementAsPrinted", "Span")
    assert bench.fit(Config(sieves=("auto",))).settings.sieves == TABLE_1


def test_a_later_declaration_leaves_a_loaded_model_alone(bench, toy_corpus, tmp_path, own_declarations, caplog):
    bench.save(bench.fit(Config()), tmp_path / "model")
    resolver, key = corefer.load(tmp_path / "model"), read_corpus(toy_corpus[1])[0]
    before = resolver.run(key)

    @corefer.sieve("negative")
    def Span(pairs):
        return pairs.distance >= 0

    @corefer.feature
    def sentence_distance(pairs):
        return pairs.distance * 0

    assert before.spans and resolver.run(key).linked.evidence.odds.tolist() == before.linked.evidence.odds.tolist()
    assert corefer.load(tmp_path / "model").run(key).spans == []
    assert caplog.text.count("hides the built-in one") == 2


def test_a_feature_may_read_lemmas_and_give_real_numbers(toy_corpus, tmp_path, own_declarations):
    def with_entities_as_lemmas(document):
        entity = {m.end - 1: str(number) for number, cluster in enumerate(document.clusters) for m in cluster}
        return replace(document, lemmas=[entity.get(word, "_") for word in range(len(document.words))])

    @corefer.feature
    def likeness(pairs):
        noise = (pairs.anaphor.start * 7 + pairs.antecedent.start) % 100 / 1e5
        return np.where(pairs.antecedent.lemma == pairs.anaphor.lemma, 0.95, 0.94) + noise

    train, dev = ([with_entities_as_lemmas(key) for key in read_corpus(path)] for path in toy_corpus)
    config = Config(features=("likeness",), c=1.0)
    bench = Bench(train, dev, config)
    bench.save(bench.fit(config), tmp_path / "model")
    resolver = corefer.load(tmp_path / "model")
    assert compare(dev, [predict(resolver, key) for key in dev]).conll_f1 > 90


def test_real_numbers_fall_into_ordered_ranges():
    edges = range_edges({"real": np.array([0.0] * 500 + [*np.linspace(0.5, 1, 50), np.nan]), "whole": np.arange(3)})
    assert list(edges) == ["real"]
    missing, *ranges = in_ranges({"real": np.array([np.nan, 0, 0.5, 0.75, np.inf])}, edges)["real"].tolist()
    assert ranges == sorted(set(ranges)) and missing not in ranges


def test_each_document_is_tested_once_and_never_trained_on_in_its_fold(bench):
    folds = [[[sample.key.name for sample in part] for part in split] for split in splits(bench.train, 4)]
    names = sorted(sample.key.name for sample in bench.train)
    assert all(all(parts) and sorted(sum(parts, [])) == names for parts in folds)
    assert sorted(name for _, _, test in folds for name in test) == names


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
    assert "needs --encoder" in run("train", toy_corpus[0], "-o", "m", "--cache", "c", status=1).err
    assert "is not a model folder" in run("train", toy_corpus[0], "--dev", toy_corpus[1], "-o", ".", status=1).err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sed = 1", "'sed' is no option"),
        ('seed = "1"', "wrong type"),
        ("seed = ", "line 1"),
        ('efi = "gini"', "gain-ratio"),
        ("[jim]\nmax_size = -1", "negative"),
        ('init = "en"\nencoder = "x"', "only one"),
    ],
)
def test_bad_configuration(tmp_path, text, message):
    (tmp_path / "run.toml").write_text(text + "\n")
    with pytest.raises(corefer.InputError, match=f"run.toml: .*{message}"):
        read_config(tmp_path / "run.toml", {})


def test_reproduce_writes_the_report(run, toy_corpus, tmp_path):
    (tmp_path / "quick.toml").write_text("[jim]\nmax_size = 2\n")
    run("reproduce", toy_corpus[0], "--dev", toy_corpus[1], "-o", "report", "--config", "quick.toml", "--folds", 2)
    report = (tmp_path / "report/report.md").read_text(encoding="utf-8")
    for part in (
        "## Table 2",
        "| EFMP + JIM | 100.00 | 100.00 | 59.14 |",
        "| fernandes | 60.65 |",
        "| DistantNE | irrelevant |",
        "| SyntaxAsPrinted | negative |",
        "2-fold cross-validation over all 36 documents",
    ):
        assert part in report
    assert (tmp_path / "report/figure-1.png").read_bytes()[1:4] == b"PNG"


def test_the_bundled_linear_model_explains_itself():
    result = corefer.load("en-paper").resolve("Alice is tired. She wrote the paper.")
    assert result.resolved == "Alice is tired. Alice wrote the paper."
    assert " = " in result.explain("Alice", "She").features[0][0]


def test_damaged_and_newer_models_are_refused(tmp_path):
    folder = shutil.copytree(BUNDLED / "en-paper", tmp_path / "model")
    (tmp_path / "en").symlink_to(BUNDLED / "en")
    np.savez(folder / "classifier.npz", keys=np.array([replace], object))
    with pytest.raises(corefer.ModelError, match="damaged"):
        corefer.load(folder)
    (folder / "model.json").write_text('{"format": 99}')
    with pytest.raises(corefer.ModelError, match="format 99 is unknown"):
        corefer.load(folder)
