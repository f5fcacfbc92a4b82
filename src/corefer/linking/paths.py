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
    odds: Floats  # calibrated


class Paths(NamedTuple):
    """One value for each pair that was asked about."""

    direct: Floats  # the pair's own log-odds, or NaN
    weakest: Floats  # the log-odds of the weakest link, on the path where that is strongest
    product: Floats  # the product of the links' probabilities, on the path where that is largest


_APART = np.array([np.nan, NO_PATH, 0], np.float32)
_ITSELF = np.array([np.nan, np.inf, 1], np.float32)


def paths(members: Ints, links: Links, bounds: Ints, mentions: Ints, sources: Ints) -> Floats:
    """The columns of `Paths`, for pairs among one chain's `members`. Mention k's links begin at `bounds[k]`."""
    found = np.tile(_APART, (len(mentions), 1))
    a, b = np.searchsorted(members, mentions), np.searchsorted(members, sources)
    blocks = a // _BLOCK
    for block in np.unique(blocks).tolist():
        low, high = max(block - 1, 0) * _BLOCK, (block + 2) * _BLOCK
        asked = np.flatnonzero((blocks == block) & (low <= b) & (b < high))
        if len(asked):
            last = max(a[asked].max(), b[asked].max())
            found[asked] = _tables(members[low : last + 1], links, bounds)[a[asked] - low, b[asked] - low]
    return found


def _tables(members: Ints, links: Links, bounds: Ints) -> Floats:
    """Members × members × the columns of `Paths`. Each row follows from the rows of its mention's antecedents."""
    count = len(members)
    tables = np.tile(_APART, (count, count, 1))
    tables[np.diag_indices(count)] = _ITSELF
    direct, weakest, product = np.moveaxis(tables, 2, 0)
    for row, member in enumerate(members.tolist()):
        own = np.arange(bounds[member], bounds[member + 1])
        own = own[links.i[own] >= members[0]]
        if not len(own):
            continue
        through, odds = np.searchsorted(members, links.i[own]), links.odds[own]
        direct[row, through] = odds
        weakest[row, :row] = np.minimum(weakest[through, :row], odds[:, None]).max(0)
        product[row, :row] = (product[through, :row] / (1 + np.exp(-odds[:, None]))).max(0)
        tables[:row, row] = tables[row, :row]
    return tables
