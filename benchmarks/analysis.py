"""Where `en` wins and loses its points. Usage: python benchmarks/analysis.py DATA"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import corpus

import corefer
from corefer.core.runtime import Runtime
from corefer.evaluation import as_tokens, predict
from corefer.linking.classifiers.neural import NeuralClassifier
from corefer.linking.evidence import Linked, decode, weigh
from corefer.linking.splits import split_antecedents
from corefer.resolver import mentions_of
from corefer.scoring.compare import compare
from corefer.scoring.metrics import conll_f1
from corefer.scoring.significance import significance
from corefer.training.tuning import Sample, measure, tune_decoder

en = corefer.load(threads=1)


def sampled(keys):
    return [
        Sample(key, mentions_of(as_tokens(key), en.model.analyser, en.model.settings, en.model.language))
        for key in keys
    ]


def weighed(samples, settings=en.model.settings):
    classifier = NeuralClassifier(en.model.folder, settings.mixture, Runtime(1))
    return [weigh(sample.mentions, settings, classifier) for sample in samples]


def parts(dev, test):
    """Each variant has its own boundary, tuned on dev."""
    whole = measure(test, weighed(test), en.model.settings)
    variants = {
        "as bundled": {},
        "best-link": {"decoder": "best-link"},
        "no second pass": {"second_pass": False},
        "no chain probability": {"mixture": (1, 0, 0)},
        "only the irrelevant sieves": {"sieves": en.model.settings.sieves[-4:]},
        "no ProNonpro": {"sieves": tuple(name for name in en.model.settings.sieves if name != "ProNonpro")},
        "ProNonpro as printed": {"sieves": (*en.model.settings.sieves, "ProNonproAsPrinted")},
    }
    for name, changes in variants.items():
        settings = replace(en.model.settings, **changes)
        evidence = weighed(dev, settings)
        settings = tune_decoder(dev, evidence, settings) if changes else settings
        tested = measure(test, weighed(test, settings), settings)
        f1 = measure(dev, evidence, settings).conll_f1
        print(f"{name}: dev {f1:.1f}, test {tested.conll_f1:.1f}, p = {significance(whole, tested).t_test:.3f}")


def losses(dev):
    comparison, keys = measure(dev, weighed(dev), en.model.settings), [sample.key for sample in dev]
    genres = np.array([name.split("_")[1] for name in comparison.names])
    print(
        "By genre:",
        {str(g): round(float(conll_f1(comparison.counts[genres == g].sum(0))), 1) for g in np.unique(genres)},
    )
    print(f"Gold mentions: {compare(keys, [predict(en, key, gold_mentions=True) for key in keys]).conll_f1:.1f}")
    print(f"No speakers: {compare(keys, [predict(en, replace(key, speakers=())) for key in keys]).conll_f1:.1f}")
    gold = [span in set(sample.spans) for sample in dev for cluster in sample.key_spans for span in cluster]
    print(f"Key mentions among the candidates: {np.mean(gold):.1%}")


def confidence(samples):
    """Of the third-person pronouns that the key links backwards or that we link, by the confidence of our link."""
    rows, wanted = [], 0
    for sample, evidence in zip(samples, weighed(samples), strict=True):
        m = sample.mentions
        linked = Linked(m, evidence, decode(m, evidence, en.model.settings), en.model.settings)
        pronouns, supports = (m.group > 0) & (m.person == 3) & ~m.demonstrative, linked.support
        used = supports[pronouns & (supports >= 0)]
        rows += zip(linked.probabilities(used), sample.together(evidence.i[used], evidence.j[used]), strict=True)
        wanted += int((pronouns & (sample.entity >= 0)).sum())
    sure, right = np.array(rows).T
    bins = [(sure * 10).astype(int) == tenth for tenth in range(10)]
    print(f"Calibration error: {sum(abs(sure[b].sum() - right[b].sum()) for b in bins) / len(sure):.3f}")
    for least in (0, 0.5, 0.7, 0.9):
        kept = right[sure >= least]
        print(f"  least {least}: precision {kept.mean():.1%}, recall {kept.sum() / wanted:.1%}")


def splits(samples):
    """On GUM, which marks them. Right means an anaphor of the key, with exactly its antecedents."""
    counts = Counter()
    for sample, evidence in zip(samples, weighed(samples), strict=True):
        m, key = sample.mentions, sample.key
        entity = {(mention.start, mention.end): n for n, cluster in enumerate(key.clusters) for mention in cluster}
        counts["in the key"] += len(key.split_antecedents)
        for anaphor, pair in split_antecedents(m, decode(m, evidence, en.model.settings).chain):
            members = set(key.split_antecedents.get(entity.get(sample.spans[anaphor]), ()))
            counts["right" if members == {entity.get(sample.spans[k]) for k in pair} else "wrong"] += 1
    print("Split antecedents:", dict(counts))


if __name__ == "__main__":
    data = Path(sys.argv[1])
    dev, test = (sampled(corpus(data, f"ontogum/{split}.conllu.gz")) for split in ("dev", "test"))
    parts(dev, test)
    losses(dev)
    confidence(test)
    twins = [*corpus(data, "gum/dev.conllu.gz"), *corpus(data, "gum/test.conllu.gz")]
    splits([Sample(twin, sample.mentions) for twin, sample in zip(twins, dev + test, strict=True)])
