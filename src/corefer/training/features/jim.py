"""Jaccard Item Mining: section 4.1 of Uryupina & Moschitti 2015, after Segond & Borgelt 2011.

A transaction is a training pair, and an item a value of an atomic feature. An item's cover, the set
of transactions that hold it, is a bitset in a Python integer.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

import numpy as np

from corefer.core.document import Mask
from corefer.linking.features.binarise import Table, Template

ItemSet = tuple[int, ...]
# Each takes the sizes of the intersection, the union, the largest cover and the database.
# None can grow when an item is added, which is what lets the search prune.
Measure = Callable[[int, int, int, int], float]
MEASURES: dict[str, Measure] = {
    "jaccard": lambda shared, union, largest, total: shared / union,
    "dice": lambda shared, union, largest, total: 2 * shared / (shared + union),
    "all-confidence": lambda shared, union, largest, total: shared / largest,
    "russel-rao": lambda shared, union, largest, total: shared / total,
}
_TRANSACTIONS = 8_000  # of each class


@dataclass(frozen=True)
class JimParameters:
    min_support: float = 0.05  # an item's share of the positive or of the negative pairs, whichever is larger
    max_support: float = 0.7
    min_index: float = 0.3
    thr_plus: float = 1.5
    thr_minus: float = 1.5
    max_size: int = 3
    max_templates: int = 90
    max_uses: int = 6  # templates that one atomic feature may be in; near-synonyms would otherwise fill the list


class Mined(NamedTuple):
    items: ItemSet
    score: float  # score⁺ or score⁻
    strength: float  # the index in the class that it was mined from


def similarity(covers: Sequence[int], total: int, measure: Measure) -> float:
    shared = reduce(and_, covers).bit_count()
    return measure(shared, reduce(or_, covers).bit_count(), max(map(int.bit_count, covers)), total) if shared else 0.0


def jaccard_index(covers: Sequence[int]) -> float:
    return similarity(covers, 0, MEASURES["jaccard"])


def eclat(
    covers: Sequence[int], total: int, least: float, max_size: int, measure: Measure
) -> Iterator[tuple[ItemSet, float]]:
    """Every set of two to `max_size` items whose index is at least `least`, depth first."""
    sizes = [cover.bit_count() for cover in covers]

    def extend(
        prefix: ItemSet, shared: int, union: int, largest: int, candidates: list[int]
    ) -> Iterator[tuple[ItemSet, float]]:
        passed = []
        for item in candidates:
            if count := (both := shared & covers[item]).bit_count():
                either, top = union | covers[item], max(largest, sizes[item])
                if (index := measure(count, either.bit_count(), top, total)) >= least:
                    passed.append((item, both, either, top))
                    yield (*prefix, item), index
        if len(prefix) + 1 < max_size:
            for place, (item, both, either, top) in enumerate(passed):
                yield from extend((*prefix, item), both, either, top, [later[0] for later in passed[place + 1 :]])

    for item, cover in enumerate(covers):
        yield from extend((item,), cover, cover, sizes[item], list(range(item + 1, len(covers))))


def reranked(
    own: Sequence[int],
    other: Sequence[int],
    totals: tuple[int, int],
    parameters: JimParameters,
    threshold: float,
    measure: Measure,
) -> list[Mined]:
    """Mine one class, and divide each index by the other's. A set that the other never holds scores infinity."""
    found = []
    for items, index in eclat(own, totals[0], parameters.min_index, parameters.max_size, measure):
        opposite = similarity([other[item] for item in items], totals[1], measure)
        if (score := index / opposite if opposite else math.inf) > threshold:
            found.append(Mined(items, score, index))
    return sorted(found, key=lambda mined: (-mined.score, -mined.strength, mined.items))


def _bitset(mask: Mask) -> int:
    return int.from_bytes(np.packbits(mask).tobytes(), "big")


def jim(
    table: Table, labels: Mask, parameters: JimParameters, measure: str = "jaccard", seed: int = 0
) -> list[Template]:
    """Templates, best first, taken in turn from the positive and the negative run."""
    rng = np.random.default_rng(seed)
    parts = [rng.permutation(np.flatnonzero(labels == label))[:_TRANSACTIONS] for label in (True, False)]
    items: dict[tuple[int, int], str] = {}  # two items with the same covers are one
    for name, codes in table.items():
        samples = [codes[part] for part in parts]
        frequent = {
            v
            for s in samples
            for v, n in zip(*np.unique(s, return_counts=True), strict=True)
            if n >= parameters.min_support * len(s)
        }
        for value in sorted(frequent):
            if max(np.mean(sample == value) for sample in samples) <= parameters.max_support:
                items.setdefault((_bitset(samples[0] == value), _bitset(samples[1] == value)), name)
    positive, negative = ([covers[side] for covers in items] for side in (0, 1))
    names, sizes = list(items.values()), (len(parts[0]), len(parts[1]))
    runs = (
        reranked(positive, negative, sizes, parameters, parameters.thr_plus, MEASURES[measure]),
        reranked(negative, positive, (sizes[1], sizes[0]), parameters, parameters.thr_minus, MEASURES[measure]),
    )
    templates: list[Template] = []
    uses = Counter[str]()
    for _, mined in sorted((entry for run in runs for entry in enumerate(run)), key=lambda entry: entry[0]):
        template = tuple(sorted(names[item] for item in mined.items))
        if all(uses[name] < parameters.max_uses for name in template) and template not in templates:
            templates.append(template)
            uses.update(template)
    return templates[: parameters.max_templates]
