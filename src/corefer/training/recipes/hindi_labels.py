"""A teacher's tags and chains on unlabelled Hindi prose, kept as offsets and probabilities for a second run."""

import json
import logging
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corefer.core.document import Document, Floats, Ints, Marked
from corefer.formats import files
from corefer.formats.files import replacing
from corefer.formats.records import read_records, text_of
from corefer.languages.hi.paradigm import form_of
from corefer.linking.identity import Identity
from corefer.mentions.table import Mentions
from corefer.resolver import Resolver
from corefer.scoring.matching import closest

log = logging.getLogger(__name__)

FORMAT = 1
_PASSAGE_WORDS = 400
_STORY_WORDS, _WIKIPEDIA_WORDS, _NEWS_WORDS = 34_000, 18_000, 24_000
_WORDS_FOR_A_NOUN = 5  # before the first pronoun of an item of news
_SHORTEST_ITEM = 15  # words


class Passage(NamedTuple):
    name: str
    text: str

    @property
    def length(self) -> int:
        return len(self.text.split())

    @property
    def pronouns(self) -> int:
        """Of the third person."""
        forms = map(form_of, self.text.split())
        return sum(bool(form and (form.marker or form.kind == "direct")) for form in forms)


class Label(NamedTuple):
    """One of the teacher's mentions, in characters."""

    start: int
    end: int
    head: int  # where its head word starts
    chain: int
    probability: float  # that it belongs to that chain


def _passages(name: str, text: str) -> Iterator[Passage]:
    """Whole paragraphs, of about equal length."""
    paragraphs = [paragraph for paragraph in text.split("\n\n") if paragraph.strip()]
    ends = np.cumsum([len(paragraph.split()) for paragraph in paragraphs])
    count = max(round(ends[-1] / _PASSAGE_WORDS), 1)
    parts = (ends - 1) * count // ends[-1]
    for part in np.unique(parts).tolist():
        yield Passage(f"{name}-{part}", "\n\n".join(paragraphs[index] for index in np.flatnonzero(parts == part)))


def _first_words(passages: list[Passage], words: int) -> list[Passage]:
    spent = np.cumsum([0, *(passage.length for passage in passages)])
    return passages[: np.searchsorted(spent, words)]


def richest_passages(path: Path, words: int) -> list[Passage]:
    """Those of a corpus that have most third-person pronouns, up to a budget of words."""
    records = enumerate(read_records(str(path)))
    passages = [passage for number, record in records for passage in _passages(str(number), text_of(record))]
    passages.sort(key=lambda passage: -passage.pronouns / passage.length)
    stem = path.name.partition(".")[0]
    return [Passage(f"{stem}-{name}", text) for name, text in _first_words(passages, words)]


def _stands_alone(item: Passage) -> bool:
    """It has pronouns, and room before the first for its noun."""
    opening = item.text.split()[:_WORDS_FOR_A_NOUN]
    return item.length >= _SHORTEST_ITEM and item.pronouns > 0 and not any(map(form_of, opening))


def news_items(path: Path, words: int) -> list[Passage]:
    """HiNER's items are unrelated, and of a sentence or a few. Those with two pronouns or more come first."""
    rows = (line.split() for _, line in files.lines(path))
    texts = (" ".join(row[0] for row in run) for is_word, run in groupby(rows, bool) if is_word)
    items = list(filter(_stands_alone, (Passage(f"hiner-{number}", text) for number, text in enumerate(texts))))
    items.sort(key=lambda item: item.pronouns < 2)
    return _first_words(items, words)


def chosen_passages(data: Path, scale: float) -> dict[str, list[Passage]]:
    """By their kind."""
    return {
        "stories": richest_passages(data / "prose-hi/pratham-stories.jsonl.gz", round(scale * _STORY_WORDS)),
        "wikipedia": richest_passages(data / "prose-hi/xquad.jsonl.gz", round(scale * _WIKIPEDIA_WORDS)),
        "news": news_items(data / "hiner/dev.conll.gz", round(scale * _NEWS_WORDS)),
    }


class Taught(NamedTuple):
    document: Document  # the teacher's words and tags
    labels: list[Label]


def _answers(teacher: Resolver, text: str) -> dict[str, object]:
    linked = teacher.resolve(text, language="hi").linked
    mentions, document = linked.mentions, linked.mentions.document
    columns = (mentions.head.tolist(), linked.partition.chain.tolist(), Identity(linked).of_links.tolist())
    labels = [
        Label(start, end, document.offsets[head][0], chain, round(probability, 3))
        for (start, end), head, chain, probability in zip(mentions.characters, *columns, strict=True)
    ]
    return {"words": list(document.offsets), "tags": list(document.tags), "mentions": labels}


def labelled(passages: Sequence[Passage], teacher: Resolver, work: Path) -> Iterator[Taught]:
    folder = work / f"hi-labels-{FORMAT}-{teacher.model.fingerprint[:12]}"
    folder.mkdir(parents=True, exist_ok=True)
    for number, (name, text) in enumerate(passages, 1):
        path = folder / f"{name}.json"
        if not path.exists():
            log.info("Labelling passage %d of %d", number, len(passages))
            answers = _answers(teacher, text)
            with replacing(path) as stream:
                stream.write(json.dumps(answers).encode())
        stored = json.loads(path.read_bytes())
        words = [text[start:end] for start, end in stored["words"]]
        yield Taught(Document(words, name, text=text, tags=stored["tags"]), [Label(*row) for row in stored["mentions"]])


class Projection(NamedTuple):
    """The labels, carried over to a student's mentions."""

    chain: Ints  # -1 for a mention that the teacher lacks
    probability: Floats


def projected(labels: Sequence[Label], mentions: Mentions) -> Projection:
    """A mention takes the label that has its head, or else the one that it overlaps best."""
    offsets = mentions.document.offsets
    by_head = {label.head: index for index, label in enumerate(labels)}
    heads = enumerate(offsets[head][0] for head in mentions.head.tolist())
    found = {mention: by_head[head] for mention, head in heads if head in by_head}
    taken = set(found.values())
    found |= closest(
        {index: Marked(label.start, label.end) for index, label in enumerate(labels) if index not in taken},
        {mention: Marked(*span) for mention, span in enumerate(mentions.characters) if mention not in found},
    )
    projection = Projection(np.full(len(mentions), -1), np.ones(len(mentions), np.float32))
    for mention, index in found.items():
        projection.chain[mention], projection.probability[mention] = labels[index].chain, labels[index].probability
    return projection
