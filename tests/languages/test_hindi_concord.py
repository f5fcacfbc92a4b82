"""What the words of a mention say of its number, honour and gender. The mention stands in [brackets]."""

import pytest

from corefer.languages.hi.concord import concord
from corefer.languages.inflection import NumberSign


@pytest.mark.parametrize(
    ("written", "number", "gender"),
    [
        ("[लड़कों] ने", "PLURAL", "masculine"),
        ("[लड़के] ने", "FAMILIAR", "masculine"),
        ("[लड़के] आए", "PLURAL", "masculine"),
        ("[राम और] सीता", "PLURAL", ""),
        ("[सीता] ने", "FAMILIAR", "feminine"),
        ("[सीता वर्मा] ने", "RESPECTED", "feminine"),
        ("[राम पांडे] आए", "RESPECTED", "masculine"),
        ("श्रीमती [सीता] ने", "RESPECTED", "feminine"),
        ("[मंत्री] ने", "RESPECTED", ""),
        ("[मंत्रियों] ने", "PLURAL", ""),
        ("[दादी] ने", "ELDER", "feminine"),
        ("[चाचा जी] ने", "ELDER", "masculine"),
        ("[पुल] पर", "SINGULAR", ""),
        ("[पुल] बने", "NONE", ""),
        ("[वह] घर गई । राम आया", "SINGULAR", "feminine"),
        ("[वह] घर जा रहे थे और सीता आई", "PLURAL", "masculine"),
        ("[वह] किताब सीता ने पढ़ी", "NONE", ""),
        ("[उसने] किताब पढ़ी", "SINGULAR", ""),
        ("[उन्होंने] कहा", "PLURAL", ""),
        ("[मैंने] कहा", "NONE", ""),
    ],
)
def test_concord(written, number, gender):
    words = written.split()
    start, head = (next(place for place, word in enumerate(words) if mark in word) for mark in "[]")
    assert concord([word.strip("[]") for word in words], start, head) == (NumberSign[number], gender)
