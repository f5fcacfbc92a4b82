import json
import random

import numpy as np
import pytest
import torch
from conftest import toy_document
from safetensors import safe_open
from safetensors.torch import load_file, save

import corefer
from corefer.analysis.neural.spans import offset_classes
from corefer.analysis.neural.windows import Windower
from corefer.core.document import Document, Marked
from corefer.core.runtime import Runtime
from corefer.evaluation import predict
from corefer.formats.records import read_corpus
from corefer.model import BUNDLED
from corefer.scoring.compare import compare
from corefer.training.neural import augment
from corefer.training.neural.examples import Example, from_corpus
from corefer.training.neural.export import export, load_exported
from corefer.training.neural.finish import finish
from corefer.training.neural.fit import Course, Schedule, Trainer, varied
from corefer.training.neural.pretrained import (
    averaging,
    resume,
    save_checkpoint,
    student_of,
    with_cues,
    with_hard_pointers,
)
from corefer.training.neural.shards import labelled_once
from corefer.training.neural.silver import Teacher, labelled_by
from corefer.training.neural.views import fixed_views


@pytest.fixture(scope="module")
def bundled():
    model = load_exported(BUNDLED / "en")
    model.network.eval()
    return model


def test_the_bundled_weights_compute_the_same_in_torch(bundled, en, tmp_path):
    export(bundled, tmp_path)
    (window,) = Windower(bundled.tokenizer)(Document("Ann sold her old car to the farmer . He paid for it .".split()))
    inputs = window.inputs | {"offsets": offset_classes(window.end)}
    rng = np.random.default_rng(0)
    with torch.no_grad():
        expected = bundled.network({name: torch.as_tensor(value) for name, value in window.inputs.items()})
        i, j, cues = np.arange(6), np.arange(6, 12), rng.integers(0, 100, (6, len(bundled.cues)))
        hidden = bundled.network.pairs(expected["vector"], *map(torch.as_tensor, (i, j, cues)))
        scores = bundled.network.pairs.scores(hidden, "ontonotes")
    for folder in (BUNDLED / "en", tmp_path):
        outputs = Runtime(1).session(folder / "analyser.onnx").run(list(expected), inputs)
        for (name, wanted), found in zip(expected.items(), outputs, strict=True):
            assert np.corrcoef(wanted.ravel(), found.ravel())[0, 1] > 0.98, name
        given = {"vectors": expected["vector"].numpy(), "i": i, "j": j, "cues": np.ascontiguousarray(cues.T)}
        assert Runtime(1).session(folder / "pairs.onnx").run(["scores"], given)[0] == pytest.approx(
            scores.numpy(), abs=0.3
        )


def test_hard_pointers_compute_the_same_in_torch(bundled, tmp_path):
    model = with_hard_pointers(bundled)
    export(model, tmp_path)
    (window,) = Windower(model.tokenizer)(Document("Ann sold her old car to the farmer .".split()))
    with torch.no_grad():
        expected = model.network.eval()({name: torch.as_tensor(value) for name, value in window.inputs.items()})
    inputs = window.inputs | {"offsets": offset_classes(window.end)}
    (found,) = Runtime(1).session(tmp_path / "analyser.onnx").run(["vector"], inputs)
    assert np.corrcoef(expected["vector"].ravel(), found.ravel())[0, 1] > 0.98


def test_a_further_cue_starts_without_effect(bundled):
    wider = with_cues(bundled, ["persons", bundled.cues[0]])
    assert wider.cues == (*bundled.cues, "persons")
    old, new = (model.network.pairs.cues.weight for model in (bundled, wider))
    assert torch.equal(new[: len(old)], old) and len(new) > len(old) and not new[len(old) :].any()


def test_averaging_takes_each_weight_part_of_the_way_back(bundled):
    student = student_of(bundled)
    weight = student.network.pairs.cues.weight
    before = weight.detach().clone()
    with averaging(student, 0.25), torch.no_grad():
        weight += 1
    assert torch.allclose(weight, before + 0.75, atol=1e-6)


def test_a_checkpoint_without_the_later_sizes_resumes(bundled, tmp_path):
    student, path = student_of(bundled), tmp_path / "checkpoint"
    save_checkpoint(student, path, 70)
    with safe_open(path, "pt") as file:
        metadata = file.metadata()
    older = metadata | {"network": metadata["network"].replace(', "hard_pointers": false', "")}
    assert older != metadata
    path.write_bytes(save(load_file(path), older))
    assert resume(student, path) == 70


def test_a_student_learns_from_its_teacher_and_is_saved(bundled, en, toy_corpus, tmp_path):
    torch.manual_seed(0)
    student, dev = student_of(bundled), read_corpus(toy_corpus[1])
    teacher, language = Teacher.load("en"), en.model.language
    views = fixed_views((Example(key.with_clusters(())) for key in read_corpus(toy_corpus[0])), language)
    views = labelled_once(views, lambda view: labelled_by(teacher, view), teacher.fingerprint, tmp_path / "labels")
    assert all(sum(choice.values()) == pytest.approx(1, abs=0.2) for choice in views[0].example.choices.values())
    schedule = Schedule(6000, step_words=40)
    Trainer(
        student, [Course(varied([view.example for view in views], language))], schedule, tmp_path / "checkpoint"
    ).run()
    reloaded = student_of(bundled)
    assert resume(reloaded, tmp_path / "checkpoint") >= 6000
    assert finish(reloaded, language, dev, en.model.settings, tmp_path / "model") > 80


def test_fine_tuning_learns_the_users_conventions(run, tmp_path):
    """These documents link people only, so the model must unlearn its links between things."""
    rng = random.Random(1)
    for name, count in (("train", 12), ("dev", 4)):
        with open(tmp_path / f"{name}.jsonl", "w") as file:
            for document in (toy_document(number, rng).with_text() for number in range(count)):
                clusters = [[document.offsets[m.start] for m in cluster] for cluster in document.clusters[::2]]
                print(json.dumps({"id": document.name, "text": document.text, "clusters": clusters}), file=file)
    run("train", "train.jsonl", "--dev", "dev.jsonl", "-o", "mine", "--init", "en", "--epochs", "4")
    keys = read_corpus(tmp_path / "dev.jsonl")
    before, after = (
        compare(keys, [predict(corefer.load(m), key) for key in keys]).conll_f1 for m in ("en", tmp_path / "mine")
    )
    assert before < 75 and after > 90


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
