"""A model on other languages, from raw text, with mentions matched by overlap.

Usage: python benchmarks/languages.py DATA [--model multi] [--words N]

`--words` reads only so many of each corpus: its last texts if they are short, and else the opening of each.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

from common import corpus

import corefer
from corefer.evaluation import predict
from corefer.formats.raw import raw_document
from corefer.languages.language import language_for
from corefer.scoring.compare import compare

CORPORA = {
    "Spanish": ("es", "ancora-es/dev.jsonl.gz"),
    "French": ("fr", "democrat-fr/test.conll.gz"),
    "German": ("de", "gerdracor-de/dev.jsonl.gz"),
    "Dutch": ("nl", "openboek-nl"),
}
LEAST_OPENING = 1000  # words


def opening(key, words, code):
    """As a record of raw text, to the end of the sentence that holds that word."""
    key = key.with_text()
    end = next((end for _, end in key.sentences if end >= words), len(key.words))
    clusters = [[key.character_span(m) for m in cluster if m.start < m.end <= end] for cluster in key.clusters]
    return raw_document(key.text[: key.offsets[end - 1][1]], list(filter(None, clusters)), language_for(code))


def sample(keys, words, code):
    """From the end, since the first Spanish texts set the thresholds of `multi`."""
    chosen = []
    for key in reversed(keys):
        if sum(len(one.words) for one in chosen) < words:
            chosen.append(opening(key, max(words / len(keys), LEAST_OPENING), code))
    return chosen


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="multi")
    parser.add_argument("--words", type=float, default=float("inf"))
    given = parser.parse_args()
    resolver = corefer.load(given.model, threads=1)
    for name, (code, path) in CORPORA.items():
        whole = corpus(given.data, path)
        keys = [replace(key, name=str(number)) for number, key in enumerate(sample(whole, given.words, code))]
        started = time.process_time()
        responses = [predict(resolver, key, raw=True) for key in keys]
        seconds, words = time.process_time() - started, sum(len(key.words) for key in keys)
        f1 = compare(keys, responses, "overlap").conll_f1
        print(
            f"{name}: {f1:.1f} on {words:,} words of {len(keys)} of {len(whole)} texts; {words / seconds:.0f} words/s"
        )
