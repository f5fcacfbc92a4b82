"""A frozen encoder: reading words with it, and training heads over it."""

import json
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from toy_data import documents, write_encoder

import corefer
from corefer.analysis.attention import REACH, Attention, as_bytes, pair_codes
from corefer.analysis.neural.description import read_description
from corefer.analysis.neural.frozen import WordEncoder, targets_of
from corefer.analysis.neural.windows import ProseWindower
from corefer.core.document import Document
from corefer.core.runtime import Runtime
from corefer.encoders.encoder import read_tokenizer
from corefer.encoders.export import describe_encoder, load_original
from corefer.encoders.store import ready_folder
from corefer.languages.language import load_language
from corefer.model import BUNDLED
from corefer.training.features.config import Config
from corefer.training.neural import own_corpus
from corefer.training.neural.cache import CachedEncoder, NarrowedEncoder


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoders") / "tiny")


@pytest.fixture(scope="module")
def trained(encoder, tmp_path_factory):
    folder, corpus = tmp_path_factory.mktemp("own"), list(documents(20))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(own_corpus, "_LEAST_WORDS_FOR_NEW_HEADS", 12_000)
        patch.setattr(own_corpus, "_STEP_WORDS", 80)
        patch.setattr(own_corpus, "_ENGLISH_PARSER", "en-fast")
        config = Config(language="en", encoder=str(encoder))
        f1 = own_corpus.train_neural(corpus[:16], corpus[16:], config, folder / "model", folder / "cache")
    return folder / "model", f1


def test_heads_learn_a_users_corpus_and_read_raw_text(trained):
    folder, f1 = trained
    assert f1 > 90
    result = corefer.load(folder).resolve("Ann bought a lamp. She liked the lamp.")
    assert result.spans == [[(0, 3), (19, 22)], [(11, 17), (29, 37)]]
    assert result.explain("Ann", "She").together


def test_other_weights_than_those_trained_over_are_refused(trained, tmp_path, monkeypatch):
    monkeypatch.setenv("COREFER_CACHE", str(tmp_path / "cache"))
    folder = shutil.copytree(trained[0], tmp_path / "model")
    description = json.loads((folder / "analyser.json").read_text())
    description["encoder"]["name"] = str(write_encoder(tmp_path / "other", seed=1))
    (folder / "analyser.json").write_text(json.dumps(description))
    with pytest.raises(corefer.ModelError, match="is not the encoder that this model was trained over"):
        corefer.load(folder)


def test_on_another_machine_the_model_needs_no_torch(trained, tmp_path, monkeypatch):
    monkeypatch.setenv("COREFER_CACHE", str(tmp_path))
    script = f"""
import sys, corefer
assert corefer.load({str(trained[0])!r})("Ann bought a lamp. She liked the lamp.").spans
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert list(tmp_path.glob("*/*/tokens.bin"))


def read_with(frozen):
    document = next(documents())
    (window,) = ProseWindower(frozen.tokenizer)(document)
    return window, frozen(window, targets_of(document, load_language("en"), window))


def test_attention_is_the_encoders_own(encoder):
    frozen = WordEncoder(describe_encoder(str(encoder)), Runtime(1))
    window, encoded = read_with(frozen)
    original = load_original(encoder, frozen.spec.depth)
    layers = original(torch.as_tensor(window.inputs["pieces"])[None], output_attentions=True).attentions
    weights = torch.cat([layers[layer - 1][0] for layer in frozen.spec.attention_layers]).numpy()
    name, pronoun = 0, 5
    expected = as_bytes(np.concatenate([weights[:, pronoun + 1, name + 1], weights[:, name + 1, pronoun + 1]]))
    attention = encoded.attention(np.array([name, pronoun]))
    assert attention.between(np.array([name]), np.array([pronoun]))[0] == pytest.approx(expected, abs=1)


def test_the_heads_of_en_train_on_what_its_own_graph_gives(tmp_path):
    default, large = (read_description(BUNDLED / name).encoder for name in ("en", "en-large"))
    both = replace(large, state_layers=sorted({*default.state_layers, *large.state_layers}))
    _, shipped = read_with(WordEncoder(default, Runtime(1)))
    _, cached = read_with(NarrowedEncoder(CachedEncoder(WordEncoder(both, Runtime(1)), tmp_path), default))
    assert np.array_equal(shipped.states.astype(np.float16), cached.states)
    words = np.arange(0, 40, 3)
    assert all(map(np.array_equal, shipped.attention(words), cached.attention(words)))


@given(st.sets(st.tuples(st.integers(0, 200), st.integers(1, REACH))), st.integers(0, 280), st.integers(0, 280))
def test_attention_is_found_for_stored_pairs_alone(stored, a, b):
    earlier, distance = np.array(list(stored), np.int64).reshape(-1, 2).T
    attention = Attention(np.sort(pair_codes(earlier, earlier + distance)), np.ones((len(stored), 2), np.uint8))
    found = attention.shifted(7).between(np.array([a + 7]), np.array([b + 7]))
    assert found.any() == ((min(a, b), abs(a - b)) in stored)


def test_a_corpus_without_spacing_reads_as_prose():
    tokenizer = read_tokenizer(ready_folder(read_description(BUNDLED / "en").encoder))
    words = """Notes Ann 's son ( 5 ) said , " I do n't know . " """.split()
    (window,) = ProseWindower(tokenizer)(Document(words, sentence_starts=[0, 1]))
    assert tokenizer.decode(window.inputs["pieces"].tolist()) == " Notes\n Ann's son (5) said, \"I don't know.\""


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
