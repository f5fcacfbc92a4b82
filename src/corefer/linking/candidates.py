"""Which pairs of mentions are ever built. Each anaphor gets a bounded number, so they grow linearly."""

from collections.abc import Iterator

import numpy as np

from corefer.core.document import Ints
from corefer.mentions.surface import ABSENT, Surface

NEAREST = 50
TURNS_BACK = 2
_TURN_OPENING = 5  # mentions
_BLOCK = 1024


def _earlier_alike(owner: Ints, key: Ints, limit: int) -> Iterator[tuple[Ints, Ints]]:
    """For each (mention, key) entry: the `limit` latest earlier mentions with that key, and the first."""
    owner, key = owner[key != ABSENT], key[key != ABSENT]
    order = np.lexsort((owner, key))
    owner, key = owner[order], key[order]
    for back in range(1, limit + 1):
        alike = key[back:] == key[:-back]
        yield owner[:-back][alike], owner[back:][alike]
    yield owner[np.searchsorted(key, key)], owner


def _follow_ups(surface: Surface) -> Iterator[tuple[Ints, Ints]]:
    """Each third-person pronoun with the first mentions of the last turns, which a long answer leaves far behind."""
    pronouns = np.flatnonzero((surface.group > 0) & (surface.person == 3) & (surface.turn > 0))
    for back in range(1, TURNS_BACK + 1):
        first = np.searchsorted(surface.turn, surface.turn[pronouns] - back)
        for place in range(_TURN_OPENING):
            yield first + place, pronouns


def _distant_pairs(surface: Surface, partner: Ints | None) -> Ints:
    """Pairs worth building at any distance, each coded as anaphor × count + antecedent, sorted."""
    count = len(surface)
    if count <= NEAREST:
        return np.zeros(0, np.int64)
    every, noun = np.arange(count), surface.group == 0
    local = ~noun & (surface.person < 3)
    names = np.column_stack([np.where(surface.distinctive, surface.bag, ABSENT), surface.initials])
    sources = [
        (every, np.where(noun, surface.head_form, ABSENT), 6),
        (every, np.where(noun, surface.form, ABSENT), 3),
        (np.repeat(every, names.shape[1]), names.ravel(), 4),
        (every, np.where(noun, ABSENT, surface.group), 3),
        (every, np.where(local, surface.voice * 64 + surface.group, ABSENT), 3),
    ]
    pairs = [pair for source in sources for pair in _earlier_alike(*source)]
    pairs += _follow_ups(surface)
    if partner is not None:
        a, b = every[partner >= 0], partner[partner >= 0]
        pairs.append((np.minimum(a, b), np.maximum(a, b)))
    codes = [(j * count + i)[i < j - NEAREST] for i, j in pairs]
    return np.unique(np.concatenate(codes))


def candidate_pairs(
    surface: Surface, first: int = 0, exhaustive: bool = False, partner: Ints | None = None
) -> Iterator[tuple[Ints, Ints]]:
    """Antecedents and anaphors, sorted by anaphor, for one block of the anaphors from `first` on at a time.

    An anaphor is paired with the `NEAREST` mentions before it, and with a few earlier ones that share
    its head, a name or its pronoun, or that open a recent turn, and with its `partner`, unless that is -1.
    `exhaustive` gives every pair instead, as plain EFMP wants.
    """
    count = len(surface)
    distant = _distant_pairs(surface, partner)
    for low in range(first, count, _BLOCK):
        high = min(low + _BLOCK, count)
        anaphors = np.arange(low, high)[:, None]
        antecedents = anaphors - np.arange(high if exhaustive else NEAREST, 0, -1)
        codes = (anaphors * count + antecedents)[antecedents >= 0]
        if not exhaustive:
            extra = distant[np.searchsorted(distant, low * count) : np.searchsorted(distant, high * count)]
            codes = np.sort(np.concatenate([codes, extra]))
        if len(codes):
            yield codes % count, codes // count
