"""A chat message, in any of the forms that callers hold, as a speaker and a text."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from corefer.errors import InputError

_ROLE_OF_LANGCHAIN_TYPE = {"human": "user", "ai": "assistant", "AIMessageChunk": "assistant"}
_TEXT_PARTS = ("text", "input_text", "output_text")
_MISSING = object()


class Message(NamedTuple):
    speaker: str
    text: str


def read_message(message: object, where: str = "the message") -> Message:
    """Takes `(speaker, text)`, a mapping with `speaker` and `text`, or one of OpenAI's or LangChain's messages."""
    if isinstance(message, list | tuple) and len(message) == 2:
        speaker, content = message
    else:
        speaker, content = _speaker(message), _content(message)
    if not isinstance(speaker, str) or content is _MISSING:
        raise InputError(f"{where} is neither [speaker, text] nor a message with a speaker or role, and a text")
    return Message(speaker, _text(content, where))


def _field(message: object, name: str, default: object = None) -> Any:
    if not isinstance(message, Mapping):
        return getattr(message, name, default)
    # LangChain's messages_to_dict keeps the fields under "data".
    fields = message["data"] if "type" in message and isinstance(message.get("data"), Mapping) else message
    return fields.get(name, default)


def _speaker(message: object) -> object:
    named = _field(message, "speaker") or _field(message, "name") or _field(message, "role")
    kind = _field(message, "type")
    return named or (_ROLE_OF_LANGCHAIN_TYPE.get(kind, kind) if isinstance(kind, str) else None)


def _content(message: object) -> object:
    if isinstance(message, Mapping) and "text" in message:
        return message["text"]
    only_calls_tools = _field(message, "tool_calls") or _field(message, "function_call")
    return _field(message, "content", None if only_calls_tools else _MISSING)


def _text(content: object, where: str) -> str:
    """Of a list of parts, those that are text, with a line break between each two."""
    if content is None or isinstance(content, str):
        return content or ""
    if not isinstance(content, list | tuple):
        raise InputError(f"{where}: the text must be a string, a list of parts or null, not {type(content).__name__}")
    texts = []
    for number, part in enumerate(content, 1):
        kind = _field(part, "type")
        if isinstance(kind, str) and kind not in _TEXT_PARTS:
            continue
        text = part if isinstance(part, str) else _field(part, "text")
        if not isinstance(text, str):
            raise InputError(f"{where}: part {number} has no text")
        texts.append(text)
    return "\n".join(texts)
