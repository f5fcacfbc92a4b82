"""Stretches of unlabelled conversation, for a teacher to label."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from corefer.core.checks import joined_turns
from corefer.languages.language import Language
from corefer.text.turns import with_turns
from corefer.training.neural.examples import Example
from corefer.training.recipes.corpora import json_lines, marked_record
from corefer.training.recipes.prose import third_person_forms

_SOURCES = {"schema-guided": 0.3, "topical-chat": 0.4, "stackexchange": 0.3}  # each one's share of the words
_MOST_TURNS = 7
_MOST_CHARACTERS = 1500


def dialogues(data: Path, language: Language, words: float) -> Iterator[Example]:
    """The opening turns, where things are introduced, of conversations that go on to use a pronoun."""
    pronouns = third_person_forms(language)
    for source, share in _SOURCES.items():
        rng, wanted = random.Random(source), share * words
        records = list(json_lines(data / f"talk-en/{source}.jsonl.gz"))
        for record in rng.sample(records, len(records)):
            if wanted <= 0:
                break
            opening = record["speakers"][: rng.randint(2, _MOST_TURNS)]
            said = [(name, record["text"][start:end]) for start, end, name in opening if end <= _MOST_CHARACTERS]
            if len(said) > 1 and not pronouns.isdisjoint(said[-1][1].lower().split()):
                text, turns = joined_turns(said)
                document = with_turns(marked_record({"text": text}, language), turns)
                starts = sorted({*document.sentence_starts, *document.paragraph_starts})
                wanted -= len(document.words)
                yield Example(replace(document, sentence_starts=starts), true_sentences=False)
