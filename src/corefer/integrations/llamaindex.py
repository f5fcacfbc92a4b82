"""For LlamaIndex: a step of an ingestion pipeline, and a query transform that makes a follow-up stand alone."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from corefer import __version__
from corefer.errors import InputError, needing
from corefer.integrations.alignment import Aligner, Placed
from corefer.integrations.chunks import CONTEXT, Piece, Split, Transformation
from corefer.integrations.pages import by_source
from corefer.integrations.questions import Condenser, Wording
from corefer.rewriting.style import MIN_CONFIDENCE

with needing("llamaindex"):
    from llama_index.core.indices.query.query_transform.base import BaseQueryTransform
    from llama_index.core.memory import BaseMemory
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.schema import BaseNode, QueryBundle, TransformComponent

_HISTORY = "chat_history"


class CoreferTransform(TransformComponent):
    """With a splitter, gives its nodes, each made self-contained. Without, rewrites whole documents."""

    splitter: NodeParser | None = None
    model: str = "en"
    gloss: bool = False
    min_confidence: float = MIN_CONFIDENCE
    pronouns_only: bool = False
    keep_text: bool = False
    max_length: int | None = None
    markup: str | None = None
    threads: int | None = None

    @classmethod
    def class_name(cls) -> str:
        return "CoreferTransform"

    def to_dict(self, **kwargs: Any) -> dict[str, Any]:
        """The ingestion cache's key, so it holds all that decides the nodes."""
        splitter = self.splitter and _settings(self.splitter)
        made_by = {"corefer": __version__, "fingerprint": Transformation.of(self).spec.fingerprint()}
        return super().to_dict(**kwargs) | {"splitter": splitter} | made_by

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> Sequence[BaseNode]:
        transformation, transformed = Transformation.of(self), list[BaseNode]()
        for pages in by_source(nodes):
            parts = [self._parts(page, **kwargs) for page in pages]
            splits = [
                Split(page.get_content(), page.metadata, [part.get_content() for part in own], partial(_placed, own))
                for page, own in zip(pages, parts, strict=True)
            ]
            for own, pieces in zip(parts, transformation(splits), strict=True):
                transformed += map(self._filled, own, pieces)
        return transformed

    def _parts(self, node: BaseNode, **kwargs: Any) -> list[BaseNode]:
        return [node.model_copy(deep=True)] if self.splitter is None else list(self.splitter([node], **kwargs))

    def _filled(self, node: BaseNode, piece: Piece) -> BaseNode:
        """The context is embedded and prompted with the text. The rest is for filters and for display."""
        node.set_content(piece.text)
        node.metadata = node.metadata | piece.metadata
        hidden = [key for key, value in piece.metadata.items() if key != CONTEXT or not value]
        node.excluded_embed_metadata_keys = [*node.excluded_embed_metadata_keys, *hidden]
        node.excluded_llm_metadata_keys = [*node.excluded_llm_metadata_keys, *hidden]
        return node


def _settings(parser: NodeParser) -> dict[str, Any]:
    """Pydantic writes a nested parser as its declared class, which has none of its sizes."""
    nested = {name: _settings(inner) for name, inner in getattr(parser, "node_parser_map", {}).items()}
    return parser.to_dict() | ({"node_parser_map": nested} if nested else {})


def _placed(nodes: Sequence[BaseNode], aligner: Aligner) -> list[Placed]:
    """In a hierarchy, a node's children come after it, and are sought inside it."""
    known = {node.node_id for node in nodes}
    families: dict[str | None, list[BaseNode]] = {}
    for node in nodes:
        parent = node.parent_node.node_id if node.parent_node else None
        families.setdefault(parent if parent in known else None, []).append(node)
    placed: dict[str, Placed] = {}
    for parent, children in families.items():
        found = aligner.place([child.get_content() for child in children], placed[parent].span if parent else None)
        placed.update(zip((child.node_id for child in children), found, strict=True))
    return [placed[node.node_id] for node in nodes]


class CoreferQueryTransform(BaseQueryTransform):
    """The history is the metadata's `chat_history`, or else `memory`. `fallback` gets a question that is unresolved."""

    def __init__(
        self,
        memory: BaseMemory | None = None,
        *,
        field: Wording = "resolved",
        fallback: BaseQueryTransform | None = None,
        threads: int | None = None,
    ) -> None:
        self._memory, self._fallback, self._condenser = memory, fallback, Condenser(field, threads)

    def _run(self, query_bundle: QueryBundle, metadata: dict[str, Any]) -> QueryBundle:
        history, question = self._history(metadata), query_bundle.query_str
        text, unresolved = self._condenser([*history, ("user", question)])
        if unresolved and self._fallback is not None:
            return self._fallback.run(query_bundle, metadata | {_HISTORY: history})
        if text == question:
            return query_bundle
        return replace(query_bundle, query_str=text, custom_embedding_strs=None, embedding=None)

    def _history(self, metadata: dict[str, Any]) -> list[Any]:
        if _HISTORY in metadata:
            return list(metadata[_HISTORY])
        if self._memory is None:
            raise InputError(f"there is no history: give the transform a memory, or {_HISTORY!r} in its metadata")
        return self._memory.get_all()

    def _get_prompts(self) -> dict[str, Any]:
        return {}

    def _update_prompts(self, prompts_dict: dict[str, Any]) -> None:
        """It has none."""
