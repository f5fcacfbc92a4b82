"""What a caller asks of a rewrite."""

from typing import NamedTuple

MIN_CONFIDENCE = 0.7  # of a default edit; docs/benchmarks.md has the curve that it was chosen on


class Style(NamedTuple):
    noun_phrases: bool = False
    first_and_second_person: bool = False
    once_per_sentence: bool = False
    gloss: bool = False
    min_confidence: float = MIN_CONFIDENCE

    @classmethod
    def for_chunks(cls, *, gloss: bool, min_confidence: float, pronouns_only: bool) -> "Style":
        return cls(not pronouns_only, first_and_second_person=True, gloss=gloss, min_confidence=min_confidence)
