"""Reports that are stitched from unrelated items of news, since no running Hindi news permits a bundled model.

A report is a run of items that share rare words. Between them stand items that open with a pronoun.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from corefer.languages.hi.demonstratives import ERGATIVE
from corefer.languages.hi.lexicon import lexicon
from corefer.languages.hi.paradigm import Form, form_of
from corefer.languages.hi.script import normal
from corefer.training.recipes.hindi_texts import is_pronoun

_LEAST_WORDS = 6
_ENDING_WORDS, _MOST_ALIKE = 4, 25  # a quarter of HiNER is Wikipedia's stubs, which all end alike
_OPENING_WORDS = 2  # a pronoun may come after "but"
_LEADS = (3, 10)  # in a report
_MOST_USES = 120  # of a word that tells a topic
_SEQUELS = (0, 0, 1, 1, 1, 2)  # after an item in which somebody acts
_OTHER_SEQUEL_SHARE = 0.25
_DANDA_SHARE = 0.7  # of the reports; the others end their sentences with a full stop, as most of the items do
_ENDS = '।.?!"'
_STOP = re.compile(r"(?: ?।| \.)+(?!\d) ?")  # HiNER has a space before a full stop, but not before an initial's


def without_stubs(items: Sequence[str]) -> list[str]:
    """Of those that end alike, only the first few stay."""
    endings, kept = Counter[tuple[str, ...]](), []
    for item in items:
        words = item.split()
        ending = tuple(words[-_ENDING_WORDS:])
        endings[ending] += 1
        if len(words) >= _LEAST_WORDS and endings[ending] <= _MOST_ALIKE:
            kept.append(item.lstrip("} "))
    return kept


def _opening_pronoun(item: str) -> Form | None:
    return next(filter(None, map(form_of, item.split()[:_OPENING_WORDS])), None)


def _is_for_a_person(pronoun: Form | None) -> bool:
    return bool(pronoun and not pronoun.proximal and is_pronoun(pronoun))


def _has_agent(item: str) -> bool:
    return any(word == ERGATIVE or word in lexicon().opinion_nouns for word in map(normal, item.split()))


def _topics(items: Sequence[str], rng: random.Random) -> Iterator[list[str]]:
    """Each item once. The next of a run is the one that shares most with those before it, rare words above all."""
    words_of = [sorted(set(map(normal, item.split()))) for item in items]
    items_with = defaultdict(list)
    for number, words in enumerate(words_of):
        for word in words:
            items_with[word].append(number)
    unused = set(range(len(items)))
    for latest in rng.sample(range(len(items)), len(items)):
        run, size, likeness = list[str](), rng.randint(*_LEADS), defaultdict[int, float](float)
        while latest in unused and len(run) < size:
            unused.remove(latest)
            run.append(items[latest])
            for sharing in (items_with[word] for word in words_of[latest] if len(items_with[word]) <= _MOST_USES):
                for other in sharing:
                    likeness[other] += len(sharing) ** -0.5
            latest = max(filter(unused.__contains__, likeness), key=likeness.__getitem__, default=latest)
        if run:
            yield run


def _with_stops(item: str, stop: str) -> str:
    closed = item if item[-1] in _ENDS else f"{item} ."
    return _STOP.sub(f"{stop} ", closed).replace(f'{stop} "{stop}', f'{stop}"').strip()


def stitched_reports(items: Sequence[str], seed: int) -> list[str]:
    """Each seed gives other reports."""
    rng = random.Random(seed)
    leads = [item for item in items if not _opening_pronoun(item)]
    others = [item for item in items if _opening_pronoun(item)]
    personal = [item for item in others if _is_for_a_person(_opening_pronoun(item))]

    def with_sequels(lead: str) -> list[str]:
        sequels = rng.choices(personal, k=rng.choice(_SEQUELS)) if personal and _has_agent(lead) else []
        if others and rng.random() < _OTHER_SEQUEL_SHARE:
            sequels.append(rng.choice(others))
        return [lead, *sequels]

    reports = []
    for run in _topics(leads, rng):
        stop = "।" if rng.random() < _DANDA_SHARE else "."
        reports.append(" ".join(_with_stops(item, stop) for lead in run for item in with_sequels(lead)))
    return reports
