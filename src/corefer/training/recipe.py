"""Builds a bundled model: `python -m corefer.training.recipe NAME DATA -o FOLDER`. See docs/training.md."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from corefer.errors import InputError
from corefer.model import check_replaceable
from corefer.training.features.config import Config
from corefer.training.features.experiment import Bench
from corefer.training.features.jim import JimParameters
from corefer.training.recipes import corpora, follow_ups, hindi, multilingual, speakers
from corefer.training.recipes.english import English
from corefer.training.recipes.job import Job
from corefer.training.recipes.provenance import write_provenance, write_speakers_provenance

NAMES = ("en-large", "en", "en-fast", "en-paper", "multi", "hi", "follow-ups", "speakers")
TEACHERS = {"en": "en-large", "en-fast": "en-large", "hi": "multi"}
_ON_CPU = ("en-paper", "follow-ups", "speakers")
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


def _built(name: str, job: Job, teacher: str) -> float:
    """Returns the F1 on dev."""
    match name:
        case "en-large":
            return English(job).large()
        case "en":
            return English(job).default(teacher)
        case "en-fast":
            return English(job).fast(teacher)
        case "en-paper":
            return _paper(job)
        case "multi":
            return multilingual.build(job)
        case "follow-ups":
            return follow_ups.build(job)
    return hindi.build(job, teacher)


def build(
    name: Annotated[str, typer.Argument(help=f"One of: {', '.join(NAMES)}.")],
    data: Path,
    output: Annotated[Path, typer.Option("--output", "-o")],
    work: Annotated[Path, typer.Option(help="For checkpoints and caches, which a second run goes on from.")] = Path(
        "work"
    ),
    teacher: Annotated[str, typer.Option(help="A model in place of the one that labels or reads the texts.")] = "",
    scale: Annotated[float, typer.Option(help="Train on this many times the usual words.")] = 1.0,
    workers: Annotated[int, typer.Option(help="Cores to use. Their number changes no weight.")] = 2,
    bfloat16: Annotated[bool, typer.Option(help="Faster where the processor has instructions for it.")] = False,
    device: Annotated[str, typer.Option(help="Where torch trains: cpu, cuda or mps.")] = "cpu",
) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO)
    if name not in NAMES:
        raise typer.BadParameter(f"the name is one of: {', '.join(NAMES)}")
    if device != "cpu" and name in _ON_CPU:
        raise typer.BadParameter(f"{name} trains on the CPU alone")
    if not data.is_dir():  # said before any encoder is downloaded
        raise InputError(f"{data}: there is no such folder")
    if name != "follow-ups":  # which writes two files, and replaces no folder
        check_replaceable(output)
    job = Job(data, output, work, scale, workers, bfloat16, device)
    if name == "speakers":
        accuracy = speakers.build(job, teacher or "en")
        write_speakers_provenance(job, accuracy)
        log.info("%s: accuracy on dev %.1f", output, accuracy)
        return
    f1 = _built(name, job, teacher or TEACHERS.get(name, ""))
    write_provenance(name, job, f1)
    log.info("%s: F1 on dev %.2f", output, f1)


if __name__ == "__main__":
    typer.run(build)
