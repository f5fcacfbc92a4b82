"""Who speaks, and to whom, decides what *I*, *we* and *you* stand for. The values are model-labelled."""

import pytest
from conftest import span


def together(result, first, second):
    """Each is a mention's words, or those and the number of the occurrence."""
    spans = {span(result.text, *([words] if isinstance(words, str) else words)) for words in (first, second)}
    return any(spans <= set(cluster) for cluster in result.spans)


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ('Nora met Felix. "Well," sighed Felix, "I am tired."', "I", ("Felix", 1)),
        ('"Your horse is lame," said Nora to Felix.', "Your", "Felix"),
        ("Hello, I'm Dana Whitlock.", "I", "Dana Whitlock"),
        ("User: Please call me Priya.\nAssistant: Of course.", "me", "Priya"),
        ("User: I lost a card.\nAssistant: Is it yours?", "I", "yours"),
        ('"Where is the key, Jim?" asked the captain.\n\n"On deck," said I.', "Jim", "I"),
        ("At Norvik Systems, we build routers.", "Norvik Systems", "we"),
        ("Our mission at Orbit Labs is open data.", "Our", "Orbit Labs"),
    ],
)
def test_linked(en, text, first, second):
    assert together(en.resolve(text), first, second)


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ('"You are late," said Nora.', "You", "Nora"),
        ("I am Maria's brother.", "I", "Maria"),
        ("I am not Maria Lopez.", "I", "Maria Lopez"),
        ("Assistant: Are you there?\nUser: Yes.\nAssistant: Good to see you.", ("Assistant", 1), ("you", 1)),
        ("Assistant: Are you there?\nUser: Can you book a table?", "you", ("you", 1)),
        ('Jim came up. "Where is the key, Jim?" asked the captain.\n\n"On deck," said I.', ("Jim", 1), "I"),
        ("We had lunch with our friends at Google.", "our", "Google"),
        ("At Tesco, we bought milk.", "Tesco", "we"),
        ("Welcome to Paris! We land at noon.", "Paris", "We"),
    ],
)
def test_not_linked(en, text, first, second):
    assert not together(en.resolve(text), first, second)
