"""Each neural recipe, for a few hundred words over an untrained encoder."""

import json
from dataclasses import replace
from math import isfinite

import pytest
from toy_data import write_data, write_encoder

import corefer
from corefer.training import recipe
from corefer.training.features.jim import JimParameters
from corefer.training.recipes import large, multilingual

SCALE = 0.0003
TEXT = "Ann bought a lamp. She liked the lamp."


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recipes")
    data, encoder = write_data(folder / "data"), str(write_encoder(folder / "encoder"))

    def run(name, **options):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(large, "ENCODER", encoder)
            patch.setattr(multilingual, "ENCODER", encoder)
            # Without caps, JIM finds thousands of templates in so regular a corpus.
            patch.setattr(recipe, "PAPER", replace(recipe.PAPER, jim=(JimParameters(),)))
            recipe.build(name, data, folder / name, folder / "work", encoder, scale=SCALE, workers=1, **options)
        return folder / name

    return run


@pytest.fixture(scope="module")
def large_model(build):
    return build("en-large")


@pytest.fixture(scope="module")
def small_model(build, large_model):
    return build("en", large_teacher=str(large_model))


def reads_raw_text(folder):
    """So few steps teach no link, but every word must get a tag, and the pairs must get scores that differ."""
    given = corefer.Constraints(mentions=[(0, 3), (11, 17), (19, 22), (29, 37)], detect=False)
    linked = corefer.load(folder, threads=1, sieves=[]).resolve(TEXT, constraints=given).linked
    document, odds = linked.mentions.document, linked.evidence.odds.tolist()
    return len(document.tags) == len(document.words) and all(map(isfinite, odds)) and len(set(odds)) > 1


def test_only_the_heads_of_a_large_model_are_stored(large_model):
    assert {path.name for path in large_model.iterdir()} == {
        "model.json",
        "analyser.json",
        "analyser.onnx",
        "pairs.onnx",
    }
    assert reads_raw_text(large_model)


def test_a_second_run_goes_on_from_the_first(build, large_model):
    work = large_model.parent / "work"
    before = {path: path.stat().st_mtime_ns for path in [*work.glob("encoded/*"), *work.glob("labels/*")]}
    weights = (large_model / "pairs.onnx").read_bytes()
    build("en-large")
    assert before and before == {path: path.stat().st_mtime_ns for path in before}
    assert (large_model / "pairs.onnx").read_bytes() == weights


def test_en_learns_from_the_large_model(small_model):
    assert "member" in json.loads((small_model / "analyser.json").read_text())["sizes"]["schemes"]
    assert reads_raw_text(small_model)


def test_en_fast_learns_from_both(build, large_model, small_model):
    folder = build("en-fast", teacher=str(small_model), large_teacher=str(large_model))
    assert json.loads((folder / "analyser.json").read_text())["sizes"]["layers"] == 0
    assert reads_raw_text(folder)


def test_en_paper_shares_the_analyser_of_en(build):
    settings = json.loads((build("en-paper") / "model.json").read_text())
    assert (settings["classifier"], settings["analyser_folder"]) == ("linear", "../en")


def test_multi_takes_each_documents_language(build):
    folder = build("multi")
    assert json.loads((folder / "model.json").read_text())["language"] == "auto"
    assert reads_raw_text(folder)
