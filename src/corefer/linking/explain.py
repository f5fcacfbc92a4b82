"""Why two mentions are, or are not, in one chain."""

import itertools
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corefer.core.checks import checked_span
from corefer.core.document import Span
from corefer.errors import InputError
from corefer.linking.classifiers import Classifier
from corefer.linking.evidence import Linked
from corefer.linking.exclusions import why_excluded
from corefer.linking.pairs import Pairs
from corefer.linking.sieves import UNDECIDED, Sieve, first_to_fire
from corefer.mentions.table import Mentions

_FEATURES_SHOWN = 5
_LINKS_SHOWN = 8
_QUOTED_CHARACTERS = 60


@dataclass(frozen=True)
class Explanation:
    together: bool
    sieve: str | None  # the sieve that decided the pair itself
    score: float | None  # else the classifier's log-odds, less the boundary; None for a pair never built
    features: tuple[tuple[str, float], ...]  # the strongest, with what each adds to the score
    settled_by: tuple[str, ...]  # the links that join the two, or the unlink that keeps them apart
    text: str

    def __str__(self) -> str:
        return self.text


def quoted(m: Mentions, index: int) -> str:
    start, end = m.characters[index]
    shown = " ".join(m.document.text[start : min(end, start + _QUOTED_CHARACTERS)].split())
    return f"“{shown}{'…' if end - start > _QUOTED_CHARACTERS else ''}” ({start}:{end})"


def decision(linked: Linked, pair: int) -> str:
    evidence = linked.evidence
    fired = evidence.fired[pair]
    if fired == UNDECIDED:
        return f"by the classifier, with the score {evidence.odds[pair] - linked.settings.boundary:+.2f}"
    return f"by the sieve {evidence.sieves[fired].name}" if evidence.by_sieve[pair] else "by your constraint"


def find_mention(m: Mentions, wanted: Span | str, other_than: int | None = None) -> int:
    """The mention that overlaps a span best, or the first that reads as a string, or else has it as its head."""
    text = m.document.text
    if isinstance(wanted, str):
        whole = (index for index, (start, end) in enumerate(m.characters) if text[start:end] == wanted)
        headed = (index for index, head in enumerate(m.head_word) if head == wanted.lower())
        for index in itertools.chain(whole, headed):
            if index != other_than:
                return index
        raise InputError(f"no mention reads {wanted!r}")
    start, end = checked_span(wanted, len(text), "mention")
    starts, ends = np.array(m.characters, np.int64).reshape(-1, 2).T
    shared = np.minimum(ends, end) - np.maximum(starts, start)
    covered = np.maximum(ends, end) - np.minimum(starts, start)
    if not (shared > 0).any():
        raise InputError(f"no mention was found at {start}:{end} ({text[start:end][:_QUOTED_CHARACTERS]!r})")
    return int((shared / np.maximum(covered, 1)).argmax())


def _step(linked: Linked, verb: str, pair: int) -> str:
    a, b = (quoted(linked.mentions, side[pair]) for side in (linked.evidence.i, linked.evidence.j))
    return f"{verb} {a} and {b}, {decision(linked, pair)}"


def _path(linked: Linked, a: int, b: int) -> list[int]:
    """The links form a forest, so one path joins two mentions of a chain."""
    neighbours: dict[int, list[tuple[int, int]]] = {}
    for pair in linked.partition.links:
        i, j = int(linked.evidence.i[pair]), int(linked.evidence.j[pair])
        neighbours.setdefault(i, []).append((j, pair))
        neighbours.setdefault(j, []).append((i, pair))
    towards_b, queue = {b: (b, -1)}, deque([b])
    while a not in towards_b:
        mention = queue.popleft()
        for other, pair in neighbours[mention]:
            if other not in towards_b:
                towards_b[other] = (mention, pair)
                queue.append(other)
    path = []
    while a != b:
        a, pair = towards_b[a]
        path.append(pair)
    return path


def _settled_by(linked: Linked, a: int, b: int) -> list[str]:
    chain, evidence = linked.partition.chain, linked.evidence
    if chain[a] == chain[b]:
        return [_step(linked, "link", pair) for pair in _path(linked, a, b)]
    between = [
        pair
        for pair in linked.partition.refused
        if {chain[evidence.i[pair]], chain[evidence.j[pair]]} == {chain[a], chain[b]}
    ]
    if not between:
        return []
    pair = next((pair for pair in between if (evidence.i[pair], evidence.j[pair]) == (a, b)), between[0])
    return [_step(linked, "unlink", linked.partition.refused[pair]), _step(linked, "so refuse to link", pair)]


class _Verdict(NamedTuple):
    """What was made of the pair itself."""

    lines: list[str]
    sieve: str | None = None
    score: float | None = None
    features: tuple[tuple[str, float], ...] = ()


def _by_sieve(sieve: Sieve) -> _Verdict:
    return _Verdict([f"The sieve {sieve.name} calls the pair {sieve.verdict}: {sieve.description}"], sieve=sieve.name)


def _verdict(linked: Linked, classifier: Classifier, sieves: Sequence[Sieve], a: int, b: int) -> _Verdict:
    evidence = linked.evidence
    pair = Pairs(linked.mentions, np.array([a]), np.array([b]))
    rows = np.flatnonzero((evidence.i == a) & (evidence.j == b))
    if not len(rows):
        (fired,) = first_to_fire(pair, sieves, linked.settings.distances)
        if fired != UNDECIDED and sieves[fired].verdict == "irrelevant":
            return _by_sieve(sieves[fired])
        return _Verdict([why_excluded(pair) or "The pair was never built: the two are far apart and share no word."])
    row = rows[-1]  # a constraint's, if there is one
    if evidence.by_sieve[row]:
        return _by_sieve(evidence.sieves[evidence.fired[row]])
    decided = f"The pair was decided {decision(linked, row)}."
    if evidence.by_constraint[row]:
        return _Verdict([decided])
    strongest = sorted(classifier.reasons(pair), key=lambda reason: -abs(reason[1]))[:_FEATURES_SHOWN]
    lines = [decided, "Its strongest features:", *(f"  {weight:+.2f}  {name}" for name, weight in strongest)]
    return _Verdict(lines, score=float(evidence.odds[row] - linked.settings.boundary), features=tuple(strongest))


def explain(
    linked: Linked, classifier: Classifier, sieves: Sequence[Sieve], first: Span | str, second: Span | str
) -> Explanation:
    """The classifier and the sieves are those that gave `linked`."""
    m = linked.mentions
    one = find_mention(m, first)
    a, b = sorted((one, find_mention(m, second, other_than=one)))
    if a == b:
        raise InputError(f"both stand for the one mention {quoted(m, a)}")
    together = bool(linked.partition.chain[a] == linked.partition.chain[b])
    verdict = _verdict(linked, classifier, sieves, a, b)
    steps = _settled_by(linked, a, b)
    lines = [f"{quoted(m, a)} and {quoted(m, b)} are {'' if together else 'not '}in one cluster.", *verdict.lines]
    lines.append("Settled by:" if steps else "No pair between their two clusters was accepted.")
    lines += [f"  {step}" for step in steps[:_LINKS_SHOWN]]
    if len(steps) > _LINKS_SHOWN:
        lines.append(f"  and {len(steps) - _LINKS_SHOWN} more links")
    return Explanation(
        together=together,
        sieve=verdict.sieve,
        score=verdict.score,
        features=verdict.features,
        settled_by=tuple(steps),
        text="\n".join(lines),
    )
