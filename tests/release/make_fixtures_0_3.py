"""Writes `stored/0.3.0/` with that release. It imports the release's private modules, and runs with no other:

    git archive 362c544 | tar -x -C COPY
    PYTHONPATH=COPY/src python tests/release/make_fixtures_0_3.py [STEP...]

What is in `stored/` is evidence of what users hold. Never write it again to make a test pass.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import release_support as support
from make_fixtures_0_1 import ENGLISH, HINDI, ITALIAN, ITALIAN_FILE, corpus, write, write_json
from release_support import STORED_0_3 as STORED
from release_support import corefer_command

import corefer

MODELS = STORED / "models"
FIRST_NEURAL = support.STORED / "models/neural"


def write_corpora(work):
    for name, lexicon in (("en", ENGLISH), ("it", ITALIAN)):
        corpus(work / f"{name}-train.conllu", lexicon, 40, 0)
        corpus(work / f"{name}-dev.conllu", lexicon, 8, 1)


def models(work):
    write_corpora(work)
    write(work / "it.toml", "format = 2\n" + ITALIAN_FILE)
    write(work / "raw.toml", f'parse = "analyser"\nanalyser = "{MODELS / "neural"}"\n')
    plans = {
        "neural": ("en", "--init", FIRST_NEURAL, "--epochs", "1"),
        "linear": ("en", "--parse", "corpus"),
        "boosted": ("en", "--parse", "corpus", "--learner", "boosted"),
        "own-language": ("it", "--parse", "corpus", "--language", "it.toml"),
        "linear-raw": ("en", "--config", "raw.toml"),
    }
    MODELS.mkdir(parents=True, exist_ok=True)
    for name, (data, *flags) in plans.items():
        files = (f"{data}-train.conllu", "--dev", f"{data}-dev.conllu")
        corefer_command("train", *files, "-o", MODELS / name, *flags, cwd=work)


def write_encoder(folder, words):
    """An untrained BERT."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    vocabulary = {word: number for number, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 64}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))


def frozen(work):
    """As `train --encoder`, with small heads. The encoder has a hub's name, which COREFER_ENCODERS leads to."""
    from corefer.formats.records import read_corpus
    from corefer.training.features.config import Config
    from corefer.training.neural import own_corpus, pretrained

    write_corpora(work)
    train, dev = (read_corpus(work / f"en-{part}.conllu") for part in ("train", "dev"))
    write_encoder(support.ENCODERS / "tiny", sorted({word for document in train for word in document.words}))
    small = {"recurrent": 16, "hidden": 32, "pointer": 16, "mention": 32, "cue": 16, "pair": 32}
    pretrained.Sizes, pretrained._ADAPTED_WIDTH = partial(pretrained.Sizes, **small), 32
    own_corpus._ENGLISH_START, own_corpus._NEW_HEADS_RATE = MODELS / "neural", 8e-3
    own_corpus._LEAST_WORDS_FOR_NEW_HEADS, own_corpus._STEP_WORDS = 25_000, 100
    config = Config(language="en", encoder="example/tiny")
    print("frozen", own_corpus.train_neural(train, dev, config, MODELS / "frozen"))


def answers(work):
    """Each model's score on stories that it has not seen, and the clusters of those that read raw text."""
    texts = corpus(work / "unused.conllu", ENGLISH, 3, 2)
    expected = {"texts": texts}
    for folder in sorted(MODELS.iterdir()):
        key = f"stories-{'it' if folder.name == 'own-language' else 'en'}.conllu"
        expected[folder.name] = {"corpus": key, "conll_f1": support.conll_f1(folder, support.STORED / key)}
        if (folder / "analyser.json").exists():
            expected[folder.name]["spans"] = [result.spans for result in corefer.load(folder, threads=1).pipe(texts)]
    write_json(STORED / "answers.json", expected)


def session(work):
    chat = corefer.load(MODELS / "neural", threads=1).session(min_confidence=0)
    for speaker, text in (("user", "Ann met Bob."), ("assistant", "Ann bought a lamp.")):
        chat.add(speaker, text)
    write(STORED / "session.json", chat.to_json())


def job(work):
    """The records come down a pipe that stays open, so the run is killed at a known place."""
    records = support.STORED / "job/records.jsonl"
    support.place_job_model(work, STORED)
    command = ["-" if word == "records.jsonl" else word for word in support.JOB]
    journal = work / support.JOB_FOLDER / "journal.jsonl"
    with subprocess.Popen(
        [sys.executable, "-m", "corefer", *command, "--from", "jsonl"], cwd=work, stdin=subprocess.PIPE
    ) as process:
        process.stdin.writelines(records.read_bytes().splitlines(keepends=True)[:24])
        process.stdin.flush()
        for _ in range(300):
            if journal.exists() and journal.read_bytes().count(b"\n") == 1 + 24:
                break
            time.sleep(0.1)
        process.kill()
    shutil.rmtree(STORED / "job", ignore_errors=True)
    shutil.copytree(journal.parent, STORED / "job" / support.JOB_FOLDER)
    for folder in (work, STORED / "job"):
        shutil.copy(records, folder)
    assert "24 records were taken over" in corefer_command(*support.JOB, cwd=work).stderr
    shutil.copyfile(work / "out.jsonl", STORED / "job/whole.jsonl")


def sheet(work):
    """One row gets other letters, one another pattern, marker and category, one is deleted, and all are reversed."""
    folder = STORED / "review"
    write(folder / "story.txt", HINDI)
    corefer_command("hindi", "annotate", "story.txt", "-o", "annotated.sgm", cwd=folder)
    corefer_command("hindi", "review", "annotated.sgm", "-o", work / "sheet.csv", cwd=folder)
    with open(work / "sheet.csv", encoding="utf-8-sig", newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: int(row["key"].split("-")[-1]))
    rows[0]["letters"] = "DPIARHP"
    rows[2] |= {"pattern": "तरह", "marker": "से", "category": "manner"}
    del rows[4]
    with open(folder / "sheet.csv", "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(reversed(rows))
    corefer_command("hindi", "merge", "annotated.sgm", "sheet.csv", "-o", "corrected.sgm", cwd=folder)


def corrected(work):
    """Saved by the release's viewer, after *She* was moved to Bob."""
    from playwright.sync_api import sync_playwright

    records = [
        {"id": "plain", "text": "Ann met Bob. Ann bought a lamp. She painted the lamp. Bob smiled."},
        {"id": "chat", "text": "Eve left.\nEve smiled.", "speakers": [[0, 9, "user"], [10, 21, "assistant"]]},
        {"id": "page", "text": "# Tom\n\n**Tom** found a kite. Tom left.", "markup": "markdown"},
    ]
    write(work / "texts.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    corefer_command("resolve", "texts.jsonl", "--model", MODELS / "neural", "-o", "page.html", cwd=work)
    with sync_playwright() as playwright:
        offline = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline).new_page()
        page.goto((work / "page.html").as_uri())
        page.get_by_role("button", name="Correct", exact=True).click()
        page.locator(".mention", has_text="She").click()
        page.get_by_role("button", name="Move to…", exact=True).click()
        page.locator(".mention", has_text="Bob").first.click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Save", exact=True).click()
        download.value.save_as(STORED / "corrected.jsonl")


STEPS = {step.__name__: step for step in (models, frozen, answers, session, job, sheet, corrected)}

if __name__ == "__main__":
    os.environ |= support.ENVIRONMENT | {"COREFER_ENCODERS": str(support.ENCODERS)}
    for step in sys.argv[1:] or STEPS:
        with tempfile.TemporaryDirectory() as scratch:
            STEPS[step](Path(scratch))
