"""Long texts and many records.

Usage: python benchmarks/scale.py DATA [length] [jobs] [characters] [reading]
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from common import corpus, seconds_and_megabytes, text_of_length

import corefer
from corefer.formats.records import read_corpus


def length(data):
    documents, earlier = corpus(data, "ontogum/train.conllu.gz"), None
    for words in (10_000, 100_000, 1_000_000):
        seconds, megabytes = seconds_and_megabytes("en", text_of_length(documents, words))
        print(
            f"{words:,} words: {seconds:.1f} s, {megabytes:.0f} MB" + (f", {seconds / earlier:.1f}×" if earlier else "")
        )
        earlier = seconds
    for name, text in (
        ("one word", "x" * 500_000),
        ("no full stop", "she saw it and "),
        ("emoji", "a 😀\u200d\x07 वह "),
    ):
        short, long = (
            seconds_and_megabytes("en", text * count)[0] for count in ((1, 10) if len(text) > 99 else (2_500, 25_000))
        )
        print(f"{name}: {long:.1f} s, {long / short:.1f}× the time of a tenth of it")


def _command(texts, *options):
    """Wall-clock seconds, start-up included, and the output."""
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        file.writelines(json.dumps({"text": text}) + "\n" for text in texts)
        file.flush()
        started = time.perf_counter()
        output = subprocess.check_output([sys.executable, "-m", "corefer", "resolve", file.name, *options])
    return time.perf_counter() - started, output


def jobs(data):
    texts = [document.text for document in corpus(data, "ontogum/train.conllu.gz")[::2]]
    (one, first), (two, second) = _command(texts, "--threads", "1"), _command(texts, "--jobs", "2")
    print(f"--jobs 2 on {len(texts)} documents: {one / two:.2f}× one job on one core; same output: {first == second}")


def characters(data):
    """A chapter's cast must survive a long absence: ten openings of novels, then each one's second half."""
    novels, resolver = (
        [document.with_text() for document in corpus(data, "litbank/dev.conll.gz")],
        corefer.load(threads=1),
    )
    cuts = [novel.offsets[novel.sentence_starts[len(novel.sentences) // 2]][0] for novel in novels]
    halves = [novel.text[:cut] for novel, cut in zip(novels, cuts, strict=True)]
    halves += [novel.text[cut:] for novel, cut in zip(novels, cuts, strict=True)]
    result, homes = resolver.resolve("\n\n".join(halves)), {}
    for number, cluster in enumerate(result.clusters):
        for mention in cluster:
            if mention.kind == "name" and mention.semantic_class == "person":
                homes.setdefault(mention.text, Counter())[number] += 1
    frequent = [counts for counts in homes.values() if counts.total() >= 3]
    print(f"Names seen three times: {sum(len(c) == 1 for c in frequent)} of {len(frequent)} stay in one cluster")
    print("Largest clusters:", [(c.name, len(c)) for c in sorted(result.clusters, key=len, reverse=True)[:8]])


def reading(data):
    """`score` needs a corpus's words and mentions, and none of its other columns."""
    seconds = {}
    for marks_only in (False, True):
        started = time.process_time()
        read_corpus(data / "ontogum/train.conllu.gz", marks_only=marks_only)
        seconds[marks_only] = time.process_time() - started
    print(
        f"OntoGUM train: read in {seconds[False]:.2f} s; for scoring, in {seconds[True] / seconds[False]:.2f} of that"
    )


if __name__ == "__main__":
    for part in (length, jobs, characters, reading):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(Path(sys.argv[1]))
