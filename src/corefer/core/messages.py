"""A chat message, in any of the forms that callers hold, as a speaker and a text."""

import json
import re
from collections.abc import Iterator, Mapping
from enum import Enum
from itertools import takewhile
from typing import Any, NamedTuple

from corefer.errors import InputError

ASSISTANT, TOOL = "assistant", "tool"
# What the chat interfaces call their parties, whatever the language of the chat.
PARTIES = ("user", ASSISTANT)
INSTRUCTING = ("system", "developer")
ROLES = frozenset({*PARTIES, *INSTRUCTING, TOOL, "function", "human", "ai", "model", "chatbot"})

_ROLE_OF_LANGCHAIN_TYPE = {"human": "user", "ai": ASSISTANT}
_TEXT_PARTS = ("text", "input_text", "output_text")
# Each hosted tool has types of its own, such as `web_search_call` and `web_fetch_tool_result`. They end alike.
_CALLS = ("_call", "tool_use")
_RESULTS = ("_output", "tool_result")
_ARGUMENTS = ("arguments", "input", "args", "tool_kwargs")
_WORDING = ("title", "text", "query", "queries", "code", "stdout", "logs")
_HOLDERS = ("function", "custom", "action", "content", "output", "outputs", "results")
# The other items of OpenAI's Responses. They say nothing to the user.
_SILENT_ITEMS = (
    "reasoning",
    "item_reference",
    "compaction",
    "compaction_trigger",
    "mcp_list_tools",
    "mcp_approval_request",
    "mcp_approval_response",
)
_OPENS_JSON = re.compile(r'\s*[\[{"]')
# A backslash that is itself escaped, or a run of escapes for characters beyond ASCII.
_ESCAPES = re.compile(r"\\\\|(?:\\u(?!00[0-7])[\da-fA-F]{4})+")


class Message(NamedTuple):
    speaker: str
    text: str


def read_message(message: object, where: str = "the message") -> Message:
    """Takes `(speaker, text)`, a mapping with those keys, or a message of OpenAI, Anthropic, LangChain or LlamaIndex.

    Several parts, or a text and tool calls, have a line break between each two.
    """
    if isinstance(message, list | tuple) and len(message) == 2:
        message = {"speaker": message[0], "text": message[1]}
    elif _kind(message) and isinstance(fields := _field(message, "data"), Mapping):
        message = fields  # from LangChain's messages_to_dict
    try:
        read = _item(message) if _field(message, "role") is None and _field(message, "speaker") is None else None
        return read or _spoken(message, where)
    except RecursionError:
        raise InputError(f"{where} is nested too deeply") from None


def read_question(message: object, where: str = "the message") -> list[Message]:
    """As `read_message`, but tools' results that open the message come apart from the words that follow them."""
    whole, content = read_message(message, where), _field(message, "content")
    parts = content if isinstance(content, list | tuple) else ()
    results = "\n".join(_tool_texts(list(takewhile(lambda part: _kind(part) == "tool_result", parts))))
    own = whole.text[len(results) + 1 :]
    return [Message(TOOL, results), Message(whole.speaker, own)] if results and own else [whole]


def _item(item: object) -> Message | None:
    """In OpenAI's Responses, a call or its result stands among the messages, and has no role."""
    kind = _kind(item)
    if kind.endswith(_CALLS + _RESULTS):
        return Message(ASSISTANT if kind.endswith(_CALLS) else TOOL, "\n".join(_tool_texts(item)))
    return Message(ASSISTANT, "") if kind in _SILENT_ITEMS else None


