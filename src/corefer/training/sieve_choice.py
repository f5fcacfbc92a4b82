"""Letting development documents choose a model's sieves and their distances. The pairs are classified only once."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corefer.core.document import Mask
from corefer.linking.classifiers import Classifier
from corefer.linking.evidence import Evidence, built_pairs
from corefer.linking.pairs import Pairs
from corefer.linking.settings import Settings
from corefer.linking.sieves import AS_PRINTED, UNDECIDED, Sieve, first_to_fire, has_verdict, named_sieves
from corefer.mentions.table import Mentions
from corefer.training.tuning import Sample, measure, tune_decoder

log = logging.getLogger(__name__)
DISTANCES = {"thr1": (1, 2, 3, 5), "thr2": (1, 2, 4, 6)}
_LEAST_GAIN = 0.1  # in CoNLL F1; less than this is taken for noise


class ScoredPairs:
    """All of a document's pairs, to be sieved in several ways.

    The classifier is asked about those that the sieves of `settings` neither drop nor call negative.
    """

    def __init__(self, mentions: Mentions, settings: Settings, classifier: Classifier) -> None:
        sieves = named_sieves(settings.sieves)
        i, j, odds = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)], [np.zeros(0, np.float32)]
        for pairs in built_pairs(mentions, settings.all_pairs):
            fired = first_to_fire(pairs, sieves, settings.distances)
            asked = (fired == UNDECIDED) | has_verdict(fired, sieves, "positive")
            i.append(pairs.i)
            j.append(pairs.j)
            odds.append(np.zeros(len(pairs), np.float32))
            if asked.any():
                odds[-1][asked] = classifier(pairs.select(asked))
        self.pairs = Pairs(mentions, np.concatenate(i), np.concatenate(j))
        self.odds = np.concatenate(odds)
        self._holds: dict[str, Mask] = {}

    def _remembered(self, sieve: Sieve) -> Sieve:
        if sieve.name not in self._holds:
            self._holds[sieve.name] = sieve.rule(self.pairs) if len(self.pairs) else np.zeros(0, np.bool_)
        return sieve._replace(rule=lambda _: self._holds[sieve.name])

    def evidence(self, settings: Settings) -> Evidence:
        sieves = named_sieves(settings.sieves)
        fired = first_to_fire(self.pairs, [self._remembered(sieve) for sieve in sieves], settings.distances)
        kept = ~has_verdict(fired, sieves, "irrelevant")
        return Evidence(self.pairs.i[kept], self.pairs.j[kept], self.odds[kept], fired[kept], sieves)


def _f1(samples: Sequence[Sample], scored: Sequence[ScoredPairs], settings: Settings) -> float:
    return measure(samples, (pairs.evidence(settings) for pairs in scored), settings).conll_f1


def at_widest(settings: Settings) -> Settings:
    return replace(settings, thr1=max(DISTANCES["thr1"]), thr2=max(DISTANCES["thr2"]))


def choose_distances(samples: Sequence[Sample], scored: Sequence[ScoredPairs], settings: Settings) -> Settings:
    """`thr1`, then `thr2`, for pairs that were scored `at_widest`. Of equally good ones, the widest is kept."""
    used = {sieve.beyond for sieve in named_sieves(settings.sieves)}
    for threshold in sorted(used & DISTANCES.keys()):  # type: ignore[type-var]
        options = [replace(settings, **{threshold: distance}) for distance in reversed(DISTANCES[threshold])]  # type: ignore
        settings = max(options, key=lambda option: _f1(samples, scored, option))
    return settings


def choose_sieves(samples: Sequence[Sample], classifier: Classifier, settings: Settings) -> Settings:
    """Each negative or positive sieve in turn is kept, replaced by its printed form, or left out.

    Only `sieves` changes. Fit the boundary afterwards. The sieves that drop pairs stay as they are, since they
    decide what the classifier is ever asked.
    """
    given = named_sieves(settings.sieves)
    deciding = [sieve.name for sieve in given if sieve.verdict != "irrelevant"]
    printed = [AS_PRINTED[name] for name in deciding if name in AS_PRINTED]
    never_unlinking = tuple(s.name for s in (*given, *named_sieves(printed)) if s.verdict != "negative")
    scored = [ScoredPairs(s.mentions, replace(settings, sieves=never_unlinking), classifier) for s in samples]
    chosen = tune_decoder(samples, [pairs.evidence(settings) for pairs in scored], settings)
    best = _f1(samples, scored, chosen)
    for name in deciding:
        names = [sieve.name for sieve in named_sieves(chosen.sieves)]
        options = {"nothing": tuple(other for other in names if other != name)}
        if name in AS_PRINTED:
            options[AS_PRINTED[name]] = tuple(AS_PRINTED[name] if other == name else other for other in names)
        scores = {option: _f1(samples, scored, replace(chosen, sieves=sieves)) for option, sieves in options.items()}
        for option, f1 in scores.items():
            log.info("With %s in place of %s: %+.2f on dev", option, name, f1 - best)
        winner = max(scores, key=scores.__getitem__)
        if scores[winner] >= best + _LEAST_GAIN:
            chosen, best = replace(chosen, sieves=options[winner]), scores[winner]
    return replace(settings, sieves=chosen.sieves)
