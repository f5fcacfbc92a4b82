"""Hindi prose with no labels, for a teacher to label: stories, Wikipedia, and the items of news in HiNER."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from corefer.formats import files
from corefer.formats.records import read_records, text_of
from corefer.languages.hi.paradigm import Form, form_of
from corefer.languages.language import language_for
from corefer.text.sentences import likely_sentence_starts
from corefer.text.words import split_words
from corefer.training.neural.examples import Example
from corefer.training.neural.views import View

STORIES, WIKIPEDIA, NEWS = "prose-hi/pratham-stories.jsonl.gz", "prose-hi/xquad.jsonl.gz", "hiner/dev.conll.gz"
_PASSAGE_WORDS = 400
_WORDS_FOR_A_NOUN = 5  # before the first pronoun of an item of news
_SHORTEST_ITEM = 15  # words
_SENTENCES_OF_A_SHORT_TEXT = (2, 3)


def length(text: str) -> int:
    return len(text.split())


def is_pronoun(form: Form | None) -> bool:
    """It can stand without a noun, as उसने and वह can."""
    return bool(form and (form.marker or form.kind == "direct"))


def pronouns(words: Iterable[str]) -> int:
    """The count of those of the third person."""
    return sum(is_pronoun(form_of(word)) for word in words)


def raw_view(text: str) -> View:
    hindi = language_for("hi")
    shown = split_words(text, hindi)
    sentences = sorted({*shown.paragraph_starts, *likely_sentence_starts(shown.words)})
    return View(Example(replace(shown, sentence_starts=sentences)), shown, hindi)


def _passages(text: str) -> Iterator[str]:
    """Whole paragraphs, of about equal length."""
    paragraphs = [paragraph for paragraph in text.split("\n\n") if paragraph.strip()]
    ends = np.cumsum(list(map(length, paragraphs)))
    count = max(round(ends[-1] / _PASSAGE_WORDS), 1)
    parts = (ends - 1) * count // ends[-1]
    for part in np.unique(parts).tolist():
        yield "\n\n".join(paragraphs[index] for index in np.flatnonzero(parts == part))


def prose_texts(path: Path) -> list[str]:
    return [text_of(record) for record in read_records(str(path))]


def passages_of(texts: Iterable[str]) -> list[str]:
    return [passage for text in texts for passage in _passages(text)]


def first_words(texts: Sequence[str], words: float) -> list[str]:
    spent = np.cumsum([0, *map(length, texts)])
    return list(texts[: int(np.searchsorted(spent, words))])


def richest_passages(path: Path, words: int) -> list[str]:
    """Those of a corpus that have most third-person pronouns, up to a budget of words."""
    passages = passages_of(prose_texts(path))
    passages.sort(key=lambda passage: -pronouns(passage.split()) / length(passage))
    return first_words(passages, words)


def short_texts(passage: str) -> Iterator[str]:
    """Runs of a few sentences, in which pronouns come only after the first."""
    document = raw_view(passage).example.document
    sentences = document.sentences
    for first, (start, end) in enumerate(sentences):
        count = _SENTENCES_OF_A_SHORT_TEXT[first % len(_SENTENCES_OF_A_SHORT_TEXT)]
        _, last_end = sentences[first : first + count][-1]
        if not pronouns(document.words[start:end]) and pronouns(document.words[end:last_end]):
            yield passage[document.offsets[start][0] : document.offsets[last_end - 1][1]]


def hiner_rows(path: Path) -> list[list[list[str]]]:
    """For each item, its words with their labels."""
    rows = (line.split() for _, line in files.lines(path))
    return [list(run) for is_word, run in groupby(rows, lambda row: len(row) == 2) if is_word]


def hiner_items(path: Path) -> list[str]:
    """They are unrelated, and of a sentence or a few."""
    return [" ".join(word for word, _ in rows) for rows in hiner_rows(path)]


def stands_alone(item: str) -> bool:
    """It has pronouns, and room before the first for its noun."""
    words = item.split()
    return len(words) >= _SHORTEST_ITEM and pronouns(words) > 0 and not any(map(form_of, words[:_WORDS_FOR_A_NOUN]))


def news_items(path: Path, words: int) -> list[str]:
    """Those that stand alone, up to a budget of words. Those with two pronouns or more come first."""
    items = list(filter(stands_alone, hiner_items(path)))
    items.sort(key=lambda item: pronouns(item.split()) < 2)
    return first_words(items, words)
