"""Training a feature-based model: sample pairs, induce templates, learn, and tune on dev."""

import copy
import logging
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corefer.analysis.base import Analyser
from corefer.analysis.neural.description import ANALYSER_GRAPH, DESCRIPTION, read_description
from corefer.core.document import Document
from corefer.core.runtime import Runtime
from corefer.encoders.hub import TOKENIZER
from corefer.encoders.store import keep_graph
from corefer.errors import InputError
from corefer.evaluation import hidden
from corefer.formats.files import replacing_folder
from corefer.linking.classifiers.stored import Linear, Trees, rescaled
from corefer.linking.evidence import Evidence, weigh
from corefer.linking.features.binarise import Binariser, Template
from corefer.linking.features.registry import FEATURES, named_features
from corefer.linking.settings import Settings
from corefer.linking.sieves import UNDECIDED
from corefer.model import load_analyser, locate, read_model, write_model
from corefer.resolver import mentions_of
from corefer.scoring.matching import Match
from corefer.training.confidence import with_confidence
from corefer.training.corpus import annotated_documents, corpus_language, has_trees
from corefer.training.features import learners
from corefer.training.features.config import Config
from corefer.training.features.efi import efi
from corefer.training.features.jim import JimParameters, TooMany, jim
from corefer.training.features.sampling import Examples, Sampling, examples
from corefer.training.sieve_choice import ScoredPairs, at_widest, choose_distances, choose_sieves
from corefer.training.tuning import Sample, logistic_fit, measure, tune_decoder

log = logging.getLogger(__name__)
_LEAST_SLOPE = 0.05  # a classifier that does no better than chance on dev must not be turned upside down
_MOST_PAIRS_FOR_A_COLUMN, _PAIRS_FOR_ONE_MORE = 8, 2000  # what a value needs to get a column grows with the corpus

Induction = JimParameters | str  # JIM's thresholds, or EFI's criterion


class Trial(NamedTuple):
    """One way of inducing templates that dev could choose. One that gave too many has no figures."""

    induction: Induction
    templates: int | None = None
    dev_f1: float | None = None


@dataclass(frozen=True)
class Fitted:
    settings: Settings
    classifier: Linear | Trees
    dev_f1: float
    chosen: tuple[Induction, ...] = ()
    trials: tuple[Trial, ...] = ()

    @property
    def induced(self) -> list[Template]:
        return [template for template in self.classifier.binariser.templates if len(template) > 1]

    def evidence(self, samples: Sequence[Sample]) -> list[Evidence]:
        return [weigh(sample.mentions, self.settings, self.classifier) for sample in samples]


