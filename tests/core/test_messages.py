import json
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corefer
from corefer.core.messages import read_message
from corefer.languages.language import load_language
from corefer.text.reading import read_text

CHAT = [
    ("user", "I had lunch with Irene Walsh today."),
    ("assistant", "That sounds nice."),
    ("user", "She has a new job."),
]
PARTS = [{"type": "text", "text": "Look."}, {"type": "image_url", "image_url": {"url": "a.png"}}, "Who is it?"]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (["Ann", "Hi"], ("Ann", "Hi")),
        ({"speaker": "Ann", "text": "Hi"}, ("Ann", "Hi")),
        ({"role": "user", "name": "Ann", "content": "Hi"}, ("Ann", "Hi")),
        ({"role": "user", "content": PARTS}, ("user", "Look.\nWho is it?")),
        ({"role": "assistant", "content": None}, ("assistant", "")),
        ({"role": "assistant", "tool_calls": [{"id": "1"}]}, ("assistant", "")),
    ],
)
def test_the_forms_of_a_message(message, expected):
    assert read_message(message) == expected


@pytest.mark.parametrize("message", ["Hi", None, {"role": "user"}, {"content": "Hi"}, ("user", [{"type": "text"}])])
def test_what_is_no_message(message):
    with pytest.raises(corefer.InputError, match="the message"):
        read_message(message)


def test_langchain_messages_are_turns(en):
    messages = pytest.importorskip("langchain_core.messages")
    kinds = {"user": messages.HumanMessage, "assistant": messages.AIMessage}
    chat = [kinds[speaker]([{"type": "text", "text": text}]) for speaker, text in CHAT]
    assert list(map(read_message, chat)) == list(map(read_message, messages.messages_to_dict(chat))) == CHAT
    assert en.resolve_turns(chat) == en.resolve_turns(CHAT)


ASKED, FOUND = '{"office": "Lisboa"}', '{"name": "Irene Walsh", "title": "Director"}'
TEXT = [{"type": "text", "text": FOUND}]
OUTPUT = {"type": "output_text", "text": "Hi", "annotations": []}
HIT = {"type": "search_result", "source": "staff.md", "title": "Staff", "content": TEXT}
IMAGE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "iVBORw0K"}}
CALL = {"id": "1", "type": "function", "function": {"name": "staff", "arguments": ASKED}}
USE = {"type": "tool_use", "id": "1", "name": "staff", "input": {"office": "Lisboa"}}
PAGE = {"type": "document", "title": "Staff", "source": {"type": "text", "media_type": "text/plain", "data": "Irene"}}


def result(content):
    return {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": content}]}


def as_objects(value):
    """As the SDKs' classes hold it, where a call's input stays a dictionary."""
    if isinstance(value, list):
        return [as_objects(member) for member in value]
    if not isinstance(value, dict):
        return value
    return SimpleNamespace(**{key: held if key == "input" else as_objects(held) for key, held in value.items()})


@pytest.mark.parametrize("form", [dict, as_objects])
@pytest.mark.parametrize(
    ("message", "speaker", "text"),
    [
        # OpenAI's Chat Completions
        ({"role": "assistant", "content": None, "refusal": None, "tool_calls": [CALL]}, "assistant", ASKED),
        ({"role": "assistant", "content": "Wait.", "tool_calls": [CALL]}, "assistant", f"Wait.\n{ASKED}"),
        ({"role": "assistant", "function_call": CALL["function"]}, "assistant", ASKED),
        ({"role": "assistant", "content": None, "refusal": "No."}, "assistant", "No."),
        ({"role": "tool", "tool_call_id": "1", "name": "staff", "content": FOUND}, "tool", FOUND),
        # OpenAI's Responses
        ({"type": "function_call", "call_id": "1", "name": "staff", "arguments": ASKED}, "assistant", ASKED),
        ({"type": "function_call_output", "call_id": "1", "output": FOUND}, "tool", FOUND),
        ({"type": "function_call_output", "output": [{"type": "input_text", "text": "Hi"}]}, "tool", "Hi"),
        ({"type": "custom_tool_call", "name": "sql", "input": "select 1"}, "assistant", "select 1"),
        ({"type": "mcp_call", "name": "staff", "arguments": ASKED, "output": FOUND}, "assistant", f"{ASKED}\n{FOUND}"),
        ({"type": "web_search_call", "action": {"type": "search", "query": "Lisboa"}}, "assistant", "Lisboa"),
        ({"type": "file_search_call", "queries": ["Who?"], "results": [{"text": "Ann"}]}, "assistant", "Who?\nAnn"),
        ({"type": "image_generation_call", "result": "iVBORw0K"}, "assistant", ""),
        ({"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hm."}], "content": None}, "assistant", ""),
        ({"type": "message", "role": "assistant", "content": [OUTPUT]}, "assistant", "Hi"),
        # Anthropic's Messages
        ({"role": "assistant", "content": [{"type": "thinking", "thinking": "Hm."}, USE]}, "assistant", ASKED),
        (result(FOUND), "tool", FOUND),
        (result([IMAGE, *TEXT]), "tool", FOUND),
        (result([PAGE]), "tool", "Staff\nIrene"),
        (result([HIT]), "tool", f"Staff\n{FOUND}"),
        ({"role": "user", "content": [*result("Ann")["content"], *TEXT]}, "user", f"Ann\n{FOUND}"),
        ({"role": "user", "content": [PAGE, {"type": "text", "text": "Who?"}]}, "user", "Who?"),
    ],
)
def test_tool_calls_and_results(form, message, speaker, text):
    assert read_message(form(message)) == (speaker, text)


