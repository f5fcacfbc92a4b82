"""Variants of a labelled Hindi text with other names, so that a student cannot learn its few texts by heart."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from corefer.languages.hi.lexicon import lexicon
from corefer.languages.hi.nouns import read_noun
from corefer.languages.hi.script import has_devanagari, normal
from corefer.training.neural.examples import Example
from corefer.training.neural.views import View

_TYPES = ("person", "place")
_FEMININE_ENDINGS = ("ा", "ी", "ि")
Sort = tuple[str, bool, bool]  # the entity's type, whether the word ends its name, and whether it looks feminine


def _name_words(example: Example) -> dict[str, Sort]:
    """Those that tell nothing but who or what is meant, as a title or a word for a relative does."""
    document, known, found = example.document, lexicon(), dict[str, Sort]()
    telling = known.titles | known.honorifics | known.people | known.animals | known.places | known.feminine
    for head, (start, _) in example.spans.items():
        word = head
        while example.types[head] in _TYPES and word >= start and document.tags[word] == "PROPN":
            written = document.words[word]
            if has_devanagari(written) and normal(written) not in telling:
                gender = read_noun(normal(written), oblique=False).gender
                is_feminine = gender == "feminine" if gender else written.endswith(_FEMININE_ENDINGS)
                found.setdefault(written, (example.types[head], word == head, is_feminine))
            word -= 1
    common = {word for word, tag in zip(document.words, document.tags, strict=True) if tag != "PROPN"}
    return {word: sort for word, sort in found.items() if word not in common}


class Renamer:
    """It draws on the names of the views that it is given."""

    def __init__(self, views: Iterable[View]) -> None:
        words = defaultdict(set)
        for view in views:
            for word, sort in _name_words(view.example).items():
                words[sort].add(word)
        self._words = {sort: sorted(found) for sort, found in words.items()}

    def _renamed(self, view: View, rng: random.Random) -> View:
        new = {word: rng.choice(self._words[sort]) for word, sort in _name_words(view.example).items()}
        document = view.example.document
        words = [new.get(word, word) for word in document.words]
        example = replace(view.example, document=replace(document, words=words))
        return View(example, replace(view.shown, words=words, text="", offsets=()), view.language)

    def variants(self, views: Sequence[View], copies: int) -> list[View]:
        """The views themselves, and so many copies of each."""
        rng = random.Random(0)
        return [*views, *(self._renamed(view, rng) for _ in range(copies) for view in views)]
