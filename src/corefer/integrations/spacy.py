"""The spaCy component: `nlp.add_pipe("corefer")`.

It stores plain values in `doc.user_data` and builds objects in getters, so that a Doc still serialises.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from corefer.core.runtime import Runtime
from corefer.errors import needing
from corefer.integrations.spacy_data import AS_OFFSETS, AS_SPANS, store, stored
from corefer.model import ModelSpec
from corefer.resolver import shared_resolver
from corefer.result import Result
from corefer.rewriting.style import Style

with needing("spacy"):
    from spacy.language import Language
    from spacy.pipeline import Pipe
    from spacy.tokens import Doc, Span, Token

SPANS_PREFIX = "coref_clusters_"
_DEFAULT = Style()


def span_at(doc: Doc, offsets: Sequence[int]) -> Span:
    """The tokens that cover some characters, wherever the pipeline's tokeniser has cut."""
    start, end = offsets
    span = doc.char_span(start, end, alignment_mode="expand")
    assert span is not None
    return span


@dataclass(frozen=True)
class SpanCluster:
    """A cluster as neuralcoref gives it. Its spans are made when they are asked for."""

    doc: Doc
    i: int

    @cached_property
    def mentions(self) -> list[Span]:
        return [span_at(self.doc, offsets) for offsets in stored(self.doc)["clusters"][self.i]]

    @property
    def main(self) -> Span:
        found = stored(self.doc)
        return span_at(self.doc, found["clusters"][self.i][found["main"][self.i]])

    def __iter__(self) -> Iterator[Span]:
        return iter(self.mentions)

    def __len__(self) -> int:
        return len(stored(self.doc)["clusters"][self.i])

    def __getitem__(self, index: int) -> Span:
        return self.mentions[index]

    def __repr__(self) -> str:
        return f"{self.main}: {self.mentions}"


class Place(NamedTuple):
    cluster: int
    mention: int


def _add_index(found: dict[str, Any]) -> None:
    """Cut the text at each edge of a mention, and note which mentions cover each piece."""
    edges = sorted({edge for cluster in found["clusters"] for offsets in cluster for edge in offsets})
    covering: list[list[list[int]]] = [[] for _ in edges]
    for number, cluster in enumerate(found["clusters"]):
        for index, (start, end) in enumerate(cluster):
            for piece in range(bisect_left(edges, start), bisect_left(edges, end)):
                covering[piece].append([number, index])
    found.update(edges=edges, covering=covering)


def mentions_at(token: Token) -> list[Place]:
    """The mentions that overlap a token, in the order of their clusters."""
    found = stored(token.doc)
    if "covering" not in found:
        _add_index(found)
    first = max(bisect_right(found["edges"], token.idx) - 1, 0)
    last = bisect_left(found["edges"], token.idx + len(token))
    return sorted({Place(*place) for piece in found["covering"][first:last] for place in piece})


def _clusters(doc: Doc, numbers: Iterable[int]) -> list[Any]:
    """Extensions are global, and fastcoref and neuralcoref differ on this one's type. Each Doc knows which it wants."""
    found = stored(doc)
    if found["style"] == AS_SPANS:
        return [SpanCluster(doc, number) for number in numbers]
    return [[(start, end) for start, end in found["clusters"][number]] for number in numbers]


def _doc_clusters(doc: Doc) -> list[Any]:
    return _clusters(doc, range(len(stored(doc)["clusters"])))


def _token_clusters(token: Token) -> list[Any]:
    return _clusters(token.doc, dict.fromkeys(place.cluster for place in mentions_at(token)))


def set_extensions() -> None:
    Doc.set_extension("coref_clusters", getter=_doc_clusters, force=True)
    Doc.set_extension("coref_names", getter=lambda doc: list(stored(doc)["names"]), force=True)
    Doc.set_extension("resolved_text", getter=lambda doc: stored(doc)["resolved"], force=True)
    Token.set_extension("coref_clusters", getter=_token_clusters, force=True)


def annotate(
    doc: Doc, result: Result, style: str = AS_OFFSETS, left_out: Collection[str] = (), rewriting: Style = _DEFAULT
) -> Doc:
    """Put a result into its Doc, in place of any earlier one. `left_out` holds mentions, in lower case."""
    store(doc, result, result.rewrite(**rewriting._asdict()), style, left_out)
    return set_spans(doc)


def set_spans(doc: Doc) -> Doc:
    """Fill `doc.spans` from the clusters. `Span.as_doc` drops the groups, and `Doc.from_docs` joins those of a name."""
    for key in [key for key in doc.spans if key.startswith(SPANS_PREFIX)]:
        del doc.spans[key]
    for number, spans in enumerate(stored(doc)["clusters"], 1):
        doc.spans[f"{SPANS_PREFIX}{number}"] = [span_at(doc, offsets) for offsets in spans]
    return doc


class Component(Pipe):
    def __init__(
        self, model: str = "en", threads: int | None = None, name: str = "corefer", rewriting: Style = _DEFAULT
    ) -> None:
        self.name, self.rewriting = name, rewriting
        self.spec = ModelSpec(model, runtime=Runtime(threads))
        shared_resolver(self.spec)
        set_extensions()

    def __reduce__(self) -> tuple[Any, ...]:
        return Component, (self.spec.model, self.spec.runtime.threads, self.name, self.rewriting)

    def __call__(self, doc: Doc, resolve_text: bool = True) -> Doc:
        """`resolve_text` is fastcoref's option. The text is always rewritten."""
        return annotate(doc, shared_resolver(self.spec).resolve(doc.text), rewriting=self.rewriting)

    def pipe(self, stream: Iterable[Doc], batch_size: int = 128, **options: Any) -> Iterator[Doc]:
        """Documents are resolved one by one, so `batch_size` has no effect."""
        for doc in stream:
            try:
                resolved = self(doc, **options)
            except Exception as error:
                self.get_error_handler()(self.name, self, [doc], error)
            else:
                yield resolved


@Language.factory("corefer", default_config={"model": "en", "threads": None} | _DEFAULT._asdict())
def make_component(
    nlp: Language,
    name: str,
    model: str,
    threads: int | None,
    noun_phrases: bool,
    first_and_second_person: bool,
    once_per_sentence: bool,
    gloss: bool,
    min_confidence: float,
) -> Component:
    rewriting = Style(noun_phrases, first_and_second_person, once_per_sentence, gloss, min_confidence)
    return Component(model, threads, name, rewriting)
