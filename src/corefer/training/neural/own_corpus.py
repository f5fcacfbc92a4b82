"""Neural models for a user's own corpus: a model's heads adapted, or new heads over a frozen encoder."""

import logging
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from corefer.analysis.neural.analyser import NeuralAnalyser
from corefer.analysis.neural.description import Description, read_description
from corefer.analysis.neural.frozen import Encoder, WordEncoder
from corefer.core.document import Document
from corefer.core.runtime import Runtime
from corefer.encoders.export import describe_encoder
from corefer.encoders.spec import EncoderSpec
from corefer.errors import InputError
from corefer.languages.language import Language
from corefer.linking.settings import Settings
from corefer.model import AUTO, locate, read_model
from corefer.scoring.matching import Match
from corefer.training.corpus import annotated_documents, corpus_language
from corefer.training.features.config import Config
from corefer.training.neural.cache import CachedEncoder
from corefer.training.neural.examples import MAIN_SCHEME, from_corpus
from corefer.training.neural.export import load_exported
from corefer.training.neural.finish import finish
from corefer.training.neural.fit import Course, Schedule, train
from corefer.training.neural.pretrained import over_frozen
from corefer.training.neural.silver import parsed_by
from corefer.training.neural.views import View, view

log = logging.getLogger(__name__)
_ENGLISH_PARSER, _ENGLISH_START, _OTHER_START = "en", "en-large", "multi"
_STEP_WORDS, _LEAST_STEPS = 450, 30
_TUNING_RATE, _NEW_HEADS_RATE = 3e-4, 1.2e-3
_LEAST_WORDS_FOR_NEW_HEADS = 100_000  # they must learn to tag and parse as well


def _views(keys: Sequence[Document], analyser: NeuralAnalyser, language: Language, seed: int) -> list[View]:
    """The analyser's tags, trees and candidates are targets too, so that the model keeps them or learns them."""
    rng, found = random.Random(seed), []
    for number, key in enumerate((key for key in keys if key.words), 1):
        words = Document(key.words, key.name, key.sentence_starts, key.paragraph_starts, key.speakers)
        example = from_corpus(key, language, MAIN_SCHEME, True)
        example = replace(example, document=words, true_sentences=not key.raw)
        found.append(parsed_by(analyser, view(example, language, rng)))
        if number % 20 == 0:
            log.info("Read %d of %d documents", number, len(keys))
    return found


def _schedule(views: Sequence[View], config: Config, rate: float, least_words: int = 0) -> Schedule:
    words = max(config.epochs * sum(len(one.shown.words) for one in views), least_words)
    log.info("Training on %d words", words)
    step_words = min(_STEP_WORDS, words // _LEAST_STEPS + 1)
    return Schedule(words, rate, step_words, device=config.device, seed=config.seed)


def _described(folder: Path, settings: Settings, name: str) -> Description:
    if settings.classifier != "neural":
        raise InputError(f"model {name!r} is not neural, so it cannot be fine-tuned; train without --init")
    return read_description(folder)


def _cached(spec: EncoderSpec, cache: Path, model_folder: Path | None = None) -> Encoder:
    return CachedEncoder(WordEncoder(spec, Runtime(), model_folder), cache)


def _has_encoder(description: Description, spec: EncoderSpec) -> bool:
    return description.encoder is not None and description.encoder.fingerprint == spec.fingerprint


def _start_for(spec: EncoderSpec, language: Language) -> str:
    """The bundled model whose heads fit the encoder, or else one that can parse the corpus."""
    if language.code != "en":
        return _OTHER_START
    return _ENGLISH_START if _has_encoder(read_description(locate(_ENGLISH_START)), spec) else _ENGLISH_PARSER


def _train(keys: Sequence[Document], dev: Sequence[Document], config: Config, output: Path, cache: Path) -> float:
    spec = describe_encoder(config.encoder) if config.encoder else None
    language = corpus_language(keys, config.language) if spec else None
    start = _start_for(spec, language) if spec and language else config.init
    settings, own_language = read_model(locate(start))
    folder = locate(start) / settings.analyser_folder
    description = _described(folder, settings, start)
    settings = replace(settings, analyser_folder=".")
    language = language or (corpus_language(keys, config.language) if own_language.code == AUTO else own_language)
    keys, dev = annotated_documents(keys, language, config.exclude), annotated_documents(dev, language)
    if spec and _has_encoder(description, spec):
        description, spec = replace(description, encoder=spec), None  # it names the user's copy
    own_encoder = _cached(description.encoder, cache, folder) if description.encoder else None
    models = [] if spec else load_exported(folder, own_encoder)
    views = _views(keys, NeuralAnalyser(folder, language, Runtime(), own_encoder), language, config.seed)
    torch.manual_seed(config.seed)
    if spec:
        models = [over_frozen(_cached(spec, cache), description.labels, description.cues, [MAIN_SCHEME], views)]
        schedule = _schedule(views, config, _NEW_HEADS_RATE, _LEAST_WORDS_FOR_NEW_HEADS)
    else:
        schedule = _schedule(views, config, _TUNING_RATE)
    train(models, [Course(views)], schedule, cache)
    return finish(models, language, dev, settings, output, match=Match(config.match))


def train_neural(
    keys: Sequence[Document], dev: Sequence[Document], config: Config, output: Path, cache: Path | None = None
) -> float:
    """Returns the CoNLL F1 on dev.

    The model that `config.init` names is adapted. With `config.encoder`, `en-large` or `multi` is; or, if the encoder
    is another than theirs, a bundled model only parses the corpus, and the heads are new.
    """
    with TemporaryDirectory() as scratch:
        return _train(keys, dev, config, output, cache or Path(scratch))
