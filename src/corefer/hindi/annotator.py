"""Filling in the features that a text's demonstratives lack."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from corefer.formats import emille
from corefer.hindi.algorithm import Algorithm, following_words
from corefer.hindi.annotation import Annotated, Demonstrative
from corefer.hindi.reference import DEFAULT_MODEL, Finder
from corefer.hindi.tags import Function


def _informed(given: Demonstrative, ours: Demonstrative) -> Demonstrative:
    """A given tag, with the model's antecedent if both mean the same kind. Other letters are someone's decision."""
    if given.noted:
        return given
    return replace(
        given,
        antecedent=ours.antecedent if given.tag.points_like(ours.tag) else None,
        confidence=ours.confidence if given.tag.letters == ours.tag.letters else 1.0,
        noted=ours.noted,
    )


def _is_struck(annotated: Annotated, found: Demonstrative) -> bool:
    return any(start < found.end and found.start < end for start, end in annotated.struck)


@dataclass(frozen=True)
class Annotator:
    algorithm: Algorithm
    redo: bool = False  # work out features 8 to 10 even where the input has them
    model: str | Path = DEFAULT_MODEL

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self.algorithm, self.model)

    def _completed(self, annotated: Annotated, given: Demonstrative) -> Demonstrative:
        pronoun = annotated.word(given)
        first, *rest = pronoun.split()  # a tagged element may hold the postposition too
        following = [*rest, *following_words(annotated.text, given.end, self.algorithm.reach)]
        finding = self.algorithm(first, following, given.tag.function is Function.MODIFIER)
        tag = replace(
            given.tag, pronoun=pronoun, pattern=finding.pattern, marker=finding.marker, category=finding.category
        )
        # The confidence that comes with a rule's name has that rule's in it already.
        confidence = min(given.confidence, finding.confidence) if given.rule else given.confidence * finding.confidence
        fresh = replace(
            given, tag=tag, case=finding.case, rule=finding.rule, confidence=round(confidence, 3), overflow=()
        )
        if self.redo or given.tag.pronoun is None or given.overflow:
            return fresh
        if given.rule:
            return given
        # A kept tag that the rules would give too is as sure as they are; one that differs is someone's decision.
        return fresh if given.tag == tag else given if given.noted else replace(given, confidence=1.0)

    def complete(self, annotated: Annotated) -> Annotated:
        """Features 8 to 10 for the words that are tagged already. It needs no model."""
        done = [self._completed(annotated, given) for given in annotated.demonstratives]
        return replace(annotated, demonstratives=done)

    def _with_found(self, annotated: Annotated, *, adds: bool) -> Annotated:
        given, new = list(annotated.demonstratives), []
        ends = [found.end for found in given]
        for ours in self._finder(annotated.record.document or annotated.text):
            place = bisect_right(ends, ours.start)
            if place < len(given) and given[place].start < ours.end:
                given[place] = _informed(given[place], ours)
            elif adds and not _is_struck(annotated, ours):
                new.append(ours)
        return replace(annotated, demonstratives=sorted(given + new, key=lambda found: found.start))

    def with_antecedents(self, annotated: Annotated) -> Annotated:
        """Those that the file does not store. No tag changes."""
        all_stored = all(found.noted for found in annotated.demonstratives)
        return annotated if all_stored else self._with_found(annotated, adds=False)

    def __call__(self, annotated: Annotated) -> Annotated:
        """With antecedents. In an EMILLE file only the tagged words are annotated; in any other, all."""
        return self.complete(self._with_found(annotated, adds=annotated.record.format != emille.NAME))
