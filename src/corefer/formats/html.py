"""HTML. A file is read as one text with markup, and what is written is the viewer's page."""

import re
from collections.abc import Iterable, Iterator

import webencodings

from corefer.formats import text
from corefer.formats.base import Format, Output, Record, Takes
from corefer.formats.files import Input, write_parts
from corefer.viewer.view import View

_DECLARATION = re.compile(
    r"""(<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?)(?!utf-?8)([\w:.-]+)""", re.IGNORECASE
)
_HEAD = 4096  # characters within which a page declares its encoding


def records(file: Input) -> Iterator[Record]:
    data = file.data()
    file.read_as(data, file.stated or _declared_encoding(data) or "utf-8")
    return text.records(file, markup="html")


def _declared_encoding(data: bytes) -> str | None:
    """As browsers take its label. A declaration is stale if the page has since been saved as UTF-8."""
    declaration = _DECLARATION.search(data[:_HEAD].decode("latin-1"))
    encoding = declaration and webencodings.lookup(declaration[2])
    if not encoding or encoding.name.startswith(("utf", "x-", "replacement")):
        return None
    is_utf_8 = not data.isascii() and data.decode(errors="ignore").encode() == data
    return None if is_utf_8 else encoding.codec_info.name


def declaring_utf_8(page: str) -> str:
    """A page is written as UTF-8, so it must not go on to declare another encoding."""
    return _DECLARATION.sub(r"\1utf-8", page[:_HEAD]) + page[_HEAD:]


def write(views: Iterable[View], output: Output) -> None:
    from corefer.viewer.page import page_parts

    write_parts(output.stream, page_parts(views))


FORMAT = Format(
    name="html",
    endings=(".html", ".htm", ".xhtml"),
    read=records,
    takes=Takes.VIEWS,
    write=write,
)
