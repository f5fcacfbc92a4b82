"""Training a feature-based model: sample pairs, induce templates, learn, and tune on dev."""

import logging
import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path

import numpy as np

from corefer.analysis.neural.analyser import ANALYSER_GRAPH, DESCRIPTION, TOKENIZER
from corefer.core.document import Document, Mask
from corefer.core.runtime import Runtime
from corefer.errors import InputError
from corefer.evaluation import hidden
from corefer.formats.convert import in_words
from corefer.formats.files import replacing_folder
from corefer.languages.language import Language, load_language
from corefer.linking.classifiers.stored import Linear, Trees, rescaled
from corefer.linking.evidence import Evidence, sieved_pairs, weigh
from corefer.linking.features.binarise import Binariser, Table, Template, feature_table
from corefer.linking.features.registry import named_features
from corefer.linking.pairs import Pairs
from corefer.linking.sieves import UNDECIDED, first_to_fire, has_verdict
from corefer.mentions.table import Mentions
from corefer.model import Settings, locate, read_model, write_model
from corefer.resolver import load_analyser, mentions_of
from corefer.training.features import learners
from corefer.training.features.config import Config
from corefer.training.features.efi import efi
from corefer.training.features.jim import JimParameters, jim
from corefer.training.tuning import Sample, calibrate, logistic_fit, measure, tune_decoder

log = logging.getLogger(__name__)
_THR1, _THR2 = (1, 2, 3, 5), (1, 2, 4, 6)


@dataclass(frozen=True)
class Fitted:
    settings: Settings
    classifier: Linear | Trees
    dev_f1: float
    jim: JimParameters | None = None
    mining_seconds: float = 0.0

    @property
    def induced(self) -> list[Template]:
        return [template for template in self.classifier.binariser.templates if len(template) > 1]

    def evidence(self, samples: Sequence[Sample]) -> list[Evidence]:
        return [weigh(sample.mentions, self.settings, self.classifier) for sample in samples]


def annotated_documents(
    documents: Sequence[Document], language: Language, exclude: Sequence[str] = ()
) -> list[Document]:
    kept = [
        in_words(document, language) for document in documents if not any(fnmatch(document.name, p) for p in exclude)
    ]
    if not any(len(cluster) > 1 for document in kept for cluster in document.clusters):
        raise InputError(
            f"{documents[0].where()}: no document here marks coreference, so there is nothing to learn or score"
        )
    return kept


def soon_sample(pairs: Pairs, together: Mask) -> Mask:
    """Each anaphor with its nearest antecedent, and with the mentions between the two."""
    nearest = np.full(len(pairs.mentions), -1)
    np.maximum.at(nearest, pairs.j[together], pairs.i[together])
    return (nearest[pairs.j] >= 0) & (pairs.i >= nearest[pairs.j])


def _narrowed(evidence: Evidence, mentions: Mentions, settings: Settings) -> Evidence:
    """The evidence under shorter sieve distances, without classifying again."""
    pairs = Pairs(mentions, evidence.i.astype(np.int64), evidence.j.astype(np.int64))
    kept = ~has_verdict(first_to_fire(pairs, evidence.sieves, settings.distances), evidence.sieves, "irrelevant")
    return Evidence(evidence.i[kept], evidence.j[kept], evidence.odds[kept], evidence.fired[kept], evidence.sieves)


