"""Neural models for a user's own corpus: a bundled one fine-tuned, or heads over a frozen encoder."""

import hashlib
import logging
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from corefer.analysis.neural.analyser import NeuralAnalyser
from corefer.analysis.neural.description import Description, read_description
from corefer.analysis.neural.frozen import Encoder, load_encoder
from corefer.analysis.neural.transformer import describe_encoder
from corefer.core.document import Document
from corefer.core.runtime import Runtime
from corefer.errors import InputError
from corefer.languages.language import Language
from corefer.model import AUTO, ModelSpec, locate, read_model
from corefer.training.corpus import annotated_documents, corpus_language
from corefer.training.features.config import Config
from corefer.training.neural.cache import CachedEncoder
from corefer.training.neural.examples import MAIN_SCHEME, from_corpus
from corefer.training.neural.export import load_exported
from corefer.training.neural.finish import finish
from corefer.training.neural.fit import Course, Schedule, Trainer, fixed, varied
from corefer.training.neural.pretrained import Trainable, over_frozen
from corefer.training.neural.silver import parsed_by
from corefer.training.neural.views import View, view

log = logging.getLogger(__name__)
_ENGLISH_START, _OTHER_START = "en-large", "multi"
_STEP_WORDS, _LEAST_STEPS = 450, 30
_TUNING_RATE, _NEW_HEADS_RATE = 3e-4, 1.2e-3
_LEAST_WORDS_FOR_NEW_HEADS = 100_000  # they must learn to tag and parse as well


def _views(train: Sequence[Document], analyser: NeuralAnalyser, language: Language, seed: int) -> list[View]:
    """The analyser's tags, trees and candidates are targets too, so that the model keeps them or learns them."""
    rng, found = random.Random(seed), []
    for number, key in enumerate((key for key in train if key.words), 1):
        words = Document(key.words, key.name, key.sentence_starts, key.paragraph_starts, key.speakers)
        example = from_corpus(key, language, MAIN_SCHEME, True)
        example = replace(example, document=words, true_sentences=not key.raw)
        found.append(parsed_by(analyser, view(example, language, rng)))
        if number % 20 == 0:
            log.info("Read %d of %d documents", number, len(train))
    return found


def _schedule(views: Sequence[View], config: Config, rate: float, least_words: int = 0) -> Schedule:
    words = max(config.epochs * sum(len(one.shown.words) for one in views), least_words)
    log.info("Training on %d words", words)
    step_words = min(_STEP_WORDS, words // _LEAST_STEPS + 1)
    return Schedule(words, encoder_rate=rate / 10, head_rate=rate, step_words=step_words, seed=config.seed)


def _described(folder: Path, name: str) -> Description:
    if read_model(folder)[0].classifier != "neural":
        raise InputError(f"model {name!r} is not neural, so it cannot be fine-tuned; train without --init")
    return read_description(folder)


def _cached(description: Description, cache: Path) -> Encoder | None:
    return CachedEncoder(load_encoder(description.encoder, Runtime()), cache) if description.encoder else None


def _train(train: Sequence[Document], dev: Sequence[Document], config: Config, output: Path, cache: Path) -> float:
    language = corpus_language(train, config.language) if config.encoder else None
    start = config.init or (_ENGLISH_START if language and language.code == "en" else _OTHER_START)
    folder = locate(start)
    description = _described(folder, start)
    settings, own_language = read_model(folder)
    language = language or (corpus_language(train, config.language) if own_language.code == AUTO else own_language)
    train, dev = annotated_documents(train, language, config.exclude), annotated_documents(dev, language)
    spec = describe_encoder(config.encoder) if config.encoder else description.encoder
    if spec and description.encoder and spec.fingerprint == description.encoder.fingerprint:
        description = replace(description, encoder=replace(description.encoder, name=spec.name))  # the user's copy
    own_encoder = _cached(description, cache)
    views = _views(train, NeuralAnalyser(folder, language, Runtime(), own_encoder), language, config.seed)
    torch.manual_seed(config.seed)
    model: Trainable
    if spec is None:
        model, schedule = load_exported(folder), _schedule(views, config, _TUNING_RATE)
        stream = varied([one.example for one in views], language)
    elif description.encoder and spec.fingerprint == description.encoder.fingerprint:
        model, schedule = load_exported(folder, own_encoder), _schedule(views, config, _TUNING_RATE)
        stream = fixed(views)
    else:
        frozen = CachedEncoder(load_encoder(spec, Runtime()), cache)
        model = over_frozen(frozen, description.labels, description.cues, [MAIN_SCHEME], views)
        schedule = _schedule(views, config, _NEW_HEADS_RATE, _LEAST_WORDS_FOR_NEW_HEADS)
        stream = fixed(views)
    checkpoint = cache / f"{_run_name(views, config, folder)}.checkpoint"
    Trainer(model, [Course(stream)], schedule, checkpoint).run()
    return finish(model, language, dev, settings, output)


def _run_name(views: Sequence[View], config: Config, start: Path) -> str:
    """Only the same corpus, options and starting model may go on from a checkpoint."""
    labels = [(list(one.shown.words), one.example.entities, one.example.spans) for one in views]
    return hashlib.sha256(repr((labels, config, ModelSpec(start).fingerprint())).encode()).hexdigest()[:32]


def train_neural(
    train: Sequence[Document],
    dev: Sequence[Document],
    config: Config,
    output: Path,
    cache: Path | None = None,
) -> float:
    """Returns the CoNLL F1 on dev.

    The model that `config.init` names is fine-tuned. With `config.encoder`, `en-large` or `multi` is;
    or, if its encoder is another, it only parses the corpus, and the heads are new.
    """
    with TemporaryDirectory() as scratch:
        folder = cache or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        return _train(train, dev, config, output, folder)
