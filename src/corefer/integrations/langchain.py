"""A document transformer for LangChain."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

from corefer.errors import needing
from corefer.integrations.alignment import Aligner
from corefer.integrations.chunks import Transformation
from corefer.rewriting.style import SURE

with needing("langchain"):
    from langchain_core.documents import BaseDocumentTransformer, Document


class CoreferTransformer(BaseDocumentTransformer):
    """With a text splitter, gives its chunks, each made self-contained. Without, rewrites whole documents."""

    def __init__(
        self,
        splitter: Any = None,
        *,
        model: str = "en",
        gloss: bool = False,
        min_confidence: float = SURE,
        pronouns_only: bool = False,
        keep_text: bool = False,
        markup: str | None = None,
        threads: int | None = None,
    ) -> None:
        self.splitter, self.model, self.gloss, self.min_confidence = splitter, model, gloss, min_confidence
        self.pronouns_only, self.keep_text, self.markup, self.threads = pronouns_only, keep_text, markup, threads

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> Sequence[Document]:
        transformation = Transformation.of(self)
        transform = self._whole if self.splitter is None else self._chunks
        return [part for document in documents for part in transform(document, transformation)]

    def _whole(self, document: Document, transformation: Transformation) -> Iterator[Document]:
        piece = transformation.whole(document.page_content, document.metadata)
        metadata = deepcopy(document.metadata) | piece.metadata
        yield document.model_copy(update={"page_content": piece.text, "metadata": metadata})

    def _chunks(self, document: Document, transformation: Transformation) -> Iterator[Document]:
        text = document.page_content
        # The splitters that go by headings give documents, and the others strings.
        parts = [Document(part) if isinstance(part, str) else part for part in self.splitter.split_text(text)]
        placed = Aligner(text).place([part.page_content for part in parts])
        pieces = transformation.chunks(text, document.metadata, self.splitter, placed)
        for part, place, piece in zip(parts, placed, pieces, strict=True):
            start, end = place.span
            metadata = deepcopy(document.metadata) | part.metadata | {"start_index": start, "end_index": end}
            yield Document(piece.text, metadata=metadata | piece.metadata)
