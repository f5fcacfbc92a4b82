"""How firmly two mentions of one chain are joined, directly and through the mentions between them."""

from typing import NamedTuple

import numpy as np

from corefer.core.document import Floats, Ints

NO_PATH = -6.0  # the log-odds of a pair that is barred, or was never scored
_BLOCK = 128  # mentions of a chain; a path stays within the blocks on either side, so long chains take linear time


class Links(NamedTuple):
    """The scored pairs inside chains, sorted by anaphor `j`."""

    i: Ints
    j: Ints
    odds: Floats
    bounds: list[int]  # mention k is the anaphor of the pairs from `bounds[k]` to `bounds[k + 1]`


class Paths(NamedTuple):
    """One value for each pair that was asked about."""

    direct: Floats  # the pair's own log-odds, or NaN
    weakest: Floats  # the log-odds of the weakest link, on the path where that is strongest
    product: Floats  # the product of the links' probabilities, on the path where that is largest


_APART = np.array([np.nan, NO_PATH, 0], np.float32)
_ITSELF = np.array([np.nan, np.inf, 1], np.float32)


def paths(members: Ints, links: Links, mentions: Ints, sources: Ints) -> Floats:
    """The columns of `Paths`, for pairs among one chain's `members`."""
    a, b = members.searchsorted(mentions), members.searchsorted(sources)
    if len(members) <= _BLOCK:
        return _tables(members[: max(a.max(), b.max()) + 1], links)[a, b]
    found = np.full((len(mentions), len(_APART)), _APART)
    blocks = a // _BLOCK
    for block in np.unique(blocks).tolist():
        low, high = max(block - 1, 0) * _BLOCK, (block + 2) * _BLOCK
        asked = np.flatnonzero((blocks == block) & (low <= b) & (b < high))
        if len(asked):
            last = max(a[asked].max(), b[asked].max())
            found[asked] = _tables(members[low : last + 1], links)[a[asked] - low, b[asked] - low]
    for row in np.flatnonzero(np.abs(a - b) >= _BLOCK).tolist():
        found[row] = np.fmax(found[row], _direct(links, *sorted((mentions[row], sources[row]))))
    return found


def _direct(links: Links, earlier: int, later: int) -> Floats:
    """The path of one link, which holds at any distance."""
    own = slice(links.bounds[later], links.bounds[later + 1])
    odds = links.odds[own][links.i[own] == earlier]
    return np.array([odds.max(), odds.max(), 1 / (1 + np.exp(-odds.max()))]) if len(odds) else _APART


def _tables(members: Ints, links: Links) -> Floats:
    """Members × members × the columns of `Paths`. Each row follows from the rows of its mention's antecedents."""
    count = len(members)
    tables = np.full((count, count, len(_APART)), _APART)
    tables[range(count), range(count)] = _ITSELF
    direct, weakest, product = tables.transpose(2, 0, 1)
    for row, member in enumerate(members.tolist()):
        own = slice(links.bounds[member], links.bounds[member + 1])
        inside = links.i[own] >= members[0]
        through, odds = members.searchsorted(links.i[own][inside]), links.odds[own][inside]
        if len(through):
            direct[row, through] = odds
            weakest[row, :row] = np.minimum(weakest[through, :row], odds[:, None]).max(0)
            product[row, :row] = (product[through, :row] / (1 + np.exp(-odds[:, None]))).max(0)
            tables[:row, row] = tables[row, :row]
    return tables
