"""What every analyser gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from corefer.analysis.attention import Attention
from corefer.core.document import Document, Floats, Ints, Span
from corefer.languages.language import Language

Progress = Callable[[float], None]  # told the share of a document that is done


@dataclass(frozen=True)
class Analysis:
    """A document with tags and trees, and its mention candidates in any order."""

    document: Document
    spans: Ints  # candidates × (start, end, head)
    types: Sequence[str]  # the entity type of each, or ""
    vectors: np.ndarray | None = None  # one for each candidate
    attention: Attention | None = None  # between words
    linked_odds: Floats | None = None  # for each candidate, the log-odds that anything corefers with it


class Analyser(Protocol):
    def for_language(self, language: Language) -> "Analyser":
        """The same weights, for a document in that language. It must be cheap."""

    def split(self, text: str, language: Language) -> Document:
        """As `split_words`. An analyser that can may join the characters of an unspaced script into words."""

    def __call__(self, document: Document, given: Sequence[Span] = (), progress: Progress | None = None) -> Analysis:
        """Each span in `given` is among the candidates, in place of any other with its head."""
