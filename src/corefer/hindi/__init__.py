"""Hindi demonstratives, annotated after Singh & Dutta."""

from pathlib import Path

from corefer.errors import InputError
from corefer.hindi.algorithm import Algorithm
from corefer.hindi.annotation import Annotated, Demonstrative
from corefer.hindi.annotator import Annotator
from corefer.hindi.grammar import Grammar
from corefer.hindi.reference import DEFAULT_MODEL
from corefer.hindi.tags import Tag

__all__ = ["Demonstrative", "Tag", "annotate"]


def annotate(
    text: str,
    *,
    model: str | Path = DEFAULT_MODEL,
    window: int = 5,
    hit: str = "best",
    markers: Path | None = None,
    patterns: Path | None = None,
    rules: Path | None = None,
) -> list[Demonstrative]:
    """Find the demonstratives of a plain text, and fill all ten features of each. `model` finds the antecedents."""
    if not isinstance(text, str):
        raise InputError(f"text must be a string, not {type(text).__name__}")
    annotator = Annotator(Algorithm(Grammar.read(markers, patterns, rules), window, hit), model=model)
    return list(annotator(Annotated.of_text(text)).demonstratives)
