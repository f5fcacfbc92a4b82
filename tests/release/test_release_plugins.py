"""Plugins written for the release. Each runs in a process of its own, since declaring one lasts for the process."""

import json
from itertools import combinations

from release_support import HERE, STORED, corefer_command, json_lines, python

PLUGIN = HERE / "workbench_plugin.py"
NEAR, FAR = "Ann met Ivo. Ann found a book. Ivo painted it.", "Ann met Ivo. Ann found a book. She left. Ivo painted it."

WATCH = """
import json

import numpy as np

import corefer

NAMES = "text head_word relation start end head sentence person possessive reflexive kind number gender".split()


@corefer.sieve("negative")
def Watch(pairs):
    sides = [[getattr(side, name) for name in NAMES] for side in (pairs.antecedent, pairs.anaphor)]
    assert all(isinstance(array, np.ndarray) for array in (pairs.distance, *sides[0], *sides[1]))
    with open("seen.jsonl", "a") as file:
        for k, distance in enumerate(pairs.distance.tolist()):
            print(json.dumps([distance, *([array.tolist()[k] for array in side] for side in sides)]), file=file)
    return pairs.distance < 0
"""
SENTENCE, KIND = 6, 10  # places in NAMES
TREES = [  # form/tag/fine tag/head/relation
    "Ann/PROPN/NNP/2/nsubj sold/VERB/VBD/0/root the/DET/DT/4/det lamps/NOUN/NNS/2/obj",
    "He/PRON/PRP/2/nsubj hurt/VERB/VBD/0/root himself/PRON/PRP/2/obj",
    "We/PRON/PRP/2/nsubj gave/VERB/VBD/0/root it/PRON/PRP/2/iobj her/PRON/PRP$/5/nmod:poss name/NOUN/NN/2/obj",
]
MENTIONS = [
    ["Ann", "ann", "nsubj", 0, 1, 0, 0, 3, False, False, 1, 1, 0],
    ["the lamps", "lamps", "obj", 2, 4, 3, 0, 3, False, False, 2, 2, 0],
    ["He", "he", "nsubj", 4, 5, 4, 1, 3, False, False, 0, 1, 1],
    ["himself", "himself", "obj", 6, 7, 6, 1, 3, False, True, 0, 1, 1],
    ["We", "we", "nsubj", 7, 8, 7, 2, 1, False, False, 0, 2, 0],
    ["it", "it", "iobj", 9, 10, 9, 2, 3, False, False, 0, 1, 3],
    ["her name", "name", "obj", 10, 12, 11, 2, 3, False, False, 2, 1, 0],
    ["her", "her", "nmod:poss", 10, 11, 10, 2, 3, True, False, 0, 1, 2],
]


def watched(file, model, folder):
    """What a user's sieve is shown: each pair's distance, antecedent and anaphor."""
    (folder / "watch.py").write_text(WATCH)
    flags = ("--model", STORED / "models" / model, "--plugin", "watch.py", "--sieves", "Watch")
    corefer_command("resolve", file, *flags, cwd=folder)
    return json_lines((folder / "seen.jsonl").read_text())


def test_pairs_have_every_documented_attribute(tmp_path):
    with open(tmp_path / "trees.conllu", "w") as file:
        for tree in TREES:
            for index, (form, tag, fine, head, relation) in enumerate((word.split("/") for word in tree.split()), 1):
                print(index, form, "_", tag, fine, "_", head, relation, "_", "_", sep="\t", file=file)
            print(file=file)
    expected = {repr([b[SENTENCE] - a[SENTENCE], a, b]) for a, b in combinations(MENTIONS, 2)}
    assert set(map(repr, watched("trees.conllu", "linear", tmp_path))) == expected


def test_the_kind_of_an_event(tmp_path):
    record = {"text": "Ann met Ivo.", "constraints": {"mentions": [[0, 3], [4, 7]], "detect": False}}
    (tmp_path / "event.jsonl").write_text(json.dumps(record) + "\n")
    assert {(anaphor[0], anaphor[KIND]) for _, _, anaphor in watched("event.jsonl", "neural", tmp_path)} == {("met", 3)}


def linked_it(model, folder):
    """Whether "it" is linked one sentence after its antecedent, and two, where the plugin's sieve forbids it."""
    (folder / "texts.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in (NEAR, FAR)))
    done = corefer_command("resolve", "texts.jsonl", "--model", model, "--plugin", PLUGIN, cwd=folder)
    records = json_lines(done.stdout)
    return [any(r["text"][a:b] == "it" for cluster in r["clusters"] for a, b in cluster) for r in records]


def test_a_model_that_the_release_trained_with_a_plugin(tmp_path):
    model = STORED / "models/plugin"
    assert linked_it(model, tmp_path) == [True, False]
    assert "--plugin" in corefer_command("resolve", "texts.jsonl", "--model", model, cwd=tmp_path, status=1).stderr


def test_importing_a_plugin_does_as_well_as_the_flag():
    script = "import sys, corefer, workbench_plugin; print(corefer.load(sys.argv[1]).resolve(sys.argv[2]).spans)"
    done = python("-c", script, STORED / "models/plugin", NEAR, cwd=HERE)
    assert done.stdout == "[[(0, 3), (13, 16)], [(8, 11), (31, 34)], [(23, 29), (43, 45)]]\n"


CONFIG = """
parse = "analyser"
mentions = "learned"
features = ["surface", "morphology", "syntax", "semantics", "discourse", "salience", "soon", "same_initial"]
learner = "svm"
induction = "jim"
measure = "dice"
decoder = "efmp"
language = "en"
seed = 1
max_pairs = 5000
analyser = ANALYSER

[[jim]]
min_support = 0.1
max_support = 0.9
min_index = 0.5
thr_plus = 1.5
thr_minus = 1.5
max_size = 2
max_templates = 5
max_uses = 2
"""


def test_training_with_a_plugin_and_a_config_file(tmp_path):
    analyser = json.dumps(str(STORED / "models/neural"), ensure_ascii=False)
    (tmp_path / "run.toml").write_text(CONFIG.replace("ANALYSER", analyser), encoding="utf-8")
    stories, flags = STORED / "stories-en.conllu", ("--config", "run.toml", "--plugin", PLUGIN)
    corefer_command("train", stories, "--dev", stories, "-o", "mine", *flags, cwd=tmp_path)
    assert linked_it("mine", tmp_path) == [True, False]
