"""A transformation for LlamaIndex's ingestion pipelines."""

from collections.abc import Sequence
from typing import Any

from llama_index.core.node_parser import NodeParser
from llama_index.core.schema import BaseNode, TransformComponent

from corefer.integrations.chunks import self_contained
from corefer.resolver import resolve


class CoreferTransform(TransformComponent):
    """With a splitter, gives its nodes, each made self-contained. Without, rewrites whole documents."""

    splitter: NodeParser | None = None
    model: str = "en"
    gloss: bool = False
    min_confidence: float = 0.0

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> Sequence[BaseNode]:
        transformed = []
        for node in nodes:
            text = node.get_content()
            if self.splitter is None:
                parts = [node.model_copy(deep=True)]
                texts = [
                    resolve(text, model=self.model).rewrite(gloss=self.gloss, min_confidence=self.min_confidence).text
                ]
            else:
                parts = list(self.splitter([node], **kwargs))
                chunks = self_contained(
                    text, [part.get_content() for part in parts], self.model, self.gloss, self.min_confidence
                )
                texts = [chunk for _, chunk in chunks]
            for part, rewritten in zip(parts, texts, strict=True):
                part.set_content(rewritten)
            transformed += parts
        return transformed
