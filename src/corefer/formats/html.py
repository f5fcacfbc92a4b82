"""HTML. A file is read as one text with markup, and what is written is the viewer's page."""

from collections.abc import Iterable
from functools import partial

from corefer.formats import text
from corefer.formats.base import Format, Output, Takes
from corefer.formats.files import write_parts
from corefer.viewer.view import View


def write(views: Iterable[View], output: Output) -> None:
    from corefer.viewer.page import page_parts

    write_parts(output.stream, page_parts(views))


FORMAT = Format(
    name="html",
    endings=(".html", ".htm", ".xhtml"),
    read=partial(text.records, markup="html"),
    takes=Takes.VIEWS,
    write=write,
)
