"""The table of docs/benchmarks.md, and its plot. Usage: python benchmarks/models.py DATA [PLOT.png]

Needs the extra `benchmark`, and downloads distilroberta-base.
"""

import subprocess
import sys
import time
from pathlib import Path

from common import corpus, seconds_and_megabytes, text_of_length
from probes import probes

import corefer
from corefer.cli.terminal import table
from corefer.evaluation import predict
from corefer.scoring.compare import compare

MODELS = ("en", "en-fast", "en-paper")
# Raw-text F1 on OntoGUM test, and words/s over the encoder's 548, from one earlier run of all three.
PEERS = {"neuralcoref 4": (640 / 548, 45.8), "coreferee": (880 / 548, 32.6)}


def encoder_seconds(texts):
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(1)
    name = "distilbert/distilroberta-base"
    tokenizer, encoder = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    pieces = [tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"] for text in texts]
    started = time.process_time()
    with torch.inference_mode():
        for ids in pieces:
            for low in range(0, len(ids), 510):
                encoder(torch.tensor([[tokenizer.cls_token_id, *ids[low : low + 510], tokenizer.sep_token_id]]))
    return time.process_time() - started


def first_result_seconds(model):
    started = time.perf_counter()
    command = [sys.executable, "-m", "corefer", "resolve", "-", "--model", model]
    subprocess.run(command, input=b"Ann sold her car.", capture_output=True, check=True)
    return time.perf_counter() - started


def measure(model, data, test, encoder):
    resolver = corefer.load(model, threads=1)
    started = time.process_time()
    raw = [predict(resolver, key, raw=True) for key in test]
    seconds = time.process_time() - started
    return {
        "OntoGUM test, tokens": compare(test, [predict(resolver, key) for key in test]).conll_f1,
        "OntoGUM test, raw text": compare(test, raw).conll_f1,
        "Words/s on one core": round(sum(len(key.words) for key in test) / seconds),
        "Speed against distilroberta-base": encoder / seconds,
        **probes(model, data),
        "Peak MB on 10,000 words": round(seconds_and_megabytes(model, text_of_length(test, 10_000))[1]),
        "Seconds to a first result": min(first_result_seconds(model) for _ in range(3)),
        "MB on disk": sum(path.stat().st_size for path in resolver.model.folder.iterdir()) / 1e6,
    }


def plot(columns, path):
    from matplotlib.figure import Figure

    ours = {m: (row["Speed against distilroberta-base"], row["OntoGUM test, raw text"]) for m, row in columns.items()}
    axes = (figure := Figure(figsize=(6.4, 3.4), layout="constrained")).subplots()
    for points, marker, colour in ((ours, "o", "tab:blue"), (PEERS, "s", "grey")):
        for name, point in points.items():
            axes.plot(*point, marker, color=colour)
            axes.annotate(name, point, xytext=(7, -3), textcoords="offset points")
    axes.set(xscale="log", xlim=(0.9, 32), ylim=(28, 70), ylabel="CoNLL F1, OntoGUM test, raw text")
    axes.set_xticks([1, 2, 4, 8, 16], ["1×", "2×", "4×", "8×", "16×"])
    axes.set_xlabel("Speed on one core, against the distilroberta-base encoder")
    axes.minorticks_off()
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    data = Path(sys.argv[1])
    test = corpus(data, "ontogum/test.conllu.gz")
    encoder = encoder_seconds([key.text for key in test])
    print(f"distilroberta-base: {sum(len(key.words) for key in test) / encoder:.0f} words/s")
    columns = {model: measure(model, data, test, encoder) for model in MODELS}
    print(table(["", *MODELS], [[name, *(columns[model][name] for model in MODELS)] for name in columns["en"]]))
    if sys.argv[2:]:
        plot(columns, sys.argv[2])
