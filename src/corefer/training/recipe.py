"""Builds a bundled model: `python -m corefer.training.recipe NAME DATA -o FOLDER`. See docs/training.md."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated

import torch
import typer

from corefer.bench.config import Config
from corefer.bench.experiment import Bench
from corefer.formats.records import read_corpus
from corefer.hindi import recipe as hindi
from corefer.language import load_language
from corefer.model import Settings, check_replaceable
from corefer.resolver import load
from corefer.training import corpora
from corefer.training.augment import read_names
from corefer.training.distil import labelled_by, student_of
from corefer.training.examples import Example
from corefer.training.export import load_exported
from corefer.training.finish import finish
from corefer.training.fit import Course, Schedule, Trainer
from corefer.training.losses import tag_label
from corefer.training.pretrained import Labels, from_encoder, load_checkpoint

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
WORDS = 3_600_000
# Each corpus's share of the words, at the start and at the end.
SHARES = {"gum": (0.32, 0.5), "ewt": (0.14, 0.06), "litbank": (0.16, 0.16), "tne": (0.28, 0.16), "gap": (0.1, 0.12)}
STUDENT_WORDS, SILVER_WORDS = 3_000_000, 170_000  # the second from each corpus
SETTINGS = Settings()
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


def _neural(data: Path, output: Path, checkpoint: Path, encoder: str, schedule: Schedule) -> float:
    language = load_language("en")
    examples = {name: list(read(data, language)) for name, read in corpora.READERS.items()}
    torch.manual_seed(schedule.seed)
    model, done = load_checkpoint(checkpoint) if checkpoint.exists() else (from_encoder(encoder, _labels(examples)), 0)
    courses = [Course(examples[name], *shares) for name, shares in SHARES.items()]
    Trainer(model, courses, language, schedule, read_names(data / "gender/counts.tsv.gz"), checkpoint).run(done)
    return finish(model, language, read_corpus(data / "ontogum/dev.conllu.gz"), SETTINGS, output)


def _distilled(data: Path, output: Path, checkpoint: Path, schedule: Schedule) -> float:
    teacher = load("en", threads=1)
    language, silver = teacher.language, []
    for name in ("ewt", "litbank", "tne", "gap"):
        words = 0
        for example in corpora.READERS[name](data, language):
            if (words := words + len(example.document.words)) <= SILVER_WORDS:
                silver.append(labelled_by(teacher, example))
    torch.manual_seed(schedule.seed)
    model, done = load_checkpoint(checkpoint) if checkpoint.exists() else (student_of(load_exported(teacher.folder)), 0)
    courses = [Course(list(corpora.gum(data, language)), 0.25, 0.4), Course(silver, 0.75, 0.6)]
    Trainer(model, courses, language, schedule, read_names(data / "gender/counts.tsv.gz"), checkpoint).run(done)
    return finish(model, language, read_corpus(data / "ontogum/dev.conllu.gz"), SETTINGS, output)


def build(
    name: Annotated[str, typer.Argument(help="en, en-fast, en-paper or hi.")],
    data: Path,
    output: Annotated[Path, typer.Option("--output", "-o")],
    checkpoint: Annotated[Path | None, typer.Option(help="Saved every two minutes, and resumed from.")] = None,
    encoder: Annotated[str, typer.Option(help="A BERT, by hub name or folder.")] = ENCODER,
    words: Annotated[int | None, typer.Option(help="Words to train on, in all.")] = None,
    workers: int = 2,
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
        checkpoint = checkpoint or Path(f"{name}.safetensors")
        if name == "en":
            f1 = _neural(data, output, checkpoint, encoder, Schedule(words or WORDS, workers=workers))
        else:
            f1 = _distilled(data, output, checkpoint, Schedule(words or STUDENT_WORDS, head_rate=2e-3, workers=workers))
        logging.getLogger("corefer").info("CoNLL F1 on dev: %.2f", f1)
    else:
        raise typer.BadParameter("the name is en, en-fast, en-paper or hi")


if __name__ == "__main__":
    typer.run(build)
