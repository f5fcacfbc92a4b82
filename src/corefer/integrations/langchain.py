"""For LangChain: a document transformer, and a runnable that makes a follow-up question stand alone."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any

from corefer.core.messages import ROLES, read_message
from corefer.errors import InputError, needing
from corefer.integrations.chunks import Piece, Split, Transformation
from corefer.integrations.pages import by_source
from corefer.integrations.questions import Condenser, Wording
from corefer.rewriting.style import MIN_CONFIDENCE

with needing("langchain"):
    from langchain_core.documents import BaseDocumentTransformer, Document
    from langchain_core.messages import HumanMessage
    from langchain_core.prompt_values import PromptValue
    from langchain_core.runnables import Runnable, RunnableLambda

_QUESTION_KEYS = ("input", "question")  # of `create_history_aware_retriever`, and of the older chains
_HISTORY_KEYS = ("chat_history", "history", "messages")


class CoreferTransformer(BaseDocumentTransformer):
    """With a text splitter, gives its chunks, each made self-contained. Without, rewrites whole documents."""

    def __init__(
        self,
        splitter: Any = None,
        *,
        model: str = "en",
        gloss: bool = False,
        min_confidence: float = MIN_CONFIDENCE,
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


class CoreferStandalone(RunnableLambda[Any, str]):
    """In place of `prompt | llm | StrOutputParser()`. `fallback` gets the same input where a question is unresolved."""

    def __init__(
        self, *, field: Wording = "resolved", fallback: Runnable[Any, str] | None = None, threads: int | None = None
    ) -> None:
        condenser = Condenser(field, threads)

        def condensed(given: Any) -> Any:
            """LangChain goes on with a runnable that is returned, in the caller's way: sync, async or streamed."""
            text, unresolved = condenser(_chat(given))
            return fallback if unresolved and fallback is not None else text

        super().__init__(condensed, name=type(self).__name__)


def _chat(given: Any) -> list[object]:
    if isinstance(given, PromptValue):
        given = given.to_messages()
    if not isinstance(given, Mapping):
        return _turns([given] if isinstance(given, str) else given)
    history: Any = next((given[key] for key in _HISTORY_KEYS if given.get(key)), [])
    question = next((given[key] for key in _QUESTION_KEYS if key in given), None)
    if question is None and not given.get("messages"):
        raise InputError(f"the input has no 'input', 'question' or 'messages'; it has: {', '.join(map(str, given))}")
    if question is None:
        return _turns(history)
    return _turns(history) + _turns(question if isinstance(question, list) else [question])


def _turns(messages: Any) -> list[object]:
    """As LangChain reads them, with one speaker for all that is the human's."""
    if not isinstance(messages, list | tuple):
        raise InputError(f"the history must be a list of messages, not {type(messages).__name__}")
    turns: list[object] = []
    for message in messages:
        is_pair = isinstance(message, list | tuple) and len(message) == 2 and isinstance(message[0], str)
        if is_pair and message[0] not in ROLES:  # the older chains keep (question, answer)
            turns += zip(("user", "assistant"), message, strict=True)
        elif isinstance(message, str):
            turns.append(("user", message))
        else:
            speaker, text = read_message(message, f"message {len(turns) + 1}")
            turns.append(("user" if speaker == "human" or isinstance(message, HumanMessage) else speaker, text))
    return turns
