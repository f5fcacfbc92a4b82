"""Singh & Dutta's algorithm: the pattern, the case marker and the category of one demonstrative."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import NamedTuple

from corefer.errors import InputError
from corefer.hindi.grammar import FROM_PATTERN, UNMARKED, Case, Grammar, Rule
from corefer.languages.hi.lexicon import lexicon
from corefer.languages.hi.paradigm import Form, forms
from corefer.languages.hi.script import SENTENCE_ENDS, WORD, normal

HITS = ("best", "first")
LONGEST_MARKER = 4  # words, with a particle
_WORD_CHARACTERS = 80
_NO_RULE_CONFIDENCE = 0.5


class Finding(NamedTuple):
    pattern: str | None
    marker: str | None
    category: str | None
    case: str  # the pronoun's, or that of the phrase that it modifies
    rule: str
    confidence: float
    noun: str  # the pattern, or else the last word of the modified phrase, in normal spelling


def following_words(text: str, start: int, count: int) -> list[str]:
    """At most `count` words, and none from a later paragraph."""
    stretch = text[start : start + count * _WORD_CHARACTERS].replace("\r\n", "\n").replace("\r", "\n")
    return [match[0] for match in islice(WORD.finditer(stretch.partition("\n\n")[0]), count)]


@dataclass(frozen=True)
class Algorithm:
    """A first hit may lie anywhere in the window. A best hit must head the demonstrative's own phrase.

    Either way the search ends at the next demonstrative, so nothing of that one can leak into the tag.
    """

    grammar: Grammar
    window: int = 5
    hit: str = "best"

    def __post_init__(self) -> None:
        if not isinstance(self.window, int) or self.window < 1 or self.hit not in HITS:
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
        markers, ends = self.grammar.markers, lexicon().phrase_ends

        def belongs(word: str) -> bool:
            return (word,) not in markers.cases and word not in ends and word not in markers.connectives

        return list(takewhile(belongs, words))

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

    def _connective(self, form: Form | None, window: Sequence[str], phrase: Sequence[str]) -> str | None:
        if form is None or form.kind == "oblique" or not (form.proximal or len(phrase) == 1):
            return None
        return next((word for word in window if word in self.grammar.markers.connectives), None)

    def _rule(self, facts: Mapping[str, Collection[object]]) -> Rule | None:
        """The first whose conditions all hold."""
        for rule in self.grammar.rules:
            if all(not values.isdisjoint(facts[key]) for key, values in rule.conditions.items()):
                return rule
        return None

    def __call__(self, pronoun: str, following: Sequence[str], modifier: bool) -> Finding:
        """`following` is the next `reach` words, as they are spelled."""
        pronoun, patterns = normal(pronoun), self.grammar.patterns
        form = forms().get(pronoun)
        words = list(takewhile(lambda word: word not in SENTENCE_ENDS and word not in forms(), map(normal, following)))
        window = words[: self.window]
        fused = [form.marker] if form and form.marker else []
        # The noun of इस तरह or इस दौरान is often tagged as a postposition, and the pronoun as its head.
        before_pattern = form is not None and form.kind == "oblique" and "".join(window[:1]) in patterns
        modifier = not fused and (modifier or before_pattern)

        phrase = self._phrase(window) if modifier else []
        place = self._pattern(window, phrase) if modifier else None
        group = None if place is None else patterns[window[place]]

        after = len(phrase) if place is None else place + 1
        case = self._case(fused + words[after:], window) if after < self.window else None
        if case is None:
            marker = self._connective(form, window, phrase)
        else:
            marker = case.marker if case.in_tag and (group or not modifier) else None

        rule = self._rule(
            {
                "function": ["M" if modifier else "H"],
                "proximal": [bool(form and form.proximal)],
                "number": ["plural" if form and form.number == "plural" else "singular"],
                "pronoun": [pronoun],
                "pattern": [group],
                "marker": [marker and normal(marker)],
                "noun": phrase[-1:] if case else phrase[:2],
                "followed": window,
            }
        )
        category = rule.category if rule else None
        return Finding(
            pattern=None if place is None else following[place],
            marker=marker,
            category=(group if category == FROM_PATTERN else category) or None,
            case=case.name if case else UNMARKED,
            rule=rule.name if rule else "",
            confidence=rule.confidence if rule else _NO_RULE_CONFIDENCE,
            noun="".join(phrase[-1:] if case else phrase[:1]) if place is None else window[place],
        )
