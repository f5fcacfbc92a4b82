"""Builds a bundled model: `python -m corefer.training.recipe NAME DATA -o FOLDER`. See docs/training.md."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from corefer.errors import InputError
from corefer.model import check_replaceable, locate
from corefer.resolver import load
from corefer.training.features.config import Config
from corefer.training.features.experiment import Bench
from corefer.training.features.jim import JimParameters
from corefer.training.neural.export import load_exported
from corefer.training.recipes import corpora, hindi, large, multilingual, small
from corefer.training.recipes.job import Job

NAMES = ("en-large", "en", "en-fast", "en-paper", "multi", "hi")
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
PAPER = Config(
    parse="analyser",
    language="en",
    induction="jim",
    sieves=("auto",),
    max_pairs=150_000,
    jim=(
        JimParameters.uncapped(min_index=0.5, min_support=0.2),
        JimParameters.uncapped(min_index=0.7, thr_plus=3, thr_minus=3),
    ),
    exclude=tuple(f"GUM_{genre}_*" for genre in corpora.NON_COMMERCIAL_GENRES),
)
log = logging.getLogger("corefer")


def _paper(job: Job) -> float:
    bench = Bench(job.corpus("ontogum/train.conllu.gz"), job.corpus("ontogum/dev.conllu.gz"), PAPER)
    fitted = bench.fit(PAPER)
    bench.save(fitted, job.output, shared_analyser="../en")
    return fitted.dev_f1


def build(
    name: Annotated[str, typer.Argument(help=f"One of: {', '.join(NAMES)}.")],
    data: Path,
    output: Annotated[Path, typer.Option("--output", "-o")],
    work: Annotated[Path, typer.Option(help="For checkpoints and caches, which a second run goes on from.")] = Path(
        "work"
    ),
    encoder: Annotated[str, typer.Option(help="The BERT that en starts from, by hub name or folder.")] = ENCODER,
    teacher: Annotated[str, typer.Option(help="The first teacher of en-fast; for hi, multi.")] = "en",
    large_teacher: Annotated[str, typer.Option(help="The model that teaches en and en-fast last.")] = "en-large",
    init: Annotated[str, typer.Option(help="A model to take in place of the first stage of en or en-fast.")] = "",
    scale: Annotated[float, typer.Option(help="Train on this many times the usual words.")] = 1.0,
    workers: int = 2,
    bfloat16: Annotated[bool, typer.Option(help="Faster where the processor has instructions for it.")] = False,
) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO)
    if name not in NAMES:
        raise typer.BadParameter(f"the name is one of: {', '.join(NAMES)}")
    check_replaceable(output)
    job = Job(data, output, work, scale, workers, bfloat16)
    if name == "hi":
        if not data.is_dir():  # said before the teacher's encoder is downloaded
            raise InputError(f"{data}: there is no such folder")
        # The default teacher is that of en-fast, which reads no Hindi.
        hindi.build(data, load("multi" if teacher == "en" else teacher), output, work, round(hindi.WORDS * scale))
        return
    if name in small.PLANS:
        model = load_exported(locate(init)) if init else small.first_stage(job, name, encoder, teacher)
        f1 = small.second_stage(job, name, model, small.taught_examples(job, large_teacher))
    else:
        f1 = {"en-large": large.build, "en-paper": _paper, "multi": multilingual.build}[name](job)
    log.info("%s: CoNLL F1 on dev %.2f", output, f1)


if __name__ == "__main__":
    typer.run(build)
