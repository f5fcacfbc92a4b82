"""The table of docs/benchmarks.md, and its plot.

Usage: python benchmarks/models.py DATA [--model NAME]... [--plot PLOT.png]

Needs the extra `benchmark`, and downloads distilroberta-base and the encoder of `en-large`.
"""

import argparse
import sys
import time
from pathlib import Path

from common import corpus
from probes import probes

import corefer
from corefer.cli.terminal import table
from corefer.evaluation import predict
from corefer.scoring.compare import compare
from corefer.training.recipes.corpora import NON_COMMERCIAL_GENRES

MODELS = ("en", "en-large", "en-fast", "en-paper")
# Raw-text F1 on OntoGUM test, and words/s over the encoder's 548, from one earlier run of all three.
PEERS = {"neuralcoref 4": (640 / 548, 45.8), "coreferee": (880 / 548, 32.6)}


def encoder_seconds(texts):
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(1)
    name = "distilbert/distilroberta-base"
    tokenizer, encoder = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    tokens = [tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"] for text in texts]
    started = time.process_time()
    with torch.inference_mode():
        for ids in tokens:
            for low in range(0, len(ids), 510):
                encoder(torch.tensor([[tokenizer.cls_token_id, *ids[low : low + 510], tokenizer.sep_token_id]]))
    return time.process_time() - started


def left_out(data):
    """Three documents of each genre that no model trains on."""
    train = corpus(data, "ontogum/train.conllu.gz")
    return [key for genre in NON_COMMERCIAL_GENRES for key in [k for k in train if f"_{genre}_" in k.name][:3]]


def measure(model, data, test, unseen, encoder):
    resolver = corefer.load(model, threads=1)
    started = time.process_time()
    raw = [predict(resolver, key, raw=True) for key in test]
    seconds = time.process_time() - started
    return {
        "OntoGUM test, tokens": compare(test, [predict(resolver, key) for key in test]).conll_f1,
        "OntoGUM test, raw text": compare(test, raw).conll_f1,
        "Genres left out of training": compare(unseen, [predict(resolver, key) for key in unseen]).conll_f1,
        "Speed against distilroberta-base": encoder / seconds,
        **probes(resolver, data),
    }


def plot(columns, path):
    from matplotlib.figure import Figure

    ours = {m: (row["Speed against distilroberta-base"], row["OntoGUM test, raw text"]) for m, row in columns.items()}
    axes = (figure := Figure(figsize=(6.4, 3.4), layout="constrained")).subplots()
    for points, marker, colour in ((ours, "o", "tab:blue"), (PEERS, "s", "grey")):
        for name, point in points.items():
            axes.plot(*point, marker, color=colour)
            offset = (-16, 7) if name == "en-large" else (7, -3)  # it lies next to en
            axes.annotate(name, point, xytext=offset, textcoords="offset points")
    axes.set(xscale="log", xlim=(0.4, 64), ylim=(28, 76), ylabel="CoNLL F1, OntoGUM test, raw text")
    axes.set_xticks([0.5, 1, 2, 4, 8, 16, 32], ["½×", "1×", "2×", "4×", "8×", "16×", "32×"])
    axes.set_xlabel("Speed on one core, against the distilroberta-base encoder")
    axes.minorticks_off()
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", action="append")
    parser.add_argument("--plot")
    given = parser.parse_args()
    test, unseen = corpus(given.data, "ontogum/test.conllu.gz"), left_out(given.data)
    encoder = encoder_seconds([key.text for key in test])
    print(f"distilroberta-base: {sum(len(key.words) for key in test) / encoder:.0f} words/s", flush=True)
    columns = {}
    for model in given.model or MODELS:
        columns[model] = measure(model, given.data, test, unseen, encoder)
        print(model, columns[model], file=sys.stderr)
    rows = next(iter(columns.values()))
    print(table(["", *columns], [[row, *(column[row] for column in columns.values())] for row in rows]))
    if given.plot:
        plot(columns, given.plot)
