"""The best one-to-one pairing of two sets, of which only some pairs are possible."""

import numpy as np

from corefer.core.document import Ints, Mask


def best_pairs(rows: Ints, columns: Ints, weights: np.ndarray) -> Mask:
    """Which of the distinct pairs to take, so that no row or column is taken twice and the weight is greatest."""
    taken = (np.bincount(rows)[rows] == 1) & (np.bincount(columns)[columns] == 1)
    if (contested := ~taken).any():
        taken[contested] = _solve(rows[contested], columns[contested], weights[contested])
    return taken


def _solve(rows: Ints, columns: Ints, weights: np.ndarray) -> Mask:
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    rows, columns = (np.unique(side, return_inverse=True)[1] for side in (rows, columns))
    height, width = rows.max() + 1, columns.max() + 1
    # The solver must place every row, so each gets a spare column of its own that gains nothing.
    every_row = np.arange(height)
    gains = np.concatenate([weights, np.zeros(height)])
    cells = np.concatenate([rows, every_row]), np.concatenate([columns, width + every_row])
    costs = csr_matrix((weights.max() + 1 - gains, cells))
    _, column_of_row = min_weight_full_bipartite_matching(costs)
    return column_of_row[rows] == columns
