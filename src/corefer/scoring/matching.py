"""Which response mention stands for which key mention. But for `overlap`, as corefud-scorer 1.2 decides it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from fractions import Fraction

import numpy as np

from corefer.core.document import Marked
from corefer.errors import InputError
from corefer.scoring.assignment import best_pairs

Zeros = Mapping[float, tuple[int, str]]
Numbered = dict[int, Marked]  # mentions by their index on their side
Weights = dict[tuple[int, int], float]  # by the key's index and the response's
_RELATION_WEIGHT = 10
_LEAST_OVERLAP = Fraction(1, 3)


class Match(StrEnum):
    EXACT = "exact"
    PARTIAL = "partial"
    HEAD = "head"
    OVERLAP = "overlap"

    @classmethod
    def _missing_(cls, value: object) -> None:
        raise InputError(f"match {value!r} is not one of: {', '.join(match.value for match in cls)}")

    @property
    def needs_heads(self) -> bool:
        return self in (Match.PARTIAL, Match.HEAD)


def _f1(a: set[str], b: set[str]) -> float:
    return 2 * len(a & b) / (len(a) + len(b)) if a or b else 0


def _zero_similarity(*dependencies: str) -> float:
    arcs = [set(side.split("|")) - {"_"} for side in dependencies]
    parents = [{arc.split(":")[0] for arc in side} for side in arcs]
    return _RELATION_WEIGHT * _f1(*arcs) + _f1(*parents)


def _zero_weights(keys: Numbered, responses: Numbered, key_zeros: Zeros, response_zeros: Zeros) -> Weights:
    """Zeros of one sentence match by their parents and relations, wherever they stand."""

    def zeros(mentions: Numbered, known: Zeros) -> Iterator[tuple[int, int, str]]:
        return ((index, *known[m.head]) for index, m in mentions.items() if m.head is not None and m.head in known)

    by_sentence = defaultdict(list)
    for k, sentence, wanted in zeros(keys, key_zeros):
        by_sentence[sentence].append((k, wanted))
    return {
        (k, r): _zero_similarity(wanted, given)
        for r, sentence, given in zeros(responses, response_zeros)
        for k, wanted in by_sentence[sentence]
    }


def _head_weights(keys: Numbered, responses: Numbered, match: Match) -> Weights:
    """The share of the key's words that the response has, where `match` allows the two."""
    by_head = defaultdict(list)
    for k, key in keys.items():
        by_head[key.head].append(k)
    weights = {}
    for r, response in responses.items():
        words = set(response.positions)
        for head in [response.head] if match is Match.HEAD else words:
            for k in by_head.get(head, ()):
                shared = len(words.intersection(keys[k].positions))
                if match is Match.HEAD or shared == len(words):
                    weights[k, r] = shared / len(keys[k].positions)
    return weights


def _heaviest(weights: Weights) -> dict[int, int]:
    """Response -> key, one to one, with the greatest total weight."""
    pairs = [pair for pair, weight in weights.items() if weight > 0]
    if not pairs:
        return {}
    keys, responses = np.array(pairs).T
    taken = best_pairs(keys, responses, np.array([weights[pair] for pair in pairs]))
    return dict(zip(responses[taken].tolist(), keys[taken].tolist(), strict=True))


def overlap(a: Marked, b: Marked) -> Fraction:
    """What two mentions share, out of all that either covers."""
    if a.nodes or b.nodes:
        shared = len(set(a.positions) & set(b.positions))
    else:
        shared = max(min(a.end, b.end) - max(a.start, b.start), 0)
    return Fraction(shared, len(a.positions) + len(b.positions) - shared or 1)


def touching(keys: Numbered, responses: Numbered) -> Iterator[tuple[int, int]]:
    """Each key and response whose extents meet, found in one sweep."""
    sides = {True: keys, False: responses}
    starts = sorted((m.start, is_key, index) for is_key, side in sides.items() for index, m in side.items())
    opened: dict[bool, list[int]] = {True: [], False: []}
    for start, is_key, index in starts:
        others = sides[not is_key]
        opened[not is_key] = [other for other in opened[not is_key] if others[other].end >= start]
        for other in opened[not is_key]:
            yield (index, other) if is_key else (other, index)
        opened[is_key].append(index)


def closest(keys: Numbered, responses: Numbered, least: Fraction = _LEAST_OVERLAP) -> dict[int, int]:
    """Response -> key, one to one, the greatest overlap first."""
    overlaps = {(k, r): overlap(keys[k], responses[r]) for k, r in touching(keys, responses)}
    aligned: dict[int, int] = {}
    taken = set()
    for k, r in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair)):
        if overlaps[k, r] >= least and r not in aligned and k not in taken:
            aligned[r] = k
            taken.add(k)
    return aligned


def align(
    keys: Sequence[Marked], responses: Sequence[Marked], match: Match, key_zeros: Zeros, response_zeros: Zeros
) -> dict[int, int]:
    """Indexes into `responses` -> indexes into `keys`: zeros first, then equal mentions, then the best of the rest."""
    free_keys, free_responses = dict(enumerate(keys)), dict(enumerate(responses))
    aligned: dict[int, int] = {}

    def take(found: dict[int, int]) -> None:
        aligned.update(found)
        for r, k in found.items():
            del free_keys[k], free_responses[r]

    def sameness(mention: Marked) -> object:
        return (mention.identity, mention.head) if match is Match.HEAD else mention.identity

    take(_heaviest(_zero_weights(free_keys, free_responses, key_zeros, response_zeros)))
    equal = {sameness(key): k for k, key in free_keys.items()}
    take({r: equal[sameness(m)] for r, m in free_responses.items() if sameness(m) in equal})
    if match is Match.OVERLAP:
        take(closest(free_keys, free_responses))
    elif match.needs_heads:
        take(_heaviest(_head_weights(free_keys, free_responses, match)))
    return aligned