class Bench:
    """A training and a development corpus, analysed once for any number of experiments."""

    def __init__(self, train: Sequence[Document], dev: Sequence[Document], config: Config) -> None:
        self.language = corpus_language(train, config.language)
        self._match = Match(config.match)
        train = annotated_documents(train, self.language, config.exclude)
        dev = annotated_documents(dev, self.language)
        self.settings = Settings(analyser="corpus", mentions="rules")
        self.analyser_folder: Path | None = None
        self._analyser: Analyser | None = None
        if config.parse == "analyser" or (config.parse == "auto" and not has_trees([*train, *dev])):
            self._use_analyser(config)
        elif config.mentions == "learned":
            raise InputError("learned mentions come from the analyser; use --parse analyser")
        log.info("Finding mentions in the %s trees", "analyser's" if self._analyser else "corpus's")
        self.train, self.dev = self.samples(train), self.samples(dev)
        self._latest: dict[Sampling, Examples] = {}

    def _use_analyser(self, config: Config) -> None:
        folder = locate(config.analyser)
        settings, language = read_model(folder)
        if settings.analyser != "neural" or language.code != self.language.code:
            raise InputError(
                f"model {config.analyser!r} has no analyser for {self.language.code!r}; use a corpus with trees, "
                "or --encoder NAME, which reads raw text in any language"
            )
        self._analyser = load_analyser(folder, settings, language, Runtime(1))
        self.analyser_folder = folder / settings.analyser_folder
        self.settings = Settings(mentions="rules" if config.mentions == "rules" else "learned")

    def samples(self, keys: Sequence[Document]) -> list[Sample]:
        def sample(key: Document) -> Sample:
            mentions = mentions_of(hidden(key, not self._analyser), self._analyser, self.settings, self.language)
            return Sample(key, replace(mentions, vectors=None, attention=None), match=self._match)

        return [sample(key) for key in keys]

    def with_split(self, train: list[Sample], dev: list[Sample]) -> "Bench":
        """For cross-validation: what has been worked out about each document is kept."""
        bench = copy.copy(self)
        bench.train, bench.dev, bench._latest = train, dev, {}
        return bench

    def examples(self, config: Config) -> Examples:
        sampling = Sampling(
            features=tuple(named_features(config.features)),
            sieves=config.sieve_names,
            all_pairs=config.all_pairs,
            as_soon=config.decoder == "first-link",
            max_pairs=config.max_pairs,
            seed=config.seed,
        )
        if sampling not in self._latest:
            self._latest.clear()
            self._latest[sampling] = examples(self.train, sampling)
        return self._latest[sampling]

    def fit(self, config: Config) -> Fitted:
        """With both inductions, dev chooses EFI's criterion first, and then JIM's thresholds on top of it."""
        table, labels, _ = self.examples(config)
        atomic = {name: codes for name, codes in table.items() if FEATURES[name].atomic}
        fitted = None
        if "efi" in config.induction:
            grow = partial(efi, atomic, labels, samples=config.efi_samples, seed=config.seed)
            fitted = self._best_induction(config, fitted, {option: partial(grow, option) for option in config.efi})
        if "jim" in config.induction:
            mine = partial(jim, atomic, labels, measure=config.measure, seed=config.seed)
            fitted = self._best_induction(config, fitted, {option: partial(mine, option) for option in config.jim})
        fitted = fitted or self._learn(config, [])
        if "auto" in config.sieves:
            tuned = self.tuned(fitted.classifier, choose_sieves(self.dev, fitted.classifier, fitted.settings))
            fitted = replace(tuned, chosen=fitted.chosen, trials=fitted.trials)
        return fitted

    def _best_induction(
        self, config: Config, earlier: Fitted | None, options: Mapping[Induction, Callable[[], list[Template]]]
    ) -> Fitted:
        induced, chosen, trials = (earlier.induced, earlier.chosen, earlier.trials) if earlier else ([], (), ())
        best = refusal = None
        for option, induce in options.items():
            log.info("Inducing templates with %s", option)
            try:
                templates = induce()
            except TooMany as error:
                log.info("Passed over: %s", refusal := error)
                trials += (Trial(option),)
                continue
            fitted = self._learn(config, [*induced, *templates])
            trials += (Trial(option, len(templates), fitted.dev_f1),)
            if best is None or fitted.dev_f1 > best.dev_f1:
                best = replace(fitted, chosen=(*chosen, option))
        if best is None:
            raise TooMany(str(refusal))
        return replace(best, trials=trials)

    def _learn(self, config: Config, induced: Sequence[Template]) -> Fitted:
        table, labels, edges = self.examples(config)
        templates = [*((name,) for name in table), *dict.fromkeys(induced)]
        least = min(_MOST_PAIRS_FOR_A_COLUMN, len(labels) // _PAIRS_FOR_ONE_MORE + 1)
        binariser = Binariser.fit(templates, table, least, edges)
        sizes = len(labels), len(templates), len(binariser.keys)
        log.info("Learning from %d pairs, with %d templates and %d binary features", *sizes)
        rows = learners.sparse_rows(binariser, table)
        classifier: Linear | Trees
        if config.learner == "svm":
            classifier = learners.svm(binariser, rows, labels, config.c, config.seed)
        else:
            learn = learners.tree if config.learner == "tree" else learners.boosted
            classifier = learn(binariser, rows, labels, config.seed)
        settings = replace(
            self.settings,
            sieves=config.sieve_names,
            all_pairs=config.all_pairs,
            classifier="linear" if config.learner == "svm" else "trees",
            decoder=config.decoder,
        )
        fitted = self.tuned(classifier, settings)
        log.info("CoNLL F1 on dev: %.2f", fitted.dev_f1)
        return fitted

    def _to_log_odds(self, evidence: Sequence[Evidence]) -> tuple[float, float]:
        """The slope and the intercept that turn the classifier's scores into log-odds."""
        scores, labels = [], []
        for sample, pairs in zip(self.dev, evidence, strict=True):
            asked = pairs.fired == UNDECIDED
            scores.append(pairs.odds[asked])
            labels.append(sample.together(pairs.i[asked], pairs.j[asked]))
        column = np.concatenate(scores)
        slope, intercept = logistic_fit(np.column_stack([column, np.ones_like(column)]), np.concatenate(labels))
        return max(float(slope), _LEAST_SLOPE), float(intercept)

    def tuned(self, classifier: Linear | Trees, settings: Settings) -> Fitted:
        """Turn the scores into log-odds, then fit the boundary and the sieve distances."""
        dev, decoder = self.dev, settings.decoder
        # ILP is too slow to search with, and its best settings are close to EFMP's.
        settings = at_widest(replace(settings, decoder="efmp" if decoder == "ilp" else decoder))
        scored = [ScoredPairs(sample.mentions, settings, classifier) for sample in dev]
        slope, intercept = self._to_log_odds([pairs.evidence(settings) for pairs in scored])
        for pairs in scored:
            pairs.odds = pairs.odds * np.float32(slope) + np.float32(intercept)
        settings = tune_decoder(dev, [pairs.evidence(settings) for pairs in scored], settings)
        settings = choose_distances(dev, scored, settings)
        evidence = [pairs.evidence(settings) for pairs in scored]
        settings = replace(settings, decoder=decoder)
        return Fitted(settings, rescaled(classifier, slope, intercept), measure(dev, evidence, settings).conll_f1)

    def save(self, fitted: Fitted, output: Path, shared_analyser: str = "") -> None:
        """The analyser is copied, so that the model stays as it is when a bundled one changes."""
        settings = with_confidence(self.dev, fitted.evidence(self.dev), fitted.settings)
        with replacing_folder(output) as folder:
            if self.analyser_folder and not shared_analyser:
                frozen = read_description(self.analyser_folder).encoder  # it brings its own tokeniser
                for name in (ANALYSER_GRAPH, DESCRIPTION) if frozen else (ANALYSER_GRAPH, DESCRIPTION, TOKENIZER):
                    shutil.copyfile(self.analyser_folder / name, folder / name)
                if frozen:
                    keep_graph(frozen, folder)
            fitted.classifier.save(folder)
            write_model(folder, replace(settings, analyser_folder=shared_analyser or "."), self.language)