class Bench:
    """A training and a development corpus, analysed once for any number of experiments."""

    def __init__(self, train: Sequence[Document], dev: Sequence[Document], config: Config) -> None:
        self.language = load_language(config.language)
        train, dev = annotated_documents(train, self.language, config.exclude), annotated_documents(dev, self.language)
        has_trees = all(document.heads or document.parse_bits for document in (*train, *dev) if document.words)
        self.settings, self.analyser_folder, self._analyser = Settings(analyser="corpus", mentions="rules"), None, None
        if config.parse == "analyser" or (config.parse == "auto" and not has_trees):
            folder = locate(config.analyser)
            own, language = read_model(folder)
            if own.analyser != "neural" or language.code != self.language.code:
                raise InputError(
                    f"model {config.analyser!r} has no analyser for {self.language.code!r}; use a corpus with trees"
                )
            self._analyser, self.analyser_folder = (
                load_analyser(folder, own, language, Runtime(1)),
                folder / own.analyser_folder,
            )
            self.settings = Settings(mentions="rules" if config.mentions == "rules" else "learned")
        elif config.mentions == "learned":
            raise InputError("learned mentions come from the analyser; use --parse analyser")
        log.info("Finding mentions in the %s trees", "analyser's" if self._analyser else "corpus's")
        self.train, self.dev = self.samples(train), self.samples(dev)
        self._cached: tuple[object, Table, Mask] | None = None

    def samples(self, keys: Sequence[Document]) -> list[Sample]:
        stages = (self._analyser, self.settings, self.language)
        return [
            Sample(key, replace(mentions_of(hidden(key, not self._analyser), *stages), vectors=None)) for key in keys
        ]

    def training_pairs(self, config: Config, settings: Settings) -> tuple[Table, Mask]:
        """Features and labels. Pairs that a sieve decides are no training material."""
        names, soon = named_features(config.features), config.decoder == "first-link"
        key = (names, soon, settings.sieves, settings.all_pairs, config.max_pairs, config.seed)
        if self._cached and self._cached[0] == key:
            return self._cached[1:]
        self._cached, blocks = None, []
        for sample in self.train:
            for pairs, fired in sieved_pairs(sample.mentions, settings):
                together = sample.together(pairs.i, pairs.j)
                kept = (fired == UNDECIDED) & (soon_sample(pairs, together) if soon else True)
                blocks.append((sample.mentions, pairs.i[kept], pairs.j[kept], together[kept]))
        positives = sum(int(block[3].sum()) for block in blocks)
        negatives = sum(len(block[3]) for block in blocks) - positives
        if not positives or not negatives:
            raise InputError(
                f"{self.train[0].key.where()}: the corpus is too small: "
                f"no {'negative' if positives else 'positive'} pair is left to learn from"
            )
        wanted = min(positives, config.max_pairs // 3)
        rng, rates = (
            np.random.default_rng(config.seed),
            np.array([(config.max_pairs - wanted) / negatives, wanted / positives]),
        )
        parts, labels = [], []
        for mentions, i, j, together in blocks:
            if (kept := rng.random(len(i)) < rates[together.astype(int)]).any():
                parts.append(feature_table(Pairs(mentions, i[kept], j[kept]), names))
                labels.append(together[kept])
        self._cached = (
            key,
            {name: np.concatenate([part.pop(name) for part in parts]) for name in names},
            np.concatenate(labels),
        )
        return self._cached[1:]

    def fit(self, config: Config) -> Fitted:
        kind = "linear" if config.learner == "svm" else "trees"
        settings = replace(
            self.settings,
            sieves=config.sieve_names,
            all_pairs=config.all_pairs,
            classifier=kind,
            decoder=config.decoder,
        )
        table, labels = self.training_pairs(config, settings)
        templates: list[Template] = [(name,) for name in table]
        if "efi" in config.induction:
            templates += efi(table, labels, config.efi_samples, config.seed)
        trials = []
        for parameters in config.jim if "jim" in config.induction else (None,):
            started = time.process_time()
            mined = jim(table, labels, parameters, config.measure, config.seed) if parameters else []
            seconds = time.process_time() - started
            binariser = Binariser.fit(list(dict.fromkeys(templates + mined)), table, min(8, len(labels) // 2000 + 1))
            log.info(
                "Learning from %d pairs, with %d templates and %d binary features",
                len(labels),
                len(binariser.templates),
                len(binariser.keys),
            )
            tuned = self.tuned(self._learn(config, binariser, table, labels), settings)
            trials.append(replace(tuned, jim=parameters, mining_seconds=seconds))
            log.info("CoNLL F1 on dev: %.2f", tuned.dev_f1)
        return max(trials, key=lambda trial: trial.dev_f1)

    def _learn(self, config: Config, binariser: Binariser, table: Table, labels: Mask) -> Linear | Trees:
        rows = learners.sparse_rows(binariser, table)
        if config.learner == "svm":
            return learners.svm(binariser, rows, labels, config.c, config.seed)
        return (learners.tree if config.learner == "tree" else learners.boosted)(binariser, rows, labels, config.seed)

    def tuned(self, classifier: Linear | Trees, settings: Settings) -> Fitted:
        """Turn the scores into log-odds, then fit the boundary, the sieve distances and the confidence of links."""
        dev, decoder = self.dev, settings.decoder
        # ILP is too slow to search with, and its best settings are close to EFMP's.
        settings = replace(settings, thr1=max(_THR1), thr2=max(_THR2), decoder="efmp" if decoder == "ilp" else decoder)
        wide = [weigh(sample.mentions, settings, classifier) for sample in dev]
        asked = [evidence.fired == UNDECIDED for evidence in wide]
        odds = np.concatenate([evidence.odds[own] for evidence, own in zip(wide, asked, strict=True)])
        labels = np.concatenate([s.together(e.i[own], e.j[own]) for s, e, own in zip(dev, wide, asked, strict=True)])
        slope, intercept = map(float, logistic_fit(np.column_stack([odds, np.ones_like(odds)]), labels))
        slope = max(slope, 0.05)
        evidence = wide = [replace(e, odds=e.odds * np.float32(slope) + np.float32(intercept)) for e in wide]
        settings = tune_decoder(dev, wide, settings)
        best = measure(dev, wide, settings).conll_f1
        for name, options, users in (("thr1", _THR1, {"DistantPro"}), ("thr2", _THR2, {"DistantNP", "DistantNE"})):
            for option in options[:-1] if users & set(settings.sieves) else ():
                trial = replace(settings, **{name: option})  # type: ignore[arg-type]
                narrowed = [_narrowed(e, sample.mentions, trial) for e, sample in zip(wide, dev, strict=True)]
                if (f1 := measure(dev, narrowed, trial).conll_f1) > best:
                    best, settings, evidence = f1, trial, narrowed
        settings = replace(calibrate(dev, evidence, settings), decoder=decoder)
        return Fitted(settings, rescaled(classifier, slope, intercept), measure(dev, evidence, settings).conll_f1)

    def save(self, fitted: Fitted, output: Path, shared_analyser: str = "") -> None:
        """The analyser is copied, so that the model stays as it is when a bundled one changes."""
        with replacing_folder(output) as folder:
            for name in (
                (ANALYSER_GRAPH, TOKENIZER, DESCRIPTION) if self.analyser_folder and not shared_analyser else ()
            ):
                shutil.copyfile(f"{self.analyser_folder}/{name}", folder / name)
            fitted.classifier.save(folder)
            write_model(folder, replace(fitted.settings, analyser_folder=shared_analyser or "."), self.language)
