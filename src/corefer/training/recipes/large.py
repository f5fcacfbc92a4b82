"""What `en-large` learns from. The encoder reads each copy once, so the copies are fixed, and budgeted in words."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from corefer.languages.language import Language
from corefer.training.neural.augment import Names, read_names, vary
from corefer.training.neural.examples import Example
from corefer.training.neural.views import View, opening, short_excerpt, view
from corefer.training.recipes import corpora, probes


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


def views(examples: Iterable[Example], language: Language, names: Names | None = None) -> list[View]:
    """Each example has its own seed, so that a change to one leaves the cache of the others valid."""
    found = []
    for example in examples:
        rng = random.Random(" ".join(example.document.words[:50]))
        found.append(view(vary(example, language, names, rng), rng))
    return found


def excerpts(examples: Sequence[Example]) -> Iterator[Example]:
    """Short texts in which something corefers."""
    rng = random.Random(0)
    for example in examples:
        for _ in range(len(example.document.words) // 50):
            excerpt = short_excerpt(example, rng)
            entities = list(next(iter(excerpt.entities.values())).values())
            if len(set(entities)) < len(entities):
                yield excerpt


def english_views(data: Path, language: Language, scale: float) -> dict[str, list[View]]:
    gum = list(corpora.gum(data, language))
    litbank = list(corpora.litbank(data, language))
    names = read_names(data / "gender/counts.tsv.gz", gum, language)
    books = chain((opening(book, 1000) for book in litbank), corpora.fantasy(data, language))
    articles = (opening(article, 550) for article in corpora.craft(data, language))
    budgets = {
        "gum": (gum, 150_000, None),
        "short": (excerpts(gum), 50_000, names),
        "gap": (corpora.gap(data, language), 150_000, names),
        "books": (books, 120_000, names),
        "tne": (corpora.tne(data, language), 100_000, names),
        "ewt": ((opening(document, 400) for document in corpora.ewt(data, language)), 70_000, None),
        "craft": (articles, 30_000, None),
        "winogrande": (probes.winogrande(data, language, names), 35_000, names),
        "couples": (probes.couples(data, language, names), 12_000, None),
    }
    return {
        name: views(within(examples, scale * words), language, varied)
        for name, (examples, words, varied) in budgets.items()
    }
