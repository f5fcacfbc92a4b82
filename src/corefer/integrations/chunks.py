"""What the LangChain and LlamaIndex transformers share."""

from collections.abc import Sequence

from corefer.core.document import Span
from corefer.errors import InputError
from corefer.resolver import resolve


def locate_chunks(text: str, chunks: Sequence[str]) -> list[Span]:
    """Where a splitter's chunks stand. They come in order and may overlap, but each reaches beyond the last."""
    spans: list[Span] = []
    start, end = -1, 0
    for number, chunk in enumerate(chunks, 1):
        # A repeated passage is the next one only if it leaves nothing but white space uncovered.
        later = text.find(chunk, end)
        start = (
            later
            if later >= 0 and not text[end:later].strip()
            else text.find(chunk, max(start + 1, end - len(chunk) + 1))
        )
        if start < 0:
            raise InputError(
                f"chunk {number} is not a stretch of its document; use a splitter that leaves the text as it is"
            )
        spans.append((start, end := start + len(chunk)))
    return spans


def self_contained(
    text: str, chunks: Sequence[str], model: str, gloss: bool, min_confidence: float
) -> list[tuple[Span, str]]:
    spans = locate_chunks(text, chunks)
    return list(
        zip(spans, resolve(text, model=model).chunks(spans, gloss=gloss, min_confidence=min_confidence), strict=True)
    )
