"""Where a neural model wins and loses its points. Usage: python benchmarks/analysis.py DATA [MODEL]"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import corpus

import corefer
from corefer.core.runtime import Runtime
from corefer.evaluation import as_tokens, predict
from corefer.linking.classifiers.neural import MIXTURE, NeuralClassifier
from corefer.linking.evidence import Linked, decode, weigh
from corefer.linking.sieves import named_sieves
from corefer.resolver import mentions_of
from corefer.scoring.compare import compare
from corefer.scoring.metrics import conll_f1
from corefer.scoring.significance import significance
from corefer.training.tuning import Sample, measure, tune_decoder

resolver = corefer.load(sys.argv[2] if sys.argv[2:] else "en", threads=1)
model = resolver.model


def sampled(keys):
    return [Sample(key, mentions_of(as_tokens(key), model.analyser, model.settings, model.language)) for key in keys]


def weighed(samples, settings=model.settings, mixture=MIXTURE):
    classifier = NeuralClassifier(model.folder, Runtime(1), mixture)
    return [weigh(sample.mentions, settings, classifier) for sample in samples]


def linked(samples):
    for sample, evidence in zip(samples, weighed(samples), strict=True):
        yield Linked(sample.mentions, evidence, decode(sample.mentions, evidence, model.settings), model.settings)


def parts(dev, test):
    """Each variant has its own boundary, tuned on dev."""
    whole, sieves = measure(test, weighed(test), model.settings), model.settings.sieves
    dropping = tuple(sieve.name for sieve in named_sieves(sieves) if sieve.verdict == "irrelevant")
    variants = {
        "as bundled": {},
        "best-link": {"decoder": "best-link"},
        "no chain probability": {"mixture": (1, 0)},
        "only the irrelevant sieves": {"sieves": dropping},
        "ProNonpro as printed": {"sieves": (*sieves, "ProNonproAsPrinted")},
    }
    for name, changes in variants.items():
        mixture = changes.pop("mixture", MIXTURE)
        settings = replace(model.settings, **changes)
        evidence = weighed(dev, settings, mixture)
        settings = tune_decoder(dev, evidence, settings)
        tested = measure(test, weighed(test, settings, mixture), settings)
        f1 = measure(dev, evidence, settings).conll_f1
        print(f"{name}: dev {f1:.1f}, test {tested.conll_f1:.1f}, p = {significance(whole, tested).t_test:.3f}")


def losses(dev):
    comparison, keys = measure(dev, weighed(dev), model.settings), [sample.key for sample in dev]
    genres = np.array([name.split("_")[1] for name in comparison.names])
    by_genre = {str(genre): float(conll_f1(comparison.counts[genres == genre].sum(0))) for genre in np.unique(genres)}
    print("By genre:", ", ".join(f"{genre} {f1:.1f}" for genre, f1 in by_genre.items()))
    print(f"Gold mentions: {compare(keys, [predict(resolver, key, gold_mentions=True) for key in keys]).conll_f1:.1f}")
    found = [span in set(sample.spans) for sample in dev for cluster in sample.key_spans for span in cluster]
    print(f"Key mentions among the candidates: {np.mean(found):.1%}")


def contrast(dev):
    """The precision of the one sieve that is not the paper's."""
    apart = []
    for sample, evidence in zip(dev, weighed(dev), strict=True):
        names = [sieve.name for sieve in evidence.sieves]
        if "ContrastingModifiers" in names:
            fired = evidence.fired == names.index("ContrastingModifiers")
            apart += (~sample.together(evidence.i[fired], evidence.j[fired])).tolist()
    print(f"ContrastingModifiers: right for {sum(apart)} of {len(apart)} pairs")


def splits(samples):
    """On GUM, which marks them. Right means an anaphor of the key, with exactly its antecedents."""
    counts = Counter()
    for sample, result in zip(samples, linked(samples), strict=True):
        key = sample.key
        counts["in the key"] += len(key.split_antecedents)
        entity = {(m.start, m.end): number for number, cluster in enumerate(key.clusters) for m in cluster}
        for split in result.splits:
            members = set(key.split_antecedents.get(entity.get(sample.spans[split.anaphor]), ()))
            proposed = {entity.get(sample.spans[part]) for part in split.antecedents}
            counts["right" if members == proposed else "wrong"] += 1
    print("Split antecedents:", dict(counts))


if __name__ == "__main__":
    data = Path(sys.argv[1])
    dev, test = (sampled(corpus(data, f"ontogum/{split}.conllu.gz")) for split in ("dev", "test"))
    parts(dev, test)
    losses(dev)
    contrast(dev)
    twins = [*corpus(data, "gum/dev.conllu.gz"), *corpus(data, "gum/test.conllu.gz")]
    splits([Sample(twin, sample.mentions) for twin, sample in zip(twins, dev + test, strict=True)])