def _spoken(message: object, where: str) -> Message:
    speaker, calls = _speaker(message), _calls(message)
    holders = ("text", "content", "blocks") if isinstance(message, Mapping) else ("blocks", "content")
    contents = [_field(message, name) for name in holders if _has(message, name)]
    if not isinstance(speaker, str) or not (contents or calls):
        raise InputError(f"{where} is neither [speaker, text] nor a message with a speaker or role, and a text")
    content = next((content for content in contents if content is not None), _field(message, "refusal") or [])
    parts = [content] if isinstance(content, str) else content
    if not isinstance(parts, list | tuple):
        raise InputError(f"{where}: the text must be a string, a list of parts or null, not {type(content).__name__}")
    texts = [text for number, part in enumerate(parts, 1) for text in _part_texts(part, f"{where}: part {number}")]
    texts = list(map(_legible, texts)) if speaker == TOOL else texts
    # LangChain repeats among the calls those that the content holds.
    called = [text for text in _tool_texts(calls) if text not in texts]
    if called and not any(texts):
        texts = []
    # Anthropic's Messages put a tool's result in the user's mouth.
    only_results = bool(parts) and all(_kind(part) == "tool_result" for part in parts)
    return Message(TOOL if only_results else speaker, "\n".join(texts + called))


def _speaker(message: object) -> object:
    kind = _kind(message)
    kind = kind.removesuffix("MessageChunk").lower() if kind.endswith("MessageChunk") else kind
    role = _field(message, "role") or _ROLE_OF_LANGCHAIN_TYPE.get(kind, kind) or None
    role = role.value if isinstance(role, Enum) else role
    name = TOOL if role in (TOOL, "function") else _field(message, "name")  # a tool's name is nobody's
    speaker = _field(message, "speaker")
    return speaker or name or role or speaker


def _calls(message: object) -> list[object]:
    """Those that stand beside the content. LlamaIndex, and LangChain for some, keep them in `additional_kwargs`."""
    places = (message, _field(message, "additional_kwargs"))
    found = (_field(place, name) for place in places for name in ("tool_calls", "function_call"))
    return [calls for calls in found if calls][:1]


def _part_texts(part: object, where: str) -> Iterator[str]:
    """Images, attached files and a model's reasoning give none."""
    kind = _kind(part)
    if isinstance(part, str):
        yield part
    elif kind in ("", "refusal", *_TEXT_PARTS):
        text = _field(part, "refusal" if kind == "refusal" else "text")
        if not isinstance(text, str):
            raise InputError(f"{where} has no text")
        yield text
    elif kind.endswith(_CALLS + _RESULTS):
        yield from _tool_texts(part)


def _tool_texts(value: object) -> Iterator[str]:
    """A call's arguments and a result's text, however deep they lie."""
    if isinstance(value, str):
        yield from filter(None, [_legible(value)])
    elif isinstance(value, list | tuple):
        for member in value:
            yield from _tool_texts(member)
    elif value is not None:
        yield from (_as_json(arguments) for name in _ARGUMENTS if (arguments := _field(value, name)))
        for name in _WORDING + _HOLDERS:
            held = _field(value, name)
            is_data = name in ("content", "output") and _is_data(held)
            yield from [_as_json(held)] if is_data else _tool_texts(held)
        source = _field(value, "source")  # of a document
        yield from _tool_texts(_field(source, "data" if _kind(source) == "text" else "content"))


def _is_data(value: object) -> bool:
    """A result that its caller has not yet written as JSON."""
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, Mapping) and not _kind(first) and "stdout" not in first


def _as_json(value: object) -> str:
    if isinstance(value, str):
        return _legible(value)
    return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)


def _legible(text: str) -> str:
    """JSON with the letters that its writer escaped, so that a name can be copied from it."""

    def letters(escapes: re.Match[str]) -> str:
        decoded: str = json.loads(f'"{escapes[0]}"')
        return decoded if decoded != "\\" and decoded.isprintable() else escapes[0]

    return _ESCAPES.sub(letters, text) if _OPENS_JSON.match(text) else text


def _kind(value: object) -> str:
    kind = _field(value, "type") or _field(value, "block_type")
    return kind if isinstance(kind, str) else ""


def _has(value: object, name: str) -> bool:
    return name in value if isinstance(value, Mapping) else hasattr(value, name)


def _field(value: object, name: str) -> Any:
    """Of a mapping or of an object, whose methods are no fields."""
    found = value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)
    return None if callable(found) else found
