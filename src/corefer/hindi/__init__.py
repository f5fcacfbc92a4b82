"""Hindi demonstratives, annotated after Singh & Dutta, and the analyser of the model `hi`."""

from pathlib import Path

from corefer.hindi.algorithm import Algorithm
from corefer.hindi.annotation import Annotated, Annotator, Demonstrative
from corefer.hindi.grammar import Grammar
from corefer.hindi.tags import Tag

__all__ = ["Demonstrative", "Tag", "annotate"]


def annotate(
    text: str,
    *,
    window: int = 5,
    hit: str = "best",
    markers: Path | None = None,
    patterns: Path | None = None,
    rules: Path | None = None,
) -> list[Demonstrative]:
    """Find the demonstratives of a plain text, and fill all ten features of each."""
    annotator = Annotator(Algorithm(Grammar.read(markers, patterns, rules), window, hit))
    return list(annotator(Annotated("text", 1, "text", "text", text)).demonstratives)
