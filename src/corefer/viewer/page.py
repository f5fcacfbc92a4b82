"""Views of annotated text, and the self-contained page that shows them.

A view is plain JSON: a title, a text, entities with names, and marks on the text.
"""

import html
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from corefer.core.document import Document, Span

if TYPE_CHECKING:
    import jinja2

    from corefer.result import Result

View = dict[str, Any]


def mark(span: Span, entity: int, note: str, flag: str = "") -> dict[str, Any]:
    """`note` is shown on a click; `flag` is a short label that always stands beside the words."""
    return {"start": span[0], "end": span[1], "entity": entity, "note": note, "flag": flag}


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


def corpus_view(document: Document, title: str, notes: Mapping[Span, tuple[str, str]] | None = None) -> View:
    """The clusters that a document marks. `notes` gives a flag and a note for some spans."""
    from corefer.scoring.compare import in_characters

    spelled = in_characters(document)
    text, marks, names = str(spelled.words), [], list[str]()
    for cluster, characters in zip(document.clusters, spelled.clusters, strict=True):
        worded = [m for m in cluster if m.end > m.start]
        for mention, span in zip(worded, characters, strict=True):
            flag, note = (notes or {}).get((mention.start, mention.end), ("", ""))
            marks.append(mark((span.start, span.end), len(names), note, flag))
        names += [text[m.start : m.end][:60] for m in characters[:1]]
    return {"title": title, "text": text, "entities": names, "marks": marks}


def pieces(view: View) -> list[tuple[str, Any]]:
    """The text as "open", "text" and "close" events that nest. A mark that crosses another is cut short."""
    events: list[tuple[str, Any]] = []
    stack: list[tuple[int, dict[str, Any]]] = []
    done = 0

    def advance(position: int) -> None:
        nonlocal done
        while stack and stack[-1][0] <= position:
            end, closed = stack.pop()
            events.extend([("text", view["text"][done:end]), ("close", closed)])
            done = end
        events.append(("text", view["text"][done:position]))
        done = position

    for item in sorted(view["marks"], key=lambda item: (item["start"], -item["end"])):
        advance(item["start"])
        stack.append((min(item["end"], stack[-1][0]) if stack else item["end"], item))
        events.append(("open", item))
    advance(len(view["text"]))
    return events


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


def page_parts(views: Iterable[View], side_by_side: bool = False) -> Iterable[str]:
    return _template().generate(views=views, side_by_side=side_by_side)


def page(views: Sequence[View], side_by_side: bool = False) -> str:
    return "".join(page_parts(views, side_by_side))


def framed(whole_page: str) -> str:
    """For a notebook: the frame keeps the page's styles and script to itself."""
    style = "width:100%;height:26em;border:1px solid #8884"
    return (
        f'<iframe title="corefer" sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(whole_page)}"></iframe>'
    )
