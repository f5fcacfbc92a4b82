import json
import pickle
import shutil
from dataclasses import replace

import pytest
from conftest import STORED_MODELS

import corefer
from corefer.core.runtime import Runtime
from corefer.languages.language import neutral_language
from corefer.linking.plugins import Plugin
from corefer.linking.sieves import SIEVES
from corefer.model import FORMAT, ModelSpec, read_model, write_model

TEXT = "Ann met Bob. Ann bought a lamp. She painted the lamp."
PLUGIN = """
import corefer

@corefer.sieve("negative")
def Never(pairs):
    return pairs.distance >= {}
"""


def copy_of(name, tmp_path):
    return shutil.copytree(STORED_MODELS / name, tmp_path / name)


def stored(folder):
    return json.loads((folder / "model.json").read_text())


@pytest.mark.parametrize(
    ("name", "language"), [("neural", "en"), ("own-english", "language.toml"), ("own-language", "language.toml")]
)
def test_format_1_migrates_with_nothing_lost(tmp_path, name, language):
    folder = copy_of(name, tmp_path)
    before = read_model(folder)
    assert stored(folder)["format"] == 1
    write_model(folder, *before)
    assert (stored(folder)["format"], stored(folder)["language"]) == (FORMAT, language)
    assert (folder / "language.toml").exists() == (language == "language.toml")
    assert read_model(folder) == before


def test_a_model_of_any_language_takes_each_texts_own(tmp_path):
    folder = copy_of("neural", tmp_path)
    write_model(folder, read_model(folder)[0], neutral_language())
    assert stored(folder)["language"] == "auto"
    resolver = corefer.load(folder)
    assert resolver.resolve(TEXT).language == "en"
    assert resolver.resolve("Marie a acheté une lampe. Elle la trouve très belle et la garde.").language == "fr"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 99}, "format 99 is unknown"),
        ({"format": 2}, "'language' is missing"),
        ({"format": 2, "language": "../x"}, "has no language '../x'"),
        ({"decoder": "guess"}, "decoder 'guess'"),
        ({"boundary": "low"}, "boundary cannot be 'low'"),
        ({"calibration": [1]}, "the model is damaged"),
        ({"colour": "red"}, "colour"),
    ],
)
def test_a_model_that_cannot_be_read_says_why(tmp_path, change, message):
    folder = copy_of("linear", tmp_path)
    (folder / "model.json").write_text(json.dumps(stored(folder) | change))
    with pytest.raises(corefer.ModelError, match=message):
        corefer.load(folder)


def test_a_spec_keeps_its_folder_when_the_working_one_changes(tmp_path, monkeypatch):
    monkeypatch.chdir(STORED_MODELS)
    spec = ModelSpec("linear")
    monkeypatch.chdir(tmp_path)
    assert spec.folder == (STORED_MODELS / "linear").resolve()


def test_a_plugin_travels_in_the_spec_and_counts_in_its_fingerprint(tmp_path, monkeypatch):
    monkeypatch.setitem(SIEVES, "Never", SIEVES["Span"])  # to have it gone afterwards
    path = tmp_path / "plugin.py"
    path.write_text(PLUGIN.format(0))
    spec = ModelSpec(STORED_MODELS / "neural", sieves=("Never",), plugins=(Plugin.read(path),))
    path.write_text(PLUGIN.format(1))
    assert replace(spec, plugins=(Plugin.read(path),)).fingerprint() != spec.fingerprint()
    assert replace(spec, runtime=Runtime(threads=1)).fingerprint() == spec.fingerprint()
    path.unlink()
    assert corefer.Resolver(pickle.loads(pickle.dumps(spec))).resolve(TEXT).clusters == ()
