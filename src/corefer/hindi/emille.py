"""EMILLE's SGML, in which a demonstrative stands as `<w tag="DPDARHN">उन्होंने</w>`."""

import html
import re

from corefer.errors import InputError, located
from corefer.hindi.annotation import Annotated, Demonstrative
from corefer.hindi.tags import Tag, split_tag

_ELEMENT = re.compile(r"<(?:\s*(?=w\s*tag)|(?=[A-Za-z/!?]))[^<>]*>|<\s*w\s*tag", re.IGNORECASE)
_OPENS = re.compile(r"<\s*w(?:\s|tag|>)", re.IGNORECASE)
_CLOSES = re.compile(r"</\s*w\s*>", re.IGNORECASE)
_TAG = re.compile(r"""tag\s*=\s*(?:["“”]([^"“”]*)["“”]|'([^']*)')""", re.IGNORECASE)
_BLOCK = re.compile(r"</?(?:p|s|u|head|div\d?|body|text|item|title|cesHeader)\b", re.IGNORECASE)
HAS_TAGS = re.compile(r"<\s*w\s*tag|<cesDoc", re.IGNORECASE)


def read_tag(value: str, start: int, end: int, line: int) -> Demonstrative:
    letters, rest = split_tag(value)
    overflow = tuple(rest[1:]) if len(rest) > 4 else ()
    return Demonstrative(start, end, Tag(*letters, *rest[:1], *rest[1:][-3:]), line=line, overflow=overflow)


def read(markup: str, source: str, encoding: str) -> Annotated:
    """The text is the file without its markup; block elements become blank lines."""
    pieces, demonstratives, slots = [], [], []
    done, length, line = int(markup.startswith("\ufeff")), 0, 1
    opened: tuple[str | None, int, int] | None = None  # the tag, the start in the text, the line
    for element in _ELEMENT.finditer(markup):
        line += markup.count("\n", done, element.start())
        pieces += [html.unescape(markup[done : element.start()]), "\n\n" if _BLOCK.match(element[0]) else ""]
        length += len(pieces[-2]) + len(pieces[-1])
        if _OPENS.match(element[0]):
            if opened:
                break
            tag = _TAG.search(element[0])
            if not tag and "tag" in element[0].lower():
                raise located(source, line, 'malformed <w>: it should read <w tag="…">')
            opened = (html.unescape(tag[tag.lastindex or 0]) if tag else None, length, line)
            slots += (
                [(element.start() + tag.start(tag.lastindex or 0), element.start() + tag.end(tag.lastindex or 0))]
                if tag
                else []
            )
        elif _CLOSES.match(element[0]):
            if not opened:
                raise located(source, line, "</w> closes no <w>")
            value, start, first_line = opened
            try:
                demonstratives += [] if value is None else [read_tag(value, start, length, first_line)]
            except InputError as error:
                raise located(source, first_line, str(error)) from None
            opened = None
        line += element[0].count("\n")
        done = element.end()
    if opened:
        raise located(source, opened[2], "<w> is never closed")
    text = "".join([*pieces, html.unescape(markup[done:])])
    for found in demonstratives:
        if not text[found.start : found.end].strip():
            raise located(source, found.line, "<w> holds no word")
    return Annotated(source, 1, source, "emille", text, demonstratives, markup=markup, slots=slots, encoding=encoding)


def write(annotated: Annotated) -> bytes:
    """An EMILLE file keeps every byte outside the tags that changed. Other text is escaped, and gains `<w>`."""
    pieces, done = [], 0
    if annotated.format == "emille":
        for (start, end), found in zip(annotated.slots, annotated.demonstratives, strict=True):
            old = read_tag(html.unescape(annotated.markup[start:end]), 0, 0, 0)
            if old.tag != found.tag or old.overflow:
                pieces += [annotated.markup[done:start], html.escape(str(found.tag))]
                done = end
        return "".join([*pieces, annotated.markup[done:]]).encode(annotated.encoding, "xmlcharrefreplace")
    for found in annotated.demonstratives:
        before, word = (
            html.escape(annotated.text[a:b], quote=False) for a, b in ((done, found.start), (found.start, found.end))
        )
        pieces.append(f'{before}<w tag="{html.escape(str(found.tag))}">{word}</w>')
        done = found.end
    pieces.append(html.escape(annotated.text[done:], quote=False) + "\n" * (annotated.format != "text"))
    return "".join(pieces).encode("utf-8", "backslashreplace")
