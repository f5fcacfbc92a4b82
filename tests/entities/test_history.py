"""A session's turns stand alone as the whole chat's would."""

import json
import pickle
from dataclasses import asdict

from hypothesis import given
from hypothesis import strategies as st

import corefer
from corefer.core.messages import Message
from corefer.entities.history import History
from corefer.standalone.excerpt import chosen_messages

CHAT = [
    ("system", "Be brief."),
    *[("user", "Thanks."), ("assistant", "Sure.")] * 5,
    {"type": "reasoning", "summary": []},
    ("user", "Who is Maria Lopez?"),
    ("assistant", "A baker."),
    ("user", "Where was she born?"),
]


def test_a_turn_has_the_value_of_the_whole_chat_also_after_saving(en, tiny):
    session = tiny.session()
    for message in CHAT[:-1]:
        session = corefer.Session(tiny.resolve_turns, en.standalone, session.to_json(), {})
        session.add(message)
    turn = session.add(CHAT[-1])
    session.add("assistant", "In Lima.")
    assert turn.standalone == en.standalone(CHAT)
    assert turn.standalone.resolved == "Where was Maria Lopez born?"
    assert [piece.message for piece in turn.standalone.added] == [12]
    assert turn.to_dict(standalone=True)["standalone"] == turn.standalone.to_dict()


def test_only_a_caller_who_asks_pays_and_only_once(tiny):
    asked = []
    session = corefer.Session(
        tiny.resolve_turns, lambda chat: asked.append(chat) or corefer.Standalone("", ""), None, {}
    )
    turn = session.add("user", "Ann bought a lamp.")
    assert "standalone" not in turn.to_dict() and json.dumps(asdict(turn)) and not asked
    assert turn.standalone is turn.standalone and len(asked) == 1


def test_a_turn_pickles(tiny):
    turn = tiny.session().add("user", "Ann bought a lamp.")
    assert pickle.loads(pickle.dumps(turn)) == turn


MESSAGES = st.builds(Message, st.sampled_from(["user", "assistant", "tool"]), st.integers(0, 999).map(str))


@given(st.lists(MESSAGES, max_size=22))
def test_few_messages_are_kept_and_all_that_are_read(later):
    chat, history = [Message("system", "a"), Message("user", "b"), *later, Message("user", "c")], History()
    for message in chat[:-1]:
        history = history.followed_by(message).trimmed()
        assert len(history.messages) <= 12
    history = history.followed_by(chat[-1])
    assert [history.places[index] for index in chosen_messages(history.messages)] == chosen_messages(chat)
