"""A document transformer for LangChain."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

from corefer.errors import needing
from corefer.integrations.chunks import Piece, Split, Transformation
from corefer.integrations.pages import by_source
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
        max_length: int | None = None,
        markup: str | None = None,
        threads: int | None = None,
    ) -> None:
        self.splitter, self.model, self.gloss, self.min_confidence = splitter, model, gloss, min_confidence
        self.pronouns_only, self.keep_text, self.markup, self.threads = pronouns_only, keep_text, markup, threads
        self.max_length = max_length

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> Sequence[Document]:
        transformation = Transformation.of(self)
        return [part for pages in by_source(documents) for part in self._transformed(pages, transformation)]

    def _transformed(self, pages: Sequence[Document], transformation: Transformation) -> Iterator[Document]:
        parts = list(map(self._parts, pages))
        splits = [
            Split(page.page_content, page.metadata, [part.page_content for part in own])
            for page, own in zip(pages, parts, strict=True)
        ]
        for page, own, pieces in zip(pages, parts, transformation(splits), strict=True):
            for part, piece in zip(own, pieces, strict=True):
                metadata = deepcopy(page.metadata | part.metadata) | self._place(piece) | piece.metadata
                yield part.model_copy(update={"page_content": piece.text, "metadata": metadata})

    def _parts(self, document: Document) -> list[Document]:
        if self.splitter is None:
            return [document]
        # The splitters that go by headings give documents, and the others strings.
        parts = self.splitter.split_text(document.page_content)
        return [Document(part) if isinstance(part, str) else part for part in parts]

    def _place(self, piece: Piece) -> dict[str, int]:
        if self.splitter is None or piece.span is None:
            return {}
        return {"start_index": piece.span[0], "end_index": piece.span[1]}
