"""Checks against public corpora. Usage: python benchmarks/corpora.py DATA [scorer] [round_trips] [languages]"""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import corpus

from corefer.formats.conllu import to_conllu
from corefer.formats.convert import converted
from corefer.formats.records import read_corpus, read_records
from corefer.formats.spans import without_crossing
from corefer.linking.decoders import Partition
from corefer.scoring.compare import compare
from corefer.scoring.metrics import conll_f1
from corefer.training.features.config import Config
from corefer.training.features.experiment import Bench
from corefer.training.tuning import measure


def _agrees(folder, case, scale, **options):
    summary = compare(
        corpus(folder, case["key"]), corpus(folder, case["response"]), ignore_words=True, **options
    ).summary()
    pairs = (zip(values, summary[name].values(), strict=True) for name, values in case["recall_precision_f1"].items())
    return all(abs(scale * wanted - found) < 0.02 for metric in pairs for wanted, found in metric)


def scorer(data):
    folder = data / "scorer-cases/conll"
    right = [_agrees(folder, case, 100, singletons=True) for case in json.loads((folder / "expected.json").read_text())]
    print(f"scorer.pl: {sum(right)} of {len(right)} cases agree")
    folder = data / "scorer-cases/corefud"
    cases = map(json.loads, (folder / "expected.jsonl").read_text().splitlines())
    right = [_agrees(folder, case, 1, match=case["match"], singletons=case["singletons"]) for case in cases]
    print(f"corefud-scorer: {sum(right)} of {len(right)} cases agree")
    keys, rng, responses = corpus(data, "ontogum/train.conllu.gz"), random.Random(0), []
    for key in keys:
        clusters = [[] for _ in key.clusters]
        for number, cluster in enumerate(key.clusters):
            for mention in (mention for mention in cluster if rng.random() > 0.1):
                clusters[rng.randrange(len(clusters)) if rng.random() < 0.2 else number].append(mention)
        responses.append(key.with_clusters(without_crossing(clusters)))
    with tempfile.NamedTemporaryFile("w", suffix=".conllu", encoding="utf-8") as file:
        file.writelines(to_conllu(response, number) for number, response in enumerate(responses))
        file.flush()
        started = time.perf_counter()
        command = [sys.executable, "-m", "corefer", "score", data / "ontogum/train.conllu.gz", file.name]
        subprocess.run(command, check=True, capture_output=True)
        whole = time.perf_counter() - started
    started = time.perf_counter()
    compare(keys, responses).summary()
    print(f"OntoGUM train against a perturbed copy: {time.perf_counter() - started:.1f} s; {whole:.1f} s as a command")


def _content(documents, exact):
    """A span that two entities share is written once, and other formats lose mentions of empty nodes alone."""
    content = []
    for document in documents:
        owner = {}
        for number, cluster in enumerate(document.clusters):
            for m in cluster:
                owner.setdefault(m.identity if exact else (m.start, m.end), number)
        chains = {frozenset(s for s in owner if owner[s] == n and (exact or s[0] < s[1])) for n in owner.values()}
        content.append((["_".join(word.split()) for word in document.words], chains - {frozenset()}))
    return content


def _strings(documents):
    """Which words are marked, where one side counts characters and the other words."""
    return [{"".join("".join(d.words[m.start : m.end]).split()) for c in d.clusters for m in c} for d in documents]


def round_trips(data):
    paths = [
        path
        for name in ("ontogum", "gum", "litbank", "democrat-fr", "openboek-nl")
        for path in data.glob(f"{name}/*.conll*")
    ]
    failed = []
    with tempfile.TemporaryDirectory() as folder:
        for path in paths:
            records = list(read_records(str(path)))
            for form in ("conllu", "conll2012", "jsonl"):
                (copy := Path(folder, "copy")).write_text(
                    "".join(converted(records, form, False, [])), encoding="utf-8"
                )
                exact = form == records[0].format
                if _content(read_corpus(copy, form), exact) != _content([r.document for r in records], exact):
                    failed.append((str(path), form))
        for path in data.glob("tne/*.jsonl.gz"):
            copy.write_text("".join(converted(read_records(str(path)), "conllu", False, [])), encoding="utf-8")
            if _strings(read_corpus(copy, "conllu")) != _strings(read_corpus(path)):
                failed.append((str(path), "conllu"))
    print(f"Round trips of {len(paths)} CoNLL files through three formats, and of TNE; failed: {failed}")


def languages(data):
    french = corpus(data, "democrat-fr/dev.conll.gz")
    dutch = [document for path in sorted(data.glob("openboek-nl/*.gz")) for document in read_corpus(path)]
    splits = {
        "fr": ([d for n, d in enumerate(french) if n % 5], french[::5], corpus(data, "democrat-fr/test.conll.gz")),
        "nl": (dutch[:5], dutch[5:7], dutch[7:]),
    }
    for language, (train, dev, test) in splits.items():
        bench = Bench(train, dev, Config(language=language))
        samples = bench.samples(test)
        baseline = conll_f1(sum(sample.counts(Partition(sample.mentions.head_form, [])) for sample in samples))
        fits = {induction: bench.fit(Config(induction=induction)) for induction in ("none", "jim")}
        scores = {
            name: round(measure(samples, fit.evidence(samples), fit.settings).conll_f1, 1) for name, fit in fits.items()
        }
        print(f"{language}: same head {baseline:.1f}; EFMP with the SVM, by induction: {scores}")


if __name__ == "__main__":
    for part in (scorer, round_trips, languages):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(Path(sys.argv[1]))
