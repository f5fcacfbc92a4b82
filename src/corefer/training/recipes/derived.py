"""Short texts cut from fully labelled ones and reworded, for kinds of text that the corpora lack."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from corefer.languages.language import Language
from corefer.training.neural.augment import Names, with_namesake, with_there
from corefer.training.neural.examples import Example
from corefer.training.neural.views import passages, short_excerpt

_PASSAGE_WORDS = 35
_SHORT_WORDS = 60
_STRANGERS = 0.35  # among namesakes
_USER, _ASSISTANT = "user", "assistant"
_LOWER_CASE_SHARE = 0.4  # of dialogues


def excerpts(examples: Sequence[Example], words_per_excerpt: int = 50) -> Iterator[Example]:
    """Short texts in which something corefers."""
    rng = random.Random(0)
    for example in examples:
        for _ in range(len(example.document.words) // words_per_excerpt):
            excerpt = short_excerpt(example, rng)
            entities = list(next(iter(excerpt.entities.values())).values())
            if len(set(entities)) < len(entities):
                yield excerpt


def _reworded(examples: Sequence[Example], reword: Callable[..., Example | None]) -> Iterator[Example]:
    rng = random.Random(0)
    found = (reword(passage, rng=rng) for example in examples for passage in passages(example, _PASSAGE_WORDS))
    return filter(None, found)


def places(examples: Sequence[Example]) -> Iterator[Example]:
    return _reworded(examples, with_there)


def namesakes(examples: Sequence[Example], names: Names) -> Iterator[Example]:
    return _reworded(examples, partial(with_namesake, names=names, strangers=_STRANGERS))


def as_dialogues(short_texts: Iterable[Example], language: Language) -> Iterator[Example]:
    """Excerpts in which nobody says *I* or *you*, as a question, an answer and a follow-up."""
    rng = random.Random(0)
    personal = {form for form, pronoun in language.pronouns.items() if pronoun.person < 3}
    for example in short_texts:
        document = example.document
        last = len(document.sentences) - 1
        if last and personal.isdisjoint(document.lower):
            speakers = [_USER if sentence in (0, last) else _ASSISTANT for sentence in document.sentence_of]
            words = document.lower if rng.random() < _LOWER_CASE_SHARE else document.words
            turns = replace(document, words=words, speakers=speakers, paragraph_starts=document.sentence_starts)
            yield replace(example, document=turns)


def stands_alone(example: Example, language: Language) -> bool:
    """It has a third-person pronoun, and a noun before each."""
    named, found = set(), False
    for head, entity in sorted(next(iter(example.entities.values())).items()):
        pronoun = language.pronouns.get(example.document.lower[head])
        if pronoun is None:
            named.add(entity)
        elif pronoun.person == 3 and pronoun.role != "demonstrative":
            if entity not in named:
                return False
            found = True
    return found


def derived(examples: Sequence[Example], language: Language, names: Names) -> dict[str, list[Example]]:
    """A pronoun in an excerpt often points outside it. In the short texts that people write, it seldom does."""
    alone = [excerpt for excerpt in excerpts(examples) if stands_alone(excerpt, language)]
    return {
        "alone": [excerpt for excerpt in alone if len(excerpt.document.words) <= _SHORT_WORDS],
        "turns": list(as_dialogues(alone, language)),
        "places": list(places(examples)),
        "namesakes": list(namesakes(examples, names)),
    }
