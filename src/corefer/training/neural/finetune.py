"""Fine-tuning a neural model on a user's own documents."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from corefer.analysis.base import Analyser
from corefer.core.document import Document
from corefer.errors import InputError
from corefer.evaluation import as_tokens
from corefer.languages.language import Language
from corefer.resolver import load
from corefer.training.features.config import Config
from corefer.training.features.experiment import annotated_documents
from corefer.training.neural.examples import Example, from_corpus
from corefer.training.neural.export import load_exported
from corefer.training.neural.finish import finish
from corefer.training.neural.fit import Course, Schedule, Trainer

log = logging.getLogger(__name__)


def _example(key: Document, analyser: Analyser, language: Language) -> Example:
    """The model's own tags, trees and candidates stay its targets, so that it does not forget them."""
    analysis = analyser(replace(as_tokens(key), paragraph_starts=key.paragraph_starts))
    example = from_corpus(replace(analysis.document, clusters=key.clusters), language, "ontonotes", True)
    found = {head: (start, end) for start, end, head in analysis.spans.tolist()}
    types = dict(zip(analysis.spans[:, 2].tolist(), analysis.types, strict=True))
    return replace(example, spans=found | dict(example.spans), types=types, singletons=True)


def finetune(train: Sequence[Document], dev: Sequence[Document], config: Config, output: Path) -> float:
    start = load(config.init)
    if start.settings.classifier != "neural" or start.analyser is None:
        raise InputError(f"model {config.init!r} is not neural, so it cannot be fine-tuned; train without --init")
    train, dev = annotated_documents(train, start.language, config.exclude), annotated_documents(dev, start.language)
    examples = [_example(key, start.analyser, start.language) for key in train if key.words]
    words = config.epochs * sum(len(key.words) for key in train)
    log.info("Fine-tuning on %d words; a core does a few hundred a second", words)
    model = load_exported(start.folder)
    schedule = Schedule(
        words, encoder_rate=3e-5, head_rate=3e-4, step_words=min(450, words // 30 + 1), seed=config.seed
    )
    Trainer(model, [Course(examples)], start.language, schedule).run()
    return finish(model, start.language, dev, start.settings, output)
