"""A document transformer for LangChain."""

from collections.abc import Sequence
from typing import Any

from langchain_core.documents import BaseDocumentTransformer, Document

from corefer.integrations.chunks import self_contained
from corefer.resolver import resolve


class CoreferTransformer(BaseDocumentTransformer):
    """With a text splitter, gives its chunks, each made self-contained. Without, rewrites whole documents."""

    def __init__(
        self, splitter: Any = None, *, model: str = "en", gloss: bool = False, min_confidence: float = 0.0
    ) -> None:
        self.splitter, self.model, self.gloss, self.min_confidence = splitter, model, gloss, min_confidence

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> Sequence[Document]:
        transformed = []
        for document in documents:
            text = document.page_content
            if self.splitter is None:
                rewritten = resolve(text, model=self.model).rewrite(
                    gloss=self.gloss, min_confidence=self.min_confidence
                )
                transformed.append(document.model_copy(update={"page_content": rewritten.text}, deep=True))
                continue
            for (start, end), chunk in self_contained(
                text, self.splitter.split_text(text), self.model, self.gloss, self.min_confidence
            ):
                transformed.append(
                    Document(chunk, metadata=document.metadata | {"start_index": start, "end_index": end})
                )
        return transformed
