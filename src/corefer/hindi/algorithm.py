"""Singh & Dutta's algorithm: the pattern, the case marker and the category of one demonstrative."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from corefer.errors import InputError
from corefer.hindi.grammar import Case, Grammar
from corefer.languages.hi.paradigm import forms
from corefer.languages.hi.script import SENTENCE_ENDS, normal

HITS = ("best", "first")
LONGEST_MARKER = 4  # words, with a particle
_PHRASE_ENDS = frozenset("है हैं था थी थे और या व तथा जो , ; : ( )".split())


class Finding(NamedTuple):
    pattern: str | None
    marker: str | None
    category: str | None
    case: str  # the pronoun's, or that of the phrase that it modifies
    rule: str
    confidence: float
    noun: str  # the pattern, or else the last word of the modified phrase, in normal spelling


@dataclass(frozen=True)
class Algorithm:
    """A first hit may lie anywhere in the window. A best hit must head the demonstrative's own phrase.

    Either way the search ends at the next demonstrative, so nothing of that one can leak into the tag.
    """

    grammar: Grammar
    window: int = 5
    hit: str = "best"

    def __post_init__(self) -> None:
        if self.window < 1 or self.hit not in HITS:
            raise InputError(f"the window must be 1 or more, and the hit one of: {', '.join(HITS)}")

    @property
    def reach(self) -> int:
        """A marker that starts in the window may end outside it."""
        return self.window + LONGEST_MARKER

    def _case(self, words: Sequence[str], context: Sequence[str]) -> Case | None:
        """The longest marker with which `words` begin."""
        markers = self.grammar.markers
        plain = tuple(word for word in words[:LONGEST_MARKER] if word not in markers.particles)
        options = (case for size in range(len(plain), 0, -1) for case in markers.cases.get(plain[:size], ()))
        return next((case for case in options if not case.when or not case.when.isdisjoint(context)), None)

    def _phrase(self, words: Sequence[str]) -> list[str]:
        markers = self.grammar.markers
        return list(
            takewhile(
                lambda w: (w,) not in markers.cases and w not in _PHRASE_ENDS and w not in markers.connectives, words
            )
        )

    def _pattern(self, window: Sequence[str], phrase: Sequence[str]) -> int | None:
        hits = [
            place
            for place, word in enumerate(window if self.hit == "first" else phrase)
            if word in self.grammar.patterns
        ]
        if self.hit == "first":
            return next(iter(hits), None)
        # A noun just before the phrase's marker heads it. Any other must directly follow, as in इस बार or इस तरह.
        return next((place for place in hits if place == 0 or place == len(phrase) - 1), None)

    def __call__(self, pronoun: str, following: Sequence[str], modifier: bool) -> Finding:
        """`following` is the next `reach` words, as they are spelled."""
        form = forms().get(pronoun := normal(pronoun))
        words = list(takewhile(lambda word: word not in SENTENCE_ENDS and word not in forms(), map(normal, following)))
        window = words[: self.window]
        fused = [form.marker] if form and form.marker else []
        # The noun of इस तरह or इस दौरान is often tagged as a postposition, and the pronoun as its head.
        modifier = not fused and (
            modifier or bool(form and form.kind == "oblique" and window[:1] and window[0] in self.grammar.patterns)
        )
        phrase = self._phrase(window) if modifier else []
        place = self._pattern(window, phrase) if modifier else None
        after = len(phrase) if place is None else place + 1
        case = self._case(fused + words[after:], window) if after < self.window else None
        marker = case.marker if case and case.in_tag and (place is not None or not modifier) else None
        if not case and form and form.kind != "oblique" and (form.proximal or len(phrase) == 1):
            marker = next((word for word in window if word in self.grammar.markers.connectives), None)
        facts: dict[str, set[str] | set[bool]] = {
            "function": {"M" if modifier else "H"},
            "proximal": {bool(form and form.proximal)},
            "number": {"plural" if form and form.number == "plural" else "singular"},
            "pronoun": {pronoun},
            "pattern": {self.grammar.patterns[window[place]]} if place is not None else set(),
            "marker": {normal(marker)} if marker else set(),
            "noun": set(phrase[-1:] if case else phrase[:2]),
            "followed": set(window),
        }
        fitting = (
            r
            for r in self.grammar.rules
            if all(not values.isdisjoint(facts[key]) for key, values in r.conditions.items())
        )
        rule = next(fitting, None)
        category = rule and rule.category
        if category == "pattern":
            category = None if place is None else self.grammar.patterns[window[place]]
        return Finding(
            None if place is None else following[place],
            marker,
            category or None,
            case.name if case else "nominative",
            rule.name if rule else "",
            rule.confidence if rule else 0.5,
            window[place] if place is not None else "".join(phrase[-1:] if case else phrase[:1]),
        )
