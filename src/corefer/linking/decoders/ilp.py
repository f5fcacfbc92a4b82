"""Decoding by integer linear programming with transitivity (Finkel & Manning 2008)."""

import time

import numpy as np
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import csr_array

from corefer.linking.decoders.decisions import Decisions
from corefer.linking.decoders.easyfirst import easy_first
from corefer.linking.decoders.partition import Partition, connect

SECONDS_PER_DOCUMENT = 5.0
_MAX_MENTIONS = 400  # in one program, whose variables grow with the square
_MAX_NEW_CONSTRAINTS = 20_000
_MAX_WEIGHT = 100.0  # and a sieve's; the solver loses precision where weights differ far more


def _broken_triangles(together: np.ndarray, variable: np.ndarray) -> np.ndarray:
    """Rows (ab, bc, ac) of variables, for triples in which a–b and b–c are linked but a–c is not."""
    rows = []
    for b in range(len(together)):
        linked = np.flatnonzero(together[b])
        a, c = (linked[side] for side in np.nonzero(np.triu(~together[np.ix_(linked, linked)], 1)))
        rows.append(np.column_stack([variable[a, b], variable[b, c], variable[a, c]]))
    broken = np.concatenate(rows)
    return broken[:: len(broken) // _MAX_NEW_CONSTRAINTS + 1]


def _best_partition(weights: np.ndarray, deadline: float) -> np.ndarray | None:
    """Who is with whom in the partition of greatest weight. Constraints are added as solutions break them."""
    upper = np.triu_indices(len(weights), 1)
    variable = np.zeros(weights.shape, np.int64)
    variable[upper] = np.arange(len(upper[0]))
    variable += variable.T
    chosen, triangles = weights[upper] >= 0, np.zeros((0, 3), np.int64)
    while True:
        together = chosen[variable] & ~np.eye(len(weights), dtype=np.bool_)
        broken = _broken_triangles(together, variable)
        if not len(broken):
            return together
        if (left := deadline - time.monotonic()) <= 0:
            return None
        triangles = np.concatenate([triangles, broken])
        cells = (np.repeat(np.arange(len(triangles), dtype=np.int32), 3), triangles.ravel().astype(np.int32))
        matrix = csr_array((np.tile([1.0, 1.0, -1.0], len(triangles)), cells), (len(triangles), len(chosen)))
        solution = milp(
            -weights[upper],
            constraints=LinearConstraint(matrix, ub=1),
            integrality=np.ones(len(chosen)),
            bounds=(0, 1),
            options={"time_limit": left},
        )
        if solution.status != 0:
            return None
        chosen = solution.x > 0.5


def solve(count: int, decisions: Decisions, seconds: float = SECONDS_PER_DOCUMENT) -> Partition:
    """One program for each set of mentions that positive pairs join, smallest first.

    A set that is too large, or is not solved when the time is up, keeps the chains of EFMP.
    """
    deadline = time.monotonic() + seconds
    i, j = decisions.i, decisions.j
    weight = np.where(decisions.ruled, _MAX_WEIGHT, np.minimum(decisions.confidence, _MAX_WEIGHT))
    score = np.where(decisions.link, weight, -weight)
    chain = easy_first(count, decisions).chain
    keep = chain[i] == chain[j]
    sets = connect(count, i, j, np.flatnonzero(score > 0))
    inside = np.flatnonzero(sets.chain[i] == sets.chain[j])
    inside = inside[np.argsort(sets.chain[i[inside]], kind="stable")]
    groups = np.split(inside, np.flatnonzero(np.diff(sets.chain[i[inside]])) + 1)
    for pairs in sorted(groups, key=len):
        members = np.union1d(i[pairs], j[pairs])
        if 2 < len(members) <= _MAX_MENTIONS and (score[pairs] < 0).any():
            a, b = np.searchsorted(members, i[pairs]), np.searchsorted(members, j[pairs])
            weights = np.zeros((len(members), len(members)))
            weights[a, b] = score[pairs]
            if (together := _best_partition(weights, deadline)) is not None:
                keep[pairs] = together[a, b]
    chosen = np.flatnonzero(keep & (score > 0))
    return connect(count, i, j, decisions.easiest_first(chosen))
