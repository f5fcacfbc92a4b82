"""A frozen encoder: finding it, reading with it, and training heads over it."""

import json
import pickle
import shutil
import subprocess
import sys

import huggingface_hub
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from toy_data import documents, write_encoder

import corefer
from corefer.analysis.attention import REACH, Attention, as_bytes, pair_codes
from corefer.analysis.neural import hub
from corefer.analysis.neural.frozen import load_encoder, targets_of
from corefer.analysis.neural.int8 import quantise
from corefer.analysis.neural.transformer import describe_encoder, read_tokenizer
from corefer.analysis.neural.windows import ProseWindower
from corefer.core.document import Document
from corefer.core.runtime import Runtime
from corefer.languages.language import load_language
from corefer.training.features.config import Config
from corefer.training.neural import own_corpus


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoders") / "tiny")


@pytest.fixture(scope="module")
def trained(encoder, tmp_path_factory):
    folder, corpus = tmp_path_factory.mktemp("own"), list(documents(20))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(own_corpus, "_LEAST_WORDS_FOR_NEW_HEADS", 12_000)
        patch.setattr(own_corpus, "_STEP_WORDS", 80)
        patch.setattr(own_corpus, "_ENGLISH_START", "en-fast")
        config = Config(language="en", encoder=str(encoder))
        f1 = own_corpus.train_neural(corpus[:16], corpus[16:], config, folder / "model", folder / "cache")
    return folder / "model", f1


def test_heads_learn_a_users_corpus_and_read_raw_text(trained):
    folder, f1 = trained
    assert f1 > 90
    result = corefer.load(folder).resolve("Ann bought a lamp. She liked the lamp.")
    assert result.spans == [[(0, 3), (19, 22)], [(11, 17), (29, 37)]]
    assert result.explain("Ann", "She").together


def test_other_weights_than_those_trained_over_are_refused(trained, tmp_path):
    folder = shutil.copytree(trained[0], tmp_path / "model")
    description = json.loads((folder / "analyser.json").read_text())
    description["encoder"]["name"] = str(write_encoder(tmp_path / "other", seed=1))
    (folder / "analyser.json").write_text(json.dumps(description))
    with pytest.raises(corefer.ModelError, match="is not the encoder that this model was trained over"):
        corefer.load(folder)


def test_a_folder_stands_in_for_the_hub(encoder, monkeypatch):
    monkeypatch.setenv(hub.FOLDERS_VARIABLE, str(encoder.parent))
    assert hub.encoder_folder("someone/tiny") == encoder


def test_offline_the_error_says_what_to_do(monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "snapshot_download", refuse)
    with pytest.raises(corefer.ModelError, match="FOLDER/absent, and set COREFER_ENCODERS=FOLDER"):
        hub.encoder_folder("someone/absent")


def test_pickled_weights_are_not_loaded(encoder, tmp_path):
    folder = shutil.copytree(encoder, tmp_path / "pickled")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(corefer.ModelError, match="needs model.safetensors"):
        describe_encoder(str(folder))


def test_attention_is_the_encoders_own(encoder):
    frozen = load_encoder(describe_encoder(str(encoder)), Runtime(1))
    document = next(documents())
    (window,) = ProseWindower(frozen.tokenizer)(document)
    attention = frozen(window, targets_of(document, load_language("en"), window)).attention
    layers = frozen._model(torch.as_tensor(window.inputs["pieces"])[None], output_attentions=True).attentions
    weights = torch.cat([layers[layer - 1][0] for layer in frozen.spec.attention_layers]).numpy()
    name, pronoun = 0, 5
    expected = as_bytes(np.concatenate([weights[:, pronoun + 1, name + 1], weights[:, name + 1, pronoun + 1]]))
    assert attention.between(np.array([name]), np.array([pronoun]))[0] == pytest.approx(expected, abs=1)


@given(st.sets(st.tuples(st.integers(0, 200), st.integers(1, REACH))), st.integers(0, 280), st.integers(0, 280))
def test_attention_is_found_for_stored_pairs_alone(stored, a, b):
    earlier, distance = np.array(list(stored), np.int64).reshape(-1, 2).T
    attention = Attention(np.sort(pair_codes(earlier, earlier + distance)), np.ones((len(stored), 2), np.uint8))
    found = attention.shifted(7).between(np.array([a + 7]), np.array([b + 7]))
    assert found.any() == ((min(a, b), abs(a - b)) in stored)


def test_eight_bits_survive_a_huge_row():
    torch.manual_seed(0)
    model, x = torch.nn.Sequential(torch.nn.Linear(64, 32)).requires_grad_(False), torch.randn(1, 5, 64)
    x[0, 0] *= 1000
    expected = model(x)
    quantise(model)
    assert torch.allclose(model(x)[0, 1:], expected[0, 1:], atol=0.05)


def test_a_corpus_without_spacing_reads_as_prose():
    tokenizer = read_tokenizer(hub.encoder_folder("FacebookAI/roberta-base"))
    words = """Notes Ann 's son ( 5 ) said , " I do n't know . " """.split()
    (window,) = ProseWindower(tokenizer)(Document(words, sentence_starts=[0, 1]))
    assert tokenizer.decode(window.inputs["pieces"].tolist()) == " Notes\n Ann's son (5) said, \"I don't know.\""


def test_a_missing_folder_is_not_sought_on_the_hub(tmp_path):
    with pytest.raises(corefer.ModelError, match="folder .* is missing"):
        hub.encoder_folder(str(tmp_path / "moved"))


def test_a_forked_child_can_use_the_encoder(trained):
    script = f"""
import os, signal, corefer
resolver = corefer.load({str(trained[0])!r}, threads=2)
text = "Ann bought a lamp. She liked the lamp. " * 40
spans = resolver(text).spans
if not os.fork():
    signal.alarm(60)
    os._exit(resolver(text).spans != spans)
raise SystemExit(os.wait()[1] != 0)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_pickle_never_brings_back_an_older_model(trained, tmp_path):
    folder, text = shutil.copytree(trained[0], tmp_path / "model"), "Ann bought a lamp. She liked the lamp."
    assert corefer.resolve(text, model=folder).spans
    settings = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(settings | {"boundary": 99.0}))
    assert pickle.loads(pickle.dumps(corefer.load(folder)))(text).spans == []
