"""What the network is shown of an example: at times all that a corpus knows, at times only what raw text offers."""

import random
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from corefer.core.document import Document
from corefer.languages.language import Language
from corefer.training.neural.augment import Names, vary
from corefer.training.neural.examples import Example


class View(NamedTuple):
    example: Example
    shown: Document  # without sentences, if the network is to find them
    language: Language

    @property
    def raw(self) -> bool:
        return not self.shown.sentence_starts

    @property
    def document(self) -> Document:
        return replace(
            self.example.document, speakers=self.shown.speakers, paragraph_starts=self.shown.paragraph_starts
        )


def view(example: Example, language: Language, rng: random.Random) -> View:
    """Raw text has paragraphs, but no sentences, and seldom speakers."""
    shown = example.document
    raw = rng.random() < (0.5 if example.true_sentences else 0.8)
    if raw and rng.random() < 0.6:
        shown = replace(shown, speakers=())
    if not raw or rng.random() < 0.15:
        shown = replace(shown, paragraph_starts=())
    return View(example, replace(shown, sentence_starts=()) if raw else shown, language)


def opening(example: Example, words: int) -> Example:
    """The first sentences, to about so many words."""
    ends = [end for _, end in example.document.sentences]
    return example.excerpt(0, next((end for end in ends if end >= words), ends[-1]))


def short_excerpt(example: Example, rng: random.Random) -> Example:
    sentences = example.document.sentences
    first = rng.randrange(len(sentences))
    chosen = sentences[first : first + rng.randint(1, 4)]
    return example.excerpt(chosen[0][0], chosen[-1][1])


def passages(example: Example, words: int) -> list[Example]:
    """The whole document, in runs of whole sentences of about so many words."""
    found, start = [], 0
    for _, end in example.document.sentences:
        if end - start >= words or end == len(example.document.words):
            found.append(example.excerpt(start, end))
            start = end
    return found


def within(examples: Iterable[Example], words: float) -> list[Example]:
    """A random choice, to so many words. A larger budget keeps the choice of a smaller one."""
    shuffled = list(examples)
    random.Random(0).shuffle(shuffled)
    chosen = []
    for example in shuffled:
        if words > 0:
            chosen.append(example)
            words -= len(example.document.words)
    return chosen


def fixed_views(
    examples: Iterable[Example], language: Language, names: Names | None = None, copy: int = 0
) -> list[View]:
    """Each example has its own seed, so that a change to one leaves the cache of the others valid.

    A further `copy` has other seeds, and always differs from the original where it can.
    """
    found = []
    for example in examples:
        rng = random.Random(" ".join(example.document.words[:50]) + "+" * copy)
        found.append(view(vary(example, language, names, rng, always=copy > 0), language, rng))
    return found
