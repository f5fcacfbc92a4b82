"""A transformation for LlamaIndex's ingestion pipelines."""

from collections.abc import Sequence
from typing import Any

from corefer import __version__
from corefer.errors import needing
from corefer.integrations.alignment import Aligner, Placed
from corefer.integrations.chunks import Piece, Transformation
from corefer.rewriting.style import SURE

with needing("llamaindex"):
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.schema import BaseNode, TransformComponent


class CoreferTransform(TransformComponent):
    """With a splitter, gives its nodes, each made self-contained. Without, rewrites whole documents."""

    splitter: NodeParser | None = None
    model: str = "en"
    gloss: bool = False
    min_confidence: float = SURE
    pronouns_only: bool = False
    keep_text: bool = False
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
        transformation, transformed = Transformation.of(self), []
        for node in nodes:
            text = node.get_content()
            if self.splitter is None:
                parts, pieces = [node.model_copy(deep=True)], [transformation.whole(text, node.metadata)]
            else:
                parts = list(self.splitter([node], **kwargs))
                pieces = transformation.chunks(text, node.metadata, self.splitter, _placed(text, parts))
            for part, piece in zip(parts, pieces, strict=True):
                self._fill(part, piece)
            transformed += parts
        return transformed

    def _fill(self, node: BaseNode, piece: Piece) -> None:
        """What is added to the metadata is for filters and for display, and is neither embedded nor prompted."""
        node.set_content(piece.text)
        node.metadata = node.metadata | piece.metadata
        hidden = list(piece.metadata)
        node.excluded_embed_metadata_keys = [*node.excluded_embed_metadata_keys, *hidden]
        node.excluded_llm_metadata_keys = [*node.excluded_llm_metadata_keys, *hidden]


def _settings(parser: NodeParser) -> dict[str, Any]:
    """Pydantic writes a nested parser as its declared class, which has none of its sizes."""
    nested = {name: _settings(inner) for name, inner in getattr(parser, "node_parser_map", {}).items()}
    return parser.to_dict() | ({"node_parser_map": nested} if nested else {})


def _placed(text: str, nodes: Sequence[BaseNode]) -> list[Placed]:
    """In a hierarchy, a node's children come after it, and are sought inside it."""
    known = {node.node_id for node in nodes}
    families: dict[str | None, list[BaseNode]] = {}
    for node in nodes:
        parent = node.parent_node.node_id if node.parent_node else None
        families.setdefault(parent if parent in known else None, []).append(node)
    aligner = Aligner(text)
    placed: dict[str, Placed] = {}
    for parent, children in families.items():
        found = aligner.place([child.get_content() for child in children], placed[parent].span if parent else None)
        placed.update(zip((child.node_id for child in children), found, strict=True))
    return [placed[node.node_id] for node in nodes]
