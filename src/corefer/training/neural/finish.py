"""From trained networks to a model folder, with its threshold and confidence fitted on held-out documents."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from corefer.analysis.neural.analyser import NeuralAnalyser
from corefer.core.document import Document
from corefer.core.runtime import Runtime
from corefer.evaluation import as_tokens
from corefer.formats.files import replacing_folder
from corefer.languages.language import Language
from corefer.linking.classifiers.neural import NeuralClassifier
from corefer.linking.evidence import weigh
from corefer.linking.settings import Settings
from corefer.model import AUTO, write_model
from corefer.resolver import mentions_of
from corefer.scoring.matching import Match
from corefer.text.detection import language_of
from corefer.training.confidence import with_confidence
from corefer.training.neural.export import export
from corefer.training.neural.pretrained import Trainable
from corefer.training.tuning import Sample, measure, tune_decoder

_LINKS_TO_TUNE_ON = 300  # with fewer, tuning would fit noise, so the decoder stays as it is


class HeldOut(NamedTuple):
    """A document that serves the confidence alone."""

    key: Document
    complete: bool  # as in `Sample`


def sample_of(key: Document, analyser: NeuralAnalyser, settings: Settings, language: Language) -> Sample:
    words = as_tokens(key)
    if language.code == AUTO:
        language = language_of(words.text)
    return Sample(key, mentions_of(words, analyser.for_language(language), settings, language))


def finish(
    models: Sequence[Trainable],
    language: Language,
    dev: Sequence[Document],
    settings: Settings,
    output: Path,
    further: Sequence[HeldOut] = (),
    match: Match = Match.EXACT,
) -> float:
    """Returns the CoNLL F1 on dev, measured with the quantised graphs that users will run."""
    with replacing_folder(output) as folder:
        export(models, folder)
        analyser = NeuralAnalyser(folder, language, Runtime(1), models[0].encoder)
        classifier = NeuralClassifier(folder, Runtime(1))
        samples = [replace(sample_of(key, analyser, settings, language), match=match) for key in dev]
        evidence = [weigh(sample.mentions, settings, classifier) for sample in samples]
        if sum(len(cluster) - 1 for sample in samples for cluster in sample.key_spans) >= _LINKS_TO_TUNE_ON:
            settings = tune_decoder(samples, evidence, settings)
        more = [replace(sample_of(key, analyser, settings, language), complete=complete) for key, complete in further]
        more_evidence = [weigh(sample.mentions, settings, classifier) for sample in more]
        settings = with_confidence([*samples, *more], [*evidence, *more_evidence], settings)
        write_model(folder, settings, language)
    return measure(samples, evidence, settings).conll_f1
