"""What these tests share with the scripts that wrote `stored/`. Nothing here imports a private path of corefer."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
STORED = HERE / "stored"
STORED_0_3 = STORED / "0.3.0"
ENCODERS = STORED_0_3 / "encoders"
ENVIRONMENT = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1", "COLUMNS": "300"}

# The limit is spelled out, so that the job has the same options whatever the default becomes.
JOB = [
    "resolve",
    "records.jsonl",
    "--model",
    "linear-raw",
    "--min-confidence",
    "0",
    "--threads",
    "1",
    "-o",
    "out.jsonl",
]
JOB_FOLDER = ".out.jsonl.job"
MODEL_TIME = 1_700_000_000


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def python(*arguments, cwd=None, status=0):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | ENVIRONMENT, input="", capture_output=True, encoding="utf-8"
    )
    assert done.returncode == status, done.stderr
    return done


def corefer_command(*arguments, cwd=None, status=0):
    return python("-m", "corefer", *arguments, cwd=cwd, status=status)


def place_job_model(folder, stored=STORED):
    """A job knows its model by the names, sizes and times of its files, and git keeps no times."""
    for path in shutil.copytree(stored / "models/linear-raw", folder / "linear-raw").iterdir():
        os.utime(path, (MODEL_TIME, MODEL_TIME))


def word_clusters(model, corpus):
    done = corefer_command("resolve", corpus, "--model", model, "--to", "jsonl", "--threads", "1")
    return [record["predicted_clusters"] for record in json_lines(done.stdout)]


def conll_f1(model, key, *flags):
    return json.loads(corefer_command("evaluate", key, "--model", model, "--json", *flags).stdout)["conll_f1"]
