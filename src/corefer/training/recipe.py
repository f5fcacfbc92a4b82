"""Builds a bundled model: `python -m corefer.training.recipe NAME DATA -o FOLDER`. See docs/training.md."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Annotated

import torch
import typer

from corefer.formats.records import read_corpus
from corefer.languages.language import load_language
from corefer.model import Settings, check_replaceable
from corefer.resolver import Resolver, load
from corefer.training.features.config import Config
from corefer.training.features.experiment import Bench
from corefer.training.neural.augment import read_names
from corefer.training.neural.examples import Example
from corefer.training.neural.export import load_exported
from corefer.training.neural.finish import finish
from corefer.training.neural.fit import Course, Schedule, Trainer
from corefer.training.neural.losses import tag_label
from corefer.training.neural.pretrained import Labels, Trainable, from_encoder, load_checkpoint, student_of
from corefer.training.neural.silver import labelled_by
from corefer.training.recipes import corpora, hindi

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# For each model: its schedule, and each corpus's share of the words at its start and at its end.
TEACHER = Schedule(3_600_000), {
    "gum": (0.32, 0.5), "ewt": (0.14, 0.06), "litbank": (0.16, 0.16), "tne": (0.28, 0.16), "gap": (0.1, 0.12),
}  # fmt: skip
STUDENT = Schedule(6_000_000, head_rate=2e-3), {
    "gum": (0.15, 0.35), "ewt": (0.17, 0.13), "litbank": (0.16, 0.14), "tne": (0.4, 0.26), "gap": (0.12, 0.12),
}  # fmt: skip
SETTINGS = Settings(second_pass=True)
PAPER = Config(
    parse="analyser", induction="jim", exclude=tuple(f"GUM_{genre}_*" for genre in corpora.NON_COMMERCIAL_GENRES)
)


def _labels(examples: Mapping[str, Sequence[Example]]) -> Labels:
    def frequent(labels: Iterable[str]) -> list[str]:
        return sorted(label for label, count in Counter(labels).items() if count >= 10)

    treebank = [example.document for name in ("gum", "ewt") for example in examples[name]]
    return {
        "tag": frequent(
            tag_label(*tags) for document in treebank for tags in zip(document.tags, document.fine_tags, strict=True)
        ),
        "relation": frequent(relation for document in treebank for relation in document.relations),
        "entity": frequent(kind for example in examples["gum"] for kind in example.types.values()),
    }


def _train(
    plan: tuple[Schedule, Mapping[str, tuple[float, float]]],
    start: Callable[[Mapping[str, Sequence[Example]]], Trainable],
    teacher: Resolver | None,
    data: Path,
    output: Path,
    checkpoint: Path,
) -> None:
    """Train and save a model. A teacher completes the annotation of every corpus but GUM."""
    (schedule, shares), language = plan, load_language("en")
    examples = {
        name: [labelled_by(teacher, one) if teacher and name != "gum" else one for one in read(data, language)]
        for name, read in corpora.READERS.items()
    }
    torch.manual_seed(schedule.seed)
    model, done = load_checkpoint(checkpoint) if checkpoint.exists() else (start(examples), 0)
    names = read_names(data / "gender/counts.tsv.gz", chain(*examples.values()), language)
    courses = [Course(examples[name], *share) for name, share in shares.items()]
    Trainer(model, courses, language, schedule, names, checkpoint).run(done)
    f1 = finish(model, language, read_corpus(data / "ontogum/dev.conllu.gz"), SETTINGS, output)
    logging.getLogger("corefer").info("%s: CoNLL F1 on dev %.2f", output, f1)


def build(
    name: Annotated[str, typer.Argument(help="en, en-fast, en-paper or hi.")],
    data: Path,
    output: Annotated[Path, typer.Option("--output", "-o")],
    work: Annotated[Path, typer.Option(help="For checkpoints, which a second run resumes from.")] = Path("work"),
    encoder: Annotated[str, typer.Option(help="The BERT that en starts from, by hub name or folder.")] = ENCODER,
    teacher: Annotated[str, typer.Option(help="The model that en-fast learns from.")] = "en",
    scale: Annotated[float, typer.Option(help="Train on this many times the usual words.")] = 1.0,
    workers: int = 2,
    bfloat16: Annotated[bool, typer.Option(help="Faster where the processor has instructions for it.")] = False,
) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("corefer").setLevel(logging.INFO)
    check_replaceable(output)
    if name == "hi":
        hindi.build(read_corpus(data / "ud-hindi-pud/pud.conllu.gz"), output)
    elif name == "en-paper":
        bench = Bench(read_corpus(data / "ontogum/train.conllu.gz"), read_corpus(data / "ontogum/dev.conllu.gz"), PAPER)
        bench.save(bench.fit(PAPER), output, shared_analyser="../en")
    elif name in ("en", "en-fast"):
        schedule, shares = TEACHER if name == "en" else STUDENT
        plan = replace(schedule, words=round(schedule.words * scale), workers=workers, bfloat16=bfloat16), shares
        work.mkdir(parents=True, exist_ok=True)
        checkpoint = work / f"{name}.safetensors"
        if name == "en":
            _train(plan, lambda examples: from_encoder(encoder, _labels(examples)), None, data, output, checkpoint)
        else:
            resolver = load(teacher, threads=1)
            _train(plan, lambda _: student_of(load_exported(resolver.folder)), resolver, data, output, checkpoint)
    else:
        raise typer.BadParameter("the name is en, en-fast, en-paper or hi")


if __name__ == "__main__":
    typer.run(build)
