"""Passages of unlabelled English, for a teacher to label."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from corefer.languages.language import Language
from corefer.training.neural.examples import Example
from corefer.training.neural.views import View, fixed_views
from corefer.training.recipes.corpora import json_lines, marked_record

# Each source's share of the words.
_SOURCES = {
    "wikipedia-2021": 0.25, "wikipedia-2015": 0.15, "pratham-stories": 0.2, "peps": 0.15, "wikinews": 0.13,
    "openstax-us-history": 0.12,
}  # fmt: skip
_PASSAGE_CHARACTERS = 1500  # about one window of the encoder, so that nothing is read twice
_WORDS_PER_PRONOUN = 60  # a passage with fewer pronouns teaches too little


def _passages(text: str) -> Iterator[str]:
    passage = ""
    for sentence in re.split(r"(?<=[a-z\d)]{2}\. )|(?<=\n\n)", text):
        passage += sentence
        if len(passage) > _PASSAGE_CHARACTERS:
            yield passage
            passage = ""
    if passage.strip():
        yield passage


def prose_views(data: Path, language: Language, words: float) -> list[View]:
    """Openings first, where they are rich enough in pronouns, since they introduce whom they speak of."""
    third_person = {form for form, pronoun in language.pronouns.items() if pronoun.person == 3}
    third_person -= language.words.demonstrative
    examples = []
    for source, share in _SOURCES.items():
        rng, wanted = random.Random(source), share * words
        texts = (record["text"] for record in json_lines(data / f"prose-en/{source}.jsonl.gz"))
        found = [(place > 0, rng.random(), passage) for text in texts for place, passage in enumerate(_passages(text))]
        for *_, passage in sorted(found):
            forms = passage.lower().split()
            if wanted > 0 and sum(form in third_person for form in forms) * _WORDS_PER_PRONOUN >= len(forms):
                examples.append(Example(marked_record({"text": passage}, language), true_sentences=False))
                wanted -= len(examples[-1].document.words)
    return fixed_views(examples, language)
