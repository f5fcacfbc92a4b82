"""From a trained network to a model folder, calibrated on development documents."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from corefer.analysis.neural.analyser import NeuralAnalyser
from corefer.core.document import Document
from corefer.core.runtime import Runtime
from corefer.evaluation import as_tokens
from corefer.formats.files import replacing_folder
from corefer.languages.language import Language
from corefer.linking.classifiers.neural import NeuralClassifier, signals
from corefer.linking.evidence import sieved_pairs, weigh
from corefer.linking.settings import Settings
from corefer.linking.sieves import TABLE_1, has_verdict, named_sieves
from corefer.model import AUTO, write_model
from corefer.resolver import mentions_of
from corefer.text.detection import language_of
from corefer.training.naming import calibrate_names
from corefer.training.neural.export import export
from corefer.training.neural.pretrained import Trainable
from corefer.training.sieve_choice import choose_sieves
from corefer.training.tuning import Sample, calibrate, logistic_fit, measure, tune_decoder

_SIEVES = tuple("DistantProInTalk" if name == "DistantPro" else name for name in TABLE_1)
UNTUNED = Settings(sieves=_SIEVES, mixture=(0.35, 0.35, 0.0), boundary=-0.25)  # near what tuning finds
# Dev cannot tell their effect from noise. Users can: in a transcript's labels, in contrasts, and among relatives.
_ALWAYS = ("SameNE", "ContrastingModifiers", "ConflictingNames")
# This printed form can gain on dev, but it takes a generic *you* for the other speaker.
_INSTEAD = {"SpeakerAliasProAsPrinted": "SpeakerAliasPro"}
_LINKS_TO_TUNE_ON = 300  # with fewer, tuning would fit noise, so the settings stay as they are


def _sample(key: Document, analyser: NeuralAnalyser, settings: Settings, language: Language) -> Sample:
    words = as_tokens(key)
    if language.code == AUTO:
        language = language_of(words.text)
    return Sample(key, mentions_of(words, analyser.for_language(language), settings, language))


def _mixture(samples: Sequence[Sample], classifier: NeuralClassifier, settings: Settings) -> tuple[float, ...]:
    sieves = named_sieves(settings.sieves)
    inputs, labels = [], []
    for sample in samples:
        for pairs, fired in sieved_pairs(sample.mentions, settings):
            if len(pairs := pairs.select(~has_verdict(fired, sieves, "negative"))):
                inputs.append(signals(classifier.outputs(pairs), pairs.i, pairs.j))
                labels.append(sample.together(pairs.i, pairs.j))
    return tuple(round(float(weight), 4) for weight in logistic_fit(np.concatenate(inputs), np.concatenate(labels)))


def finish(
    model: Trainable,
    language: Language,
    dev: Sequence[Document],
    settings: Settings,
    output: Path,
    choosing_sieves: bool = False,
) -> float:
    """Returns the CoNLL F1 on dev, measured with the int8 graphs that users will run."""
    with replacing_folder(output) as folder:
        export(model, folder)
        analyser = NeuralAnalyser(folder, language, Runtime(1), model.encoder)
        samples = [_sample(key, analyser, settings, language) for key in dev]
        classifier = NeuralClassifier(folder, settings.mixture, Runtime(1))
        enough = sum(len(cluster) - 1 for sample in samples for cluster in sample.key_spans) >= _LINKS_TO_TUNE_ON
        if enough:
            settings = replace(settings, mixture=_mixture(samples, classifier, settings))
            classifier = NeuralClassifier(folder, settings.mixture, Runtime(1))
            if choosing_sieves:
                chosen = [_INSTEAD.get(name, name) for name in choose_sieves(samples, classifier, settings).sieves]
                settings = replace(settings, sieves=tuple(dict.fromkeys([*chosen, *_ALWAYS])))
        evidence = [weigh(sample.mentions, settings, classifier) for sample in samples]
        if enough:
            settings = tune_decoder(samples, evidence, settings, weigh_unlinks=True)
            settings = calibrate(samples, evidence, settings)
            settings = calibrate_names(samples, evidence, settings)
        write_model(folder, settings, language)
    return measure(samples, evidence, settings).conll_f1
