"""Writes `stored/` with the first release. It imports that release's private modules, and runs with no other:

    git archive ed688a6 | tar -x -C COPY
    PYTHONPATH=COPY/src python tests/release/make_fixtures_0_1.py [STEP...]

What is in `stored/` is evidence of what users hold. Never write it again to make a test pass.
"""

import csv
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import release_support as support
from release_support import STORED, corefer_command

import corefer

MODELS = STORED / "models"

# A word is form/tag/head/relation. A mention is (entity, first word, last word), counted from 1.
SENTENCES = [
    ("{A}/PROPN/2/nsubj {met}/VERB/0/root {B}/PROPN/2/obj", [("A", 1, 1), ("B", 3, 3)]),
    ("{A}/PROPN/2/nsubj {got}/VERB/0/root {a}/DET/4/det {T}/NOUN/2/obj", [("A", 1, 1), ("T", 3, 4)]),
    ("{subject}/PRON/2/nsubj {liked}/VERB/0/root {the}/DET/4/det {T}/NOUN/2/obj", [("A", 1, 1), ("T", 3, 4)]),
    ("{B}/PROPN/2/nsubj {met}/VERB/0/root {object}/PRON/2/obj", [("B", 1, 1), ("A", 3, 3)]),
    ("{B}/PROPN/2/nsubj {liked}/VERB/0/root {it}/PRON/2/obj", [("B", 1, 1), ("T", 3, 3)]),
    ("{subject}/PRON/2/nsubj {left}/VERB/0/root", [("A", 1, 1)]),
    ("{the}/DET/2/det {T}/NOUN/3/nsubj {fell}/VERB/0/root", [("T", 1, 2)]),
]
ENGLISH = {
    "people": "Ann/she/her Eve/she/her Mia/she/her Uma/she/her Bob/he/him Tom/he/him Raj/he/him Ivo/he/him",
    "things": "lamp book kite boat drum coat",
    "met": "met thanked", "got": "bought found", "liked": "liked painted", "left": "left smiled", "fell": "fell broke",
    "a": "a", "the": "the", "it": "it",
}  # fmt: skip
NEOPRONOUNS = ENGLISH | {"people": "Ann/she/her Eve/she/her Bob/he/him Tom/he/him Kit/xe/xem Sam/xe/xem Lee/xe/xem"}
ITALIAN = {
    "people": "Anna/lei/lei Eva/lei/lei Mia/lei/lei Ugo/lui/lui Ivo/lui/lui Leo/lui/lui",
    "things": "libro tavolo quadro cappello tamburo",
    "met": "incontra ringrazia", "got": "compra trova", "liked": "ammira dipinge", "left": "parte sorride",
    "fell": "cade sparisce", "a": "un", "the": "il", "it": "esso",
}  # fmt: skip
ITALIAN_FILE = """code = "it"

[[pronouns]]
person = 3
number = "singular"
gender = "masculine"
plain = "lui"

[[pronouns]]
person = 3
number = "singular"
gender = "feminine"
plain = "lei"

[[pronouns]]
person = 3
number = "singular"
gender = "neuter"
plain = "esso"

[words]
definite = "il lo la"
indefinite = "un uno una"
"""
XE = '\n[[pronouns]]\nperson = 3\nnumber = "singular"\nplain = "xe xem"\npossessive = "xyr"\n'


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")


def write_json(path, value):
    """One line for each key."""
    lines = [f" {json.dumps(key)}: {json.dumps(item, ensure_ascii=False)}" for key, item in value.items()]
    write(path, "{\n" + ",\n".join(lines) + "\n}\n")


