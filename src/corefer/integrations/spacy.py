"""The spaCy component: `nlp.add_pipe("corefer")`.

It stores plain offsets in `doc.user_data` and builds objects in getters, so that a Doc still serialises.
"""

from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from corefer.core.runtime import Runtime
from corefer.resolver import shared_resolver

SPANS_PREFIX = "coref_clusters_"
_KEY = "corefer"


def stored(doc: Doc) -> dict[str, Any]:
    return doc.user_data.get(_KEY) or {"clusters": [], "main": [], "names": [], "resolved": None, "style": ""}


def span_at(doc: Doc, offsets: tuple[int, int]) -> Span:
    """The tokens that cover some characters, wherever the pipeline's tokeniser has cut."""
    span = doc.char_span(offsets[0], offsets[1], alignment_mode="expand")
    assert span is not None
    return span


def _offsets(doc: Doc) -> list[list[tuple[int, int]]]:
    return [[(start, end) for start, end in cluster] for cluster in stored(doc)["clusters"]]


def _doc_clusters(doc: Doc) -> list[Any]:
    """Extensions are global, and fastcoref and neuralcoref differ on this one's type. Each Doc knows which it wants."""
    if stored(doc)["style"] == "neuralcoref":
        from corefer.neuralcoref import clusters_of

        return clusters_of(doc)
    return _offsets(doc)


def _token_clusters(token: Token) -> list[Any]:
    holds = [
        any(a < token.idx + len(token) and token.idx < b for a, b in cluster)
        for cluster in stored(token.doc)["clusters"]
    ]
    return (
        [cluster for cluster, held in zip(_doc_clusters(token.doc), holds, strict=True) if held] if any(holds) else []
    )


def set_extensions() -> None:
    Doc.set_extension("coref_clusters", getter=_doc_clusters, force=True)
    Doc.set_extension("coref_names", getter=lambda doc: list(stored(doc)["names"]), force=True)
    Doc.set_extension("resolved_text", getter=lambda doc: stored(doc)["resolved"], force=True)
    Token.set_extension("coref_clusters", getter=_token_clusters, force=True)


class Component:
    def __init__(self, model: str = "en", style: str = "", changes: tuple[tuple[str, Any], ...] = ()) -> None:
        self._recipe, self._style = (model, changes, Runtime()), style
        shared_resolver(*self._recipe)
        set_extensions()

    def __reduce__(self) -> tuple[Any, ...]:
        return Component, (self._recipe[0], self._style, self._recipe[1])

    def __call__(self, doc: Doc, resolve_text: bool = True) -> Doc:
        """`resolve_text` is fastcoref's option. The text is always rewritten."""
        result = shared_resolver(*self._recipe).resolve(doc.text)
        doc.user_data[_KEY] = {
            "clusters": [[list(span) for span in cluster] for cluster in result.spans],
            "main": [cluster.mentions.index(cluster.main) for cluster in result.clusters],
            "names": [cluster.name for cluster in result.clusters],
            "resolved": result.resolved,
            "style": self._style,
        }
        for key in [key for key in doc.spans if key.startswith(SPANS_PREFIX)]:
            del doc.spans[key]
        for number, cluster in enumerate(result.spans, 1):
            doc.spans[f"{SPANS_PREFIX}{number}"] = [span_at(doc, span) for span in cluster]
        return doc


@Language.factory("corefer", default_config={"model": "en"})
def make_component(nlp: Language, name: str, model: str) -> Component:
    return Component(model)
