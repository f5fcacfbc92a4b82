"""Entropy Guided Feature Induction: section 4.2 of Uryupina & Moschitti 2015, after Fernandes et al. 2012."""

from collections.abc import Iterator, Sequence

import numpy as np

from corefer.core.document import Mask
from corefer.linking.features.binarise import Binariser, Table, Template
from corefer.training.features.learners import entropy_tree, sparse_rows

DEPTH = 5
_PAIRS_FOR_ONE_TREE, _PAIRS_FOR_EACH_OF_SEVERAL = 100_000, 15_000


def paths(
    left: Sequence[int], right: Sequence[int], asked: Sequence[str], node: int = 0, above: Template = ()
) -> Iterator[Template]:
    """The features on the way from the root to each question of a tree, without their values."""
    if left[node] >= 0:
        path = tuple(sorted({*above, asked[node]}))
        yield path
        for child in (left[node], right[node]):
            yield from paths(left, right, asked, child, path)


def efi(table: Table, labels: Mask, samples: int = 1, seed: int = 0) -> list[Template]:
    """With several `samples`, a tree is grown on each, and their templates are pooled."""
    rng, names = np.random.default_rng(seed), list(table)
    templates: list[Template] = []
    for _ in range(samples):
        chosen = rng.permutation(len(labels))[: _PAIRS_FOR_ONE_TREE if samples == 1 else _PAIRS_FOR_EACH_OF_SEVERAL]
        sample = {name: codes[chosen] for name, codes in table.items()}
        binariser = Binariser.fit([(name,) for name in names], sample, len(chosen) // 1000 + 1)
        grown = entropy_tree(sparse_rows(binariser, sample), labels[chosen], seed, max_depth=DEPTH)
        asked = [names[binariser.template_of[column]] if column >= 0 else "" for column in grown.feature]
        templates += paths(grown.children_left, grown.children_right, asked)
    return [template for template in dict.fromkeys(templates) if len(template) > 1]
