"""Views of annotated text, and the self-contained page that shows them.

A view is plain JSON: a title, a text, entities with names, and marks on the text.
"""

import html
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from corefer.viewer.view import View, corpus_view, mark, pieces  # noqa: F401

if TYPE_CHECKING:
    import jinja2

    from corefer.result import Result


def result_view(result: "Result", title: str = "") -> View:
    marks = [
        mark(m.span, number, f"{m.reason} Confidence {m.confidence:.0%}.")
        for number, cluster in enumerate(result.clusters)
        for m in cluster
    ]
    return {
        "title": title,
        "text": result.text,
        "entities": [cluster.name for cluster in result.clusters],
        "marks": marks,
    }


def sizes(view: View) -> list[int]:
    counts = [0] * len(view["entities"])
    for item in view["marks"]:
        counts[item["entity"]] += 1
    return counts


@cache
def _template() -> "jinja2.Template":
    import jinja2

    environment = jinja2.Environment(loader=jinja2.PackageLoader("corefer.viewer"), autoescape=True, trim_blocks=True)
    return environment.get_template("page.html", globals={"pieces": pieces, "sizes": sizes})


def page_parts(views: Iterable[View], side_by_side: bool = False, **_: Any) -> Iterable[str]:
    return _template().generate(views=views, side_by_side=side_by_side)


def page(views: Sequence[View], side_by_side: bool = False) -> str:
    return "".join(page_parts(views, side_by_side))


def framed(whole_page: str) -> str:
    """For a notebook: the frame keeps the page's styles and script to itself."""
    style = "width:100%;height:26em;border:1px solid #8884"
    return (
        f'<iframe title="corefer" sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(whole_page)}"></iframe>'
    )
