"""Which part of a chat is read."""

import pytest

from corefer.core.messages import Message
from corefer.languages.en.follow_ups import LAST, place_in_list
from corefer.languages.language import language_for
from corefer.standalone.excerpt import chosen_messages, excerpt_of

ENGLISH = language_for("en")
FILLER = "This sentence says little, and there are many more like it to come. " * 12


def excerpt(answer):
    return excerpt_of([Message("user", "Hello"), Message("assistant", answer), Message("user", "Why?")], ENGLISH)


def items(answer):
    read = excerpt(answer)
    outer = [passage for passage in read.passages if passage.series and not passage.depth]
    return [(passage.number, " ".join(read.words[word].text for word in passage.label)) for passage in outer]


@pytest.mark.parametrize(
    "answer",
    [
        f"{FILLER}\n\n1. **Oak Lodge** is quiet. {FILLER}\n2. **Elm Inn** is cheap. {FILLER}",
        "1. Oak Lodge\n- quiet\n- dear\n2. Elm Inn\n- loud\n- cheap",
        f"- Oak Lodge: {FILLER}\n  - quiet\n  - dear\n- Elm Inn (cheap)",
        f"### 1. Oak Lodge\n{FILLER}\n### 2. Elm Inn\n{FILLER}",
        f"**Oak Lodge** is quiet. {FILLER}\n\n**Elm Inn** is cheap.",
        f"| Hotel |\n|---|\n| Oak Lodge |\n| **Elm Inn** |\n\n{FILLER}",
        "| | Oak Lodge | Elm Inn |\n|---|---|---|\n| Price | 9 | 5 |",
        '{"hotels": [{"id": "h1", "name": "Oak Lodge", "price": 9}, {"id": "h2", "name": "Elm Inn", "price": 5}]}',
    ],
)
def test_the_items_of_a_long_answer_survive_with_their_numbers(answer):
    assert items(answer) == [(1, "Oak Lodge"), (2, "Elm Inn")]


@pytest.mark.parametrize("answer", ["- One item is no list", "Two paragraphs.\n\nAre no list either."])
def test_what_is_no_series(answer):
    assert items(answer) == []


def test_names_in_code_survive_and_point_into_the_message():
    answer = f"{FILLER}\n\n```python\ndef load_rows(path):\n    return open(path)\n```\n\nThen call `save_rows` once."
    code = [word for word in excerpt(answer).words if word.code]
    assert [word.text for word in code] == ["load_rows", "save_rows"]
    assert [answer[word.start : word.end] for word in code] == ["load_rows", "`save_rows`"]


def test_no_more_is_read_of_a_longer_chat():
    exchange = [Message("user", FILLER), Message("assistant", FILLER * 30)]
    short, long = (excerpt_of([*exchange * count, Message("user", "Why?")], ENGLISH) for count in (4, 4000))
    assert short.words == long.words and len(long.words) < 300


def test_the_askers_first_and_last_messages_are_read_among_tools():
    speakers = ["system", "user", "assistant", "user", *["assistant", "tool"] * 4, "user"]
    assert chosen_messages([Message(speaker, "Text") for speaker in speakers]) == [0, 1, 3, 6, 7, 8, 9, 10, 11]


def test_no_label_of_a_role_is_in_the_text():
    assert excerpt("Fine.").document(ENGLISH).text.split() == ["Hello", "Fine.", "Why?"]


@pytest.mark.parametrize(
    ("phrase", "place"),
    [("the second one", 2), ("the 3rd", 3), ("option two", 2), ("# 4", 4), ("the latter", LAST), ("2 rooms", 0)],
)
def test_place_in_list(phrase, place):
    assert place_in_list(phrase.split()) == place
