"""What `corefer train` gains from so many corrected words, in dialogues that no bundled model has seen.

Usage: python benchmarks/corrections.py DATA [--documents N]...

CODI-CRAC's own labels stand in for a user's corrections. Needs the extra `neural`.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import corefer
from corefer.evaluation import predict
from corefer.formats.records import read_corpus, read_records
from corefer.scoring.compare import compare

SIZES = (5, 10, 20)
FIELDS = ("id", "text", "clusters", "speakers")  # as the viewer saves them
DOMAINS = ("light/", "persuasion/")  # those of the training part
JUDGED = 24  # documents of dev


def short_dialogues(path):
    records = [record.fields for record in read_records(str(path)) if record.fields["id"].startswith(DOMAINS)]
    return random.Random(0).sample(records, len(records))


def saved(records, path):
    path.write_text("".join(json.dumps({name: record[name] for name in FIELDS}) + "\n" for record in records))
    return path


def f1_of(model, keys):
    resolver = corefer.load(model)
    return compare(keys, [predict(resolver, key) for key in keys]).conll_f1


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--documents", type=int, action="append")
    options = parser.parse_args()
    train, dev = (short_dialogues(options.data / f"codi-crac/{split}.jsonl.gz") for split in ("train", "dev"))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        keys = read_corpus(saved(dev[:JUDGED], folder / "judged.jsonl"))
        print("| Documents | Words | CoNLL F1 | Seconds to train |\n|---|---|---|---|")
        print(f"| 0 | 0 | {f1_of('en', keys):.1f} | |", flush=True)
        for count in options.documents or SIZES:
            corrected, model = saved(train[:count], folder / "corrected.jsonl"), folder / f"mine-{count}"
            started = time.perf_counter()
            command = [sys.executable, "-m", "corefer", "train", corrected, "-o", model]
            subprocess.run(command, stdout=sys.stderr, check=True)
            seconds = time.perf_counter() - started
            words = sum(len(record["words"]) for record in train[:count])
            print(f"| {count} | {words:,} | {f1_of(model, keys):.1f} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    main()
