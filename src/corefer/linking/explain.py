"""Why two mentions are, or are not, in one chain."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corefer.core.checks import checked_span
from corefer.core.document import Span
from corefer.errors import InputError
from corefer.linking.classifiers import Classifier
from corefer.linking.evidence import Linked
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
    start, end = m.document.offsets[m.start[index]][0], m.document.offsets[m.end[index] - 1][1]
    shown = " ".join(m.document.text[start : min(end, start + _QUOTED_CHARACTERS)].split())
    return f"“{shown}{'…' if end - start > _QUOTED_CHARACTERS else ''}” ({start}:{end})"


def decision(linked: Linked, pair: int) -> str:
    evidence = linked.evidence
    fired = evidence.fired[pair]
    if fired == UNDECIDED:
        how = "as the best for a pronoun with nobody else" if pair in linked.partition.adopted else "by the classifier"
        return f"{how}, with the score {evidence.odds[pair] - linked.settings.boundary:+.2f}"
    return f"by the sieve {evidence.sieves[fired].name}" if fired >= 0 else "by your constraint"


def find_mention(m: Mentions, wanted: Span | str, other_than: int = -1) -> int:
    """The mention that overlaps a span best, or the first that reads as a string."""
    text, offsets = m.document.text, np.array(m.document.offsets).reshape(-1, 2)
    starts, ends = offsets[m.start, 0], offsets[m.end - 1, 1]
    if isinstance(wanted, str):
        for alike in (lambda k: text[starts[k] : ends[k]] == wanted, lambda k: m.head_word[k] == wanted.lower()):
            if found := [k for k in range(len(m)) if k != other_than and alike(k)]:
                return found[0]
        raise InputError(f"no mention reads {wanted!r}")
    start, end = checked_span(getattr(wanted, "span", wanted), len(text), "mention")
    overlap = (np.minimum(ends, end) - np.maximum(starts, start)) / np.maximum(
        np.maximum(ends, end) - np.minimum(starts, start), 1
    )
    if not (overlap > 0).any():
        raise InputError(f"no mention was found at {start}:{end} ({text[start:end][:_QUOTED_CHARACTERS]!r})")
    return int(overlap.argmax())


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


def explain(
    linked: Linked, classifier: Classifier, first: Span | str, second: Span | str, sieves: Sequence[Sieve] | None = None
) -> Explanation:
    m, evidence = linked.mentions, linked.evidence
    a, b = sorted((one := find_mention(m, first), find_mention(m, second, one)))
    if a == b:
        raise InputError(f"both stand for the one mention {quoted(m, a)}")
    together = bool(linked.partition.chain[a] == linked.partition.chain[b])
    lines = [f"{quoted(m, a)} and {quoted(m, b)} are {'' if together else 'not '}in one cluster."]
    pair = Pairs(m, np.array([a]), np.array([b]))
    rows = np.flatnonzero((evidence.i == a) & (evidence.j == b))
    fired = int(
        evidence.fired[rows[-1]]
        if len(rows)
        else first_to_fire(pair, sieves or evidence.sieves, linked.settings.distances)[0]
    )
    sieve, score, features = None, None, []
    if fired >= 0 and (len(rows) or evidence.sieves[fired].verdict == "irrelevant"):
        sieve = evidence.sieves[fired].name
        lines.append(
            f"The sieve {sieve} calls the pair {evidence.sieves[fired].verdict}: {evidence.sieves[fired].description}"
        )
    elif not len(rows):
        lines.append("The pair was never built: the two are far apart and share no word.")
    else:
        lines.append(f"The pair was decided {decision(linked, rows[-1])}.")
        if fired == UNDECIDED:
            score = float(evidence.odds[rows[-1]] - linked.settings.boundary)
            features = sorted(classifier.reasons(pair), key=lambda reason: -abs(reason[1]))[:_FEATURES_SHOWN]
            lines += ["Its strongest features:", *(f"  {weight:+.2f}  {name}" for name, weight in features)]
    steps = _settled_by(linked, a, b)
    lines.append("Settled by:" if steps else "No pair between their two chains was accepted.")
    lines += [f"  {step}" for step in steps[:_LINKS_SHOWN]]
    if len(steps) > _LINKS_SHOWN:
        lines.append(f"  and {len(steps) - _LINKS_SHOWN} more links")
    return Explanation(together, sieve, score, tuple(features), tuple(steps), "\n".join(lines))
