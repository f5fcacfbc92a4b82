"""Finding an encoder, quantising it into its graph, and keeping that."""

import shutil
import subprocess
import sys

import huggingface_hub
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from tokenizers import Tokenizer
from toy_data import write_encoder

import corefer
from corefer.analysis.neural.description import read_description
from corefer.core.runtime import Runtime
from corefer.encoders import hub, store
from corefer.encoders.encoder import GraphEncoder, read_tokenizer
from corefer.encoders.export import describe_encoder, load_original
from corefer.encoders.weights import MATRIX_LEVELS, quantised_rows
from corefer.model import BUNDLED

DEFAULT = read_description(BUNDLED / "en").encoder


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoders") / "tiny")


def test_a_folder_stands_in_for_the_hub(encoder, monkeypatch):
    monkeypatch.setenv(hub.FOLDERS_VARIABLE, str(encoder.parent))
    assert hub.encoder_folder("someone/tiny") == encoder


def test_offline_the_error_says_what_to_do(monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    with pytest.raises(corefer.ModelError, match="FOLDER/absent, and set COREFER_ENCODERS=FOLDER"):
        hub.encoder_folder("someone/absent")


def test_a_missing_folder_is_not_sought_on_the_hub(tmp_path):
    with pytest.raises(corefer.ModelError, match="folder .* is missing"):
        hub.encoder_folder(str(tmp_path / "moved"))


def test_pickled_weights_are_not_loaded(encoder, tmp_path):
    folder = shutil.copytree(encoder, tmp_path / "pickled")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(corefer.ModelError, match="needs model.safetensors"):
        describe_encoder(str(folder))


@given(arrays(np.float32, (3, 5), elements=st.floats(-100, 100, width=32)))
def test_a_weight_is_rounded_to_seven_bits_within_half_a_step(weight):
    levels, scale = quantised_rows(weight, MATRIX_LEVELS)
    assert 2 * 255 * int(np.abs(levels).max()) < 2**15  # x86 without VNNI adds two products in 16 bits
    assert (np.abs(levels * scale[:, None] - weight) <= 0.501 * scale[:, None]).all()


def test_the_bundled_graph_is_near_the_original():
    encoder = GraphEncoder(DEFAULT, Runtime(1))
    text = "Corvex cut its forecast in May. The firm blamed weak demand, and its chief said that she would resign."
    tokens = np.array(encoder.tokenizer.encode(text).ids)
    original = load_original(hub.encoder_folder(DEFAULT.name), DEFAULT.depth)
    expected = original(torch.as_tensor(tokens)[None], output_attentions=True)
    states = expected.last_hidden_state[0].numpy()
    found = encoder(tokens)
    assert np.sqrt(np.mean(((found.states[-1] - states) / states.std(0)) ** 2)) < 0.2
    *lower, own = (np.corrcoef(found.attention[-1].ravel(), one.numpy().ravel())[0, 1] for one in expected.attentions)
    assert max(lower) < 0.95 < own


def test_the_bundled_weights_are_the_originals_quantised(tmp_path):
    bundled = store.ready_folder(DEFAULT)
    store.build(DEFAULT, tmp_path, graph_folder=bundled)
    assert {path.name: path.read_bytes() == (bundled / path.name).read_bytes() for path in tmp_path.iterdir()} == {
        path.name: True for path in bundled.iterdir()
    }
    assert max(path.stat().st_size for path in bundled.iterdir()) < 50e6


def test_an_interrupted_first_use_leaves_nothing_behind(encoder, tmp_path, monkeypatch):
    def fail(spec, folder, graph_folder):
        folder.mkdir()
        (folder / "tokens.bin").write_bytes(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setenv(store.CACHE_VARIABLE, str(tmp_path))
    monkeypatch.setattr(store, "build", fail)
    with pytest.raises(corefer.ModelError, match="No space left on device.*set COREFER_CACHE"):
        store.ready_folder(describe_encoder(str(encoder)))
    assert not [path for path in store.cache_folder().iterdir() if path.suffix != ".lock"]


def test_converting_an_encoder_asks_for_the_extra(encoder, tmp_path, monkeypatch):
    spec = describe_encoder(str(encoder))
    monkeypatch.setenv(store.CACHE_VARIABLE, str(tmp_path))
    monkeypatch.setitem(sys.modules, "corefer.encoders.export", None)
    with pytest.raises(ImportError, match=r"pip install '\.\[neural\]'"):
        store.ready_folder(spec)


@pytest.mark.parametrize("model", ["en", "en-large", "multi"])
def test_inference_imports_no_torch_even_on_first_use(model, tmp_path, monkeypatch):
    monkeypatch.setenv(store.CACHE_VARIABLE, str(tmp_path))
    script = f"""
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "onnx"]))
import corefer
assert corefer.resolve("Ann Lee sold her old car.", model={model!r}).spans == [[(0, 7), (13, 16)]]
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert any(tmp_path.iterdir()) == (model != "en")


def test_a_tokenizer_neither_pads_nor_cuts(tmp_path):
    stored = Tokenizer.from_file(str(BUNDLED / "en-fast" / hub.TOKENIZER))
    text = "Ann sold her car"
    plain = stored.encode(text).ids
    stored.enable_truncation(3)
    stored.enable_padding(length=20)
    stored.save(str(tmp_path / hub.TOKENIZER))
    assert read_tokenizer(tmp_path).encode(text).ids == plain
