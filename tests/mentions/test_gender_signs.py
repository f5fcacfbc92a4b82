import numpy as np
import pytest

from corefer.core.document import Document
from corefer.languages.language import load_language
from corefer.mentions.gender_signs import GenderSign
from corefer.mentions.surface import read_surface


@pytest.mark.parametrize(
    ("phrase", "sign"),
    [
        ("*she", "FEMININE_WORD"),
        ("*Irene", "FEMININE_NAME"),
        ("Mary *James", "FEMININE_NAME"),
        ("ann *lee", "FEMININE_NAME"),
        ("Dr. Yasmin *Corbett", "FEMININE_NAME"),
        ("Mrs. John *Smith", "FEMININE_WORD"),
        ("The *Queen", "FEMININE_WORD"),
        ("Ann 's *brother", "MASCULINE_WORD"),
        ("my *colleague Stefan", "MASCULINE_NAME"),
        ("Dr. *James", "NONE"),
        ("*Alex", "NONE"),
        ("her *car", "NONE"),
        ("ann 's *car", "NONE"),
        ("the John *report", "NONE"),
    ],
)
def test_signs(phrase, sign):
    """A star marks the head."""
    words = phrase.split()
    head = next(place for place, word in enumerate(words) if word.startswith("*"))
    document = Document([word.lstrip("*") for word in words], sentence_starts=[0])
    surface = read_surface(document, load_language("en"), *np.array([[0], [len(words)], [head]]))
    assert surface.gender_sign.tolist() == [GenderSign[sign]]


def test_earlier_uses_count_mentions_with_the_same_head():
    document = Document("cat dog cat it cat it".split(), sentence_starts=[0])
    places = np.arange(6)
    assert read_surface(document, load_language("en"), places, places + 1, places).earlier_uses.tolist() == [
        0,
        0,
        1,
        0,
        2,
        1,
    ]
