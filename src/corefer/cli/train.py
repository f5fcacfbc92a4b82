"""`corefer train`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corefer.cli import options, scoreboard, training_options
from corefer.cli.terminal import warn
from corefer.errors import InputError, require

if TYPE_CHECKING:
    from corefer.core.document import Document
    from corefer.training.features.config import Config

_FEATURES, _NEURAL = "A model over features", "A neural model"
_NAMES_SHOWN = 20
_LEAST_GAIN = 0.5  # in CoNLL F1; less is noise


def _option(description: str, panel: str, *flags: str) -> typer.models.OptionInfo:
    return typer.Option(*flags, help=description, rich_help_panel=panel)


def train(
    corpus: training_options.Train,
    output: training_options.Folder,
    dev: Annotated[
        str | None, typer.Option(help="The corpus that thresholds are fitted on. By default, a fifth is held out.")
    ] = None,
    config_file: training_options.ConfigFile = None,
    language: training_options.Language = None,
    parse: training_options.Parse = None,
    mentions: Annotated[str | None, _option("learned, rules, or auto.", _FEATURES)] = None,
    features: Annotated[
        str | None, _option("all, atomic, soon, or families and features with commas between them.", _FEATURES)
    ] = None,
    sieves: Annotated[
        str | None, _option("all, none, names with commas between them, or auto to let dev choose.", _FEATURES)
    ] = None,
    all_pairs: Annotated[
        bool | None, _option("Build every pair; with --sieves none, plain EFMP.", _FEATURES, "--all-pairs")
    ] = None,
    max_pairs: training_options.MaxPairs = None,
    learner: Annotated[str | None, _option("svm, tree or boosted.", _FEATURES)] = None,
    c: Annotated[float | None, _option("The SVM's cost.", _FEATURES, "--c")] = None,
    induction: Annotated[str | None, _option("none, jim, efi or jim+efi.", _FEATURES)] = None,
    measure: Annotated[
        str | None, _option("JIM's index: jaccard, dice, all-confidence or russel-rao.", _FEATURES)
    ] = None,
    efi_samples: Annotated[int | None, _option("Trees for EFI, each on its own sample.", _FEATURES)] = None,
    decoder: options.Decoder = None,
    encoder: Annotated[
        str | None, _option("Train over this frozen encoder, by hub name or folder. For any language.", _NEURAL)
    ] = None,
    cache: Annotated[
        Path | None, _option("Keep vectors and checkpoints in this folder, for a later run to go on from.", _NEURAL)
    ] = None,
    init: Annotated[
        str | None, _option("Adapt this neural model. English without trees adapts en by default.", _NEURAL)
    ] = None,
    epochs: Annotated[int | None, _option("Passes over the corpus.", _NEURAL)] = None,
    device: Annotated[str | None, _option("Where torch trains: cpu, cuda or mps.", _NEURAL)] = None,
    match: Annotated[
        str | None,
        typer.Option(help="How dev is scored: exact (the default), partial, head or overlap."),
    ] = None,
    exclude: training_options.Exclude = None,
    seed: training_options.Seed = None,
    plugin: options.Plugins = None,
) -> None:
    """Train a model on an annotated corpus."""
    from corefer.formats.records import read_corpus
    from corefer.model import check_replaceable
    from corefer.scoring.matching import Match
    from corefer.training.corpus import held_out_split
    from corefer.training.features.config import read_config

    options.load_plugins(plugin)
    flags = {
        "language": language, "parse": parse, "mentions": mentions, "all_pairs": all_pairs, "max_pairs": max_pairs,
        "learner": learner, "c": c, "induction": induction, "measure": measure, "efi_samples": efi_samples,
        "decoder": decoder, "encoder": encoder, "init": init, "epochs": epochs, "exclude": exclude or None,
        "seed": seed, "device": device, "match": match,
        "features": features and options.listed(features), "sieves": sieves and options.listed(sieves),
    }  # fmt: skip
    config = read_config(config_file, flags)
    check_replaceable(output)
    _check_holds_no_data(output)
    training_options.show_progress()
    documents = read_corpus(corpus)
    if not plugin:
        config = _with_default_method(config, documents)
    _check_cache(cache, config, output)
    documents, keys = (documents, read_corpus(dev)) if dev else held_out_split(documents, config.seed)

    def f1_of(model: str) -> float:
        return scoreboard.evaluated(options.model_spec(model, plugins=plugin), keys, Match(config.match)).conll_f1

    _require_extra(config)
    before = f1_of(config.init) if config.init else None  # first, since the output may replace that model
    _train(documents, keys, config, output, cache)
    after = f1_of(str(output.resolve()))
    if not dev:
        print(f"Held out as dev, and not trained on: {_some_names(keys)}")
    print(f"Wrote {output}. CoNLL F1 on dev: {after:.2f}")
    if before is not None:
        print(_verdict(config.init, before, after))


def _with_default_method(config: "Config", documents: "Sequence[Document]") -> "Config":
    """English without trees, such as the viewer's corrections, adapts the default model."""
    from corefer.model import ModelSpec
    from corefer.training.corpus import corpus_language, has_trees

    if config.names_a_method or has_trees(documents):
        return config
    language = corpus_language(documents, config.language)
    return replace(config, init=str(ModelSpec.model)) if language.code == "en" and language.is_bundled else config


def _require_extra(config: "Config") -> None:
    if config.init or config.encoder:
        require("corefer.training.neural.own_corpus", "neural")
    else:
        require("sklearn", "train")


def _some_names(keys: "Sequence[Document]") -> str:
    more = len(keys) - _NAMES_SHOWN
    return ", ".join(key.name for key in keys[:_NAMES_SHOWN]) + f", and {more} more" * (more > 0)


def _verdict(start: str, before: float, after: float) -> str:
    if after - before >= _LEAST_GAIN:
        return f"Before training, {start} had {before:.2f}. The new model is {after - before:.2f} better."
    return f"Before training, {start} had {before:.2f}. The new model is no better: keep {start}, or correct more text."


def _check_cache(cache: Path | None, config: "Config", output: Path) -> None:
    if cache and not (config.encoder or config.init):
        raise InputError("--cache is for neural training, so it needs --encoder or --init")
    if cache and cache.resolve().is_relative_to(output.resolve()):
        raise InputError(f"the cache {cache} lies in {output}, which training replaces; choose another place")


def _check_holds_no_data(folder: Path) -> None:
    """Training replaces the whole folder, and with it any corpus or notes that were put beside the model."""
    from corefer.formats.records import files_under
    from corefer.formats.table import format_of

    for path in files_under(folder):
        if format_of(path) not in (None, "json"):
            raise InputError(f"{path} is no part of a model, and training replaces {folder}; move it elsewhere")


def _train(
    train: "Sequence[Document]", dev: "Sequence[Document]", config: "Config", output: Path, cache: Path | None
) -> None:
    if config.encoder or config.init:
        from corefer.training.neural.own_corpus import train_neural

        train_neural(train, dev, config, output, cache)
        return
    from corefer.training.features.experiment import Bench

    bench = Bench(train, dev, config)
    fitted = bench.fit(config)
    bench.save(fitted, output)
    if fitted.settings.analyser == "corpus":
        warn(
            "this model reads files with tags and trees. For one that reads raw text, train with "
            "--parse analyser (English) or --encoder NAME (any language)",
            "note",
        )
