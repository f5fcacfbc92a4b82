"""A request's options, and the description of bodies in OpenAPI. Records are checked where files' records are."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from corefer.rewriting.style import MIN_CONFIDENCE


class Rewriting(BaseModel):
    """The options of `Result.rewrite`."""

    model_config = ConfigDict(extra="forbid")

    noun_phrases: bool = Field(False, description="Replace noun phrases too.")
    first_and_second_person: bool = Field(False, description="Replace I, we and you too.")
    once_per_sentence: bool = Field(False, description="Name an entity once in a sentence.")
    gloss: bool = Field(False, description="Add the name in brackets, and replace nothing.")
    min_confidence: float = Field(
        MIN_CONFIDENCE, ge=0, le=1, description="The least confidence of an edit; 0 makes all."
    )


class Options(Rewriting):
    entities: bool = Field(False, description="Add each record's entities, edits and quotes.")
    singletons: bool = Field(False, description="Keep entities that are mentioned once.")
    named: bool = Field(False, description="List only the entities that have a proper name.")
    type: list[str] = Field([], description="List only the entities of these types, such as person,organization.")
    prefix: str = Field("", description="Put this before the names of the fields that are added.")


class ChunkOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    size: int = Field(ge=1, description="The most characters in a rewritten chunk.")
    overlap: int = Field(0, ge=0, description="The most characters, in whole sentences, that a chunk repeats.")
    pronouns_only: bool = Field(False, description="Leave descriptions and short names as they are.")
    gloss: bool = Field(False, description="Add the name in brackets, and replace nothing.")
    min_confidence: float = Field(
        MIN_CONFIDENCE, ge=0, le=1, description="The least confidence of an edit; 0 makes all."
    )
    prefix: str = Field("", description="Put this before the names of a chunk's fields.")


class StandaloneOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    prefix: str = Field("", description="Put this before the names of the fields that are added.")


class Problem(BaseModel):
    detail: str = Field(description="The cause.")


def _list_of(items: dict[str, Any], description: str = "") -> dict[str, Any]:
    return {"type": "array", "items": items} | ({"description": description} if description else {})


def _one_or_many(properties: dict[str, Any], description: str) -> dict[str, Any]:
    one = {"type": "object", "description": description, "properties": properties}
    return {"application/json": {"schema": {"anyOf": [one, _list_of(one)]}}}


_STRING, _OBJECT = {"type": "string"}, {"type": "object"}
_CLUSTERS = _list_of(_list_of(_list_of({"type": "integer"})))
_GIVEN = {
    "text": _STRING | {"examples": ["Ann sold her bike."]},
    "messages": _list_of({}, "A chat, in place of text: OpenAI's, Anthropic's or LangChain's, or [speaker, text]."),
    "sentences": _list_of(_list_of(_STRING), "Words, in place of text."),
    "speakers": _list_of({"type": "array"}, "[start, end, name] for each turn of the text."),
    "markup": _STRING | {"description": "markdown or html."},
    "protect": _list_of(_list_of({"type": "integer"}), "[start, end] of each stretch to leave alone."),
    "constraints": _OBJECT | {"description": "The fields of corefer.Constraints."},
    "rewrite": Rewriting.model_json_schema() | {"description": "For this record, these outrank the query's options."},
}
_ADDED = {
    "clusters": _CLUSTERS | {"description": "Each mention as [start, end] characters, end excluded."},
    "predicted_clusters": _CLUSTERS | {"description": "For sentences: each mention as its first and last word."},
    "resolved": _STRING | {"description": "The text with names in place of pronouns."},
    "split_antecedents": _list_of(_OBJECT, "Pronouns that stand for several entities."),
    "entities": _list_of(_OBJECT, "With entities=true: id, name, type, aliases and mentions."),
    "edits": _list_of(_OBJECT, "With entities=true: what made resolved of text."),
    "quotes": _list_of(_OBJECT, "With entities=true: start, end, speaker (an entity's id, or null) and confidence."),
    "notice": _STRING | {"description": "Why the text is left unchanged, if it is in another language."},
    "last_turn": _OBJECT | {"properties": dict.fromkeys(("speaker", "text", "resolved"), _STRING)},
}
_PROBLEMS = {
    401: "The server asks for a bearer token, and this is not it.",
    403: "There is no token, and the request comes from another site or is meant for another host.",
    408: "The body did not arrive in time.",
    413: "The body is over the limit.",
    415: "There is no token, and the body is not declared as application/json.",
    422: "The body or an option cannot be used.",
    503: "The queue is full.",
}

RECORDS_IN = {"requestBody": {"required": True, "content": _one_or_many(_GIVEN, "A JSON Lines record.")}}
RECORDS_OUT: dict[int | str, dict[str, Any]] = {
    200: {"description": "The answers, in order.", "content": _one_or_many(_ADDED, "The record, with fields added.")},
    **{status: {"description": cause, "model": Problem} for status, cause in _PROBLEMS.items()},
}

_OUTLINE = {
    "title": _STRING | {"description": "It opens each chunk's context."},
    "pages": _list_of(_list_of({"type": "integer"}), "[start, end] of each page."),
}
_CHUNK = {
    "document": {"description": "The record's id, or else its place in the request, from 1."},
    **{edge: {"type": "integer"} for edge in ("start", "end")},
    "pages": _list_of({"type": "integer"}, "Counted from 1."),
    "text": _STRING,
    "resolved": _STRING | {"description": "The text, naming each entity that was introduced outside it."},
    "context": _STRING | {"description": "The title and the headings above it."},
    "entities": _list_of(_STRING, "Proper names."),
    "unresolved": _list_of(_OBJECT, "start, end and text of each reference that points outside it and was left."),
}
_TO_CUT = {name: schema for name, schema in _GIVEN.items() if name != "rewrite"} | _OUTLINE
_FILE = {"schema": {"type": "string", "format": "binary"}}
FILE_TYPES = {
    "application/pdf": "pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
}
DOCUMENTS_IN = {
    "requestBody": {"required": True, "content": _one_or_many(_TO_CUT, "A record.") | dict.fromkeys(FILE_TYPES, _FILE)}
}
CHUNKS_OUT = RECORDS_OUT | {
    200: {
        "description": "The chunks of all the records, in order.",
        "content": {"application/json": {"schema": _list_of(_OBJECT | {"properties": _CHUNK})}},
    }
}

_CHAT = {"messages": _list_of({}, "As for /v1/resolve. The last is the question.")}
_STANDALONE = {
    "resolved": _STRING | {"description": "The last message, as a question that needs no history."},
    "query": _STRING | {"description": "The same for a search engine, with further likely terms."},
    "added": _list_of(_OBJECT, "text, message, start, end and confidence of each piece that was brought in."),
    "unresolved": {"type": "boolean", "description": "The question still depends on something that was not found."},
}
CHATS_IN = {"requestBody": {"required": True, "content": _one_or_many(_CHAT, "A chat.")}}
STANDALONE_OUT = RECORDS_OUT | {
    200: {"description": "The answers, in order.", "content": _one_or_many(_STANDALONE, "The chat, with fields added.")}
}
