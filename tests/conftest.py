import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

import corefer
from corefer.core.document import Document, Marked
from corefer.formats.conllu import to_conllu

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")
os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
# Encoders are prepared afresh, and stay out of the user's cache. The processes of one run share the folder.
if "COREFER_CACHE" not in os.environ:
    CACHE = tempfile.TemporaryDirectory()
    os.environ["COREFER_CACHE"] = CACHE.name

COMMAND = [sys.executable, "-m", "corefer"]
STORED_MODELS = Path(__file__).parent / "release/stored/models"


@pytest.fixture(scope="session")
def en():
    return corefer.load("en", threads=1)


@pytest.fixture(scope="session")
def tiny():
    """A stored model that knows a few sentences such as "Ann bought a lamp". New bundled weights do not change it."""
    return corefer.load(STORED_MODELS / "neural", threads=1)


@pytest.fixture
def run(tmp_path):
    """Runs the command in a scratch folder. Whatever happens, it must not show a traceback."""

    def call(*arguments, stdin="", status=0):
        given = stdin.encode() if isinstance(stdin, str) else stdin
        done = subprocess.run([*COMMAND, *map(str, arguments)], input=given, capture_output=True, cwd=tmp_path)
        done.out, done.err = done.stdout.decode(errors="replace"), done.stderr.decode()
        assert "Traceback" not in done.err, done.err
        assert done.returncode == status, done.err
        return done

    return call


def span(text, words, occurrence=0):
    start = -1
    for _ in range(occurrence + 1):
        start = text.index(words, start + 1)
    return start, start + len(words)


def texts(result):
    return [[mention.text for mention in cluster] for cluster in result.clusters]


def written_trees(*sentences):
    """Each word is form/tag/fine tag/head/relation, where a head counts from 1 in its sentence and 0 is none."""
    words, tags, fine_tags, heads, relations, starts = [], [], [], [], [], []
    for sentence in sentences:
        starts.append(len(words))
        for form, tag, fine_tag, head, relation in (word.split("/") for word in sentence.split()):
            words.append(form)
            tags.append(tag)
            fine_tags.append(fine_tag)
            heads.append(starts[-1] + int(head) - 1 if int(head) else -1)
            relations.append(relation)
    return Document(words, "", starts, tags=tags, fine_tags=fine_tags, heads=heads, relations=relations).with_text()


def toy_document(number, rng):
    """Someone buys a thing, then likes it: chains that any learner can pick up."""
    words, tags, heads, relations, starts, clusters = [], [], [], [], [], []
    people = [("Ann", "she"), ("Bob", "he"), ("Eve", "she"), ("Tom", "he"), ("Mia", "she"), ("Raj", "he")]
    things = rng.sample(["lamp", "book", "kite", "boat", "drum", "coat"], 4)
    for (name, pronoun), thing in zip(rng.sample(people, 4), things, strict=True):
        at = len(words)
        starts += [at, at + 5]
        words += [name, "bought", "a", thing, ".", pronoun.title(), "liked", "the", thing, "."]
        tags += ["PROPN", "VERB", "DET", "NOUN", "PUNCT", "PRON", "VERB", "DET", "NOUN", "PUNCT"]
        heads += [at + 1, -1, at + 3, at + 1, at + 1, at + 6, -1, at + 8, at + 6, at + 6]
        relations += ["nsubj", "root", "det", "obj", "punct"] * 2
        clusters += [[Marked(at, at + 1), Marked(at + 5, at + 6)], [Marked(at + 2, at + 4), Marked(at + 7, at + 9)]]
    return Document(words, f"toy{number}", starts, tags=tags, heads=heads, relations=relations, clusters=clusters)


@pytest.fixture(scope="session")
def toy_corpus(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("toy"), random.Random(0)
    for name, count in (("train", 30), ("dev", 6)):
        text = "".join(to_conllu(toy_document(number, rng), number) for number in range(count))
        (folder / f"{name}.conllu").write_text(text, encoding="utf-8")
    return folder / "train.conllu", folder / "dev.conllu"