def story(number, lexicon, rng):
    """Two episodes, each of two people and a thing: as CoNLL-U, and as text."""
    lines, texts = [f"# newdoc id = story{number}", "# global.Entity = eid-etype-head-other"], []
    people, things = rng.sample(lexicon["people"].split(), 4), rng.sample(lexicon["things"].split(), 2)
    for episode in range(2):
        (a, subject, object_), (b, *_) = (person.split("/") for person in people[2 * episode : 2 * episode + 2])
        for pattern, mentions in [*SENTENCES[:2], *rng.sample(SENTENCES[2:], 3)]:
            slots = {slot: rng.choice(words.split()) for slot, words in lexicon.items()}
            filled = pattern.format(A=a, B=b, T=things[episode], subject=subject, object=object_, **slots)
            rows = [word.split("/") for word in filled.split()]
            rows[0][0] = rows[0][0].title()
            rows.append([".", "PUNCT", str(1 + [row[2] for row in rows].index("0")), "punct"])
            marks = {}
            for entity, first, last in mentions:
                eid = f"e{6 * number + 3 * episode + 'ABT'.index(entity) + 1}"
                opening = f"({eid}-{'object' if entity == 'T' else 'person'}-{last - first + 1}"
                marks |= {first: opening + ")"} if first == last else {first: opening, last: eid + ")"}
            texts.append(" ".join(row[0] for row in rows[:-1]) + ".")
            for index, (form, tag, head, relation) in enumerate(rows, 1):
                misc = [f"Entity={marks[index]}"] if index in marks else []
                misc += ["SpaceAfter=No"] * (index == len(rows) - 1)
                columns = (index, form, form.lower(), tag, tag, "_", head, relation, "_", "|".join(misc) or "_")
                lines.append("\t".join(map(str, columns)))
            lines.append("")
    return "\n".join(lines) + "\n", " ".join(texts)


def corpus(path, lexicon, count, seed):
    rng = random.Random(seed)
    stories = [story(number, lexicon, rng) for number in range(count)]
    write(path, "".join(conllu for conllu, _ in stories))
    return [text for _, text in stories]


def train_neural(work):
    import torch
    from corefer.cues import CUES
    from corefer.language import load_language
    from corefer.training.examples import from_corpus
    from corefer.training.finish import finish
    from corefer.training.fit import Course, Schedule, Trainer
    from corefer.training.losses import tag_label
    from corefer.training.network import Network, Sizes
    from corefer.training.pretrained import Trainable
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

    from corefer.formats.records import read_corpus

    train, dev, language = (
        read_corpus(work / "en-train.conllu"),
        read_corpus(work / "en-dev.conllu"),
        load_language("en"),
    )
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *sorted({word.lower() for d in train for word in d.words})]
    tokenizer = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    labels = {
        "tag": sorted({tag_label(*tags) for d in train for tags in zip(d.tags, d.fine_tags, strict=True)}),
        "relation": sorted({relation for d in train for relation in d.relations}),
        "entity": ["object", "person"],
    }
    rows = sum(len(cue.labels) for cue in CUES)
    small = {"recurrent": 16, "hidden": 32, "pointer": 16, "mention": 32, "cue": 16, "pair": 32}
    torch.manual_seed(0)
    model = Trainable(
        Network(Sizes(len(pieces), 32, 1, 2, 32, *map(len, labels.values()), rows, **small)), tokenizer, labels
    )
    examples = [from_corpus(document, language, "ontonotes", True) for document in train]
    Trainer(model, [Course(examples)], language, Schedule(50_000, 2e-3, 8e-3, step_words=100)).run()
    print("neural", finish(model, language, dev, corefer.load("en").settings, MODELS / "neural"))


