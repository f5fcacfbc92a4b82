"""The self-contained page that shows views. They go in as JSON, and the page's script draws them."""

import html
import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain, islice
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from corefer.viewer.view import View

if TYPE_CHECKING:
    import jinja2

_FOLDER = Path(__file__).parent
_STYLES = ("base", "text", "panels", "narrow")
# The scripts share one scope. The last one starts the page.
_SCRIPTS = """
    dom writing colours model speakers text picking card agreement entities search overview tour
    choosing correction saving paste documents main
""".split()
_TITLE_CHARACTERS = 60
_FRAME_RIGHTS = "allow-scripts allow-downloads allow-modals"  # to draw, to save, and to warn of unsaved work


def _embedded(value: object) -> str:
    """JSON that can stand inside a script element, in a file that UTF-8 can encode."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
    return text.replace("<", "\\u003c").encode(errors="backslashreplace").decode()


@cache
def _template() -> "jinja2.Template":
    import jinja2

    def joined(pattern: str, names: Iterable[str]) -> str:
        return "\n".join((_FOLDER / pattern.format(name)).read_text(encoding="utf-8") for name in names)

    loader = jinja2.FileSystemLoader(_FOLDER / "templates")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    environment.filters["embedded"] = _embedded
    inlined = {"style": joined("styles/{}.css", _STYLES), "script": joined("scripts/{}.js", _SCRIPTS)}
    return environment.get_template("page.html", globals=inlined)


def _title(first_views: list[View]) -> str:
    """The first document's name, or its first line."""
    if not first_views:
        return "corefer"
    name, text = first_views[0]["title"], first_views[0]["text"]
    if name in ("", "-"):
        first_line, _, _ = text.lstrip()[: 2 * _TITLE_CHARACTERS].partition("\n")
        name = shorten(first_line, _TITLE_CHARACTERS, placeholder="…") or "corefer"
    return name + " and others" * (len(first_views) > 1)


def _with_exact_id(view: View) -> Mapping[str, Any]:
    """The id goes in as a string of JSON, since a browser would round a long number."""
    record = dict(view.get("record", {}))
    if "id" not in record:
        return view
    id_as_json = json.dumps(record.pop("id"), default=str)
    return {**view, "record": record, "id_as_json": id_as_json}


def page_parts(views: Iterable[View], *, title: str = "", report: Mapping[str, Any] | None = None) -> Iterator[str]:
    """The page, written as the views come. With a `report` (comparison.py) it is a score page."""
    views = iter(views)
    first_views = list(islice(views, 2))
    title = (title or _title(first_views)).encode(errors="replace").decode()
    yield from _template().generate(views=map(_with_exact_id, chain(first_views, views)), title=title, report=report)


def page(views: Iterable[View]) -> str:
    return "".join(page_parts(views))


def paste_page(endpoint: str = "v1/view") -> str:
    """With a box to paste into. It posts the text and the rewrite's options to `endpoint`, and shows that view."""
    return _template().render(views=(), title="corefer", endpoint=endpoint)


def framed(whole_page: str) -> str:
    """For a notebook: the frame keeps the page's styles and script to itself."""
    style = "width:100%;height:34em;border:1px solid #8884;border-radius:6px"
    source = html.escape(whole_page)
    return f'<iframe title="corefer" sandbox="{_FRAME_RIGHTS}" style="{style}" srcdoc="{source}"></iframe>'
