"""The network, its export, and the trainer."""

import json
import random
import re
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
import torch
from conftest import STORED_MODELS, toy_document

import corefer
from corefer.analysis.neural.description import MEMBER
from corefer.analysis.neural.frozen import targets_of
from corefer.analysis.neural.spans import offset_classes
from corefer.core.document import Document, Marked
from corefer.core.runtime import Runtime
from corefer.evaluation import predict
from corefer.formats.records import read_corpus
from corefer.languages.language import load_language
from corefer.model import BUNDLED
from corefer.scoring.compare import compare
from corefer.training.neural import augment
from corefer.training.neural.checkpoints import weights_key
from corefer.training.neural.examples import MAIN_SCHEME, Example, from_corpus
from corefer.training.neural.export import export, load_exported
from corefer.training.neural.finish import finish
from corefer.training.neural.fit import Course, Schedule, train
from corefer.training.neural.moving import moved_onto
from corefer.training.neural.network import Network
from corefer.training.neural.precision import in_bfloat16
from corefer.training.neural.shards import labelled_once
from corefer.training.neural.silver import Teacher, labelled_by
from corefer.training.neural.views import fixed_views

ENGLISH = load_language("en")
SENTENCES = Document("Ann sold her old car to the farmer . He paid for it .".split())


def inputs_of(model, document=SENTENCES):
    (window,) = model.windower(document)
    inputs = window.inputs | {"offsets": offset_classes(window.end)}
    if model.encoder:
        inputs["states"] = model.encoder(window, targets_of(document, ENGLISH, window)).states
    return inputs


@torch.no_grad()
def in_torch(model, inputs):
    return model.network.eval()({name: torch.as_tensor(value) for name, value in inputs.items()})


def alike(a, b):
    return np.corrcoef(np.ravel(a), np.ravel(b))[0, 1] > 0.98


def untrained():
    (model,) = load_exported(BUNDLED / "en-fast")
    torch.manual_seed(0)
    network = Network(model.network.sizes)
    network.encoder.load_state_dict(model.network.encoder.state_dict())
    return replace(model, network=network)


@pytest.mark.parametrize("name", ["en", "en-fast"])
def test_the_graphs_compute_the_mean_of_the_networks_in_torch(name):
    models = load_exported(BUNDLED / name)
    inputs, sizes = inputs_of(models[0]), models[0].network.sizes
    outs = [in_torch(model, inputs) for model in models]
    found = Runtime(1).session(BUNDLED / name / "analyser.onnx").run(list(outs[0]), inputs)
    vectors = torch.cat([out["vector"] for out in outs], 1)
    for key, values in zip(outs[0], found, strict=True):
        assert alike(vectors if key == "vector" else sum(out[key] for out in outs), values), key

    rng = np.random.default_rng(0)
    pairs = {"i": np.arange(6), "j": np.arange(6, 12), "cues": rng.integers(0, 100, (6, len(models[0].cues)))}
    if sizes.attention:
        pairs["attention"] = rng.integers(60, 140, (6, sizes.attention), np.uint8)
    with torch.no_grad():
        heads = [model.network.pairs for model in models]
        hidden = [
            head(out["vector"], *map(torch.as_tensor, pairs.values())) for head, out in zip(heads, outs, strict=True)
        ]
        expected = [
            sum(map(lambda head, own: head.scores(own, scheme), heads, hidden)) / len(heads)
            for scheme in (MAIN_SCHEME, MEMBER)
        ]
    given = pairs | {"vectors": vectors.numpy(), "cues": np.ascontiguousarray(pairs["cues"].T)}
    scores = Runtime(1).session(BUNDLED / name / "pairs.onnx").run(["scores", MEMBER], given)
    assert np.array(scores) == pytest.approx(torch.stack(expected).numpy(), abs=0.4)


def test_an_export_loads_back_and_names_no_file_of_this_machine(tmp_path):
    model = untrained()
    export([model], tmp_path)
    (again,) = load_exported(tmp_path)
    assert alike(*(in_torch(one, inputs_of(model))["vector"] for one in (model, again)))
    assert not any(b"network.py" in path.read_bytes() for path in tmp_path.iterdir())


def test_heads_of_format_2_load_into_torch(monkeypatch):
    stored = STORED_MODELS.parent / "0.3.0"
    monkeypatch.setenv("COREFER_ENCODERS", str(stored / "encoders"))
    (model,) = load_exported(stored / "models/frozen")
    inputs = inputs_of(model)
    (found,) = Runtime(1).session(stored / "models/frozen/analyser.onnx").run(["vector"], inputs)
    assert alike(in_torch(model, inputs)["vector"], found)


def test_a_fine_tuned_encoder_of_an_earlier_release_is_sent_to_en():
    with pytest.raises(corefer.InputError, match="resolves as before.*--init en"):
        load_exported(STORED_MODELS / "neural")


def test_sixteen_bits_compute_nearly_the_same_and_leave_no_trace():
    model = untrained()
    inputs = inputs_of(model, Document(SENTENCES.words * 5))
    before = in_torch(model, inputs)["tag"]
    with in_bfloat16(model.network):
        inside = in_torch(model, inputs)["tag"]
    assert alike(before, inside) and not torch.equal(before, inside)
    assert torch.equal(before, in_torch(model, inputs)["tag"])


