"""Jaccard Item Mining: section 4.1 of Uryupina & Moschitti 2015, after Segond & Borgelt 2011.

A transaction is a training pair, and an item a value of an atomic feature. An item's cover, the set
of transactions that hold it, is a bitset in a Python integer.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import reduce
from itertools import zip_longest
from operator import and_, or_
from typing import NamedTuple

import numpy as np

from corefer.core.document import Mask
from corefer.errors import InputError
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
NO_CAP = 0
TRANSACTIONS = 8_000  # of each class
# Without caps, thresholds that are too low for a corpus give exponentially many sets.
_MOST_ITEM_SETS, _MOST_TEMPLATES = 200_000, 1_000


class TooMany(InputError):
    """Thresholds that let through more than can be mined, or learnt from."""


@dataclass(frozen=True)
class JimParameters:
    min_support: float = 0.05  # an item's share of the positive or of the negative pairs, whichever is larger
    max_support: float = 0.7
    min_index: float = 0.3
    thr_plus: float = 1.5
    thr_minus: float = 1.5
    # The paper has none of these caps.
    max_size: int = 3
    max_templates: int = 90
    max_uses: int = 6  # templates that one atomic feature may be in

    def __post_init__(self) -> None:
        for item in fields(self):
            if not getattr(self, item.name) >= 0:
                raise InputError(f"{item.name} must not be negative")

    @classmethod
    def uncapped(cls, **thresholds: float) -> "JimParameters":
        return cls(**thresholds, max_size=NO_CAP, max_templates=NO_CAP, max_uses=NO_CAP)

    @property
    def is_capped(self) -> bool:
        return any((self.max_size, self.max_templates, self.max_uses))

    def __str__(self) -> str:
        values = {name: value for name, value in vars(self).items() if value != NO_CAP}
        return ", ".join(f"{name} {value:g}" for name, value in values.items())


class Mined(NamedTuple):
    items: ItemSet
    score: float  # score⁺ or score⁻
    strength: float  # the index in the class that it was mined from


class Database(NamedTuple):
    """The transactions of one class."""

    covers: Sequence[int]  # for each item
    size: int


def similarity(covers: Sequence[int], total: int, measure: Measure) -> float:
    shared = reduce(and_, covers).bit_count()
    return measure(shared, reduce(or_, covers).bit_count(), max(map(int.bit_count, covers)), total) if shared else 0.0


def jaccard_index(covers: Sequence[int]) -> float:
    return similarity(covers, 0, MEASURES["jaccard"])


def eclat(database: Database, least: float, max_size: int, measure: Measure) -> Iterator[tuple[ItemSet, float]]:
    """Every set of two or more items whose index is at least `least`, depth first."""
    covers = database.covers
    sizes = [cover.bit_count() for cover in covers]

    def extend(
        prefix: ItemSet, shared: int, union: int, largest: int, candidates: Sequence[int]
    ) -> Iterator[tuple[ItemSet, float]]:
        passed = []
        for item in candidates:
            if count := (shared & covers[item]).bit_count():
                index = measure(count, (union | covers[item]).bit_count(), max(largest, sizes[item]), database.size)
                if index >= least:
                    passed.append(item)
                    yield (*prefix, item), index
        if max_size == NO_CAP or len(prefix) + 1 < max_size:
            for place, item in enumerate(passed):
                cover, later = covers[item], passed[place + 1 :]
                yield from extend((*prefix, item), shared & cover, union | cover, max(largest, sizes[item]), later)

    for item, cover in enumerate(covers):
        yield from extend((item,), cover, cover, sizes[item], range(item + 1, len(covers)))


def reranked(
    own: Database, other: Database, parameters: JimParameters, threshold: float, measure: Measure
) -> list[Mined]:
    """Mine one class, and divide each index by the other's. A set that the other never holds scores infinity."""
    found = []
    for count, (items, index) in enumerate(eclat(own, parameters.min_index, parameters.max_size, measure)):
        if count == _MOST_ITEM_SETS and parameters.max_size == NO_CAP:
            raise TooMany(f"JIM finds over {_MOST_ITEM_SETS:,} item sets; raise min_index, or set max_size")
        opposite = similarity([other.covers[item] for item in items], other.size, measure)
        score = index / opposite if opposite else math.inf
        if score > threshold:
            found.append(Mined(items, score, index))
    return sorted(found, key=lambda mined: (-mined.score, -mined.strength, mined.items))


def _bitset(mask: Mask) -> int:
    return int.from_bytes(np.packbits(mask).tobytes(), "big")


def _items(table: Table, labels: Mask, parameters: JimParameters, seed: int) -> tuple[list[str], Database, Database]:
    """Each item's feature, and its covers among the positive and the negative pairs. Equal covers make one item."""
    rng = np.random.default_rng(seed)
    positive, negative = (rng.permutation(np.flatnonzero(labels == label))[:TRANSACTIONS] for label in (True, False))
    features: dict[tuple[int, int], str] = {}
    for name, codes in table.items():
        support: dict[int, float] = {}
        for rows in (positive, negative):
            values, counts = np.unique(codes[rows], return_counts=True)
            for value, count in zip(values.tolist(), counts.tolist(), strict=True):
                support[value] = max(support.get(value, 0), count / len(rows))
        for value in sorted(support):
            if parameters.min_support <= support[value] <= parameters.max_support:
                features.setdefault((_bitset(codes[positive] == value), _bitset(codes[negative] == value)), name)
    return (
        list(features.values()),
        Database([cover for cover, _ in features], len(positive)),
        Database([cover for _, cover in features], len(negative)),
    )


def _capped(templates: Sequence[Template], parameters: JimParameters) -> list[Template]:
    kept = []
    uses = Counter[str]()
    for template in templates:
        if parameters.max_uses == NO_CAP or all(uses[name] < parameters.max_uses for name in template):
            kept.append(template)
            uses.update(template)
    if len(kept) > _MOST_TEMPLATES and parameters.max_templates == NO_CAP:
        raise TooMany(f"JIM gives {len(kept):,} templates; raise min_index or the thresholds, or set max_templates")
    return kept[: parameters.max_templates or None]


def jim(
    table: Table, labels: Mask, parameters: JimParameters, measure: str = "jaccard", seed: int = 0
) -> list[Template]:
    """Templates, best first, taken in turn from the positive and the negative run."""
    feature_of, positive, negative = _items(table, labels, parameters, seed)
    plus = reranked(positive, negative, parameters, parameters.thr_plus, MEASURES[measure])
    minus = reranked(negative, positive, parameters, parameters.thr_minus, MEASURES[measure])
    in_turn = (mined for both in zip_longest(plus, minus) for mined in both if mined)
    templates = (tuple(sorted(feature_of[item] for item in mined.items)) for mined in in_turn)
    return _capped(list(dict.fromkeys(templates)), parameters)
