"""Passages of unlabelled English, for a teacher to label."""

import random
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from corefer.languages.language import Language
from corefer.training.neural.augment import Names
from corefer.training.neural.examples import Example
from corefer.training.recipes.corpora import json_lines, marked_record

# Each source's share of the words.
_GENRES = {
    "wikipedia-2021": 0.24, "wikipedia-2015": 0.14, "pratham-stories": 0.19, "peps": 0.14, "wikinews": 0.16,
    "openstax-us-history": 0.13,
}  # fmt: skip
_GENRES_OF_RIVALS = {"wikipedia-2021": 0.55, "wikipedia-2015": 0.45}
_GENRES_OF_SHORT_TEXTS = {"wikipedia-2021": 0.25, "pratham-stories": 0.3, "peps": 0.15, "wikinews": 0.3}
_NOVELS = "novels"
_PASSAGE_CHARACTERS = 1500  # about one window of the encoder, so that nothing is read twice
_RIVALS_CHARACTERS = 380
_SHORT_CHARACTERS = 90
_WORDS_PER_PRONOUN = 60  # a passage with fewer pronouns teaches too little
_OPENING_WORDS = 5
_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{2}\. )|(?<=\n\n)")
_WIKIPEDIA_HEADING = re.compile(r"^([^\n.,]{3,40})\.$", re.MULTILINE)  # or a very short paragraph
_NAME = re.compile(r"\b([A-Z][a-z]+)(?: [A-Z][\w.]*)*")  # its first word is the group
_GENDERED = {
    "masculine": re.compile(r"\b(?:[Hh]e|[Hh]is|him)\b"),
    "feminine": re.compile(r"\b(?:[Ss]he|[Hh]er)\b"),
}


def texts_of(data: Path, source: str) -> Iterator[str]:
    """With headings and paragraphs as the readers of Markdown and HTML give them."""
    folder = "novels-en" if source == _NOVELS else "prose-en"
    for record in json_lines(data / folder / f"{source}.jsonl.gz"):
        text = record["text"]
        if source.startswith("wikipedia"):
            text = re.sub(r"\n+", "\n\n", _WIKIPEDIA_HEADING.sub(r"\1", text))
        yield text


def cut(text: str, characters: int) -> Iterator[str]:
    """Runs of whole sentences, each just past that length."""
    passage = ""
    for sentence in _SENTENCE_END.split(text):
        passage += sentence
        if len(passage) > characters:
            yield passage
            passage = ""
    if passage.strip():
        yield passage


def _chosen(
    data: Path,
    language: Language,
    budgets: Mapping[str, float],
    characters: int,
    teaches: Callable[[str], bool],
) -> Iterator[Example]:
    """Openings first, since they introduce whom they speak of."""
    for source, wanted in budgets.items():
        rng = random.Random(source)
        passages = (numbered for text in texts_of(data, source) for numbered in enumerate(cut(text, characters)))
        for *_, passage in sorted((place > 0, rng.random(), passage) for place, passage in passages):
            if wanted > 0 and teaches(passage):
                example = Example(marked_record({"text": passage}, language), true_sentences=False)
                wanted -= len(example.document.words)
                yield example


def third_person_forms(language: Language) -> set[str]:
    forms = {form for form, pronoun in language.pronouns.items() if pronoun.person == 3}
    return forms - language.words.demonstrative


def _with_pronouns(data: Path, language: Language, budgets: Mapping[str, float]) -> Iterator[Example]:
    pronouns = third_person_forms(language)

    def has_pronouns(passage: str) -> bool:
        forms = passage.lower().split()
        return sum(form in pronouns for form in forms) * _WORDS_PER_PRONOUN >= len(forms)

    return _chosen(data, language, budgets, _PASSAGE_CHARACTERS, has_pronouns)


def prose(data: Path, language: Language, words: float) -> Iterator[Example]:
    return _with_pronouns(data, language, {source: share * words for source, share in _GENRES.items()})


def novels(data: Path, language: Language, words: float) -> Iterator[Example]:
    return _with_pronouns(data, language, {_NOVELS: words})


def short_prose(data: Path, language: Language, words: float) -> Iterator[Example]:
    """A sentence or two, in which a pronoun comes only after the first few words."""
    pronouns = third_person_forms(language)

    def stands_alone(passage: str) -> bool:
        forms = passage.lower().split()
        return pronouns.isdisjoint(forms[:_OPENING_WORDS]) and not pronouns.isdisjoint(forms)

    budgets = {source: share * words for source, share in _GENRES_OF_SHORT_TEXTS.items()}
    return _chosen(data, language, budgets, _SHORT_CHARACTERS, stands_alone)


def rivals(data: Path, language: Language, names: Names, words: float) -> Iterator[Example]:
    """A few sentences in which two people of its gender are named before the first *he* or *she*."""

    def has_rivals(passage: str) -> bool:
        for gender, pronoun in _GENDERED.items():
            if first := pronoun.search(passage):
                given_names = set(_NAME.findall(passage, 0, first.start()))
                if sum(names.gender_of.get(name.lower()) == gender for name in given_names) > 1:
                    return True
        return False

    budgets = {source: share * words for source, share in _GENRES_OF_RIVALS.items()}
    return _chosen(data, language, budgets, _RIVALS_CHARACTERS, has_rivals)
