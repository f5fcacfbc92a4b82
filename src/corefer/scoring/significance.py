"""Whether two responses to one key differ by more than chance."""

from typing import NamedTuple

import numpy as np

from corefer.errors import InputError
from corefer.scoring.compare import Comparison
from corefer.scoring.metrics import conll_f1

_SHUFFLES = 10_000


class Significance(NamedTuple):
    difference: float  # CoNLL F1, first less second
    t_test: float  # p of the paired t-test on each document's F1, as in Uryupina & Moschitti
    randomisation: float  # p of approximate randomisation on the corpus's F1


def significance(first: Comparison, second: Comparison) -> Significance:
    """Both p-values are two-sided."""
    from scipy.stats import ttest_rel

    if first.names != second.names:
        raise InputError("the two responses hold different documents, so they cannot be paired")
    if (count := len(first.names)) < 2:
        raise InputError("a significance test needs two documents or more")
    first_f1, second_f1 = conll_f1(first.counts), conll_f1(second.counts)
    gaps = first_f1 - second_f1
    # The test is undefined where every document differs by the same amount.
    t_test = float(np.allclose(gaps, 0)) if np.allclose(gaps, gaps[0]) else ttest_rel(first_f1, second_f1).pvalue
    difference = first.conll_f1 - second.conll_f1
    swapped = np.random.default_rng(0).random((_SHUFFLES, count)) < 0.5
    moved = np.tensordot(swapped, second.counts - first.counts, 1)
    shuffled = conll_f1(first.counts.sum(0) + moved) - conll_f1(second.counts.sum(0) - moved)
    as_large = int((np.abs(shuffled) >= abs(difference) - 1e-9).sum())
    return Significance(difference, float(t_test), (as_large + 1) / (_SHUFFLES + 1))