def test_moved_heads_start_near_what_they_gave(toy_corpus):
    model = load_exported(BUNDLED / "en")[0]
    views = fixed_views(map(Example, read_corpus(toy_corpus[0])), ENGLISH)
    moved, inputs = moved_onto(model, model.encoder, views), inputs_of(model, views[0].shown)
    assert alike(in_torch(model, inputs)["tag"], in_torch(moved, inputs)["tag"])


@pytest.fixture(scope="module")
def views(toy_corpus):
    return fixed_views((from_corpus(key, ENGLISH, MAIN_SCHEME, True) for key in read_corpus(toy_corpus[0])), ENGLISH)


def test_only_the_same_run_goes_on_from_a_checkpoint(views, tmp_path):
    start, schedule = untrained(), Schedule(200, step_words=40)

    def weights(courses=None, schedule=schedule):
        model = replace(start, network=deepcopy(start.network))
        train([model], courses or [Course(views)], schedule, tmp_path)
        return weights_key(model.network)

    first = weights()
    (checkpoint,) = tmp_path.iterdir()
    written = checkpoint.stat().st_mtime_ns
    assert weights() == first != weights_key(start.network) and checkpoint.stat().st_mtime_ns == written
    relabelled = [view._replace(example=replace(view.example, complete=False)) for view in views]
    others = [
        weights(schedule=replace(schedule, rate=1e-4)),
        weights([Course(views[1:])]),
        weights([Course(relabelled)]),
    ]
    assert len({first, *others}) == len(list(tmp_path.iterdir())) == 4


def test_a_device_that_torch_lacks_is_refused(views, tmp_path):
    if torch.backends.mps.is_available():
        pytest.skip("this machine has the device")
    with pytest.raises(corefer.InputError, match="torch finds no device 'mps'"):
        train([untrained()], [Course(views)], Schedule(100, device="mps"), tmp_path)


def test_a_student_learns_from_its_teacher_and_is_saved(en, toy_corpus, tmp_path):
    student, dev, teacher = untrained(), read_corpus(toy_corpus[1]), Teacher.load("en")
    views = fixed_views((Example(key.with_clusters(())) for key in read_corpus(toy_corpus[0])), ENGLISH)
    views = labelled_once(views, lambda view: labelled_by(teacher, view), teacher.fingerprint, tmp_path / "labels")
    assert all(sum(choice.values()) == pytest.approx(1, abs=0.2) for choice in views[0].example.choices.values())
    train([student], [Course(views)], Schedule(6000, step_words=40), tmp_path / "checkpoints")
    assert finish([student], ENGLISH, dev, en.model.settings, tmp_path / "model") > 80


def test_corrections_alone_adapt_the_default_model(run, tmp_path):
    """These documents link people only, so the model must unlearn its links between things."""
    rng = random.Random(1)
    with open(tmp_path / "corrected.jsonl", "w") as file:
        for document in (toy_document(number, rng).with_text() for number in range(16)):
            clusters = [[document.offsets[m.start] for m in cluster] for cluster in document.clusters[::2]]
            print(json.dumps({"id": document.name, "text": document.text, "clusters": clusters}), file=file)
    said = run("train", "corrected.jsonl", "-o", "mine", "--epochs", "4").out
    held_out = re.findall(r"toy\d+", said)
    keys = [key for key in read_corpus(tmp_path / "corrected.jsonl") if key.name in held_out]
    before, after = (
        compare(keys, [predict(corefer.load(m), key) for key in keys]).conll_f1 for m in ("en", tmp_path / "mine")
    )
    assert len(keys) == 3 and before < 75 and after > 90
    assert (
        f"dev: {after:.2f}\nBefore training, en had {before:.2f}. The new model is {after - before:.2f} better." in said
    )


def test_training_says_when_it_gained_nothing():
    from corefer.cli.train import _verdict

    assert "no better: keep en" in _verdict("en", 91.4, 91.4)
    assert "no better: keep en" in _verdict("en", 91.4, 83.2)


def test_one_document_cannot_be_both_trained_and_scored_on(run, tmp_path):
    (tmp_path / "one.jsonl").write_text('{"text": "Ann sold her car.", "clusters": [[[0, 3], [9, 12]]]}\n')
    assert "two or more documents" in run("train", "one.jsonl", "-o", "mine", status=1).err


def test_variants_keep_each_chain_consistent(en):
    names = augment.Names(
        {"masculine": ["ivo"], "feminine": ["uma"]}, {"ann": "feminine", "bob": "masculine"}, ["x"], ["fern"], ["pilot"]
    )
    document = Document("Ann said she was late .".split(), sentence_starts=[0], clusters=[[Marked(0, 1), Marked(2, 3)]])
    example, seen = from_corpus(document, en.model.language, "litbank", False), set()
    for seed in range(300):
        varied = augment.vary(example, en.model.language, names, random.Random(seed))
        assert len(set(varied.entities["litbank"].values())) == 1 and len(varied.spans) == 2
        seen.add(" ".join(varied.document.words))
    assert {"Ivo said he was late .", "Ann said they were late .", "The pilot said he was late ."} <= seen
    assert not {"Ivo said she was late .", "Uma said he was late ."} & seen
