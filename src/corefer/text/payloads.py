"""A turn that is JSON, as tool calls and their results are. Its values are read, and its keys and marks are not."""

import json
import re
from collections.abc import Iterable, Iterator

from corefer.core.checks import Turn
from corefer.core.document import Span
from corefer.text.prose import BLOCK_BREAK, Piece, edited

_STRING = r'"(?P<string>(?:[^"\\\n]|\\.)*+)"'
_OPENING = re.compile(rf"[ \t]*+(?:(?:\[\s*+){{0,4}}\{{\s*+{_STRING}\s*+:|\[\s*+\"[^\"\n]*+\"\s*+[,\]])")
_TOKEN = re.compile(rf"{_STRING}(?P<key>\s*+:)?|(?P<number>-?\d[\d.eE+-]*+)|(?P<open>[\[{{])|(?P<close>[\]}}])")
_ESCAPE = re.compile(r'\\ud[89ab]\w\w\\ud[c-f]\w\w|\\u[\da-f]{4}|\\["\\/bfnrt]', re.IGNORECASE | re.ASCII)
_LINE = re.compile(r"[^\n]++")


def payloads(text: str, turns: Iterable[Turn]) -> list[Span]:
    """The stretches of JSON that open a line of a turn. One that is cut short ends with its turn."""
    found: list[Span] = []
    for start, end, _ in sorted(turns):
        for line in _LINE.finditer(text, start, end):
            if not (found and line.start() < found[-1][1]) and _OPENING.match(text, line.start(), end):
                found.append((line.start(), _end(text, line.start(), end)))
    return found


def _end(text: str, start: int, limit: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(text, start, limit):
        depth += bool(token["open"]) - bool(token["close"])
        if not depth:
            return token.end()
    return limit


def masked(text: str, payloads: Iterable[Span]) -> str:
    """At the same length, with nothing in their place that a reader of prose would change."""
    return edited(text, (Piece(start, end, "=" * (end - start)) for start, end in payloads)).text


def value_changes(text: str, payload: Span) -> Iterator[Piece]:
    """They make a paragraph of each string and number."""
    done, end = payload
    for token in _TOKEN.finditer(text, done, end):
        if token.lastgroup in ("string", "number"):
            first, last = token.span(token.lastgroup)
            yield Piece(done, first, BLOCK_BREAK)
            yield from (Piece(*escape.span(), _unescaped(escape[0])) for escape in _ESCAPE.finditer(text, first, last))
            done = last
    yield Piece(done, end, BLOCK_BREAK)


def _unescaped(escape: str) -> str:
    try:
        character: str = json.loads(f'"{escape}"')
        character.encode()
    except ValueError:  # half a surrogate pair
        return " "
    return character
