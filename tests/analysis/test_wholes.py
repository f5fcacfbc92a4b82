"""Which candidates are only a part of a longer name."""

import numpy as np
import pytest

from corefer.analysis.neural.wholes import name_parts
from corefer.languages.language import load_language


@pytest.mark.parametrize(
    ("whole", "part", "is_firm", "dropped"),
    [
        ("Acme Ltd.", (0, 1), True, True),
        ("Ken Hale Jr.", (0, 2), False, True),
        ("Apollo 11", (0, 1), False, True),
        ("Benedict XVI", (0, 1), False, True),
        ("Hale & Lee", (2, 3), True, True),
        ("Hale & Lee", (2, 3), False, False),
        ("Dhaka University", (0, 1), True, False),
        ("Ohio 43004", (0, 1), False, False),
    ],
)
def test_name_parts(whole, part, is_firm, dropped):
    words = whole.split()
    spans = np.array([(0, len(words), len(words) - 1), (*part, part[1] - 1)])
    is_name = np.array([word[0].isupper() for word in words])
    found = name_parts(spans, words, is_name, np.full(2, is_firm), load_language("en"))
    assert found.tolist() == [False, dropped]
