"""`corefer reproduce`."""

from typing import Annotated

import typer

from corefer.cli import options, training_options
from corefer.cli.overwriting import check_no_work_lost
from corefer.errors import require


def reproduce(
    corpus: training_options.Train,
    dev: training_options.Dev,
    output: training_options.Folder,
    test: Annotated[str | None, typer.Option(help="The corpus to report on; by default dev.")] = None,
    folds: Annotated[int, typer.Option(min=0, help="For cross-validation over all documents; 0 for none.")] = 5,
    config_file: training_options.ConfigFile = None,
    language: training_options.Language = None,
    parse: training_options.Parse = None,
    max_pairs: training_options.MaxPairs = None,
    exclude: training_options.Exclude = None,
    seed: training_options.Seed = None,
    plugin: options.Plugins = None,
) -> None:
    """Run the experiments of Uryupina & Moschitti 2015 on a corpus, and write one report."""
    if folds == 1:
        raise typer.BadParameter("one fold leaves nothing to train on; give 0, or 2 or more", param_hint="--folds")
    for module in ("sklearn", "matplotlib"):
        require(module, "train")

    from corefer.formats.records import read_corpus
    from corefer.training.features.config import read_config
    from corefer.training.paper.report import REPORT, write_report
    from corefer.training.paper.reproduce import run_experiments

    options.load_plugins(plugin)
    flags = {"language": language, "parse": parse, "max_pairs": max_pairs, "exclude": exclude or None, "seed": seed}
    config = read_config(config_file, flags)
    check_no_work_lost(output / REPORT)
    output.mkdir(parents=True, exist_ok=True)
    training_options.show_progress()
    tested = read_corpus(test) if test else None
    findings = run_experiments(read_corpus(corpus), read_corpus(dev), tested, config, folds)
    print(f"Wrote {write_report(findings, output)}")
