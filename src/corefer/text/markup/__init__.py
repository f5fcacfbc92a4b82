"""Markdown and HTML: one file reads the prose of each."""

from pathlib import PurePath
from typing import Literal, get_args

from corefer.errors import InputError
from corefer.text.prose import Prose

Markup = Literal["markdown", "html"]
MARKUPS: tuple[Markup, ...] = get_args(Markup)
_ENDINGS: dict[str, Markup] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
}


def checked_markup(markup: object) -> Markup | None:
    """None, "" and "plain" all say that there is none."""
    name = markup.lower() if isinstance(markup, str) else markup
    if name in (None, "", "plain"):
        return None
    for known in MARKUPS:
        if name == known:
            return known
    raise InputError(f"markup {markup!r} is not one of: {', '.join(MARKUPS)}, plain")


def markup_of_file(name: str) -> Markup | None:
    return _ENDINGS.get(PurePath(name.lower().removesuffix(".gz")).suffix)


def prose_of(text: str, markup: Markup) -> Prose:
    if markup == "markdown":
        from corefer.text.markup.markdown import read_markdown

        return read_markdown(text)
    from corefer.text.markup.html import read_html

    return read_html(text)
