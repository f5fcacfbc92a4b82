"""`Resolver.standalone` with the bundled head. The expected values of `chats.jsonl` are model-labelled."""

import json
import pickle
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corefer
from corefer.core.messages import read_message
from corefer.languages.en.follow_ups import JOINERS, PLURAL_VERBS

CASES = {case["id"]: case for case in map(json.loads, (Path(__file__).parent / "chats.jsonl").open(encoding="utf-8"))}
KNOWN_MISSES = ("peop-07",)
MISSED = pytest.mark.xfail(strict=True, reason="a known miss", raises=AssertionError)
JOINING = {*JOINERS, *PLURAL_VERBS, *PLURAL_VERBS.values(), "the", "and", "s"}
CHAT = [("user", "Who was Ada Lovelace?"), ("assistant", "An English mathematician."), ("user", "When did she die?")]


def words(text):
    return set(re.findall(r"[^\W_]+", text.lower()))


def assert_copies_only(messages, found):
    texts = [read_message(message).text for message in messages]
    assert all(texts[added.message][added.start : added.end] == added.text != "" for added in found.added)
    assert all(added.message < len(texts) - 1 and 0 < added.confidence <= 1 for added in found.added)
    assert words(found.resolved) <= words(" ".join([texts[-1], *(added.text for added in found.added)])) | JOINING
    assert found.query.startswith(found.resolved)
    assert words(found.query) <= words(" ".join(texts)) | JOINING
    assert found.added or found.resolved == texts[-1]


@pytest.mark.parametrize("name", [pytest.param(name, marks=[MISSED] * (name in KNOWN_MISSES)) for name in CASES])
def test_chat(en, name):
    assert re.search(CASES[name]["pattern"], en.standalone(CASES[name]["messages"]).resolved)


def test_only_words_of_the_chat_are_brought_in(en):
    for case in CASES.values():
        assert_copies_only(case["messages"], en.standalone(case["messages"]))


def test_the_value(en):
    found = en.standalone(CHAT)
    assert (found.resolved, found.unresolved) == ("When did Ada Lovelace die?", False)
    (added,) = json.loads(json.dumps(found.to_dict()))["added"]
    assert added == {
        "text": "Ada Lovelace",
        "message": 0,
        "start": 8,
        "end": 20,
        "confidence": found.added[0].confidence,
    }
    assert isinstance(found, corefer.Standalone) and isinstance(found.added[0], corefer.Addition)
    assert pickle.loads(pickle.dumps(found)) == found


def alternating(*texts):
    return [(("user", "assistant")[number % 2], text) for number, text in enumerate(texts)]


RAIN = ("Does it rain in Bergen in June?", "Often.", "What about Oslo?", "Less often.")
BUS = ("How long is the bus from Leeds to York?", "An hour.")
TOWNS = ("Name some towns in Norway.", "1. Bergen\n2. Narvik\n3. Stavanger", "How big is the second one?", "Small.")


@pytest.mark.parametrize(
    ("history", "question", "resolved"),
    [
        (RAIN, "And in August?", "Does it rain in Oslo in August?"),
        (RAIN, "And Narvik?", "Does it rain in Narvik in June?"),
        (BUS, "And from Hull?", "How long is the bus from Hull to York?"),
        (TOWNS, "And the third?", "How big is Stavanger?"),
        (
            ("How do I cook rice on a stove?", "Boil it."),
            "How do I do that on a fire?",
            "How do I cook rice on a fire?",
        ),
    ],
)
def test_a_new_part_takes_the_place_of_its_like_and_the_rest_stays(en, history, question, resolved):
    chat = alternating(*history, question)
    found = en.standalone(chat)
    assert found.resolved == resolved
    assert_copies_only(chat, found)


def test_the_query_lacks_the_items_that_were_not_picked(en):
    found = en.standalone(alternating(*TOWNS[:3]))
    assert words(found.query) & {"bergen", "narvik", "stavanger"} == {"narvik"}


@pytest.mark.parametrize("said", ["ok, got it", "No thanks"])
def test_an_acknowledgement_stays_as_typed(en, said):
    assert en.standalone([*CHAT[:2], ("user", said)]) == corefer.Standalone(said, said)


def test_a_question_after_an_acknowledgement_is_completed(en):
    assert en.standalone([*CHAT[:2], ("user", "Thanks. When did she die?")]).added[0].text == "Ada Lovelace"


def test_any_english_resolver_gives_the_same(en):
    assert corefer.load("en-fast", threads=1).standalone(iter(CHAT)) == en.standalone(CHAT)


def test_an_index_counts_the_messages_that_were_not_read(en):
    chat = [("user", "Hello"), ("assistant", "Hello.")] * 500 + CHAT
    assert [added.message for added in en.standalone(chat).added] == [1000]


def test_a_first_question_is_unresolved_only_if_it_points_to_something(en):
    for question, unresolved in {"When did she die?": True, "When did Ada Lovelace die?": False}.items():
        assert en.standalone([("user", question)]) == corefer.Standalone(question, question, (), unresolved)


def test_another_language_comes_back_as_typed(en):
    question = "Und wann ist sie eigentlich gestorben, weißt du das?"
    assert en.standalone([*CHAT[:2], ("user", question)]) == corefer.Standalone(question, question, (), True)


def test_a_short_question_has_the_language_of_its_chat(en):
    chat = [
        ("user", "Wann öffnet das Museum am Wochenende für Besucher?"),
        ("assistant", "Um neun."),
        ("user", "Montag?"),
    ]
    assert en.standalone(chat) == corefer.Standalone("Montag?", "Montag?", (), True)


def test_a_model_of_another_language_refuses():
    with pytest.raises(corefer.InputError, match="reads English"):
        corefer.load("hi").standalone(CHAT)


@pytest.mark.parametrize(
    ("messages", "problem"),
    [([], "at least one"), ("Why?", "list of messages"), (None, "list of messages"), ([*CHAT, 7], "turn 4")],
)
def test_bad_input(en, messages, problem):
    with pytest.raises(corefer.InputError, match=problem):
        en.standalone(messages)


def test_words_of_many_tokens_still_fit_the_encoder(en):
    noise = " ".join(f"x{number}q{number * 7919}zjv" for number in range(300))
    chat = [("user", noise), ("assistant", noise)] * 4 + [("user", "What is it?")]
    found = en.standalone(chat)
    assert found.added or found.unresolved
    assert_copies_only(chat, found)


def test_a_message_that_is_too_long_to_read_whole_gets_no_name(en):
    question = f"My aunt moved to Leeds. {'Time went by. ' * 50}When did she die?"
    assert en.standalone([*CHAT[:2], ("user", question)]) == corefer.Standalone(question, question, (), True)


@pytest.mark.parametrize("question", ['Is "she died young" a sentence?', "Why does `print(she)` fail in Python?"])
def test_quotations_and_code_stay_as_typed(en, question):
    assert re.search(r'["`].*["`]', question)[0] in en.standalone([*CHAT[:2], ("user", question)]).resolved


PARTS = (
    'it|What about|And|the second one|Ada|\'s|?|.|\n|\n1. |\n- |**|`x_y`|```\ndef f():\n|a\n|---\n|#|"|(|é|{"a": "b"}'
)
TEXTS = st.lists(st.sampled_from([*PARTS.split("|"), "| a | b |\n|-|-|\n", ""]), max_size=7).map(" ".join)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(["user", "assistant"]), TEXTS), min_size=1, max_size=3))
def test_any_chat_is_only_copied_from(en, chat):
    assert_copies_only(chat, en.standalone(chat))
