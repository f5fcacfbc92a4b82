"""Each neural recipe, for a few thousand words over an untrained encoder."""

import json
from dataclasses import replace

import numpy as np
import pytest
from toy_data import HINDI_STORIES, write_data, write_encoder

import corefer
from corefer.analysis.neural.description import read_description
from corefer.training import recipe
from corefer.training.features.jim import JimParameters
from corefer.training.recipes import english, hindi, multilingual

SCALE = 0.002
SCHEDULES = {
    english: ("FIRST", "SECOND", "DEFAULT", "FAST"),
    multilingual: ("FIRST", "SECOND", "THIRD"),
    hindi: ("SCHEDULE",),
}
WORDS = 3000  # of each round
TEXT = "Ann bought a lamp. She liked the lamp."
LINKS = [[(0, 3), (19, 22)], [(11, 17), (29, 37)]]


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recipes")
    data, encoder = write_data(folder / "data"), str(write_encoder(folder / "encoder"))

    def run(name, **options):
        with pytest.MonkeyPatch.context() as patch:
            for module, names in SCHEDULES.items():
                for schedule in names:
                    words = WORDS * (2 if schedule == "FAST" else 1)  # Muon starts more slowly than AdamW
                    patch.setattr(
                        module, schedule, replace(getattr(module, schedule), words=words / SCALE, step_words=40)
                    )
            patch.setattr(english, "TOKEN_VECTORS", encoder)
            patch.setattr(english, "ENCODER", encoder)
            patch.setattr(multilingual, "ENCODER", encoder)
            # Without caps, JIM finds thousands of templates in so regular a corpus.
            patch.setattr(recipe, "PAPER", replace(recipe.PAPER, jim=(JimParameters(),)))
            recipe.build(name, data, folder / name, folder / "work", scale=SCALE, workers=1, **options)
        return folder / name

    return run


@pytest.fixture(scope="module")
def large_model(build):
    return build("en-large")


def links_in_raw_text(folder):
    return corefer.load(folder, threads=1).resolve(TEXT).spans


def test_a_large_model_stores_its_heads_and_how_they_were_made(large_model):
    heads = {"model.json", "analyser.json", "analyser.onnx", "pairs.onnx", "training.json"}
    assert {path.name for path in large_model.iterdir()} == heads | {"encoder.onnx", "encoder.json"}
    record = json.loads((large_model / "training.json").read_text())
    assert "recipe en-large DATA" in record["recipe"] and record["data"]["gum"] == ["amir-zeldes/gum@72ce5ac"]
    assert record["dev"]["conll_f1"] > 90
    assert links_in_raw_text(large_model) == LINKS


def test_a_second_run_goes_on_from_the_first(build, large_model):
    work = large_model.parent / "work"
    before = {
        path: path.stat().st_mtime_ns
        for path in [*work.glob("encoded/*"), *work.glob("labels/*"), *work.glob("checkpoints/*")]
    }
    weights = (large_model / "pairs.onnx").read_bytes()
    build("en-large")
    assert before and before == {path: path.stat().st_mtime_ns for path in before}
    assert (large_model / "pairs.onnx").read_bytes() == weights


def test_en_learns_from_the_large_model_over_fewer_layers(build, large_model):
    folder = build("en", teacher=str(large_model))
    assert read_description(folder).encoder.depth < read_description(large_model).encoder.depth
    assert links_in_raw_text(folder) == LINKS


def test_en_fast_learns_from_the_large_model_with_no_encoder(build, large_model):
    folder = build("en-fast", teacher=str(large_model))
    assert read_description(folder).encoder is None
    assert links_in_raw_text(folder) == LINKS


def test_en_paper_shares_the_analyser_of_en(build):
    settings = json.loads((build("en-paper") / "model.json").read_text())
    assert (settings["classifier"], settings["analyser_folder"]) == ("linear", "../en")


@pytest.fixture(scope="module")
def multi_model(build):
    return build("multi")


def test_multi_takes_each_documents_language(multi_model):
    assert json.loads((multi_model / "model.json").read_text())["language"] == "auto"
    assert links_in_raw_text(multi_model) == LINKS


def test_hi_learns_from_multi_with_no_encoder(build, multi_model, monkeypatch):
    """The toy encoder knows no Devanagari, so the token vectors are the real ones."""
    vectors = hindi.token_vectors("FacebookAI/xlm-roberta-base")
    monkeypatch.setattr(hindi, "token_vectors", lambda _: vectors)
    folder = build("hi", teacher=str(multi_model))
    assert read_description(folder).encoder is None
    results = [corefer.load(model, threads=1).resolve(HINDI_STORIES[1]) for model in (folder, multi_model)]
    student, teacher = (result.linked.mentions.document.tags for result in results)
    assert np.mean(np.array(student) == teacher) > 0.7