def test_a_result_that_is_not_yet_json():
    assert read_message({"type": "function_call_output", "output": json.loads(FOUND)}) == ("tool", FOUND)


def test_a_tools_escaped_letters_are_decoded():
    written = json.dumps({"name": "Irène 😀", "path": "C:\\u00e8", "half": "\ud83d", "bell": "\a"})
    expected = written.replace("Ir\\u00e8ne \\ud83d\\ude00", "Irène 😀")
    assert read_message(result(written)).text == read_message(("tool", written)).text == expected != written
    assert read_message(("user", written)).text == written


def test_a_question_comes_apart_from_the_results_in_its_message(en):
    found = result(json.dumps({"name": "Irène Walsh"}))
    last = found | {"content": [*found["content"], {"type": "text", "text": "Where was she born?"}]}
    chat = [("user", "Who runs the Lisbon office?"), last]
    question, session = en.standalone(chat), en.session()
    assert question == [session.add(message) for message in chat][-1].standalone
    (piece,) = question.added
    assert question.resolved == "Where was Irène Walsh born?"
    assert read_message(chat[piece.message]).text[piece.start : piece.end] == "Irène Walsh"


def test_langchains_tool_messages():
    messages = pytest.importorskip("langchain_core.messages")
    calls = [{"name": "staff", "args": USE["input"], "id": "1"}]
    chat = [
        messages.AIMessage("", tool_calls=calls),
        messages.AIMessage([USE], tool_calls=calls),
        messages.ToolMessage(FOUND, tool_call_id="1", name="staff"),
        messages.HumanMessageChunk("Hi"),
    ]
    expected = [("assistant", ASKED), ("assistant", ASKED), ("tool", FOUND), ("user", "Hi")]
    assert list(map(read_message, chat)) == list(map(read_message, messages.messages_to_dict(chat))) == expected


def test_llamaindexs_messages():
    types = pytest.importorskip("llama_index.core.base.llms.types")
    call = types.ToolCallBlock(tool_name="staff", tool_kwargs=USE["input"])
    chat = [
        types.ChatMessage("Hi"),
        types.ChatMessage(role="assistant", blocks=[types.ThinkingBlock(content="Hm."), call]),
        types.ChatMessage(role="assistant", additional_kwargs={"tool_calls": [CALL]}),
        types.ChatMessage(FOUND, role="tool"),
    ]
    expected = [("user", "Hi"), ("assistant", ASKED), ("assistant", ASKED), ("tool", FOUND)]
    assert list(map(read_message, chat)) == [read_message(message.model_dump()) for message in chat] == expected
    assert type(read_message(chat[0]).speaker) is str


KEYS = ["type", "role", "content", "text", "output", "input", "tool_calls", "source", "data", "blocks", "name"]
LEAVES = st.sampled_from([None, 3, True, "", "user", "text", "tool_result", "function_call", "function_call_output"])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(KEYS), inner), max_leaves=8)
)
def test_any_json_is_a_message_or_an_input_error(message):
    try:
        read = read_message(message)
    except corefer.InputError as error:
        assert "the message" in str(error)
    else:
        assert list(map(type, read)) == [str, str]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (json.dumps({"city": "Zürich", "ids": [7, -2.5], "open": True}), ["Zürich", "7", "-", "2.5"]),
        (json.dumps([{"note": 'Say "hi"\nnow'}], indent=2), ["Say", '"', "hi", '"', "now"]),
        ('Wait.\n{"q": "tea"}\nDone', ["Wait", ".", "tea", "Done"]),
        ('{"q": "half \\ud83d", "r": "cut sh', ["half"]),
        ('["tea", "milk"]', ["tea", "milk"]),
        ("{tea} [1]", ["{", "tea", "}", "[", "1", "]"]),
    ],
)
def test_the_values_of_json_are_read(text, words):
    assert list(read_text(text, load_language("en"), turns=[(0, len(text), "tool")]).document.words) == words


def test_a_tools_result_gives_a_name_and_is_not_edited(en):
    found = json.dumps({"name": "Irene Walsh", "note": "Irene Walsh says that she is away."})
    chat = [("user", "Who runs the Lisbon office?"), result(found), ("user", "Where was she born?")]
    assert en.resolve_turns(chat).rewrite(min_confidence=0).text.split("\n")[1:] == [
        found,
        "Where was Irene Walsh born?",
    ]
    session = en.session(min_confidence=0)
    assert [session.add(message).resolved for message in chat][1:] == [found, "Where was Irene Walsh born?"]


@pytest.mark.parametrize("style", [{}, {"first_and_second_person": True, "noun_phrases": True, "min_confidence": 0}])
def test_a_roles_label_enters_no_text(en, style):
    chat = [
        ("system", "The user is a premium member."),
        ("user", "Where is my order?"),
        ("assistant", "It shipped on Monday, as I told you."),
        ("user", "When will it arrive?"),
    ]
    expected = [text for _, text in chat[:2]] + [
        "The order shipped on Monday, as I told you.",
        "When will my order arrive?",
    ]
    assert en.resolve_turns(chat).rewrite(**style).text.split("\n") == expected
    session = en.session(**style)
    assert [session.add(*turn).resolved for turn in chat] == expected
    transcript = "\n".join(f"{speaker.title()}: {text}" for speaker, text in chat[1:])
    rewritten = transcript.replace("It shipped", "The order shipped").replace("will it", "will my order")
    assert en.resolve(transcript).rewrite(**style).text == rewritten
