"""What the release's tests share with `make_fixtures.py`. Nothing here imports a private path of corefer."""

import enum
import gzip
import importlib
import inspect
import json
import os
import shutil
import subprocess
import sys
from itertools import combinations
from pathlib import Path

RELEASE = "ed688a6"
HERE = Path(__file__).parent
STORED = HERE / "stored"
STORED_0_3 = STORED / "0.3.0"
ENCODERS = STORED_0_3 / "encoders"
ROOT = HERE.parents[1]
ONTOGUM_DEV = ROOT.parent / "shared/data/ontogum/dev.conllu.gz"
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


def pair_scores(result):
    """The classifier's score for each two mentions that it judged."""
    spans = sorted(span for cluster in result.spans for span in cluster)
    scores = (result.explain(a, b).score for a, b in combinations(spans, 2))
    return [round(score, 3) for score in scores if score is not None]


def conll_f1(model, key, *flags):
    return json.loads(corefer_command("evaluate", key, "--model", model, "--json", *flags).stdout)["conll_f1"]


def written_key(model):
    return STORED / ("key-hi.jsonl" if model == "hi" else "key-en.jsonl")


def ontogum_start(folder):
    """The first three documents of dev, in a file of their own."""
    documents = gzip.decompress(ONTOGUM_DEV.read_bytes()).split(b"# newdoc")
    (folder / "dev.conllu").write_bytes(b"# newdoc".join(documents[:4]))
    return folder / "dev.conllu"


def find(path):
    """The object at `module:attribute.attribute`."""
    module, _, attributes = path.partition(":")
    found = importlib.import_module(module)
    for attribute in filter(None, attributes.split(".")):
        found = getattr(found, attribute)
    return found


def _plain(value):
    return value.value if isinstance(value, enum.Enum) else str(value) if isinstance(value, Path) else value


def parameters(function):
    """Each parameter's name, kind and, if it has one, default."""
    return [
        {"name": p.name, "kind": p.kind.name} | ({} if p.default is p.empty else {"default": repr(_plain(p.default))})
        for p in inspect.signature(function).parameters.values()
        if p.name != "self"
    ]


def commands(module):
    """The arguments and flags of `python -m module`, by command."""
    return json.loads(python(__file__, module).stdout)


def _described(command, name):
    found = {name: {"arguments": [], "flags": {}}}
    for p in command.params:
        shape = {"required": p.required, "many": bool(p.multiple or p.nargs == -1)}
        if p.param_type_name == "argument":
            found[name]["arguments"].append(shape | {"name": p.name})
        elif "completion" not in p.name:  # typer's own
            for flag in [*p.opts, *p.secondary_opts]:
                default = None if p.required else _plain(p.default)
                found[name]["flags"][flag] = shape | {"takes_value": not p.is_flag, "default": default}
    for inner in command.list_commands(None) if hasattr(command, "list_commands") else ():
        found |= _described(command.get_command(None, inner), f"{name} {inner}")
    return found


if __name__ == "__main__":
    import runpy

    import typer

    # Catching the application as it starts finds it wherever it lives, and does not depend on the help's layout.
    wanted = sys.argv.pop()
    typer.Typer.__call__ = lambda app, *_, **__: print(json.dumps(_described(typer.main.get_command(app), wanted)))
    runpy.run_module(wanted, run_name="__main__")
