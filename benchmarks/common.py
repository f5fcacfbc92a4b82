"""What the benchmarks share. Import it first: it keeps numerical libraries to one thread."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

# A text of its own goes first, since some modules and word lists load on first use, which is start-up too.
WARM_UP = "Bob Hale met Ann Lee of Acme Ltd. in Leeds. He said that she had sold its shares, and they left the firm."
_MEASURED = f"""
import json, sys, time, corefer
resolver, text = corefer.load(sys.argv[1], threads=1), open(sys.argv[2], encoding="utf-8").read()
resolver.resolve({WARM_UP!r}).resolved
started = time.process_time()
resolver.resolve(text).resolved
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(json.dumps([time.process_time() - started, int(peak) / 1024]))
"""


def corpus(data, name):
    from corefer.formats.records import read_corpus

    return read_corpus(Path(data) / name)


def resolver_and_novels(description):
    """The model and the novels of PDNC that the command line asks for."""
    import corefer
    from corefer.formats.records import read_records

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="en")
    parser.add_argument("--novels", nargs=2, type=int, default=[0, 14], help="a range of their places")
    arguments = parser.parse_args()
    novels = [record.fields for record in read_records(str(arguments.data / "pdnc/dev.jsonl.gz"))]
    return corefer.load(arguments.model, threads=1), novels[slice(*arguments.novels)]


def text_of_length(documents, words):
    """The documents' texts, one after another and again if need be, to the end of the sentence with that word."""
    parts = []
    while words > 0:
        document = documents[len(parts) % len(documents)]
        end = next((end for _, end in document.sentences if end >= words), len(document.words))
        parts.append(document.text[: document.offsets[end - 1][1]])
        words -= end
    return "\n\n".join(parts)


def seconds_and_megabytes(model, text, environment=None):
    """CPU time to resolve and rewrite, and the peak memory of a fresh process. Linux only."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        command = [sys.executable, "-c", _MEASURED, model, file.name]
        return json.loads(subprocess.check_output(command, env=environment))
