"""The texts from which the head for speakers learns."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from corefer.training.recipes.corpora import json_lines
from corefer.training.recipes.prose import texts_of

# By their numbers at Project Gutenberg: the novels of PDNC, which serves only to measure.
_MEASURED_NOVELS = frozenset("11 45 105 158 160 174 208 541 1245 1342 1695 2641 2891 5230".split())
_LEAST_QUOTATIONS = 3
_PASSAGE_CHARACTERS = 11_000
_PASSAGES_OF_A_NOVEL = 30
_ARTICLE_CHARACTERS = 3_000
_OPENING_QUOTATION = re.compile(r'^["“]', re.MULTILINE)
_NAMED_TAG = re.compile(r'["”] (?:[a-z]+ed|said) [A-Z]|["”] [A-Z][\w. ]{2,20} (?:[a-z]+ed|said)\b')
_REPORTED = re.compile(r'["“][A-Z][^"“”]{20,}[,.]["”]')


class Passage(NamedTuple):
    text: str
    labelled: dict[str, Any] | None = None  # LitBank's record, with `clusters` and `quotes`


def litbank(data: Path, split: str) -> Iterator[Passage]:
    for record in json_lines(data / f"litbank-quotes/{split}.jsonl.gz"):
        is_measured = record["id"].split("_")[0] in _MEASURED_NOVELS
        if len(record["quotes"]) >= _LEAST_QUOTATIONS and not is_measured:
            yield Passage(record["text"], record)


def _runs_of_paragraphs(text: str) -> Iterator[str]:
    run = ""
    for paragraph in text.split("\n\n"):
        run += f"{paragraph}\n\n"
        if len(run) > _PASSAGE_CHARACTERS:
            yield run
            run = ""


def _talk(passage: str) -> int:
    """Much dialogue teaches the turns, and tags with names label them."""
    return len(_OPENING_QUOTATION.findall(passage)) + 2 * len(_NAMED_TAG.findall(passage))


def conversations(data: Path, count: int) -> list[Passage]:
    """The passages of the novels that are richest in dialogue."""
    novels = map(_runs_of_paragraphs, texts_of(data, "novels"))
    richest = (sorted(runs, key=_talk, reverse=True)[:_PASSAGES_OF_A_NOVEL] for runs in novels)
    passages = sorted((passage for passages in richest for passage in passages), key=_talk, reverse=True)
    return [Passage(text) for text in passages[:count]]


def news(data: Path, count: int) -> list[Passage]:
    """Short articles with the most quotations."""
    short = (text for text in texts_of(data, "wikinews") if len(text) < _ARTICLE_CHARACTERS)
    richest = sorted(short, key=lambda text: len(_REPORTED.findall(text)), reverse=True)
    return [Passage(text) for text in richest[:count]]
