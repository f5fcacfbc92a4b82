"""Words per CPU second from text to rewritten text, start-up and memory, beside another release in the same run.

Usage: python benchmarks/speed.py DATA [--against SOURCE] [--words 10000]

SOURCE is the `src` folder of the other release, whose dependencies must be installed too.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

from common import WARM_UP, corpus, seconds_and_megabytes, text_of_length

import corefer
from corefer.cli.terminal import table

MODELS = ("en", "en-large", "en-fast", "en-paper")
COLUMNS = ("Words/s", "Peak MB", "Seconds to a first result")


def first_result_seconds(model, environment):
    started = time.perf_counter()
    command = [sys.executable, "-m", "corefer", "resolve", "-", "--model", model]
    subprocess.run(command, input=b"Ann sold her car.", capture_output=True, check=True, env=environment)
    return time.perf_counter() - started


def row(model, text, words, source=None):
    environment = os.environ | {"PYTHONPATH": source} if source else None
    first = min(first_result_seconds(model, environment) for _ in range(2))
    seconds, megabytes = seconds_and_megabytes(model, text, environment)
    return [round(words / seconds), round(megabytes), first]


def short_against_whole(model, documents):
    """The same words, as one-sentence records and as whole documents."""
    resolver = corefer.load(model, threads=1)

    def seconds(texts):
        started = time.process_time()
        "".join(result.resolved for result in resolver.pipe(texts))
        return time.process_time() - started

    seconds([WARM_UP])
    sentences = [d.text[d.offsets[start][0] : d.offsets[end - 1][1]] for d in documents for start, end in d.sentences]
    return seconds([document.text for document in documents]) / seconds(sentences)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--against")
    parser.add_argument("--words", type=int, default=10_000)
    options = parser.parse_args()
    documents = corpus(options.data, "ontogum/test.conllu.gz")
    text = text_of_length(documents, options.words)
    rows = [[model, *row(model, text, options.words)] for model in MODELS]
    for model in MODELS[:3] if options.against else ():
        rows.append([f"The other release's {model}", *row(model, text, options.words, options.against)])
    print(table(["", *COLUMNS], rows))
    for model in ("en", "en-fast"):
        print(f"{model}: one-sentence records have {short_against_whole(model, documents[::6]):.2f} of the words/s")


if __name__ == "__main__":
    main()
