"""`corefer train` and `corefer reproduce`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from corefer.cli import options

Train = Annotated[str, typer.Argument(help="An annotated corpus: a file or a folder.", show_default=False)]
Dev = Annotated[str, typer.Option(help="The corpus that thresholds are fitted on.", show_default=False)]
Folder = Annotated[Path, typer.Option("--output", "-o", help="The folder to write.", show_default=False)]
ConfigFile = Annotated[Path | None, typer.Option("--config", help="A TOML file of these options; flags override it.")]
Language = Annotated[str | None, typer.Option(help="en, fr, nl, or a language file of your own.")]
Parse = Annotated[str | None, typer.Option(help="Whose trees to use: corpus, analyser, or auto.")]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same model.")]
Exclude = Annotated[
    list[str] | None, typer.Option(help="Leave out training documents whose names match, as 'GUM_fiction_*'.")
]


def show_log() -> None:
    logger = logging.getLogger("corefer")
    logger.setLevel(logging.INFO)
    logger.addHandler(logging.StreamHandler())


def train(
    corpus: Train,
    dev: Dev,
    output: Folder,
    config_file: ConfigFile = None,
    language: Language = None,
    parse: Parse = None,
    mentions: Annotated[str | None, typer.Option(help="learned, rules, or auto.")] = None,
    features: Annotated[
        str | None, typer.Option(help="all, soon, or families and features with commas between them.")
    ] = None,
    sieves: options.Sieves = None,
    all_pairs: Annotated[
        bool | None, typer.Option("--all-pairs", help="Build every pair; with --sieves none, plain EFMP.")
    ] = None,
    learner: Annotated[str | None, typer.Option(help="svm, tree or boosted.")] = None,
    c: Annotated[float | None, typer.Option("--c", help="The SVM's cost.")] = None,
    induction: Annotated[str | None, typer.Option(help="none, jim, efi or jim+efi.")] = None,
    measure: Annotated[
        str | None, typer.Option(help="JIM's index: jaccard, dice, all-confidence or russel-rao.")
    ] = None,
    efi_samples: Annotated[int | None, typer.Option(help="Trees for EFI, each on its own sample.")] = None,
    decoder: options.Decoder = None,
    init: Annotated[str | None, typer.Option(help="Fine-tune this neural model, such as en.")] = None,
    epochs: Annotated[int | None, typer.Option(help="Passes over the corpus, with --init.")] = None,
    exclude: Exclude = None,
    seed: Seed = None,
    plugin: options.Plugins = None,
) -> None:
    """Train a model on an annotated corpus."""
    from corefer.errors import require
    from corefer.formats.records import read_corpus
    from corefer.model import check_replaceable
    from corefer.training.features.config import read_config
    from corefer.training.features.experiment import Bench

    options.load_plugins(plugin)
    flags = {
        "language": language, "parse": parse, "mentions": mentions, "all_pairs": all_pairs, "learner": learner, "c": c,
        "induction": induction, "measure": measure, "efi_samples": efi_samples, "decoder": decoder, "init": init,
        "epochs": epochs, "exclude": exclude or None, "seed": seed,
        "features": features and options.listed(features), "sieves": sieves and options.listed(sieves),
    }  # fmt: skip
    config = read_config(config_file, flags)
    check_replaceable(output)
    for module in ("torch", "onnx", "safetensors") if config.init else ("sklearn",):
        require(module, "neural" if config.init else "train")
    show_log()
    corpora = read_corpus(corpus), read_corpus(dev)
    if config.init:
        from corefer.training.neural.finetune import finetune

        f1 = finetune(*corpora, config, output)
    else:
        bench = Bench(*corpora, config)
        bench.save(fitted := bench.fit(config), output)
        f1 = fitted.dev_f1
    print(f"Wrote {output}. CoNLL F1 on dev: {f1:.2f}")


def reproduce(
    corpus: Train,
    dev: Dev,
    output: Folder,
    test: Annotated[str | None, typer.Option(help="The corpus to report on; by default dev.")] = None,
    config_file: ConfigFile = None,
    language: Language = None,
    parse: Parse = None,
    exclude: Exclude = None,
    seed: Seed = None,
    plugin: options.Plugins = None,
) -> None:
    """Run the experiments of Uryupina & Moschitti 2015 on a corpus, and write one report."""
    from corefer.errors import require
    from corefer.formats.records import read_corpus
    from corefer.training.features.config import read_config
    from corefer.training.paper.report import write_report
    from corefer.training.paper.reproduce import run_experiments

    options.load_plugins(plugin)
    config = read_config(config_file, {"language": language, "parse": parse, "exclude": exclude or None, "seed": seed})
    for module in ("sklearn", "lightgbm", "matplotlib"):
        require(module, "train")
    output.mkdir(parents=True, exist_ok=True)
    show_log()
    findings = run_experiments(read_corpus(corpus), read_corpus(dev), read_corpus(test) if test else None, config)
    print(f"Wrote {write_report(findings, output)}")
