"""The recipe of `hi`, on a few written sentences and with `hi` itself as the teacher."""

import gzip
import json
from itertools import permutations

import pytest
from conftest import texts

import corefer
from corefer.training.recipes import hindi
from corefer.training.recipes.hindi_labels import Label, projected, richest_passages

STORIES = [
    f"{first} ने {second} को बुलाया। उसने एक छोटा घर देखा। वह घर पुराना था। वह गांव गया।"
    for first, second in permutations(["राम", "मोहन", "सोहन", "अमित", "राकेश"], 2)
]
TREEBANK = "वह/DET घर/NOUN बड़ा/ADJ है/AUX ।/PUNCT वह/PRON गया/VERB ।/PUNCT राम/PROPN ने/ADP देखा/VERB ।/PUNCT"
NAMES = "राम/B-PERSON ने/O दिल्ली/B-LOCATION में/O भाजपा/B-ORGANIZATION को/O देखा।/O"


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()))


@pytest.fixture
def data(tmp_path):
    for name, stories in (("pratham-stories", STORIES), ("xquad", ["घर पुराना था।", *STORIES])):
        write(tmp_path / f"prose-hi/{name}.jsonl.gz", "".join(json.dumps({"text": text}) + "\n" for text in stories))
    tagged = enumerate((word.split("/") for word in TREEBANK.split()), 1)
    rows = [f"{number}\t{form}\t_\t{tag}\t_\t_\t0\troot\t_\t_\n" for number, (form, tag) in tagged]
    write(tmp_path / "ud-hindi-pud/pud.conllu.gz", "".join(rows) + "\n")
    write(tmp_path / "hiner/dev.conll.gz", NAMES.replace("/", "\t").replace(" ", "\n"))
    return tmp_path


def test_the_student_learns_and_the_labels_are_kept_without_text(data, monkeypatch):
    teacher = corefer.load("hi")
    hindi.build(data, teacher, data / "model", data / "work", words=1000)
    assert texts(corefer.load(data / "model").resolve("रवि ने अजय को बुलाया। उसने देखा।")) == [["रवि", "उसने"]]
    stored = list((data / "work").rglob("*.json"))
    assert stored and all(path.read_bytes().isascii() and b"\\u09" not in path.read_bytes() for path in stored)
    monkeypatch.setattr(teacher, "resolve", None)
    assert len(hindi.teach(teacher, data / "prose-hi", data / "work", words=1000)) == len(stored)


def test_the_budget_goes_to_passages_with_pronouns(data):
    passages = richest_passages(data / "prose-hi/xquad.jsonl.gz", words=40)
    assert [passage.text in STORIES for passage in passages] == [True, True, True]


def test_a_label_goes_to_the_mention_with_its_head():
    text = "मोहन की बहन आई। वह गई।"
    mentions = corefer.load("hi").resolve(text).linked.mentions
    labels = [Label(0, 11, head=8, chain=7, probability=1), Label(16, 18, head=16, chain=7, probability=0.5)]
    chains, probabilities = projected(labels, mentions)
    assert (chains.tolist(), probabilities.tolist()) == ([-1, 7, 7], [1, 1, 0.5])