def models(work):
    for name, lexicon in (("en", ENGLISH), ("xe", NEOPRONOUNS), ("it", ITALIAN)):
        corpus(work / f"{name}-train.conllu", lexicon, 40, 0)
        corpus(work / f"{name}-dev.conllu", lexicon, 8, 1)
        corpus(STORED / f"stories-{name}.conllu", lexicon, 3, 2)
    MODELS.mkdir(exist_ok=True)
    train_neural(work)
    write(work / "it.toml", ITALIAN_FILE)
    write(work / "xe.toml", (Path(corefer.__file__).parent / "languages/en.toml").read_text(encoding="utf-8") + XE)
    write(work / "raw.toml", f'parse = "analyser"\nanalyser = "{MODELS / "neural"}"\n')
    write(work / "jim.toml", "[[jim]]\nmax_size = 2\nmax_templates = 20\n")
    plans = {
        "linear": ("en", "--induction", "jim", "--config", "jim.toml"),
        "boosted": ("en", "--learner", "boosted"),
        "tree": ("en", "--learner", "tree", "--decoder", "best-link"),
        "own-language": ("it", "--language", "it.toml"),
        "own-english": ("xe", "--language", "xe.toml"),
        "linear-raw": ("en", "--config", "raw.toml"),
        "plugin": ("en", "--config", "raw.toml", "--plugin", support.HERE / "workbench_plugin.py"),
    }
    for name, (data, *flags) in plans.items():
        flags += ["--features", "soon,same_initial,every_attribute"] if name == "plugin" else []
        corefer_command(
            "train", f"{data}-train.conllu", "--dev", f"{data}-dev.conllu", "-o", MODELS / name, *flags, cwd=work
        )


def answers(work):
    texts = corpus(work / "unused.conllu", ENGLISH, 3, 2)
    expected = {"texts": texts}
    for name in ("neural", "linear-raw"):
        results = list(corefer.load(MODELS / name, threads=1).pipe(texts))
        expected[name] = {"spans": [result.spans for result in results]}
    stories = {"linear": "en", "boosted": "en", "tree": "en", "own-language": "it", "own-english": "xe"}
    for name, data in stories.items():
        file = f"stories-{data}.conllu"
        expected[name] = {"corpus": file, "clusters": support.word_clusters(MODELS / name, STORED / file)}
    write_json(STORED / "answers.json", expected)


def job(work):
    """The records come down a pipe that stays open, so the run is killed at a known place."""
    texts = corpus(work / "unused.conllu", ENGLISH, 30, 3)
    lines = [json.dumps({"id": f"r{number}", "text": text}) + "\n" for number, text in enumerate(texts)]
    write(STORED / "job/records.jsonl", "".join(lines))
    support.place_job_model(work)
    command = ["-" if word == "records.jsonl" else word for word in support.JOB]
    journal = work / support.JOB_FOLDER / "journal.jsonl"
    with subprocess.Popen(
        [sys.executable, "-m", "corefer", *command, "--from", "jsonl"], cwd=work, stdin=subprocess.PIPE, text=True
    ) as process:
        process.stdin.write("".join(lines[:24]))
        process.stdin.flush()
        for _ in range(300):
            if journal.exists() and journal.read_bytes().count(b"\n") == 1 + 24:
                break
            time.sleep(0.1)
        process.kill()
    shutil.rmtree(STORED / "job" / support.JOB_FOLDER, ignore_errors=True)
    shutil.copytree(journal.parent, STORED / "job" / support.JOB_FOLDER)
    shutil.copy(STORED / "job/records.jsonl", work)
    assert "24 records were taken over" in corefer_command(*support.JOB, cwd=work).stderr
    shutil.copyfile(work / "out.jsonl", STORED / "job/whole.jsonl")


HINDI = (
    "सीता ने एक किताब खरीदी। उसने वह किताब मोहन को दी। इस बात पर मोहन बहुत खुश हुआ। "
    "यह सच है कि बारिश हो रही थी। इस कारण वे घर में रहे। उस दिन बाज़ार बंद था।\n"
)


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


STEPS = {step.__name__: step for step in (sheet, models, answers, job)}

if __name__ == "__main__":
    os.environ |= support.ENVIRONMENT
    for step in sys.argv[1:] or STEPS:
        with tempfile.TemporaryDirectory() as scratch:
            STEPS[step](Path(scratch))
